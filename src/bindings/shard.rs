//! One worker's share of the examples, and the messages that carry its results.

use std::ops::Range;

use js_sys::{Float32Array, Float64Array};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use crate::kernel::{self, Activity, Sums};
use crate::model::Shape;

#[wasm_bindgen]
extern "C" {
    /// The clock of a page, a worker or Node.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
}

/// Examples cross into our memory this many at a time, because that memory never shrinks.
const COPIED_AT_ONCE: usize = 256;

pub(super) fn example_count(shape: Shape, examples: &Float32Array) -> usize {
    examples.length() as usize / shape.visible
}

pub(super) fn copy_examples(
    shape: Shape,
    examples: &Float32Array,
    first: usize,
    count: usize,
) -> Vec<f32> {
    let start = |example: usize| (example * shape.visible) as u32;
    examples
        .subarray(start(first), start(first + count))
        .to_vec()
}

#[wasm_bindgen]
pub struct Shard(kernel::Shard);

#[wasm_bindgen]
impl Shard {
    #[wasm_bindgen(constructor)]
    pub fn new(shape: JsValue, examples: &Float32Array) -> Result<Shard, JsError> {
        let shape = from_value(shape)?;
        let count = example_count(shape, examples);
        let mut shard = kernel::Shard::with_room_for(shape, count);
        for first in (0..count).step_by(COPIED_AT_ONCE) {
            shard.store(
                first,
                &copy_examples(shape, examples, first, COPIED_AT_ONCE),
            );
        }
        Ok(Self(shard))
    }

    #[wasm_bindgen(getter, js_name = blockCount)]
    pub fn block_count(&self) -> usize {
        self.0.block_count()
    }

    pub fn load(&mut self, theta: &[f64]) {
        self.0.load(theta);
    }

    /// Works from block `first` on until the clock passes `deadline`. Returns the next block.
    pub fn encode(&mut self, first: usize, deadline: f64) -> usize {
        self.run_until(first, deadline, kernel::Shard::encode)
    }

    /// The first pass's result, for `Trainer.gather`: the totals, the peaks, then the count.
    pub fn activity(&self) -> Vec<f64> {
        let activity = self.0.activity();
        [
            &activity.totals[..],
            &activity.peaks,
            &[activity.examples as f64],
        ]
        .concat()
    }

    pub fn activations(&self) -> Vec<f32> {
        self.0.activations()
    }

    pub fn reconstructions(&mut self) -> Vec<f32> {
        self.0.reconstructions()
    }

    #[wasm_bindgen(js_name = beginBackpropagation)]
    pub fn begin_backpropagation(&mut self, sparsity_slopes: &[f64]) {
        self.0.begin_backpropagation(sparsity_slopes);
    }

    /// Goes through the blocks as `encode` does.
    pub fn backpropagate(&mut self, first: usize, deadline: f64) -> usize {
        self.run_until(first, deadline, kernel::Shard::backpropagate)
    }

    /// The second pass's result, for `Trainer.tell`: the gradient's sums, then the squared error.
    pub fn sums(&self) -> Float64Array {
        let sums = self.0.sums();
        let length = sums.gradient.len() as u32;
        let message = Float64Array::new_with_length(length + 1);
        message.subarray(0, length).copy_from(&sums.gradient);
        message.set_index(length, sums.squared_error);
        message
    }

    /// Both passes, when this shard holds all the examples: the three terms, then the gradient.
    pub fn evaluate(&mut self, penalties: JsValue, theta: &[f64]) -> Result<Vec<f64>, JsError> {
        let (_, cost, gradient) = kernel::evaluate(&mut self.0, from_value(penalties)?, theta);
        Ok([
            &[cost.reconstruction, cost.decay, cost.sparsity],
            &gradient[..],
        ]
        .concat())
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
            pass(&mut self.0, block..block + 1);
            if PERFORMANCE.with(Performance::now) > deadline {
                return block + 1;
            }
        }
        self.block_count()
    }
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
