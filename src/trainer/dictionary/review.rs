//! The exact cost of a model that need not be the latest, which leaves the run as it is.

use super::{DictionaryTrainer, cost_of};
use crate::error::Result;
use crate::kernel::dictionary::{BLOCK, Kernel, Tally, Weights};
use crate::model::{Cost, Model, Penalties};
use crate::trainer::Units;

pub struct Review {
    weights: Weights,
    l1: f64,
    kernel: Kernel,
    tally: Tally,
}

impl DictionaryTrainer {
    pub fn begin_review(&self, theta: &[f64], penalties: Penalties) -> Result<Review> {
        let penalties = penalties.of(self.shape.sparsity)?;
        let shape = Model::new(self.shape.with_k(penalties.k), theta.to_vec())?.shape();
        let weights = Weights::from_theta(shape, theta, &self.held.frame);
        let mut kernel = Kernel::default();
        kernel.load(&weights, shape.most_active());
        Ok(Review {
            l1: penalties.l1_weight(),
            tally: Tally::zeros(shape.hidden),
            weights,
            kernel,
        })
    }

    /// Does a block's worth of it.
    pub fn review(&self, review: &mut Review) -> Option<(Cost, Units)> {
        let Review {
            weights,
            l1,
            kernel,
            tally,
        } = review;
        let x = self.held.get((tally.examples..self.held.count).take(BLOCK));
        kernel.evaluate(weights, &x, tally, None);
        (tally.examples == self.held.count)
            .then(|| (cost_of(tally, *l1), self.units_of(tally, None)))
    }
}
