//! The function of [`crate::model::dictionary`] in SIMD.
//!
//! One dense product, in 16-bit whole numbers, tells which units may be on. All else is done in
//! f32, and touches only those units' rows.

mod part;
mod screen;
mod vector;
mod weights;

use wide::f32x4;

pub use self::part::{Part, PartEvaluator, Reader, Task, add_sums};
pub use self::screen::BLOCK;
use self::screen::Screen;
pub use self::vector::{add_scaled, dot, scale};
pub use self::weights::{Frame, Weights};

/// What examples add up to, on their way forward.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub examples: usize,
    /// How often any unit was on.
    pub active: usize,
    /// Σ‖a3 − x‖²
    pub squared_error: f64,
    /// Σ‖x‖²
    pub squared_length: f64,
    /// Σ a2, for each unit.
    pub totals: Vec<f64>,
}

impl Tally {
    pub fn zeros(hidden: usize) -> Self {
        Self {
            examples: 0,
            active: 0,
            squared_error: 0.0,
            squared_length: 0.0,
            totals: vec![0.0; hidden],
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.examples += other.examples;
        self.active += other.active;
        self.squared_error += other.squared_error;
        self.squared_length += other.squared_length;
        (self.totals.iter_mut().zip(&other.totals)).for_each(|(total, part)| *total += part);
    }
}

/// A unit that is on.
#[derive(Clone, Copy, Debug)]
pub struct Active {
    pub unit: usize,
    pub activation: f32,
}

/// Takes a block of examples at a time through one set of [`Weights`].
#[derive(Default)]
pub struct Kernel {
    k: usize,
    screen: Screen,
    codes: Vec<Vec<Active>>,
    /// a3 − x, for each example of the block.
    errors: Vec<f32x4>,
}

impl Kernel {
    /// Call it whenever the weights have changed. At most `k` units are on for an example.
    pub fn load(&mut self, weights: &Weights, k: usize) {
        self.k = k;
        self.screen.load(weights);
    }

    /// Finds the codes of at most [`BLOCK`] examples.
    #[inline(never)]
    pub fn encode(&mut self, weights: &Weights, x: &[&[f32x4]]) {
        self.codes.resize_with(x.len(), Vec::new);
        self.screen.find(weights, x, self.k, &mut self.codes);
        for (code, x) in self.codes.iter_mut().zip(x) {
            code.retain_mut(|Active { unit, activation }| {
                *activation = dot(weights.encoder(*unit), x) + weights.b1()[*unit];
                *activation > 0.0
            });
            if code.len() > self.k {
                code.select_nth_unstable_by(self.k, |one, other| {
                    (other.activation.total_cmp(&one.activation)).then(one.unit.cmp(&other.unit))
                });
                code.truncate(self.k);
            }
        }
    }

    /// Rebuilds the examples that were encoded.
    #[inline(never)]
    pub fn decode(&mut self, weights: &Weights, x: &[&[f32x4]], tally: &mut Tally) {
        self.errors.resize(x.len() * weights.width, f32x4::ZERO);
        let errors = self.errors.chunks_exact_mut(weights.width);
        for ((error, code), x) in errors.zip(&self.codes).zip(x) {
            for (error, (b2, x)) in error.iter_mut().zip(weights.b2().iter().zip(*x)) {
                *error = *b2 - *x;
            }
            for &Active { unit, activation } in code {
                add_scaled(error, activation, weights.decoder(unit));
                tally.totals[unit] += f64::from(activation);
            }
            tally.active += code.len();
            tally.squared_error += f64::from(dot(error, error));
            tally.squared_length += f64::from(dot(x, x));
        }
        tally.examples += x.len();
    }

    /// Adds half the gradient of Σ (‖a3 − x‖² + `l1` Σ a2) over the examples that were decoded.
    #[inline(never)]
    pub fn backpropagate(&self, weights: &Weights, x: &[&[f32x4]], l1: f32, sums: &mut Weights) {
        for ((error, code), x) in self.errors(weights).zip(&self.codes).zip(x) {
            for &Active { unit, activation } in code {
                let delta = dot(weights.decoder(unit), error) + l1 / 2.0;
                let (encoder, decoder) = sums.rows_mut(unit);
                add_scaled(encoder, delta, x);
                add_scaled(decoder, activation, error);
                sums.b1_mut()[unit] += delta;
            }
            add_scaled(sums.b2_mut(), 1.0, error);
        }
    }

    /// All three steps, on any number of examples. Without an l1 and sums it only goes forward.
    pub fn evaluate(
        &mut self,
        weights: &Weights,
        x: &[&[f32x4]],
        tally: &mut Tally,
        mut backward: Option<(f32, &mut Weights)>,
    ) {
        for x in x.chunks(BLOCK) {
            self.encode(weights, x);
            self.decode(weights, x, tally);
            if let Some((l1, sums)) = &mut backward {
                self.backpropagate(weights, x, *l1, sums);
            }
        }
    }

    pub fn codes(&self) -> &[Vec<Active>] {
        &self.codes
    }

    pub fn errors(&self, weights: &Weights) -> impl Iterator<Item = &[f32x4]> {
        self.errors.chunks_exact(weights.width)
    }
}
