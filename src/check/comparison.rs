//! A learner's numbers beside those of the readable cost function.

use ndarray::{Array2, ArrayView2, Axis, aview1, s};
use serde::Serialize;
use tsify::Tsify;

use super::answer::Gradient;
use super::roles::{STEPS, find};
use super::rounding::{Rounding, relative_error};
use crate::formats::Variable;
use crate::intake::Packing;
use crate::model::cost::{Evaluation, Layers};
use crate::model::{Block, Shape};

/// Enough for a plot.
const MAX_POINTS: usize = 2000;

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct CostComparison {
    pub right: bool,
    pub theirs: f64,
    pub ours: f64,
    pub relative_error: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct BlockComparison {
    pub name: Block,
    pub right: bool,
    /// ‖theirs − ours‖ / ‖ours‖. `None` for a block of the wrong size, or one that holds NaN.
    pub relative_error: Option<f64>,
    pub entries: usize,
    pub expected_entries: usize,
    /// Pairs of ours and theirs, evenly thinned in a large block.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct StepComparison {
    /// As the learner spelled it.
    pub name: String,
    /// The step of the walk-through.
    pub step: &'static str,
    pub right: bool,
    pub relative_error: Option<f64>,
}

/// `None` if the learner saved no such block. `ours` is the whole gradient.
pub fn compare_block(
    block: Block,
    theirs: &Gradient,
    packing: Packing,
    ours: &[f64],
    shape: Shape,
    matches: bool,
) -> Option<BlockComparison> {
    let values = theirs.block(block, packing)?;
    let ours = &ours[packing.range(block, Block::ALL.map(|block| block.size(shape)))];
    let comparable = values.len() == ours.len();
    let places = packing
        .places(block, block.size(shape))
        .filter(|_| comparable);
    let pairs: Vec<_> = places
        .zip(ours)
        .map(|(place, &ours)| (values[place], ours))
        .collect();
    let thinned = pairs.iter().step_by(ours.len().div_ceil(MAX_POINTS));
    Some(BlockComparison {
        name: block,
        right: comparable && matches,
        relative_error: relative_error(pairs.iter().copied()).filter(|_| comparable),
        entries: values.len(),
        expected_entries: ours.len(),
        points: thinned
            .filter(|pair| pair.0.is_finite())
            .map(|&(t, o)| (o, t))
            .collect(),
    })
}

/// The intermediate values that the workspace holds, in the order in which they are computed.
pub fn compare_steps(
    variables: &[Variable],
    evaluate: impl FnOnce() -> Evaluation<f64>,
    rounding: Rounding,
) -> Vec<StepComparison> {
    if STEPS
        .iter()
        .all(|(names, _)| find(variables, names).is_none())
    {
        return Vec::new();
    }
    let ours = evaluate();
    let (layers, m) = (&ours.layers, ours.delta3.ncols());
    let rho_hat = aview1(&ours.rho_hat).insert_axis(Axis(1)).to_owned();
    let Layers { z2, a2, z3, a3 } = layers;
    let values = [z2, a2, z3, a3, &rho_hat, &ours.delta3, &ours.delta2];
    let compare = |((names, step), ours): ((&[&str], &'static str), &Array2<f64>)| {
        let theirs = find(variables, names)?;
        // Right code may divide by m in δ or later.
        let divisors: &[f64] = if step.starts_with("delta") {
            &[1.0, m as f64]
        } else {
            &[1.0]
        };
        let views = like_theirs(ours.view(), theirs.values.shape());
        let errors = views.iter().flat_map(|view| {
            divisors.iter().map(move |divisor| {
                relative_error(
                    theirs
                        .values
                        .iter()
                        .zip(view)
                        .map(|(&t, &o)| (t, o / divisor)),
                )
            })
        });
        let errors: Vec<_> = errors.collect();
        let allowance = 100.0 * rounding.sum(m);
        let within = errors
            .iter()
            .flatten()
            .copied()
            .find(|&error| error <= allowance);
        Some(StepComparison {
            name: theirs.name.clone(),
            step,
            right: within.is_some(),
            relative_error: within.or(*errors.first()?),
        })
    };
    STEPS.into_iter().zip(values).filter_map(compare).collect()
}

/// Our matrix in the shape of theirs: as it is, transposed, or the last column that a loop left.
fn like_theirs<'a>(ours: ArrayView2<'a, f64>, shape: &[usize]) -> Vec<ArrayView2<'a, f64>> {
    let long_axes = |shape: &[usize]| -> Vec<usize> {
        shape
            .iter()
            .copied()
            .filter(|&length| length != 1)
            .collect()
    };
    let views = [ours, ours.reversed_axes(), ours.slice_move(s![.., -1..])];
    let alike = |view: &ArrayView2<f64>| long_axes(view.shape()) == long_axes(shape);
    views.into_iter().filter(alike).collect()
}
