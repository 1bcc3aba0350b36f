//! A few of the examples, which stand in for all where a rough figure will do.

use std::cell::OnceCell;
use std::rc::Rc;

use ndarray::{Array1, Array2, ArrayRef2, ArrayView2, Axis};

use super::axes::PrincipalAxes;
use crate::data::Examples;
use crate::model::Shape;

/// Twice as many save no evaluations.
const SAMPLE_SIZE: usize = 500;
/// Bounds the time that finding and using the axes takes for large examples.
const INPUT_AXES: usize = 64;

pub struct Sample {
    /// v×n
    pub x: Array2<f32>,
    pub mean: Array1<f32>,
    /// The variances of the v values, summed.
    pub variance: f32,
    axes: OnceCell<Rc<PrincipalAxes>>,
}

impl Sample {
    /// Takes evenly spaced examples, since a file may be sorted by class.
    pub fn new(shape: Shape, examples: &Examples) -> Self {
        let count = examples.count.min(SAMPLE_SIZE);
        let spacing = examples.count as f64 / count as f64;
        let indices = (0..count).map(|n| (n as f64 * spacing) as usize);
        let values: Vec<_> = indices.map(|at| examples.get(at..at + 1)).collect();
        let x = (shape.examples(&values.concat()).as_standard_layout()).into_owned();
        Self {
            mean: row_means(&x),
            variance: centred(x.view()).pow2().sum() / count as f32,
            x,
            axes: OnceCell::new(),
        }
    }

    /// The squared-error term of a model that always answers with the mean example.
    pub fn baseline_cost(&self) -> f64 {
        f64::from(self.variance) / 2.0
    }

    pub fn axes(&self) -> Rc<PrincipalAxes> {
        let find = || Rc::new(PrincipalAxes::of(centred(self.x.view()).view(), INPUT_AXES));
        self.axes.get_or_init(find).clone()
    }
}

pub fn row_means(matrix: &ArrayRef2<f32>) -> Array1<f32> {
    matrix.sum_axis(Axis(1)) / matrix.ncols() as f32
}

/// Takes each row's mean off.
pub fn centred(matrix: ArrayView2<f32>) -> Array2<f32> {
    &matrix - &row_means(&matrix).insert_axis(Axis(1))
}
