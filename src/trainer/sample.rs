//! A few of the examples, from which the curvature is estimated.

use std::cell::OnceCell;

use ndarray::{Array1, Array2, Axis};

use super::axes::PrincipalAxes;
use crate::model::Shape;

/// Enough examples for a preconditioner, which only has to be roughly right.
const SAMPLE_SIZE: usize = 1000;
/// Bounds the time that finding and using the axes takes for large examples.
const MAX_AXES: usize = 96;

/// The examples that the sample takes: evenly spaced, since a file may be sorted by class.
pub fn sample_indices(examples: usize) -> Vec<usize> {
    let count = examples.min(super::tune("N", SAMPLE_SIZE as f64) as usize);
    let spacing = examples as f64 / count as f64;
    (0..count).map(|n| (n as f64 * spacing) as usize).collect()
}

pub struct Sample {
    /// v×n
    pub x: Array2<f32>,
    pub mean: Array1<f32>,
    axes: OnceCell<std::rc::Rc<PrincipalAxes>>,
}

impl Sample {
    pub fn new(shape: Shape, examples: &[f32]) -> Self {
        let all = shape.examples(examples);
        let x = all.select(Axis(1), &sample_indices(all.ncols()));
        let count = x.ncols();
        Self {
            mean: x.sum_axis(Axis(1)) / count as f32,
            x,
            axes: OnceCell::new(),
        }
    }

    pub fn axes(&self) -> &std::rc::Rc<PrincipalAxes> {
        self.axes.get_or_init(|| {
            let centred = &self.x - &self.mean.view().insert_axis(Axis(1));
            PrincipalAxes::of(
                centred.view(),
                super::tune("AXES", MAX_AXES as f64) as usize,
            )
            .into()
        })
    }
}
