//! One worker's share of the examples, and the two passes over it.

use std::ops::Range;

use ndarray::aview1;

use super::block_products::OuterSum;
use super::lanes::{BLOCK, Row, ZERO_ROW, activate, numbers, numbers_mut};
use super::rows;
use super::sums::{Activity, Sums};
use super::weights::Weights;
use crate::error::error;
use crate::model::{Decoder, Shape};
use crate::{Examples, Result};

pub struct Shard {
    shape: Shape,
    /// The passes go over this many examples. Any that follow are held for mini-batches alone.
    count: usize,
    pub(super) weights: Weights,
    /// The rows of x and a2, block after block.
    pub(super) x: Vec<Row>,
    pub(super) a2: Vec<Row>,
    /// The rows of δ3 and δ2, for one block.
    delta3: Vec<Row>,
    delta2: Vec<Row>,
    pub(super) activity: Activity,
    pub(super) squared_error: f64,
    pub(super) w1_sum: OuterSum,
    pub(super) w2_sum: OuterSum,
    pub(super) b1_sum: Vec<f64>,
    pub(super) b2_sum: Vec<f64>,
}

impl Shard {
    /// `examples` holds one example after another.
    pub fn new(shape: Shape, examples: &[f32]) -> Self {
        let count = examples.len() / shape.visible;
        let mut shard = Self::with_room_for(shape, count, count).expect("the memory is free");
        shard.store(0, examples);
        shard
    }

    /// The examples arrive in blocks, so that a large set is never held twice.
    /// The passes go over the first `share` of them.
    pub fn of(shape: Shape, examples: &Examples, share: usize) -> Result<Self> {
        shape.check_training(examples)?;
        let mut shard = Self::with_room_for(shape, examples.count, share.min(examples.count))
            .ok_or_else(|| {
                error!(
                    "The memory for this training is not free: end another, or use fewer examples."
                )
            })?;
        (examples.blocks()).for_each(|(first, block)| shard.store(first, &block));
        Ok(shard)
    }

    fn with_room_for(shape: Shape, held: usize, count: usize) -> Option<Self> {
        let weights = Weights::zeros(shape);
        let (units, pixels) = (weights.unit_rows, weights.pixel_rows);
        Some(Self {
            shape,
            count,
            weights,
            x: zero_rows(held.div_ceil(BLOCK) * pixels)?,
            a2: zero_rows(count.div_ceil(BLOCK) * units)?,
            delta3: vec![ZERO_ROW; pixels],
            delta2: vec![ZERO_ROW; units],
            activity: Activity::zeros(shape.hidden, count),
            squared_error: 0.0,
            w1_sum: OuterSum::zeros(units, pixels),
            w2_sum: OuterSum::zeros(units, pixels),
            b1_sum: vec![0.0; shape.hidden],
            b2_sum: vec![0.0; shape.visible],
        })
    }

