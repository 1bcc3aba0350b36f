//! A Gauss-Newton estimate of the squared error's curvature, one block per neuron.
//!
//! A neuron with inputs u, weights w and bias b has about the curvature gain·cov(u) + λ in w,
//! provided that b is measured at the inputs' centre: b′ = b + w·centre. For a hidden unit the
//! centre is where the unit responds. ρ̂ then depends on b′ alone, which so takes all the stiffness
//! of the sparsity term and leaves the weights free to make long steps.

use std::rc::Rc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip};

use super::axes::PrincipalAxes;
use super::sample::{Sample, centred, row_means};
use crate::kernel::{product, sigmoids};
use crate::model::cost::{inside_unit_interval, logit, sigmoid_slope};
use crate::model::{Decoder, Parameters, Penalties};

/// The hidden units' activations get this many axes.
const CODE_AXES: usize = 32;
/// λ may be 0, so the damping also has this share of the layer's mean curvature.
const DAMPING_FLOOR: f32 = 0.1;
/// Damping by the gradient keeps a step from moving any z much further than this. The sigmoid has
/// no other scale, so the estimate means nothing beyond it.
const WEIGHT_REACH: f32 = 10.0;
const BIAS_REACH: f32 = 5.0;
/// Examples that are all alike would otherwise leave the encoder undamped.
const LEAST_INPUT_POWER: f32 = 1e-4;
/// Keeps quotients finite for constant data and saturated units.
pub const TINY: f32 = 1e-12;

/// Each array has an entry or a row for each neuron. The decoder’s neurons share one centre.
pub struct LayerCurvature {
    pub centres: Array2<f32>,
    pub gains: Array1<f32>,
    input_axes: Rc<PrincipalAxes>,
    /// The squared length of a typical centred input.
    input_power: f32,
}

pub struct Layers {
    pub encoder: LayerCurvature,
    pub decoder: LayerCurvature,
    /// For each unit, the mean of f′(z2) over f′ at its mean activation.
    pub following: Array1<f32>,
}

/// The forward pass over some examples, and its slopes.
pub struct Response<'a> {
    x: ArrayView2<'a, f32>,
    z2: Array2<f32>,
    a2: Array2<f32>,
    /// f′(z2) and f′(z3)
    slopes2: Array2<f32>,
    slopes3: Array2<f32>,
}

impl<'a> Response<'a> {
    pub fn new(decoder: Decoder, theta: &Parameters<f32>, x: ArrayView2<'a, f32>) -> Self {
        let z2 = affine(theta.w1, x, theta.b1);
        let a2 = sigmoids(z2.clone());
        let slopes3 = match decoder {
            Decoder::Sigmoid => {
                sigmoids(affine(theta.w2, a2.view(), theta.b2)).mapv_into(sigmoid_slope)
            }
            Decoder::Linear => Array2::ones(x.dim()),
        };
        Self {
            x,
            z2,
            slopes2: a2.mapv(sigmoid_slope),
            a2,
            slopes3,
        }
    }

    /// The mean of ‖Δa3‖² that `step` makes, to first order: the curvature along it, of all the
    /// neurons together.
    pub fn curvature_along(&self, w2: ArrayView2<f32>, step: &Parameters<f32>) -> f32 {
        let a2_change = affine(step.w1, self.x, step.b1) * &self.slopes2;
        let z3_change = product(w2, a2_change.view()) + affine(step.w2, self.a2.view(), step.b2);
        (z3_change * &self.slopes3).pow2().sum() / self.x.ncols() as f32
    }
}

fn affine(
    weights: ArrayView2<f32>,
    inputs: ArrayView2<f32>,
    biases: ArrayView1<f32>,
) -> Array2<f32> {
    product(weights, inputs) + biases.insert_axis(Axis(1))
}

