//! ZCA whitening, as in the tutorial's exercise on colour patches.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::inverse_root::{self, add_lower_half, inverse_root, mirror};
use super::picture::in_rows;
use super::{Examples, progress};
use crate::error::{Result, ensure, error};
use crate::floats::doubles;
use crate::kernel::product;

/// Added to each eigenvalue, so that directions which hold only noise are not magnified.
const EPSILON: f64 = 0.1;
/// A 32×32 colour patch. Finding the ZCA takes time in the cube of this.
const MAX_VISIBLE: usize = 3072;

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
        add_lower_half(
            &mut self.products,
            in_rows(centred.t()).view(),
            centred.view(),
        );
        self.count += block.nrows();
    }

    /// ZCA = (Σ + 0.1)^−½ from the covariance Σ, or `None` if that is not finite.
    pub fn zca(self) -> Option<Zca> {
        let count = self.count as f64;
        let (shift, mut covariance) = (self.sum / count, self.products);
        for (mut row, own) in covariance.rows_mut().into_iter().zip(&shift) {
            row.zip_mut_with(&shift, |value, other| *value = *value / count - own * other);
        }
        mirror(&mut covariance);
        if !covariance.iter().all(|value| value.is_finite()) {
            return None;
        }
        let matrix = inverse_root(covariance, EPSILON);
        Some(Zca {
            mean: (self.origin?.mapv(f64::from) + shift).to_vec(),
            matrix: matrix.into_iter().map(f64::from).collect(),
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
    /// Finds the ZCA of these examples, and whitens them with it.
    pub(super) fn fit(examples: &mut Examples) -> Result<Self> {
        let (visible, count) = (examples.visible, examples.count);
        ensure!(
            visible <= MAX_VISIBLE,
            "ZCA takes examples of at most {MAX_VISIBLE} values, not {visible}: turn whitening off."
        );
        // Whitening is one product, and the covariance half of one.
        let pass = count as f64 * (visible * visible) as f64;
        let all = 1.5 * pass + inverse_root::work(visible);
        let (summed, found) = (0.5 * pass / all, 1.0 - pass / all);

        let mut covariance = Covariance::new(visible);
        progress::part(0.0, summed, || {
            for (first, block) in examples.blocks() {
                progress::report(first, count);
                covariance.add(examples.rows(&block));
            }
        });
        let huge = || error!("The data's values are too large for ZCA: scale them down first.");
        let zca = progress::part(summed, found, || covariance.zca()).ok_or_else(huge)?;
        progress::part(found, 1.0, || zca.apply(examples)).map(|()| zca)
    }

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

    /// What `matrix` takes to these columns.
    pub(super) fn solve(&self, columns: Array2<f64>) -> Result<Array2<f64>> {
        let (visible, count) = columns.dim();
        self.matrix_for(visible)?;
        let factor = DMatrix::from_column_slice(visible, visible, &self.matrix).cholesky();
        let factor = factor.ok_or_else(|| error!("The model's whitening cannot be undone."))?;
        let solved = factor.solve(&DMatrix::from_fn(visible, count, |i, j| columns[(i, j)]));
        Ok(Array2::from_shape_fn((visible, count), |at| solved[at]))
    }

    pub(super) fn apply(&self, examples: &mut Examples) -> Result<()> {
        let visible = examples.visible;
        let matrix = self.matrix_for(visible)?;
        let mean = Array1::from_iter(self.mean.iter().map(|&value| value as f32));
        let (mut done, all) = (0, examples.count);
        examples.update(|block| {
            let shape = (block.len() / visible, visible);
            let rows = ArrayView2::from_shape(shape, block).expect("whole examples");
            let whitened = product((&rows - &mean).view(), matrix.view());
            block.copy_from_slice(whitened.as_slice().expect("a product is in rows"));
            done += shape.0;
            progress::report(done, all);
        });
        Ok(())
    }
}
