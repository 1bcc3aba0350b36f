//! θ in f32, a row for each unit, for examples that have been centred and scaled.

use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::{Array1, ArrayView1, ArrayView3, ArrayViewMut3, Axis, aview1, s};
use wide::f32x4;

use super::vector::STRIDE;
use crate::data::Moments;
use crate::model::{Parameters, Shape};

/// The kernel sees (x − `centre`) / `scale`.
#[derive(Clone, Debug)]
pub struct Frame {
    pub centre: Array1<f64>,
    pub scale: f64,
}

impl Frame {
    /// In it the examples have a mean of 0, and a mean ‖x‖² of 1.
    pub(crate) fn of(moments: &Moments) -> Self {
        let (centre, scale) = (moments.mean().into(), moments.variance().sqrt());
        Self { centre, scale }
    }

    /// Adds a padded row for each example.
    pub fn append(&self, examples: &[f32], rows: &mut Vec<f32x4>) {
        let (centre, factor) = (self.centre.as_slice().expect("one piece"), 1.0 / self.scale);
        let width = Weights::width_for(centre.len());
        for example in examples.chunks_exact(centre.len()) {
            let start = rows.len();
            rows.resize(start + width, f32x4::ZERO);
            let row: &mut [f32] = cast_slice_mut(&mut rows[start..]);
            for (to, (&x, centre)) in row.iter_mut().zip(example.iter().zip(centre)) {
                *to = ((f64::from(x) - centre) * factor) as f32;
            }
        }
    }
}

/// Here z2 = W1 x + b1, with no b2 in it. A gradient has the same layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub visible: usize,
    pub hidden: usize,
    /// The vectors in a row. Spare lanes are zero.
    pub width: usize,
    /// Each unit's row of W1 and column of W2, then b2, then b1.
    pub values: Vec<f32x4>,
}

impl Weights {
    pub fn width_for(visible: usize) -> usize {
        visible.div_ceil(4).next_multiple_of(STRIDE)
    }

    pub fn zeros(visible: usize, hidden: usize) -> Self {
        let width = Self::width_for(visible);
        Self {
            visible,
            hidden,
            width,
            values: vec![f32x4::ZERO; (2 * hidden + 1) * width + Self::width_for(hidden)],
        }
    }

    pub fn from_theta(shape: Shape, theta: &[f64], frame: &Frame) -> Self {
        let Parameters { w1, w2, b1, b2 } = shape.split(theta);
        let mut weights = Self::zeros(shape.visible, shape.hidden);
        let narrow = |to: &mut f32, value: &f64| *to = *value as f32;
        let mut rows = weights.matrices_mut();
        rows.slice_mut(s![.., 0, ..]).zip_mut_with(&w1, narrow);
        rows.slice_mut(s![.., 1, ..]).zip_mut_with(&w2.t(), narrow);
        let b2 = (&b2 - &frame.centre) / frame.scale;
        let b1 = &b1 / frame.scale - times(&weights, b2.view());
        (weights.b1_mut().iter_mut().zip(&b1)).for_each(|(to, b1)| narrow(to, b1));
        (cast_slice_mut(weights.b2_mut()).iter_mut().zip(&b2)).for_each(|(to, b2)| narrow(to, b2));
        weights
    }

    pub fn to_theta(&self, shape: Shape, frame: &Frame) -> Vec<f64> {
        let mut theta = self.widened(shape);
        let mut blocks = shape.split_mut(&mut theta);
        blocks.b1 += &times(self, blocks.b2.view());
        blocks.b1 *= frame.scale;
        blocks.b2 *= frame.scale;
        blocks.b2 += &frame.centre;
        theta
    }

    /// The same numbers in θ's layout.
    pub fn widened(&self, shape: Shape) -> Vec<f64> {
        let mut theta = vec![0.0; shape.parameter_count()];
        let mut blocks = shape.split_mut(&mut theta);
        let widen = |to: &mut f64, value: &f32| *to = f64::from(*value);
        // A few units at a time, since W1 is turned on the way.
        let units = blocks.w1.axis_chunks_iter_mut(Axis(0), 16);
        for (mut w1, rows) in units.zip(self.matrices().axis_chunks_iter(Axis(0), 16)) {
            w1.zip_mut_with(&rows.slice(s![.., 0, ..]), widen);
        }
        (blocks.w2).zip_mut_with(&self.matrices().slice(s![.., 1, ..]).t(), widen);
        blocks.b1.zip_mut_with(&aview1(self.b1()), widen);
        (blocks.b2).zip_mut_with(&aview1(&cast_slice(self.b2())[..self.visible]), widen);
        theta
    }

    #[inline(always)]
    pub fn encoder(&self, unit: usize) -> &[f32x4] {
        self.row(2 * unit)
    }

    #[inline(always)]
    pub fn decoder(&self, unit: usize) -> &[f32x4] {
        self.row(2 * unit + 1)
    }

    /// The unit's encoder and decoder.
    #[inline(always)]
    pub fn rows_mut(&mut self, unit: usize) -> (&mut [f32x4], &mut [f32x4]) {
        self.values[2 * unit * self.width..][..2 * self.width].split_at_mut(self.width)
    }

    pub fn b2(&self) -> &[f32x4] {
        self.row(2 * self.hidden)
    }

    pub fn b2_mut(&mut self) -> &mut [f32x4] {
        &mut self.values[2 * self.hidden * self.width..][..self.width]
    }

    pub fn b1(&self) -> &[f32] {
        &cast_slice(&self.values[(2 * self.hidden + 1) * self.width..])[..self.hidden]
    }

    pub fn b1_mut(&mut self) -> &mut [f32] {
        &mut cast_slice_mut(&mut self.values[(2 * self.hidden + 1) * self.width..])[..self.hidden]
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f32x4] {
        &self.values[index * self.width..][..self.width]
    }

    /// Unit × (encoder, decoder) × value.
    fn matrices(&self) -> ArrayView3<'_, f32> {
        let sides = (self.hidden, 2, 4 * self.width);
        let all = ArrayView3::from_shape(sides, cast_slice(&self.values)).expect("they come first");
        all.slice_move(s![.., .., ..self.visible])
    }

    fn matrices_mut(&mut self) -> ArrayViewMut3<'_, f32> {
        let sides = (self.hidden, 2, 4 * self.width);
        let all = ArrayViewMut3::from_shape(sides, cast_slice_mut(&mut self.values));
        (all.expect("they come first")).slice_move(s![.., .., ..self.visible])
    }
}

/// W1 times a vector.
fn times(weights: &Weights, vector: ArrayView1<f64>) -> Array1<f64> {
    let mut row = Vec::from_iter(vector.iter().map(|&value| value as f32));
    row.resize(4 * weights.width, 0.0);
    let row = Vec::from_iter(row.as_chunks::<4>().0.iter().map(|&four| f32x4::from(four)));
    Array1::from_shape_fn(weights.hidden, |unit| {
        super::dot(weights.encoder(unit), &row).into()
    })
}
