//! The numerical gradient check: central differences against backpropagation, in f64.

use ndarray::{ArrayView2, s};
use rand::seq::index;
use serde::Serialize;
use tsify::Tsify;

use super::cost::{Penalties, evaluate, forward};
use super::parameters::{Block, Shape};
use crate::random::{Stream, generator};

const EPSILON: f64 = 1e-4;
const PASSING_DIFFERENCE: f64 = 1e-9;
const ERROR_MARGIN: f64 = 3.0;
pub(crate) const EXAMPLES: usize = 10;
/// Coordinates times entries of θ: enough for all of 64 → 25, and about a second for any model.
const WORK: usize = 40_000_000;
const MIN_COORDINATES_PER_BLOCK: usize = 4;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GradientCheck {
    /// The entries of θ that were checked, in order.
    pub coordinates: Vec<usize>,
    pub numerical: Vec<f64>,
    pub analytic: Vec<f64>,
    /// ‖numerical − analytic‖ / ‖numerical + analytic‖
    pub difference: f64,
    pub outcome: GradientOutcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum GradientOutcome {
    /// The difference is below the exercise's 1e-9.
    Passed,
    /// It is not, but the numerical gradient is no more exact than that. So it is near a minimum,
    /// where little but rounding is left, and under large weights, which bend the cost sharply.
    WithinError,
    Failed,
}

/// Checks the gradient on the first ten examples of `x`. A large model gets a sample of each block.
pub fn check_gradient(
    shape: Shape,
    penalties: Penalties,
    theta: &[f64],
    x: ArrayView2<f64>,
) -> GradientCheck {
    let x = x.slice(s![.., ..x.ncols().min(EXAMPLES)]);
    let gradient = evaluate(shape, penalties, theta, x).gradient;
    compare(shape, penalties, theta, x, &gradient)
}

/// Holds `gradient` against the central differences of the cost on `x`.
pub fn compare(
    shape: Shape,
    penalties: Penalties,
    theta: &[f64],
    x: ArrayView2<f64>,
    gradient: &[f64],
) -> GradientCheck {
    let cost = |theta: &[f64]| cost_alone(shape, penalties, theta, x);
    differences(shape, theta, EPSILON, cost, gradient)
}

/// Holds `gradient` against the central differences of any `cost`.
pub(crate) fn differences(
    shape: Shape,
    theta: &[f64],
    epsilon: f64,
    cost: impl Fn(&[f64]) -> f64,
    gradient: &[f64],
) -> GradientCheck {
    let coordinates = choose_coordinates(shape);
    let analytic: Vec<f64> = coordinates.iter().map(|&i| gradient[i]).collect();

    let mut moved = theta.to_vec();
    let mut cost_at = |i: usize, offset: f64| {
        moved[i] = theta[i] + offset;
        let total = cost(&moved);
        moved[i] = theta[i];
        total
    };
    let mut slopes = |step: f64| -> Vec<f64> {
        let slope = |&i: &usize| (cost_at(i, step) - cost_at(i, -step)) / (2.0 * step);
        coordinates.iter().map(slope).collect()
    };
    let numerical = slopes(epsilon);

    let norm = |sign: f64, other: &[f64]| {
        let squares = (numerical.iter().zip(other)).map(|(n, a)| (n + sign * a).powi(2));
        squares.sum::<f64>().sqrt()
    };
    let gap = norm(-1.0, &analytic);
    let difference = gap / norm(1.0, &analytic).max(f64::MIN_POSITIVE);
    // What another step changes in the numerical gradient is the size of its own error.
    let outcome = if difference < PASSING_DIFFERENCE {
        GradientOutcome::Passed
    } else if gap <= ERROR_MARGIN * norm(-1.0, &slopes(2.0 * epsilon)) {
        GradientOutcome::WithinError
    } else {
        GradientOutcome::Failed
    };
    GradientCheck {
        coordinates,
        numerical,
        analytic,
        difference,
        outcome,
    }
}

/// J without backpropagation, which would take most of the check's time.
fn cost_alone(shape: Shape, penalties: Penalties, theta: &[f64], x: ArrayView2<f64>) -> f64 {
    let layers = forward(shape, theta, x);
    let m = x.ncols() as f64;
    let rho_hat: Vec<f64> = layers.a2.rows().into_iter().map(|a| a.sum() / m).collect();
    let weights = ndarray::aview1(&theta[..shape.weight_count()]);
    (layers.a3 - x).pow2().sum() / (2.0 * m)
        + penalties.lambda / 2.0 * weights.dot(&weights)
        + penalties.sparsity_cost(&rho_hat)
}

fn choose_coordinates(shape: Shape) -> Vec<usize> {
    let count = shape.parameter_count();
    let per_block = (WORK / count / 4).max(MIN_COORDINATES_PER_BLOCK);
    let mut random = generator(0, Stream::GradientCheck);
    let mut coordinates = Vec::new();
    for range in Block::ALL.map(|block| block.range(shape)) {
        let sample = index::sample(&mut random, range.len(), per_block.min(range.len()));
        coordinates.extend(sample.iter().map(|i| range.start + i));
    }
    coordinates.sort_unstable();
    coordinates
}
