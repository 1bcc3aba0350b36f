//! The mean of examples, and how far they lie from it.

use super::Examples;
use crate::error::{Result, ensure};

/// Sums are taken from the first example, so that a large mean costs no digits.
#[derive(Clone, Debug)]
pub struct Moments {
    origin: Vec<f64>,
    sums: Vec<f64>,
    squares: Vec<f64>,
    count: f64,
}

impl Moments {
    pub fn new(visible: usize) -> Self {
        Self {
            origin: vec![0.0; visible],
            sums: vec![0.0; visible],
            squares: vec![0.0; visible],
            count: 0.0,
        }
    }

    pub fn of_any(examples: &Examples) -> Self {
        let mut moments = Self::new(examples.visible);
        (examples.blocks()).for_each(|(_, block)| moments.add(&block));
        moments
    }

    /// Refuses examples that are all the same, or whose squares single precision cannot hold.
    pub fn of(examples: &Examples) -> Result<Self> {
        let moments = Self::of_any(examples);
        ensure!(
            moments.variance() > 0.0,
            "Top-k and L1 explain how examples differ, so they need at least two that do."
        );
        ensure!(
            (1e-30..1e30).contains(&moments.variance()),
            "The examples lie about {:.0e} from their mean, which is beyond single precision: scale them first.",
            moments.variance().sqrt()
        );
        Ok(moments)
    }

    pub fn add(&mut self, examples: &[f32]) {
        for example in examples.chunks_exact(self.sums.len()) {
            if self.count == 0.0 {
                self.origin = example.iter().map(|&x| x.into()).collect();
            }
            let totals = self.sums.iter_mut().zip(&mut self.squares);
            for ((sum, square), (&x, origin)) in totals.zip(example.iter().zip(&self.origin)) {
                let offset = f64::from(x) - origin;
                *sum += offset;
                *square += offset * offset;
            }
            self.count += 1.0;
        }
    }

    pub fn mean(&self) -> Vec<f64> {
        let pairs = self.origin.iter().zip(&self.sums);
        pairs.map(|(from, sum)| from + sum / self.count).collect()
    }

    /// The mean of ‖x − mean‖².
    pub fn variance(&self) -> f64 {
        let pairs = self.squares.iter().zip(&self.sums);
        pairs
            .map(|(square, sum)| square / self.count - (sum / self.count).powi(2))
            .sum()
    }
}

pub fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
