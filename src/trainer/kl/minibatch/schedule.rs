//! The size and the rate of each mini-batch step.
//!
//! Steps come in stages. In each the rate falls to nothing, which averages the batches' noise away.
//! The first is short, so that a slider gets its answer soon, and each later one is longer.

use crate::kernel::Batch;

/// With fewer examples, a batch would be most of a pass.
const FEWEST_EXAMPLES: usize = 5 * Batch::BLOCK;
/// The first stage has this many examples, or passes if that is less.
const FIRST_EXAMPLES: usize = 30_000;
const FIRST_PASSES: usize = 3;
const STAGE_GROWTH: usize = 3;
/// The rate is this at first, and falls over the last share of each stage.
const RATE: f32 = 0.75;
const FALLING_SHARE: f32 = 0.7;
/// Noise helps random filters to find their places, but only disturbs trained ones on a short way.
const FIRST_RATE_IF_TRAINED: f32 = 0.4;
/// A batch starts as one block, and grows with the root of the examples seen, in units of this many.
const GROWTH_EXAMPLES: f64 = 3_000.0;
/// A unit's activations in a batch add up to at least this, or most batches would tell it nothing.
const ACTIVATION_PER_BATCH: f64 = 2.0;
/// The work of the first pass of an evaluation: one of its five products.
pub const ENCODING_SHARE: f64 = 0.2;

pub struct Schedule {
    /// The number of examples seen at the end of each stage.
    ends: Vec<usize>,
    first_rate: f32,
}

pub struct Step {
    pub blocks: usize,
    /// The share of a Newton step that is taken.
    pub rate: f32,
}

impl Schedule {
    /// For `count` examples, in at most `passes`. Those include the encoding pass that ends it.
    pub fn new(count: usize, passes: f64) -> Option<Self> {
        let mut length = FIRST_EXAMPLES.min(FIRST_PASSES * count);
        let mut ends = vec![length];
        while ends.len() < 2 || length < count {
            length *= STAGE_GROWTH;
            ends.push(ends[ends.len() - 1] + length);
        }
        // The last stage fills up its pass.
        let usual = (ends.pop()? as f64 / count as f64 + ENCODING_SHARE).ceil();
        if passes < usual {
            ends.clear();
        }
        let end = ((passes.min(usual) - ENCODING_SHARE) * count as f64) as usize;
        ends.push(end);
        let first_rate = FIRST_RATE_IF_TRAINED;
        (count >= FEWEST_EXAMPLES && end >= FEWEST_EXAMPLES / 2)
            .then_some(Self { ends, first_rate })
    }

    /// For a θ that has a long way to go: a random one, or one that recovery has moved.
    pub fn start_at_full_rate(&mut self) {
        self.first_rate = RATE;
    }

    /// The step after `seen` examples, or `None` at the end.
    pub fn step(&self, seen: usize, rho: f64) -> Option<Step> {
        let stage = self
            .ends
            .iter()
            .position(|&end| end >= seen + Batch::BLOCK)?;
        let start = self.ends[..stage].last().copied().unwrap_or(0);
        let left = self.ends[stage] - seen;
        let share_left = left as f32 / (self.ends[stage] - start) as f32;
        let grown = (1.0 + seen as f64 / GROWTH_EXAMPLES).sqrt();
        let wanted = grown.max(ACTIVATION_PER_BATCH / rho / Batch::BLOCK as f64);
        // A power of two shares out evenly among threads.
        let blocks = wanted.log2().round().exp2() as usize;
        let rate = if stage == 0 { self.first_rate } else { RATE };
        Some(Step {
            blocks: blocks.min(left / Batch::BLOCK),
            rate: rate * (share_left / FALLING_SHARE).min(1.0),
        })
    }
}
