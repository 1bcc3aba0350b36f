//! The principal axes of a covariance, and the damped inverse that they give.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ShapeBuilder, Zip};
use rand::RngExt;

use crate::kernel::product;
use crate::random::{Stream, generator};

/// Rounds of subspace iteration. A preconditioner needs the axes only roughly.
const POWER_ITERATIONS: usize = 2;

/// A covariance as U·diag(variances)·Uᵀ, with one variance for all directions outside U.
pub struct PrincipalAxes {
    /// U, with an axis in each column.
    axes: Array2<f32>,
    variances: Array1<f32>,
    /// `None` when the axes span the whole space.
    remaining_variance: Option<f32>,
}

impl PrincipalAxes {
    /// `centred` has an observation in each column, and rows of mean zero.
    pub fn of(centred: ArrayView2<f32>, max_axes: usize) -> Self {
        let (size, count) = centred.dim();
        if size <= max_axes {
            return Self::complete(centred);
        }
        let mut random = generator(0, Stream::PrincipalAxes);
        let mut basis =
            Array2::from_shape_simple_fn((size, max_axes), || random.random::<f32>() - 0.5);
        for _ in 0..POWER_ITERATIONS {
            let stretched = product(centred, product(centred.t(), basis.view()).view());
            basis = from_nalgebra(&to_nalgebra(stretched.view()).qr().q());
        }
        let within = Self::complete(product(basis.t(), centred).view());
        let outside = centred.pow2().sum() / count as f32 - within.variances.sum();
        Self {
            axes: product(basis.view(), within.axes.view()),
            variances: within.variances,
            remaining_variance: Some(outside.max(0.0) / (size - max_axes) as f32),
        }
    }

    fn complete(centred: ArrayView2<f32>) -> Self {
        let covariance = product(centred, centred.t()) / centred.ncols() as f32;
        // The eigensolver never returns on a covariance that has overflowed.
        let covariance = covariance.mapv(|value| if value.is_finite() { value } else { 0.0 });
        let eigen = to_nalgebra(covariance.view()).symmetric_eigen();
        Self {
            axes: from_nalgebra(&eigen.eigenvectors),
            variances: eigen
                .eigenvalues
                .iter()
                .map(|&value| value.max(0.0) as f32)
                .collect(),
            remaining_variance: None,
        }
    }

    pub fn mean_variance(&self) -> f32 {
        let (size, known) = self.axes.dim();
        let remaining = self.remaining_variance.unwrap_or(0.0) * (size - known) as f32;
        (self.variances.sum() + remaining) / size as f32
    }

    /// Multiplies row i of `rows` by (gains\[i\]·covariance + dampings\[i\])⁻¹.
    pub fn solve(
        &self,
        rows: ArrayView2<f32>,
        gains: ArrayView1<f32>,
        dampings: ArrayView1<f32>,
    ) -> Array2<f32> {
        let outside = match self.remaining_variance {
            Some(variance) => (&gains * variance + dampings).recip(),
            None => Array1::zeros(gains.len()),
        };
        let mut along = product(rows, self.axes.view());
        Zip::from(along.rows_mut())
            .and(gains)
            .and(dampings)
            .and(&outside)
            .for_each(|mut row, gain, damping, outside| {
                row.zip_mut_with(&self.variances, |value, variance| {
                    *value *= 1.0 / (gain * variance + damping) - outside;
                });
            });
        let mut solved = product(along.view(), self.axes.t());
        Zip::from(solved.rows_mut())
            .and(rows.rows())
            .and(&outside)
            .for_each(|mut solved, row, &outside| solved.scaled_add(outside, &row));
        solved
    }
}

fn to_nalgebra(matrix: ArrayView2<f32>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i, j)].into())
}

fn from_nalgebra(matrix: &DMatrix<f64>) -> Array2<f32> {
    Array2::from_shape_fn(matrix.shape().f(), |index| matrix[index] as f32)
}
