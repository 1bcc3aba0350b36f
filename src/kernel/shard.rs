//! One worker's share of the examples, and the two passes over it.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::lanes::{self, Row, WIDTH, ZERO_ROW, activate, multiply_add};
use super::products::OuterSum;
use super::sums::{Activity, Sums};
use super::weights::Weights;
use crate::model::{Decoder, Shape};

/// A block of examples goes through all the steps of a pass while it is in cache.
const BLOCK_PANELS: usize = 32;

pub struct Shard {
    shape: Shape,
    count: usize,
    weights: Weights,
    /// Panels of x and a2, for all examples. Lanes past the last example are zero.
    x: Vec<Row>,
    a2: Vec<Row>,
    /// Panels of δ3 and δ2, for one block.
    delta3: Vec<Row>,
    delta2: Vec<Row>,
    scratch: [[Row; WIDTH]; BLOCK_PANELS],
    /// A block's sum for each row, on its way into an f64 total.
    row_sums: Vec<f32x4>,
    activity: Activity,
    squared_error: f64,
    w1_sum: OuterSum,
    w2_sum: OuterSum,
    b1_sum: Vec<f64>,
    b2_sum: Vec<f64>,
}

impl Shard {
    /// `examples` holds one example after another.
    pub fn new(shape: Shape, examples: &[f32]) -> Self {
        let mut shard = Self::with_room_for(shape, examples.len() / shape.visible);
        shard.store(0, examples);
        shard
    }

    /// With [`Shard::store`], lets a large set arrive in pieces, so that it is never held twice.
    pub fn with_room_for(shape: Shape, count: usize) -> Self {
        let weights = Weights::zeros(shape);
        let (units, pixels) = (weights.unit_rows, weights.pixel_rows);
        let panels = count.div_ceil(WIDTH);
        Self {
            shape,
            count,
            weights,
            x: vec![ZERO_ROW; panels * pixels],
            a2: vec![ZERO_ROW; panels * units],
            delta3: vec![ZERO_ROW; BLOCK_PANELS * pixels],
            delta2: vec![ZERO_ROW; BLOCK_PANELS * units],
            scratch: [[ZERO_ROW; WIDTH]; BLOCK_PANELS],
            row_sums: vec![f32x4::ZERO; units.max(pixels)],
            activity: Activity::zeros(shape.hidden, count),
            squared_error: 0.0,
            w1_sum: OuterSum::zeros(units, pixels),
            w2_sum: OuterSum::zeros(units, pixels),
            b1_sum: vec![0.0; shape.hidden],
            b2_sum: vec![0.0; shape.visible],
        }
    }

