//! Matrix products for the readable code. In WebAssembly, ndarray's own uses no vectors for f64.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, NdFloat, Zip, s};
use wide::f64x2;

/// A tile's eight sums and their operands fit x86's registers, even in Node 20.
const ROWS: usize = 4;
const COLUMNS: usize = 4;
/// The part of the right factor that is packed at once, which stays in cache.
const DEPTH: usize = 200;
const WIDTH: usize = 200;

pub trait Real: NdFloat {
    fn product(left: ArrayView2<Self>, right: ArrayView2<Self>) -> Array2<Self> {
        left.dot(&right)
    }
}

impl Real for f32 {}

impl Real for f64 {
    #[cfg(target_arch = "wasm32")]
    fn product(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
        in_tiles(left, right)
    }
}

/// left·right
pub fn times<F: Real>(left: ArrayView2<F>, right: ArrayView2<F>) -> Array2<F> {
    F::product(left, right)
}

/// The result runs by rows or by columns as `right` does, so that layers lie as their examples do.
#[cfg_attr(not(any(test, target_arch = "wasm32")), expect(dead_code))]
fn in_tiles(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    assert_eq!(left.ncols(), right.nrows());
    match right.stride_of(Axis(0)) == 1 {
        true => by_rows(right.t(), left.t()).reversed_axes(),
        false => by_rows(left, right),
    }
}

fn by_rows(left: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let mut result = Array2::zeros((left.nrows(), right.ncols()));
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    for (part, mut sums) in result.axis_chunks_iter_mut(Axis(1), WIDTH).enumerate() {
        let right = right.slice(s![.., part * WIDTH..part * WIDTH + sums.ncols()]);
        let depths = left.axis_chunks_iter(Axis(1), DEPTH);
        for (left, right) in depths.zip(right.axis_chunks_iter(Axis(0), DEPTH)) {
            interleave(right.t(), &mut columns);
            let strips = left.axis_chunks_iter(Axis(0), ROWS);
            for (strip, sums) in strips.zip(sums.axis_chunks_iter_mut(Axis(0), ROWS)) {
                interleave(strip, &mut rows);
                add_products(&rows, &columns, sums);
            }
        }
    }
    result
}

/// Lays each `N` lines side by side. Spare lanes hold anything, and their sums are not used.
fn interleave<const N: usize>(lines: ArrayView2<f64>, packed: &mut Vec<[f64; N]>) {
    let depth = lines.ncols();
    packed.resize(lines.nrows().div_ceil(N) * depth, [0.0; N]);
    for (at, line) in lines.rows().into_iter().enumerate() {
        let group = &mut packed[at / N * depth..][..depth];
        Zip::from(group)
            .and(line)
            .for_each(|lanes, &value| lanes[at % N] = value);
    }
}

#[inline(never)]
fn add_products(rows: &[[f64; ROWS]], columns: &[[f64; COLUMNS]], mut sums: ArrayViewMut2<f64>) {
    let mut products = [[[f64x2::ZERO; 2]; WIDTH / COLUMNS]; ROWS];
    for (at, panel) in columns.chunks_exact(rows.len()).enumerate() {
        let mut tile = [[f64x2::ZERO; 2]; ROWS];
        for (factors, &four) in rows.iter().zip(panel) {
            let pairs: [f64x2; 2] = bytemuck::cast(four);
            for (tile, &factor) in tile.iter_mut().zip(factors) {
                let factor = f64x2::splat(factor);
                tile[0] += factor * pairs[0];
                tile[1] += factor * pairs[1];
            }
        }
        (products.iter_mut().zip(tile)).for_each(|(row, tile)| row[at] = tile);
    }
    for (mut sums, products) in sums.rows_mut().into_iter().zip(&products) {
        let products = &bytemuck::cast_slice::<_, f64>(products)[..sums.len()];
        sums += &ndarray::aview1(products);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_give_ndarrays_product() {
        // Whole numbers, whose sums are exact in any order.
        let whole =
            |shape| Array2::from_shape_fn(shape, |(i, j)| ((5 * i + i * j) % 13) as f64 - 6.0);
        for [rows, depth, columns] in [[1, 1, 1], [2, 0, 3], [6, 201, 7], [13, 450, 403]] {
            let (left, right) = (whole((rows, depth)), whole((depth, columns)));
            let thinned = [left.slice(s![..;-2, ..]), right.slice(s![.., ..;3])];
            for [a, b] in [[left.view(), right.view()], [right.t(), left.t()], thinned] {
                assert_eq!(in_tiles(a, b), a.dot(&b));
            }
        }
    }
}