impl Layers {
    /// The decoder's centre is `rho_hat`, which is known from more examples than `response` has.
    pub fn estimate(
        response: &Response,
        w2: ArrayView2<f32>,
        rho_hat: Array1<f32>,
        sample: &Sample,
    ) -> Self {
        let Response {
            x,
            z2,
            a2,
            slopes2: slopes,
            slopes3,
        } = response;
        let pixel_gains = row_means(&slopes3.pow2());
        let reach = product(pixel_gains.view().insert_axis(Axis(0)), w2.pow2().view());
        Self {
            encoder: LayerCurvature {
                centres: response_centres(x.view(), z2, slopes) + &sample.mean,
                gains: row_means(&slopes.pow2()) * reach.row(0),
                input_axes: sample.axes(),
                input_power: sample.variance + LEAST_INPUT_POWER,
            },
            decoder: LayerCurvature {
                centres: rho_hat.insert_axis(Axis(0)),
                gains: pixel_gains,
                input_axes: Rc::new(PrincipalAxes::of(centred(a2.view()).view(), CODE_AXES)),
                // Activations are faint at first, but may grow to about 1 within a step.
                input_power: 1.0,
            },
            following: row_means(slopes) / (row_means(a2).mapv(sigmoid_slope) + TINY),
        }
    }
}

impl LayerCurvature {
    /// A neuron's centre.
    pub fn centre(&self, neuron: usize) -> ArrayView1<'_, f32> {
        self.centres.row(neuron.min(self.centres.nrows() - 1))
    }

    /// Turns slopes by the weights into those while b′, not b, stays fixed.
    pub fn hold_centres(&self, weight_slopes: &mut Array2<f32>, bias_slopes: ArrayView1<f32>) {
        for (neuron, mut slopes) in weight_slopes.rows_mut().into_iter().enumerate() {
            slopes.scaled_add(-bias_slopes[neuron], &self.centre(neuron));
        }
    }

    /// For slopes that hold the centres.
    pub fn dampings(&self, lambda: f32, slopes: ArrayView2<f32>) -> Array1<f32> {
        let steepness = Zip::from(slopes.rows()).map_collect(|row| row.dot(&row).sqrt());
        let floor = lambda + self.least_gain() * self.input_axes.mean_variance() + TINY;
        (&steepness + mean(&steepness)) * (self.input_power.sqrt() / WEIGHT_REACH) + floor
    }

    /// The damped curvature in each b′.
    pub fn bias_curvatures(&self, bias_slopes: ArrayView1<f32>) -> Array1<f32> {
        bias_slopes.abs() / BIAS_REACH + &self.gains + (self.least_gain() + TINY)
    }

    /// The Newton steps of the weights and of b, from slopes that hold the centres and the steps of b′.
    pub fn steps(
        &self,
        slopes: ArrayView2<f32>,
        dampings: ArrayView1<f32>,
        mut bias_steps: Array1<f32>,
    ) -> (Array2<f32>, Array1<f32>) {
        let steps = self.input_axes.solve(slopes, self.gains.view(), dampings);
        for (neuron, steps) in steps.rows().into_iter().enumerate() {
            bias_steps[neuron] -= steps.dot(&self.centre(neuron));
        }
        (steps, bias_steps)
    }

    fn least_gain(&self) -> f32 {
        DAMPING_FLOOR * mean(&self.gains)
    }
}

/// For each unit, the mean example weighted by f′(z2), less the plain mean.
///
/// A sparse unit answers few of the examples, so f′ is first replaced by its regression line on
/// z2. That spreads the weight over all of them, and is exact for Gaussian data.
fn response_centres(x: ArrayView2<f32>, z2: &Array2<f32>, slopes: &Array2<f32>) -> Array2<f32> {
    let z2 = centred(z2.view());
    let rise = row_means(&(&z2 * slopes)) / (row_means(&z2.pow2()) + TINY);
    let share = rise / (slopes.sum_axis(Axis(1)) + TINY);
    product(z2.view(), centred(x).t()) * share.insert_axis(Axis(1))
}

/// The curvature of the sparsity term in a unit's b′, as the secant that leads from ρ̂ to ρ in one
/// step. logit(ρ̂) is `following` the bias: fully, unless some examples saturate the unit.
pub fn sparsity_curvature(penalties: Penalties, rho_hat: f64, following: f32) -> f32 {
    let q = inside_unit_interval(rho_hat);
    let gap = logit(q) - logit(penalties.rho);
    let secant = if gap.abs() < 1e-3 {
        sigmoid_slope(q)
    } else {
        (q - penalties.rho) / gap
    };
    (penalties.beta * secant) as f32 * following.clamp(0.05, 1.0).powi(2)
}

pub fn narrow(values: &[f64]) -> Array1<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn mean(values: &Array1<f32>) -> f32 {
    values.sum() / values.len() as f32
}