    /// Sets the examples from number `first` on.
    pub fn store(&mut self, first: usize, examples: &[f32]) {
        let rows: &mut [[f32; WIDTH]] = cast_slice_mut(&mut self.x);
        for (index, example) in (first..self.count).zip(examples.chunks_exact(self.shape.visible)) {
            let panel = &mut rows[index / WIDTH * self.weights.pixel_rows..];
            for (row, &value) in panel.iter_mut().zip(example) {
                row[index % WIDTH] = value;
            }
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// A pass may be run a few blocks at a time, so that a long one can be interrupted.
    pub fn block_count(&self) -> usize {
        self.count.div_ceil(WIDTH * BLOCK_PANELS)
    }

    /// Starts an evaluation at `theta`.
    pub fn load(&mut self, theta: &[f64]) {
        self.weights.load(self.shape, theta);
        self.activity = Activity::zeros(self.shape.hidden, self.count);
    }

    /// The first pass: a2 = f(W1 x + b1).
    pub fn encode(&mut self, blocks: Range<usize>) {
        for block in blocks {
            self.encode_block(self.panels(block));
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
            self.backpropagate_block(self.panels(block));
        }
    }

    pub fn sums(&self) -> Sums {
        let Shape {
            visible, hidden, ..
        } = self.shape;
        let mut gradient = Vec::with_capacity(self.shape.parameter_count());
        for pixel in 0..visible {
            gradient.extend((0..hidden).map(|unit| f64::from(self.w1_sum.get(unit, pixel))));
        }
        for unit in 0..hidden {
            gradient.extend((0..visible).map(|pixel| f64::from(self.w2_sum.get(unit, pixel))));
        }
        gradient.extend(&self.b1_sum);
        gradient.extend(&self.b2_sum);
        Sums {
            squared_error: self.squared_error,
            gradient,
        }
    }

    /// a2 after the first pass, one example after another.
    pub fn activations(&self) -> Vec<f32> {
        by_example(
            &self.a2,
            self.weights.unit_rows,
            self.shape.hidden,
            self.count,
        )
    }

    /// a3 after the first pass, one example after another.
    pub fn reconstructions(&self) -> Vec<f32> {
        let mut a3 = vec![ZERO_ROW; self.x.len()];
        self.weights
            .decoder
            .multiply(&self.a2, self.weights.unit_rows, &mut a3);
        if self.shape.decoder == Decoder::Sigmoid {
            activate(&mut a3);
        }
        by_example(&a3, self.weights.pixel_rows, self.shape.visible, self.count)
    }

    fn panels(&self, block: usize) -> Range<usize> {
        block * BLOCK_PANELS..((block + 1) * BLOCK_PANELS).min(self.count.div_ceil(WIDTH))
    }

    // A wasm engine swaps in optimised code only between calls, so each block is a call.
    #[inline(never)]
    fn encode_block(&mut self, panels: Range<usize>) {
        let (units, pixels) = (self.weights.unit_rows, self.weights.pixel_rows);
        let x = &self.x[panels.start * pixels..panels.end * pixels];
        let a2 = &mut self.a2[panels.start * units..panels.end * units];
        self.weights.encoder.multiply(x, pixels, a2);

        for (panel, rows) in panels.zip(a2.chunks_exact_mut(units)) {
            let rows = &mut rows[..self.shape.hidden];
            activate(rows);
            clear_lanes_from(self.count - panel * WIDTH, rows);
        }
        for unit in 0..self.shape.hidden {
            let (mut total, mut peak) = (f32x4::ZERO, f32x4::ZERO);
            for [left, right] in a2.chunks_exact(units).map(|panel| panel[unit]) {
                total += left + right;
                peak = peak.fast_max(left.fast_max(right));
            }
            self.activity.totals[unit] += lanes::sum(total);
            for lane in peak.to_array().map(f64::from) {
                if lane > self.activity.peaks[unit] {
                    self.activity.peaks[unit] = lane;
                }
            }
        }
    }

    #[inline(never)]
    fn backpropagate_block(&mut self, panels: Range<usize>) {
        let (units, pixels) = (self.weights.unit_rows, self.weights.pixel_rows);
        let x = &self.x[panels.start * pixels..panels.end * pixels];
        let a2 = &self.a2[panels.start * units..panels.end * units];
        let delta3 = &mut self.delta3[..x.len()];
        let delta2 = &mut self.delta2[..a2.len()];

        // z3 becomes a3, and then δ3, in place.
        self.weights.decoder.multiply(a2, units, delta3);
        let pairs = delta3.chunks_exact_mut(pixels).zip(x.chunks_exact(pixels));
        for (panel, (rows, x)) in panels.zip(pairs) {
            let rows = &mut rows[..self.shape.visible];
            if self.shape.decoder == Decoder::Sigmoid {
                activate(rows);
            }
            clear_lanes_from(self.count - panel * WIDTH, rows);
            self.squared_error += match self.shape.decoder {
                Decoder::Sigmoid => {
                    output_deltas(rows, x, &mut self.row_sums, |error, a| error * slope(a))
                }
                Decoder::Linear => output_deltas(rows, x, &mut self.row_sums, |error, _| error),
            };
        }
        carry(&mut self.row_sums, &mut self.b2_sum);

        self.weights.backward.multiply(delta3, pixels, delta2);
        for (rows, a2) in delta2.chunks_exact_mut(units).zip(a2.chunks_exact(units)) {
            for ((row, a), sum) in rows.iter_mut().zip(a2).zip(&mut self.row_sums) {
                *row = [row[0] * slope(a[0]), row[1] * slope(a[1])];
                *sum += row[0] + row[1];
            }
        }
        carry(&mut self.row_sums, &mut self.b1_sum);

        self.w2_sum.add(a2, delta3, &mut self.scratch);
        self.w1_sum.add(delta2, x, &mut self.scratch);
    }
}

#[inline(always)]
fn slope(activation: f32x4) -> f32x4 {
    multiply_add(-activation, activation, activation)
}

/// Turns a panel of a3 into δ3, adds that to `sums`, and returns the panel's squared error.
#[inline(always)]
fn output_deltas(
    a3: &mut [Row],
    x: &[Row],
    sums: &mut [f32x4],
    delta: impl Fn(f32x4, f32x4) -> f32x4,
) -> f64 {
    let mut squares = ZERO_ROW;
    for ((row, x), sum) in a3.iter_mut().zip(x).zip(sums) {
        for half in 0..2 {
            let error = row[half] - x[half];
            squares[half] = multiply_add(error, error, squares[half]);
            row[half] = delta(error, row[half]);
        }
        *sum += row[0] + row[1];
    }
    lanes::sum(squares[0]) + lanes::sum(squares[1])
}

/// The last panel may hold fewer than eight examples. Its other lanes must add nothing to any sum.
fn clear_lanes_from(examples: usize, rows: &mut [Row]) {
    if examples < WIDTH {
        for row in cast_slice_mut::<_, [f32; WIDTH]>(rows) {
            row[examples..].fill(0.0);
        }
    }
}

fn carry(block_sums: &mut [f32x4], totals: &mut [f64]) {
    for (total, sum) in totals.iter_mut().zip(&*block_sums) {
        *total += lanes::sum(*sum);
    }
    block_sums.fill(f32x4::ZERO);
}

/// The first `size` rows of each panel, regrouped into `count` examples.
fn by_example(panels: &[Row], panel_rows: usize, size: usize, count: usize) -> Vec<f32> {
    let rows: &[[f32; WIDTH]] = cast_slice(panels);
    let mut values = Vec::with_capacity(count * size);
    for index in 0..count {
        let panel = &rows[index / WIDTH * panel_rows..][..size];
        values.extend(panel.iter().map(|row| row[index % WIDTH]));
    }
    values
}
