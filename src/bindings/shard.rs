//! One worker's share of the examples, and the messages that carry its results.

use std::ops::Range;

use js_sys::Float64Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use super::{Result, from_js};
use crate::kernel::{self, Activity, Batch, Sums};
use crate::{Examples, Penalties, Shape};

#[wasm_bindgen]
extern "C" {
    /// The clock of a page, a worker or Node.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

#[wasm_bindgen]
pub struct Shard {
    pub(super) held: kernel::Shard,
    /// For parts of mini-batches, once there has been one.
    batch: Option<Batch>,
}

#[wasm_bindgen]
impl Shard {
    /// The passes go over the first `share` of the examples, or else over all.
    #[wasm_bindgen(constructor)]
    pub fn new(shape: Ts<Shape>, examples: Ts<Examples>, share: Option<usize>) -> Result<Shard> {
        let (shape, examples) = (from_js(shape)?, from_js(examples)?);
        let share = share.unwrap_or(usize::MAX);
        Ok(Self {
            held: kernel::Shard::of(shape, &examples, share)?,
            batch: None,
        })
    }

    #[wasm_bindgen(getter, js_name = blockCount)]
    pub fn block_count(&self) -> usize {
        self.held.block_count()
    }

    pub fn load(&mut self, theta: &[f64]) {
        self.held.load(theta);
    }

    /// Works from block `first` on until the clock passes `deadline`. Returns the next block.
    pub fn encode(&mut self, first: usize, deadline: f64) -> usize {
        self.run_until(first, deadline, kernel::Shard::encode)
    }

    /// The first pass's result, for `Trainer.gather`: the totals, the peaks, then the count.
    pub fn activity(&self) -> Vec<f64> {
        let activity = self.held.activity();
        [
            &activity.totals[..],
            &activity.peaks,
            &[activity.examples as f64],
        ]
        .concat()
    }

    #[wasm_bindgen(js_name = beginBackpropagation)]
    pub fn begin_backpropagation(&mut self, sparsity_slopes: &[f64]) {
        self.held.begin_backpropagation(sparsity_slopes);
    }

    /// Goes through the blocks as `encode` does.
    pub fn backpropagate(&mut self, first: usize, deadline: f64) -> usize {
        self.run_until(first, deadline, kernel::Shard::backpropagate)
    }

    /// The second pass's result, for `Trainer.tell`: the gradient's sums, then the squared error.
    pub fn sums(&self) -> Float64Array {
        let sums = self.held.sums();
        let length = sums.gradient.len() as u32;
        let message = Float64Array::new_with_length(length + 1);
        message.subarray(0, length).copy_from(&sums.gradient);
        message.set_index(length, sums.squared_error);
        message
    }

    /// The sums of a part of a mini-batch, for `Trainer.takeBackParts`.
    #[wasm_bindgen(js_name = evaluatePart)]
    pub fn evaluate_part(&mut self, part: &[f32]) -> Vec<f32> {
        let shape = self.held.shape();
        (self.batch.get_or_insert_with(|| Batch::new(shape))).evaluate_part(part)
    }

    /// Both passes, when this shard holds all the examples: the cost, then the gradient.
    pub fn evaluate(&mut self, penalties: Ts<Penalties>, theta: &[f64]) -> Result<Vec<f64>> {
        let (_, cost, gradient) = kernel::evaluate(&mut self.held, from_js(penalties)?, theta);
        Ok([&[cost.total], &gradient[..]].concat())
    }
}

impl Shard {
    fn run_until(
        &mut self,
        first: usize,
        deadline: f64,
        pass: fn(&mut kernel::Shard, Range<usize>),
    ) -> usize {
        for block in first..self.block_count() {
            pass(&mut self.held, block..block + 1);
            if has_passed(deadline) {
                return block + 1;
            }
        }
        self.block_count()
    }
}

pub(super) fn has_passed(deadline: f64) -> bool {
    PERFORMANCE.with(Performance::now) > deadline
}

pub(super) fn read_activity(message: &Float64Array) -> Activity {
    let values = message.to_vec();
    let hidden = values.len() / 2;
    Activity {
        totals: values[..hidden].to_vec(),
        peaks: values[hidden..2 * hidden].to_vec(),
        examples: values[2 * hidden] as usize,
    }
}

pub(super) fn read_sums(message: &Float64Array) -> Sums {
    let mut gradient = message.to_vec();
    let squared_error = gradient.pop().unwrap_or_default();
    Sums {
        squared_error,
        gradient,
    }
}
