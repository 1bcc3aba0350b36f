//! The two kinds of matrix product, on one block of examples.

use ndarray::Array2;
use wide::f32x4;

use super::lanes::{ROW_VECTORS, Row};
use super::tile::{TILE_ROWS, Walk, accumulate};
use crate::model::Shape;

/// Hidden units per tile.
pub const UNIT_TILE: usize = TILE_ROWS;
/// Pixels per tile. Square patches of an even side need no padding.
pub const PIXEL_TILE: usize = 4;

/// A matrix cut into strips of `N` rows, each stored column by column, and a bias for each row.
pub struct Strips<const N: usize> {
    pub columns: usize,
    pub values: Vec<[f32; N]>,
    pub biases: Vec<[f32; N]>,
    /// The strip in use, with each weight in all four lanes.
    spread: Vec<[f32x4; N]>,
}

impl<const N: usize> Strips<N> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            columns,
            values: vec![[0.0; N]; rows / N * columns],
            biases: vec![[0.0; N]; rows / N],
            spread: vec![[f32x4::ZERO; N]; columns],
        }
    }

    /// output = matrix · input + bias
    #[inline(never)]
    pub fn multiply(&mut self, input: &[Row], output: &mut [Row]) {
        let strips = self.values.chunks_exact(self.columns).zip(&self.biases);
        for ((strip, biases), rows) in strips.zip(output.as_chunks_mut::<N>().0) {
            for (spread, column) in self.spread.iter_mut().zip(strip) {
                *spread = column.map(f32x4::splat);
            }
            let weights = Walk::<1, N>(self.spread.as_flattened());
            for pair in 0..ROW_VECTORS / 2 {
                let down_the_rows = Walk::<1, ROW_VECTORS>(&input.as_flattened()[2 * pair..]);
                let start = biases.map(|bias| [f32x4::splat(bias); 2]);
                let tile = accumulate(start, weights, down_the_rows, self.columns);
                for (row, sums) in rows.iter_mut().zip(tile) {
                    row.as_chunks_mut().0[pair] = sums;
                }
            }
        }
    }
}

/// The running sum over examples of (a value per unit) × (a value per pixel): a weight gradient.
pub struct OuterSum {
    unit_rows: usize,
    /// For each pair of pixels and each unit: the two weights' partial sums, alternating.
    totals: Vec<f32x4>,
}

impl OuterSum {
    pub fn zeros(unit_rows: usize, pixel_rows: usize) -> Self {
        Self {
            unit_rows,
            totals: vec![f32x4::ZERO; pixel_rows / 2 * unit_rows],
        }
    }

    pub fn clear(&mut self) {
        self.totals.fill(f32x4::ZERO);
    }

    #[inline(never)]
    pub fn add(&mut self, units: &[Row], pixels: &[Row]) {
        let pairs = pixels.as_chunks::<2>().0;
        for (pair, totals) in pairs
            .iter()
            .zip(self.totals.chunks_exact_mut(self.unit_rows))
        {
            let tiles = units.as_chunks::<UNIT_TILE>().0;
            for (units, totals) in tiles.iter().zip(totals.as_chunks_mut::<UNIT_TILE>().0) {
                // Summing the block on its own first keeps rounding errors small.
                let zeros = [[f32x4::ZERO; 2]; UNIT_TILE];
                let tile = accumulate(zeros, along(units), along(pair), ROW_VECTORS);
                for (total, [first, second]) in totals.iter_mut().zip(tile) {
                    *total += first.interleave_low(second) + first.interleave_high(second);
                }
            }
        }
    }

    /// The sums, with a row for each pixel.
    pub fn by_pixel(&self, shape: Shape) -> Array2<f32> {
        let mut sums = Vec::with_capacity(shape.visible * shape.hidden);
        for pixel in 0..shape.visible {
            let totals = &self.totals[pixel / 2 * self.unit_rows..][..shape.hidden];
            let parts = totals.iter().map(f32x4::as_array);
            sums.extend(parts.map(|parts| parts[pixel % 2] + parts[pixel % 2 + 2]));
        }
        Array2::from_shape_vec((shape.visible, shape.hidden), sums).expect("v·h sums")
    }
}

/// Along several rows side by side, four examples at a step.
fn along(rows: &[Row]) -> Walk<'_, ROW_VECTORS, 1> {
    Walk(rows.as_flattened())
}