    /// Sets the examples from number `first` on.
    fn store(&mut self, first: usize, examples: &[f32]) {
        let rows = numbers_mut(&mut self.x);
        for (index, example) in (first..).zip(examples.chunks_exact(self.shape.visible)) {
            let block = &mut rows[index / BLOCK * self.weights.pixel_rows..];
            for (row, &value) in block.iter_mut().zip(example) {
                row[index % BLOCK] = value;
            }
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// A pass may be run a few blocks at a time, so that a long one can be interrupted.
    pub fn block_count(&self) -> usize {
        self.count.div_ceil(BLOCK)
    }

    /// Starts an evaluation at `theta`.
    pub fn load(&mut self, theta: &[f64]) {
        self.weights.load(&self.shape.split(theta));
        self.activity = Activity::zeros(self.shape.hidden, self.count);
    }

    /// The first pass: a2 = f(W1 x + b1).
    pub fn encode(&mut self, blocks: Range<usize>) {
        for block in blocks {
            self.encode_block(block);
        }
    }

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    /// Takes β (−ρ/ρ̂ + (1−ρ)/(1−ρ̂)) for each unit, from the [`Activity`] of all shards.
    pub fn begin_backpropagation(&mut self, sparsity_slopes: &[f64]) {
        self.weights.load_sparsity_slopes(sparsity_slopes);
        self.squared_error = 0.0;
        self.w1_sum.clear();
        self.w2_sum.clear();
        self.b1_sum.fill(0.0);
        self.b2_sum.fill(0.0);
    }

    /// The second pass: a3, δ3, δ2 and the sums of the gradient.
    pub fn backpropagate(&mut self, blocks: Range<usize>) {
        for block in blocks {
            self.backpropagate_block(block);
        }
    }

    pub fn sums(&self) -> Sums {
        let mut gradient = vec![0.0; self.shape.parameter_count()];
        let mut blocks = self.shape.split_mut(&mut gradient);
        let widen = |to: &mut f64, sum: &f32| *to = f64::from(*sum);
        (blocks.w1).zip_mut_with(&self.w1_sum.by_pixel(self.shape).t(), widen);
        (blocks.w2).zip_mut_with(&self.w2_sum.by_pixel(self.shape), widen);
        blocks.b1.assign(&aview1(&self.b1_sum));
        blocks.b2.assign(&aview1(&self.b2_sum));
        Sums {
            squared_error: self.squared_error,
            gradient,
        }
    }

    /// a2 after the first pass, one example after another.
    pub fn activations(&self) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.count * self.shape.hidden);
        for (block, a2) in self.a2.chunks_exact(self.weights.unit_rows).enumerate() {
            append_examples(
                &mut values,
                &a2[..self.shape.hidden],
                self.examples_in(block),
            );
        }
        values
    }

    /// a3 after the first pass, one example after another.
    pub fn reconstructions(&mut self) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.count * self.shape.visible);
        for block in 0..self.block_count() {
            self.decode_block(block);
            append_examples(
                &mut values,
                &self.delta3[..self.shape.visible],
                self.examples_in(block),
            );
        }
        values
    }

    fn examples_in(&self, block: usize) -> usize {
        (self.count - block * BLOCK).min(BLOCK)
    }

    // A wasm engine swaps in optimised code only between calls, so each block is a call.
    #[inline(never)]
    fn encode_block(&mut self, block: usize) {
        let examples = self.examples_in(block);
        let x = &self.x[rows_of(block, self.weights.pixel_rows)];
        let a2 = &mut self.a2[rows_of(block, self.weights.unit_rows)];
        rows::fetch(x);
        self.weights.encoder.multiply(x, a2);
        let a2 = &mut a2[..self.shape.hidden];
        activate(a2);
        rows::clear_from(examples, a2);
        rows::tally(a2, &mut self.activity.totals, &mut self.activity.peaks);
    }

    /// Leaves a3 in `delta3`.
    fn decode_block(&mut self, block: usize) {
        let a2 = &self.a2[rows_of(block, self.weights.unit_rows)];
        rows::fetch(a2);
        self.weights.decoder.multiply(a2, &mut self.delta3);
        let a3 = &mut self.delta3[..self.shape.visible];
        if self.shape.decoder == Decoder::Sigmoid {
            activate(a3);
        }
    }

    #[inline(never)]
    fn backpropagate_block(&mut self, block: usize) {
        self.decode_block(block);
        let x = &self.x[rows_of(block, self.weights.pixel_rows)];
        let a2 = &self.a2[rows_of(block, self.weights.unit_rows)];
        rows::match_from(self.examples_in(block), &mut self.delta3, x);
        self.squared_error +=
            rows::output_deltas(self.shape.decoder, &mut self.delta3, x, &mut self.b2_sum);
        self.weights
            .backward
            .multiply(&self.delta3, &mut self.delta2);
        rows::hidden_deltas(&mut self.delta2, a2, &mut self.b1_sum);
        self.w2_sum.add(a2, &self.delta3);
        self.w1_sum.add(&self.delta2, x);
    }
}

fn zero_rows(count: usize) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    rows.try_reserve_exact(count).ok()?;
    rows.resize(count, ZERO_ROW);
    Some(rows)
}

fn rows_of(block: usize, rows_per_block: usize) -> Range<usize> {
    block * rows_per_block..(block + 1) * rows_per_block
}

fn append_examples(values: &mut Vec<f32>, rows: &[Row], examples: usize) {
    for example in 0..examples {
        values.extend(numbers(rows).iter().map(|row| row[example]));
    }
}
