//! (Σ + ε)^−½ for a covariance Σ, and the symmetric products that it is made of.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, s};

use super::progress;
use crate::kernel::product;

/// Up to this size the eigenvectors take a fraction of a second. At 3,072 they take a minute.
const LARGEST_TO_DECOMPOSE: usize = 512;
/// The iteration is in f32, and its error grows with the ratio of the largest eigenvalue to ε. Values
/// in [0, 1] stay below this.
const WORST_CONDITION: f64 = 1e4;
/// The iteration ends when every eigenvalue of the root is this near.
const TOLERANCE: f64 = 1e-6;
/// In a symmetric product, columns are taken this many at a time, from the diagonal down.
const BAND: usize = 200;

/// What a root of this size costs, in multiply-adds.
pub(super) fn work(size: usize) -> f64 {
    const USUAL_PRODUCTS: f64 = 9.0;
    USUAL_PRODUCTS * (size as f64).powi(3)
}

/// `covariance` is symmetric and finite.
pub(super) fn inverse_root(mut covariance: Array2<f64>, epsilon: f64) -> Array2<f32> {
    // No eigenvalue exceeds the Frobenius norm. The margin is for rounding.
    let norm = covariance
        .fold(0.0, |sum, value| sum + value * value)
        .sqrt();
    let largest = 1.01 * (norm + epsilon);
    if covariance.nrows() <= LARGEST_TO_DECOMPOSE || largest > WORST_CONDITION * epsilon {
        return by_eigenvectors(covariance, epsilon);
    }
    covariance.diag_mut().mapv_inplace(|value| value + epsilon);
    let scaled = covariance.mapv(|value| (value / largest) as f32);
    drop(covariance);
    by_iteration(scaled, epsilon / largest) / largest.sqrt() as f32
}

/// U (S + ε)^−½ Uᵀ from U S Uᵀ.
fn by_eigenvectors(covariance: Array2<f64>, epsilon: f64) -> Array2<f32> {
    let size = covariance.nrows();
    let (values, _) = covariance.into_raw_vec_and_offset();
    let eigen = DMatrix::from_vec(size, size, values).symmetric_eigen();
    let gains = (eigen.eigenvalues).map(|s| (s.max(0.0) + epsilon).powf(-0.25));
    let half = Array2::from_shape_fn((size, size), |(k, i)| {
        (gains[k] * eigen.eigenvectors[(i, k)]) as f32
    });
    symmetric_product(half.t(), half.view())
}

/// A^−½ for eigenvalues between `least` and 1, by Newton and Schulz's iteration, which needs only
/// products. Each step multiplies the root Z by T = a − b·ZAZ, and so takes ZAZ nearer to 1.
fn by_iteration(mut zaz: Array2<f32>, least: f64) -> Array2<f32> {
    let steps = steps(least.sqrt());
    let (mut done, all) = (0, 3 * (steps.len() - 1));
    let mut times = |left: &Array2<f32>, right: &Array2<f32>| {
        let result = symmetric_product(left.view(), right.view());
        done += 1;
        progress::report(done, all);
        result
    };
    let mut root = None;
    for (step, &(a, b)) in (1..).zip(&steps) {
        let mut t = &zaz * -b;
        t.diag_mut().mapv_inplace(|value| value + a);
        if step < steps.len() {
            zaz = times(&zaz, &t);
            zaz = times(&zaz, &t);
        }
        root = Some(match root {
            Some(root) => times(&root, &t),
            None => t,
        });
    }
    root.expect("there is a step")
}

/// The a and b of each step. σ → σ(a − bσ²) is the cubic that takes [`low`, 1] nearest to 1.
fn steps(mut low: f64) -> Vec<(f32, f32)> {
    let mut steps = Vec::new();
    while 1.0 - low > TOLERANCE {
        let scale = (3.0 / (1.0 + low + low * low)).sqrt();
        let (a, b) = (1.5 * scale, 0.5 * scale.powi(3));
        low *= a - b * low * low;
        steps.push((a as f32, b as f32));
    }
    steps
}

fn symmetric_product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Array2<f32> {
    let mut result = Array2::zeros((left.nrows(), right.ncols()));
    add_lower_half(&mut result, left, right);
    mirror(&mut result);
    result
}

/// Adds left·right to `sum` on and below the diagonal. What lies above it is for [`mirror`].
pub(super) fn add_lower_half<T: From<f32> + std::ops::AddAssign>(
    sum: &mut Array2<T>,
    left: ArrayView2<f32>,
    right: ArrayView2<f32>,
) {
    for start in (0..sum.ncols()).step_by(BAND) {
        let band = start..sum.ncols().min(start + BAND);
        let part = product(
            left.slice(s![start.., ..]),
            right.slice(s![.., band.clone()]),
        );
        (sum.slice_mut(s![start.., band])).zip_mut_with(&part, |sum, &part| *sum += part.into());
    }
}

/// Copies what lies below the diagonal to above it, a few rows at a time to stay in cache.
pub(super) fn mirror<T: Copy>(matrix: &mut Array2<T>) {
    const ROWS: usize = 8;
    let size = matrix.nrows();
    for top in (0..size).step_by(ROWS) {
        for column in top..size {
            for row in top..column.min(top + ROWS) {
                matrix[[row, column]] = matrix[[column, row]];
            }
        }
    }
}
