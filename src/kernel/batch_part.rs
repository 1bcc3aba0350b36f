//! A part of a mini-batch on its way to another thread, and its sums on their way back. Each is
//! one run of numbers, so that it can be handed over without a copy.

use bytemuck::cast_slice_mut;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ShapeBuilder};

use super::batch::{Batch, BatchSums, LayerSums};
use super::draw::Draw;
use super::lanes::numbers;
use super::shard::Shard;
use super::sums::{Activity, Measurement};
use crate::model::{Parameters, Shape};

impl Batch {
    /// What `begin` takes, and then so many of the next blocks.
    pub fn write_part(
        &mut self,
        (theta, sparsity_slopes): (&Parameters<f32>, &[f64]),
        blocks: usize,
        draw: &mut Draw,
        from: &Shard,
    ) -> Vec<f32> {
        let mut part = Vec::new();
        for weights in [theta.w1, theta.w2] {
            part.extend(weights.as_standard_layout().as_slice().expect("row by row"));
        }
        part.extend(theta.b1.iter().chain(theta.b2));
        part.extend(sparsity_slopes.iter().map(|&slope| slope as f32));
        for _ in 0..blocks {
            self.draw(draw, from);
            part.extend(numbers(&self.block.x).as_flattened());
        }
        part
    }

    /// Makes both passes over a part, and gives what [`BatchSums::read`] takes.
    pub fn evaluate_part(&mut self, part: &[f32]) -> Vec<f32> {
        let (v, h) = (self.block.shape().visible, self.block.shape().hidden);
        let mut part = Reader(part);
        let theta = Parameters {
            w1: part.matrix(h, v),
            w2: part.matrix(v, h),
            b1: part.vector(h),
            b2: part.vector(v),
        };
        self.begin(&theta, &part.doubles(h));
        for block in part.0.chunks_exact(self.block.x.len() * Self::BLOCK) {
            cast_slice_mut(self.block.x.as_flattened_mut()).copy_from_slice(block);
            self.evaluate();
        }
        self.sums().write()
    }
}

impl BatchSums {
    fn write(&self) -> Vec<f32> {
        let mut message = Vec::new();
        for layer in [&self.encoder, &self.decoder] {
            message.extend(layer.weights.as_slice_memory_order().expect("one piece"));
            message.extend(&layer.biases);
        }
        let Measurement {
            activity,
            squared_error,
        } = &self.measurement;
        let last = [activity.examples as f64, *squared_error];
        let rest = (self.slope_totals.iter().chain(&activity.totals)).chain(&activity.peaks);
        message.extend(rest.chain(&last).map(|&value| value as f32));
        message
    }

    pub fn read(shape: Shape, message: &[f32]) -> Self {
        let (v, h) = (shape.visible, shape.hidden);
        let mut message = Reader(message);
        let mut layer = |neurons: usize, inputs: usize, by_columns: bool| {
            let sums = message.vector(neurons * inputs).to_vec();
            LayerSums {
                weights: Array2::from_shape_vec((neurons, inputs).set_f(by_columns), sums)
                    .expect("a sum for each weight"),
                biases: message.vector(neurons).to_owned(),
            }
        };
        let (encoder, decoder) = (layer(h, v, true), layer(v, h, false));
        let [slope_totals, totals, peaks, last] = [h, h, h, 2].map(|count| message.doubles(count));
        let activity = Activity {
            examples: last[0] as usize,
            totals,
            peaks,
        };
        Self {
            encoder,
            decoder,
            slope_totals: Array1::from(slope_totals),
            measurement: Measurement {
                activity,
                squared_error: last[1],
            },
        }
    }
}

struct Reader<'a>(&'a [f32]);

impl<'a> Reader<'a> {
    fn vector(&mut self, length: usize) -> ArrayView1<'a, f32> {
        self.0.split_off(..length).expect("a whole message").into()
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> ArrayView2<'a, f32> {
        let values = self.vector(rows * columns);
        (values.into_shape_with_order((rows, columns))).expect("so many values")
    }

    fn doubles(&mut self, length: usize) -> Vec<f64> {
        self.vector(length)
            .iter()
            .map(|&value| value.into())
            .collect()
    }
}
