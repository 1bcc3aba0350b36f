//! ZCA whitening, as in the tutorial's exercise on colour patches.

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Examples;
use crate::error::{Result, ensure};
use crate::floats::doubles;

/// Added to each eigenvalue, so that directions which hold only noise are not magnified.
const EPSILON: f64 = 0.1;
/// The covariance is symmetric, so only the bands of this many rows left of its diagonal are summed.
const BAND: usize = 96;

/// Gathers the mean and covariance of examples.
pub struct Covariance {
    /// A guess at the mean. Products about it lose nothing to cancellation in f32.
    origin: Option<Array1<f32>>,
    sum: Array1<f64>,
    products: Array2<f64>,
    count: usize,
}

impl Covariance {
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
            mean: (self.origin?.mapv(f64::from) + shift).to_vec(),
            matrix: half.t().dot(&half).into_iter().map(f64::from).collect(),
        })
    }
}

/// Takes an example x to `matrix` · (x − `mean`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Zca {
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub mean: Vec<f64>,
    /// Symmetric, v×v.
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub matrix: Vec<f64>,
}

impl Zca {
    /// The matrix, if it is for examples of `visible` values.
    pub fn matrix_for(&self, visible: usize) -> Result<Array2<f32>> {
        let own = self.mean.len();
        ensure!(
            own == visible && Some(self.matrix.len()) == own.checked_mul(own),
            "The model's whitening is for examples of {own} values, but these have {visible}."
        );
        let entry = |(row, column)| self.matrix[row * own + column] as f32;
        Ok(Array2::from_shape_fn((own, own), entry))
    }

    pub(super) fn apply(&self, examples: &mut Examples) -> Result<()> {
        let visible = examples.visible;
        let matrix = self.matrix_for(visible)?;
        let mean = Array1::from_iter(self.mean.iter().map(|&value| value as f32));
        examples.update(|block| {
            let shape = (block.len() / visible, visible);
            let mut rows = ArrayViewMut2::from_shape(shape, block).expect("whole examples");
            general_mat_mul(1.0, &(&rows - &mean), &matrix, 0.0, &mut rows);
        });
        Ok(())
    }
}
