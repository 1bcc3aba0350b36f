//! The matrix products. Each keeps a small tile of its result in registers.
//!
//! A *panel* holds one layer's values for eight examples: a [`Row`] for each unit or pixel.

use bytemuck::cast_ref;
use wide::f32x4;

use super::lanes::{Row, WIDTH, ZERO_ROW, multiply_add, transpose};

/// Hidden units per tile. Ten accumulators and their operands just fit x86's sixteen registers.
pub const UNIT_TILE: usize = 5;
/// Pixels per tile. It divides the width of a row, so that pixels are padded only once.
pub const PIXEL_TILE: usize = 4;

/// A matrix cut into strips of `N` rows, each stored column by column, and a bias for each row.
pub struct Strips<const N: usize> {
    pub columns: usize,
    pub values: Vec<[f32; N]>,
    pub biases: Vec<[f32; N]>,
}

impl<const N: usize> Strips<N> {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            columns,
            values: vec![[0.0; N]; rows / N * columns],
            biases: vec![[0.0; N]; rows / N],
        }
    }

    /// output = matrix · input + bias, for every panel. Input panels are `input_rows` long.
    pub fn multiply(&self, input: &[Row], input_rows: usize, output: &mut [Row]) {
        let output_rows = self.biases.len() * N;
        let strips = self.values.chunks_exact(self.columns).zip(&self.biases);
        for (index, (strip, bias)) in strips.enumerate() {
            for (input, output) in input
                .chunks_exact(input_rows)
                .zip(output.chunks_exact_mut(output_rows))
            {
                let mut tile = bias.map(|b| [f32x4::splat(b); 2]);
                for (column, row) in strip.iter().zip(input) {
                    add_outer_product(&mut tile, |i| column[i], *row);
                }
                output.as_chunks_mut().0[index] = tile;
            }
        }
    }
}

/// The running sum over examples of (a value per unit) × (a value per pixel): a weight gradient.
pub struct OuterSum {
    unit_tiles: usize,
    pixel_groups: usize,
    tiles: Vec<[Row; UNIT_TILE]>,
}

impl OuterSum {
    pub fn zeros(units: usize, pixels: usize) -> Self {
        let (unit_tiles, pixel_groups) = (units / UNIT_TILE, pixels / WIDTH);
        Self {
            unit_tiles,
            pixel_groups,
            tiles: vec![[ZERO_ROW; UNIT_TILE]; unit_tiles * pixel_groups],
        }
    }

    pub fn clear(&mut self) {
        self.tiles.fill([ZERO_ROW; UNIT_TILE]);
    }

    /// Adds one block of panels. `scratch` has room for a row per example of the block.
    pub fn add(&mut self, units: &[Row], pixels: &[Row], scratch: &mut [[Row; WIDTH]]) {
        let units = units.as_chunks::<UNIT_TILE>().0;
        let pixels = pixels.as_chunks::<WIDTH>().0;
        let by_example = &mut scratch[..pixels.len() / self.pixel_groups];
        for (group, totals) in self.tiles.chunks_exact_mut(self.unit_tiles).enumerate() {
            for (panel, turned) in pixels.chunks_exact(self.pixel_groups).zip(&mut *by_example) {
                transpose(&panel[group], turned);
            }
            for (index, total) in totals.iter_mut().enumerate() {
                // Summing the block on its own first keeps rounding errors small.
                let mut tile = [ZERO_ROW; UNIT_TILE];
                for (panel, examples) in units.chunks_exact(self.unit_tiles).zip(&*by_example) {
                    let values: &[[f32; WIDTH]; UNIT_TILE] = cast_ref(&panel[index]);
                    for (example, row) in examples.iter().enumerate() {
                        add_outer_product(&mut tile, |i| values[i][example], *row);
                    }
                }
                for (total, part) in total.as_flattened_mut().iter_mut().zip(tile.as_flattened()) {
                    *total += *part;
                }
            }
        }
    }

    pub fn get(&self, unit: usize, pixel: usize) -> f32 {
        let tile = &self.tiles[pixel / WIDTH * self.unit_tiles + unit / UNIT_TILE];
        cast_ref::<_, [f32; WIDTH]>(&tile[unit % UNIT_TILE])[pixel % WIDTH]
    }
}

#[inline(always)]
fn add_outer_product<const N: usize>(tile: &mut [Row; N], column: impl Fn(usize) -> f32, row: Row) {
    for (i, sums) in tile.iter_mut().enumerate() {
        let factor = f32x4::splat(column(i));
        sums[0] = multiply_add(factor, row[0], sums[0]);
        sums[1] = multiply_add(factor, row[1], sums[1]);
    }
}
