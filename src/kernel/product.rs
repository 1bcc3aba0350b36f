//! The product of any two matrices, on the kernel's register tile.

use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{Array2, ArrayView2, Axis};
use wide::f32x4;

use super::tile::{TILE_ROWS, Walk, accumulate};

const TILE_COLUMNS: usize = 8;
/// A strip of `a` this deep stays in the first cache, and this many columns of `b` in the second.
const DEPTH: usize = 256;
const WIDTH: usize = 400;

/// a·b, row after row. The factors may have any layout.
///
/// Panics unless `a` has a column for each row of `b`.
pub fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    assert_eq!(a.ncols(), b.nrows());
    let mut result = Array2::zeros((a.nrows(), b.ncols()));
    let (mut strip, mut panels) = (Vec::new(), Vec::new());
    for (a, b) in (a.axis_chunks_iter(Axis(1), DEPTH)).zip(b.axis_chunks_iter(Axis(0), DEPTH)) {
        for (part, b) in b.axis_chunks_iter(Axis(1), WIDTH).enumerate() {
            pack_panels(b, &mut panels);
            let columns = part * WIDTH..part * WIDTH + b.ncols();
            let strips = result.axis_chunks_iter_mut(Axis(0), TILE_ROWS);
            for (a, mut rows) in a.axis_chunks_iter(Axis(0), TILE_ROWS).zip(strips) {
                spread_strip(a, &mut strip);
                let width = rows.ncols();
                let rows = rows.as_slice_mut().expect("whole rows");
                let sums = rows.chunks_exact_mut(width);
                add_strip(&strip, &panels, sums.map(|row| &mut row[columns.clone()]));
            }
        }
    }
    result
}

/// Cuts `b` into panels of a tile's width, each stored row by row. Spare lanes are zero.
fn pack_panels(b: ArrayView2<f32>, panels: &mut Vec<[f32x4; 2]>) {
    let depth = b.nrows();
    panels.clear();
    panels.resize(b.ncols().div_ceil(TILE_COLUMNS) * depth, [f32x4::ZERO; 2]);
    let panels: &mut [[f32; TILE_COLUMNS]] = cast_slice_mut(panels);
    if b.stride_of(Axis(1)) == 1 {
        for (k, row) in b.rows().into_iter().enumerate() {
            let (whole, rest) = row.to_slice().expect("its stride is 1").as_chunks();
            for (panel, values) in whole.iter().enumerate() {
                panels[panel * depth + k] = *values;
            }
            for (lane, &value) in rest.iter().enumerate() {
                panels[whole.len() * depth + k][lane] = value;
            }
        }
        return;
    }
    for (j, column) in b.columns().into_iter().enumerate() {
        let panel = &mut panels[j / TILE_COLUMNS * depth..][..depth];
        ndarray::Zip::from(panel)
            .and(column)
            .for_each(|lanes, &value| lanes[j % TILE_COLUMNS] = value);
    }
}

/// Stores a few rows column by column, with each value in all four lanes.
fn spread_strip(a: ArrayView2<f32>, strip: &mut Vec<[f32x4; TILE_ROWS]>) {
    strip.resize(a.ncols(), [f32x4::ZERO; TILE_ROWS]);
    for (i, row) in a.rows().into_iter().enumerate() {
        ndarray::Zip::from(&mut strip[..])
            .and(row)
            .for_each(|column, &value| column[i] = f32x4::splat(value));
    }
}

#[inline(never)]
fn add_strip<'a>(
    strip: &[[f32x4; TILE_ROWS]],
    panels: &[[f32x4; 2]],
    rows: impl Iterator<Item = &'a mut [f32]>,
) {
    let mut sums = [[[f32x4::ZERO; 2]; WIDTH / TILE_COLUMNS]; TILE_ROWS];
    for (at, panel) in panels.chunks_exact(strip.len()).enumerate() {
        let tile = accumulate(
            [[f32x4::ZERO; 2]; TILE_ROWS],
            Walk::<1, TILE_ROWS>(strip.as_flattened()),
            Walk::<1, 2>(panel.as_flattened()),
            strip.len(),
        );
        for (sums, tile) in sums.iter_mut().zip(tile) {
            sums[at] = tile;
        }
    }
    for (row, sums) in rows.zip(&sums) {
        for (total, sum) in row.iter_mut().zip(cast_slice::<_, f32>(sums)) {
            *total += sum;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    /// Small whole numbers, whose sums are exact in any order.
    fn matrix(rows: usize, columns: usize) -> Array2<f32> {
        Array2::from_shape_fn((rows, columns), |(i, j)| {
            ((i * 7 + j * j * 3) % 11) as f32 - 5.0
        })
    }

    #[test]
    fn equals_ndarrays_product_at_every_edge_and_layout() {
        for (m, k, n) in [
            (1, 1, 1),
            (5, 8, 8),
            (7, 300, 13),
            (11, 513, 803),
            (3, 0, 2),
        ] {
            let (a, b) = (matrix(m, k), matrix(k, n));
            assert_eq!(product(a.view(), b.view()), a.dot(&b));
            assert_eq!(product(b.t(), a.t()), b.t().dot(&a.t()));
            let (a, b) = (a.slice(s![..;2, ..]), b.slice(s![.., ..;-3]));
            assert_eq!(product(a, b), a.dot(&b));
        }
    }
}
