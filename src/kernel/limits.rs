//! Checks examples before they reach the kernel, which trusts them.

use super::dictionary::Weights;
use crate::data::Examples;
use crate::error::{Result, ensure};
use crate::model::{Shape, Sparsity};
use crate::text::count;

/// Training holds the examples whole, in single precision, and KL their activations too.
const MAX_GIGABYTES: f64 = 2.0;
/// The weight, its sum, its momentum, its rounded form, and its place in θ.
const DICTIONARY_BYTES_PER_WEIGHT: f64 = 21.0;

impl Shape {
    /// How many examples training can hold.
    pub(crate) fn most_examples(self) -> usize {
        let (fixed, each) = self.bytes();
        ((MAX_GIGABYTES * 1e9 - fixed) / each) as usize
    }

    /// For the weights, and for each example. KL has too few weights for them to count.
    fn bytes(self) -> (f64, f64) {
        let (v, h) = (self.visible as f64, self.hidden as f64);
        match self.sparsity {
            Sparsity::Kl => (0.0, 4.0 * (v + h)),
            _ => (
                DICTIONARY_BYTES_PER_WEIGHT * 2.0 * v * h,
                16.0 * Weights::width_for(self.visible) as f64,
            ),
        }
    }

    pub(crate) fn check_examples(self, examples: &Examples) -> Result<()> {
        let (has, takes) = (examples.visible, self.check()?.visible);
        ensure!(
            has == takes,
            "The examples have {has} values each, but the model takes {takes}."
        );
        examples.check()?;
        ensure!(examples.count > 0, "There are no examples.");
        Ok(())
    }

    pub(crate) fn check_training(self, examples: &Examples) -> Result<()> {
        self.check_examples(examples)?;
        self.check_memory(examples.count)
    }

    /// Whether this model can be trained on `m` examples. It needs none of them, so it can come first.
    pub(crate) fn check_memory(self, m: usize) -> Result<()> {
        let (v, h) = (self.check()?.visible, self.hidden);
        let (fixed, each) = self.bytes();
        let gigabytes = (fixed + each * m as f64) / 1e9;
        ensure!(
            gigabytes <= MAX_GIGABYTES,
            "{} examples at {v} → {h} need {gigabytes:.1} GB of memory, and the limit is {MAX_GIGABYTES} GB: use fewer examples or hidden units.",
            count(m)
        );
        Ok(())
    }
}
