//! The exact cost of a dictionary: all the examples go forward, a block at a time.

use super::held::Held;
use crate::kernel::dictionary::{BLOCK, Kernel, Tally, Weights};

pub struct Measuring {
    kernel: Kernel,
    pub tally: Tally,
}

impl Measuring {
    pub fn new(weights: &Weights, k: usize) -> Self {
        let mut kernel = Kernel::default();
        kernel.load(weights, k);
        let tally = Tally::zeros(weights.hidden);
        Self { kernel, tally }
    }

    /// Whether it is complete.
    pub fn advance(&mut self, weights: &Weights, held: &Held) -> bool {
        let x = held.get((self.tally.examples..held.count).take(BLOCK));
        self.kernel.evaluate(weights, &x, &mut self.tally, None);
        self.tally.examples == held.count
    }
}
