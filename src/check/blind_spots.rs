//! The mistakes that a learner's data could not have revealed, as zero biases hide `bias-decay`.

use super::answer::Gradient;
use super::cost_replica::CostReplica;
use super::draft::Draft;
use super::gradient_replica::GradientReplica;
use super::mistakes::{Mistake, Way};
use super::rounding::Rounding;
use crate::model::Block;

pub struct Probe<'a, 'pass> {
    pub cost: &'a CostReplica,
    pub gradient: &'a GradientReplica<'pass>,
    pub right: Draft,
    pub rounding: Rounding,
    /// The blocks that the learner saved.
    pub checked: Vec<Block>,
}

impl Probe<'_, '_> {
    /// Whether making the mistake in its commonest way would still pass for `ideal`.
    pub fn misses(&self, mistake: &Mistake, ideal: &Gradient) -> bool {
        let made = |way: &Way| {
            let mut draft = self.right;
            (way.make)(&mut draft);
            draft
        };
        let right_cost = self.cost.estimate(&self.right, self.rounding).value;
        let in_cost = (mistake.in_cost.first().map(made)).map(|draft| {
            self.cost
                .estimate(&draft, self.rounding)
                .matches(right_cost)
        });
        let in_gradient = (mistake.in_gradient.first().map(made))
            .filter(|_| !self.checked.is_empty())
            .map(|draft| {
                let same = |&block| {
                    self.gradient
                        .matches_block(&draft, ideal, block, self.rounding)
                };
                (draft.biases_summed || draft.examples == 1.0) && self.checked.iter().all(same)
            });
        in_cost.or(in_gradient).is_some() && in_cost != Some(false) && in_gradient != Some(false)
    }
}
