//! A workspace does not say how θ is laid out, which axis holds the examples, or which decoder was
//! meant. Each way of reading it is tried, and the learner's numbers decide.

use ndarray::{ArrayView2, s};

use super::Error;
use super::workspace::Workspace;
use crate::data::Order;
use crate::formats::Variable;
use crate::model::{Decoder, Shape, other_layer_size};

/// Multiply-adds in one matrix product, v·h·m. The digits, 784·196·10,000, stay below it.
const MAX_WORK: f64 = 2e9;
/// Activations held at once, (v + h)·m.
const MAX_ACTIVATIONS: f64 = 1.2e7;
/// The exercise advises debugging on `patches(:, 1:10)`, which leaves no trace in a workspace.
const DEBUGGING_COUNTS: [usize; 6] = [10, 100, 20, 50, 1000, 5];

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// As the learner saved it.
    pub theta: &'a [f64],
    pub shape: Shape,
    pub layout: Order,
    /// A matrix.
    pub data: &'a Variable,
    pub examples_in_rows: bool,
    /// How many of its examples the learner's function was given.
    pub count: usize,
}

impl<'a> Reading<'a> {
    pub fn all_examples(&self) -> ArrayView2<'a, f64> {
        examples_of(self.data, self.examples_in_rows)
    }

    pub fn x(&self) -> ArrayView2<'a, f64> {
        self.all_examples().slice_move(s![.., ..self.count])
    }

    pub fn work(&self) -> f64 {
        self.shape.visible as f64 * self.shape.hidden as f64 * self.count as f64
    }

    /// The same reading, had the function been given only the first few examples.
    pub fn shortened(self) -> impl Iterator<Item = Self> {
        let counts = DEBUGGING_COUNTS
            .into_iter()
            .filter(move |&n| n < self.count);
        counts.map(move |count| Self { count, ..self })
    }
}

/// The readings that the sizes allow, the likeliest first. There is at least one.
pub fn readings<'a>(
    workspace: &Workspace<'a>,
    theta: &'a [f64],
) -> Result<Vec<Reading<'a>>, Error> {
    let mut all = Vec::new();
    for decoder in [Decoder::Sigmoid, Decoder::Linear] {
        for &data in &workspace.data {
            for examples_in_rows in [false, true] {
                let x = examples_of(data, examples_in_rows);
                let visible = x.nrows();
                let Some(hidden) = other_layer_size(theta.len(), visible) else {
                    continue;
                };
                all.extend(
                    [workspace.layout, workspace.layout.other()].map(|layout| Reading {
                        theta,
                        shape: Shape {
                            visible,
                            hidden,
                            decoder,
                        },
                        layout,
                        data,
                        examples_in_rows,
                        count: x.ncols(),
                    }),
                );
            }
        }
    }
    if all
        .iter()
        .any(|reading| has_stated_sizes(workspace, reading.shape))
    {
        all.retain(|reading| has_stated_sizes(workspace, reading.shape));
    }
    let Some(&first) = all.first() else {
        let (name, matrix) = (
            &workspace.data[0].name,
            examples_of(workspace.data[0], false),
        );
        return Err(Error::SizesDisagree {
            entries: theta.len(),
            data: format!("{name} ({}×{})", matrix.nrows(), matrix.ncols()),
        });
    };
    all.retain(|reading| {
        let units = (reading.shape.visible + reading.shape.hidden) as f64;
        reading.work() <= MAX_WORK && units * reading.count as f64 <= MAX_ACTIVATIONS
    });
    if all.is_empty() {
        return Err(Error::TooLarge(first.count));
    }
    Ok(all)
}

/// The v×m matrix x.
fn examples_of(data: &Variable, in_rows: bool) -> ArrayView2<'_, f64> {
    let matrix: ArrayView2<f64> = data.values.view().into_dimensionality().expect("a matrix");
    if in_rows {
        matrix.reversed_axes()
    } else {
        matrix
    }
}

pub fn has_stated_sizes(workspace: &Workspace, shape: Shape) -> bool {
    workspace.visible.is_none_or(|v| v == shape.visible as f64)
        && workspace.hidden.is_none_or(|h| h == shape.hidden as f64)
}
