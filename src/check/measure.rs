//! What may stand for the sum of a matrix's squares.

use nalgebra::DMatrix;
use ndarray::{Array1, ArrayView2};

use super::rounding::{norm, sum_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Squares,
    Sum,
    SumSquared,
    Magnitudes,
    /// The root of the sum of squares.
    Norm,
    ColumnNorms,
    /// The largest singular value.
    Spectral,
    SpectralSquared,
}

impl Measure {
    /// The measure, and what its rounding is relative to.
    pub fn of(self, matrix: ArrayView2<f64>, spectral: impl Fn() -> f64) -> (f64, f64) {
        let magnitudes = || sum_of(matrix, f64::abs);
        let squares = || sum_of(matrix, |value| value * value);
        let value = match self {
            Self::Squares => squares(),
            Self::Sum => return (matrix.sum(), magnitudes()),
            Self::SumSquared => {
                let sum = matrix.sum();
                return (sum * sum, 2.0 * sum.abs() * magnitudes());
            }
            Self::Magnitudes => magnitudes(),
            Self::Norm => squares().sqrt(),
            Self::ColumnNorms => matrix.columns().into_iter().map(norm).sum(),
            Self::Spectral => spectral(),
            Self::SpectralSquared => spectral().powi(2),
        };
        (value, value)
    }
}

/// The largest singular value, by Lanczos's method on A Aᵀ. It takes some dozens of products with
/// a vector, where a decomposition of the digits' errors would take minutes.
pub fn spectral_norm(matrix: ArrayView2<f64>) -> f64 {
    const MAX_STEPS: usize = 150;
    // Any start will do that has no pattern.
    let mut next = Array1::from_shape_fn(matrix.nrows(), |i| 1.0 + ((i * i) as f64).sin());
    let (mut basis, mut diagonal, mut beside) = (Vec::<Array1<f64>>::new(), vec![], vec![]);
    let mut largest = 0.0;
    for steps in 1..=matrix.nrows().min(MAX_STEPS) {
        let vector = &next / norm(&next);
        next = times(matrix, &times(matrix.t(), &vector));
        diagonal.push(next.dot(&vector));
        basis.push(vector);
        for earlier in basis.iter().rev() {
            let share = next.dot(earlier);
            next.scaled_add(-share, earlier);
        }
        beside.push(norm(&next));
        if !beside[steps - 1].is_finite() {
            return f64::NAN;
        }
        let tridiagonal = DMatrix::from_fn(steps, steps, |i, j| match i.abs_diff(j) {
            0 => diagonal[i],
            1 => beside[i.min(j)],
            _ => 0.0,
        });
        let before = std::mem::replace(&mut largest, tridiagonal.symmetric_eigenvalues().max());
        if largest - before <= 1e-14 * largest || beside[steps - 1] <= 1e-12 * largest {
            break;
        }
    }
    largest.sqrt()
}

/// A product that walks the matrix in the order of its memory.
fn times(matrix: ArrayView2<f64>, vector: &Array1<f64>) -> Array1<f64> {
    if matrix.is_standard_layout() {
        return matrix.dot(vector);
    }
    let mut product = Array1::zeros(matrix.nrows());
    for (column, &factor) in matrix.columns().into_iter().zip(vector) {
        product.scaled_add(factor, &column);
    }
    product
}
