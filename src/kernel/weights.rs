//! θ in f32, in the order in which the products read it.

use ndarray::{ArrayView1, ArrayView2, Zip};

use super::block_products::{PIXEL_TILE, Strips, UNIT_TILE};
use crate::model::{Parameters, Shape};

/// Smaller weights change no f32 sum, and decay would carry them on into slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-12;

pub struct Weights {
    /// h, padded with zero rows to whole tiles.
    pub unit_rows: usize,
    /// v, padded likewise.
    pub pixel_rows: usize,
    /// W1 and b1, for z2.
    pub encoder: Strips<UNIT_TILE>,
    /// W2 and b2, for z3.
    pub decoder: Strips<PIXEL_TILE>,
    /// W2ᵀ, with the slope of the sparsity term in the place of a bias, for δ2.
    pub backward: Strips<UNIT_TILE>,
}

impl Weights {
    pub fn zeros(shape: Shape) -> Self {
        let unit_rows = shape.hidden.next_multiple_of(UNIT_TILE);
        let pixel_rows = shape.visible.next_multiple_of(PIXEL_TILE);
        Self {
            unit_rows,
            pixel_rows,
            encoder: Strips::zeros(unit_rows, shape.visible),
            decoder: Strips::zeros(pixel_rows, shape.hidden),
            backward: Strips::zeros(unit_rows, shape.visible),
        }
    }

    pub fn load<F: Copy + Into<f64>>(&mut self, theta: &Parameters<F>) {
        set_matrix(&mut self.encoder, theta.w1);
        set_biases(&mut self.encoder, theta.b1);
        set_matrix(&mut self.decoder, theta.w2);
        set_biases(&mut self.decoder, theta.b2);
        set_matrix(&mut self.backward, theta.w2.t());
    }

    pub fn load_sparsity_slopes(&mut self, slopes: &[f64]) {
        set_biases(&mut self.backward, ArrayView1::from(slopes));
    }
}

fn set_matrix<const N: usize>(strips: &mut Strips<N>, matrix: ArrayView2<impl Copy + Into<f64>>) {
    for (i, row) in matrix.rows().into_iter().enumerate() {
        let strip = &mut strips.values[i / N * strips.columns..];
        Zip::from(&mut strip[..row.len()])
            .and(row)
            .for_each(|column, &value| column[i % N] = narrow(value.into()));
    }
}

fn set_biases<const N: usize>(strips: &mut Strips<N>, biases: ArrayView1<impl Copy + Into<f64>>) {
    for (bias, &value) in strips.biases.as_flattened_mut().iter_mut().zip(biases) {
        *bias = narrow(value.into());
    }
}

fn narrow(value: f64) -> f32 {
    if value.abs() < NEGLIGIBLE {
        0.0
    } else {
        value as f32
    }
}
