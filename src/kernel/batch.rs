//! Both passes over a mini-batch, a block at a time.

use ndarray::{Array1, Array2, ArrayView2, s};

use super::draw::Draw;
use super::lanes::{BLOCK, numbers};
use super::rows::tally_slopes;
use super::shard::Shard;
use super::sums::{Activity, Measurement};
use crate::model::{Parameters, Shape};

/// Σ δ inputᵀ and Σ δ of one layer, with a row for each neuron.
pub struct LayerSums {
    pub weights: Array2<f32>,
    pub biases: Array1<f32>,
}

/// What a batch yields, in a form that adds up over its parts.
pub struct BatchSums {
    pub encoder: LayerSums,
    pub decoder: LayerSums,
    /// Σ f′(z2), for each unit.
    pub slope_totals: Array1<f64>,
    pub measurement: Measurement,
}

impl BatchSums {
    pub fn merge(mut self, other: Self) -> Self {
        for (layer, other) in [
            (&mut self.encoder, other.encoder),
            (&mut self.decoder, other.decoder),
        ] {
            layer.weights += &other.weights;
            layer.biases += &other.biases;
        }
        self.slope_totals += &other.slope_totals;
        self.measurement = self.measurement.merge(other.measurement);
        self
    }
}

pub struct Batch {
    /// It holds the latest block, and the sums over all of them.
    pub(super) block: Shard,
    slope_totals: Vec<f64>,
}

impl Batch {
    /// The examples in a block. A batch has a whole number of blocks.
    pub const BLOCK: usize = BLOCK;

    pub fn new(shape: Shape) -> Self {
        Self {
            block: Shard::new(shape, &vec![0.0; BLOCK * shape.visible]),
            slope_totals: vec![0.0; shape.hidden],
        }
    }

    /// Starts a batch. The slopes are those of [`Shard::begin_backpropagation`].
    pub fn begin(&mut self, theta: &Parameters<f32>, sparsity_slopes: &[f64]) {
        self.block.weights.load(theta);
        self.block.begin_backpropagation(sparsity_slopes);
        self.block.activity = Activity::zeros(self.slope_totals.len(), 0);
        self.slope_totals.fill(0.0);
    }

    pub fn draw(&mut self, draw: &mut Draw, from: &Shard) {
        draw.fill(&mut self.block.x, from);
    }

    /// The first pass over the block that was drawn last.
    pub fn encode(&mut self) {
        self.block.encode(0..1);
        self.block.activity.examples += BLOCK;
        tally_slopes(&self.block.a2, &mut self.slope_totals);
    }

    /// Both passes over it.
    pub fn evaluate(&mut self) {
        self.encode();
        self.block.backpropagate(0..1);
    }

    /// That block, with an example in each column.
    pub fn examples(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from(numbers(&self.block.x)).slice_move(s![..self.block.shape().visible, ..])
    }

    pub fn measurement(&self) -> Measurement {
        Measurement {
            activity: self.block.activity.clone(),
            squared_error: self.block.squared_error,
        }
    }

    pub fn sums(&self) -> BatchSums {
        let (block, shape) = (&self.block, self.block.shape());
        let layer = |weights, biases: &[f64]| LayerSums {
            weights,
            biases: biases.iter().map(|&sum| sum as f32).collect(),
        };
        BatchSums {
            encoder: layer(block.w1_sum.by_pixel(shape).reversed_axes(), &block.b1_sum),
            decoder: layer(block.w2_sum.by_pixel(shape), &block.b2_sum),
            slope_totals: self.slope_totals.clone().into(),
            measurement: self.measurement(),
        }
    }
}
