//! The numerical gradient check: central differences against backpropagation, in f64.

use ndarray::{ArrayView2, s};
use rand::seq::index;
use serde::Serialize;
use tsify::Tsify;

use super::cost::{Penalties, evaluate, forward};
use super::parameters::{Block, Shape};
use crate::random::{Stream, generator};

const EPSILON: f64 = 1e-4;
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
    let coordinates = choose_coordinates(shape);
    let analytic: Vec<f64> = coordinates.iter().map(|&i| gradient[i]).collect();

    let mut moved = theta.to_vec();
    let mut cost_at = |i: usize, offset: f64| {
        moved[i] = theta[i] + offset;
        let total = cost_alone(shape, penalties, &moved, x);
        moved[i] = theta[i];
        total
    };
    let numerical: Vec<f64> = coordinates
        .iter()
        .map(|&i| (cost_at(i, EPSILON) - cost_at(i, -EPSILON)) / (2.0 * EPSILON))
        .collect();

    let norm = |sign: f64| {
        let squares = numerical
            .iter()
            .zip(&analytic)
            .map(|(n, a)| (n + sign * a).powi(2));
        squares.sum::<f64>().sqrt()
    };
    let difference = norm(-1.0) / norm(1.0).max(f64::MIN_POSITIVE);
    GradientCheck {
        coordinates,
        numerical,
        analytic,
        difference,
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
