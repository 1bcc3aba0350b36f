//! ZCA whitening, as in the tutorial's exercise on colour patches.

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};

/// Added to each eigenvalue, so that directions which hold only noise are not magnified.
const EPSILON: f64 = 0.1;
/// The covariance is symmetric, so only the bands of this many rows left of its diagonal are summed.
const BAND: usize = 96;

/// Gathers the mean and covariance of examples.
pub struct Moments {
    /// A guess at the mean. Products about it lose nothing to cancellation in f32.
    origin: Option<Array1<f32>>,
    sum: Array1<f64>,
    products: Array2<f64>,
    count: usize,
}

impl Moments {
    pub fn new(visible: usize) -> Self {
        Self {
            origin: None,
            sum: Array1::zeros(visible),
            products: Array2::zeros((visible, visible)),
            count: 0,
        }
    }

    /// Takes a block of at least one example, and at most a few thousand, as its rows.
    pub fn add(&mut self, block: ArrayView2<f32>) {
        let origin = self
            .origin
            .get_or_insert_with(|| block.mean_axis(Axis(0)).expect("an example"));
        let centred = &block - &*origin;
        let accumulate = |total: &mut f64, part: &f32| *total += f64::from(*part);
        self.sum
            .zip_mut_with(&centred.sum_axis(Axis(0)), accumulate);
        for start in (0..block.ncols()).step_by(BAND) {
            let end = block.ncols().min(start + BAND);
            let band = centred.slice(s![.., start..end]);
            let products = band.t().dot(&centred.slice(s![.., ..end]));
            let mut total = self.products.slice_mut(s![start..end, ..end]);
            total.zip_mut_with(&products, accumulate);
        }
        self.count += block.nrows();
    }

    /// ZCA = U (S + 0.1)^−½ Uᵀ from the covariance U S Uᵀ, or `None` if that is not finite.
    pub fn zca(self) -> Option<Zca> {
        let (visible, count) = (self.sum.len(), self.count as f64);
        let shift = self.sum / count;
        let covariance = DMatrix::from_fn(visible, visible, |i, j| {
            self.products[[i.max(j), i.min(j)]] / count - shift[i] * shift[j]
        });
        drop(self.products);
        if !covariance.iter().all(|value| value.is_finite()) {
            return None;
        }
        let eigen = covariance.symmetric_eigen();
        let gains = eigen
            .eigenvalues
            .map(|s| (s.max(0.0) + EPSILON).powf(-0.25));
        let half = Array2::from_shape_fn((visible, visible), |(k, i)| {
            (gains[k] * eigen.eigenvectors[(i, k)]) as f32
        });
        Some(Zca {
            mean: self.origin?.mapv(f64::from) + shift,
            matrix: half.t().dot(&half),
        })
    }
}

pub struct Zca {
    pub mean: Array1<f64>,
    /// Symmetric, v×v.
    pub matrix: Array2<f32>,
}

impl Zca {
    /// Replaces each row x of `block` by ZCA (x − mean).
    pub fn apply(&self, mut block: ArrayViewMut2<f32>) {
        let centred = &block - &self.mean.mapv(|value| value as f32);
        general_mat_mul(1.0, &centred, &self.matrix, 0.0, &mut block);
    }
}
