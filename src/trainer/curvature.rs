//! The preconditioner: a Gauss-Newton estimate of the cost's curvature, one block per neuron.
//!
//! A neuron with inputs u, weights w and bias b has about the curvature gain·cov(u) + λ in w,
//! provided that b is measured at the inputs' centre: b′ = b + w·centre. For a hidden unit the
//! centre is where the unit responds. ρ̂ then depends on b′ alone, which so takes all the stiffness
//! of the sparsity term and leaves the weights free to make long steps.

use std::rc::Rc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis};

use super::axes::PrincipalAxes;
use super::sample::{Sample, centred, row_means};
use crate::model::cost::{forward, inside_unit_interval, logit, sigmoid_slope};
use crate::model::{Decoder, Penalties, Shape};
use crate::optimize::Preconditioner;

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
const TINY: f32 = 1e-12;

/// Where the curvature is estimated.
pub struct Position<'a> {
    pub theta: &'a [f64],
    pub gradient: &'a [f64],
    pub rho_hat: &'a [f64],
}

pub struct Curvature {
    shape: Shape,
    encoder: Layer,
    decoder: Layer,
}

/// Each array has an entry or a row for each neuron. The decoder’s neurons share one centre.
struct Layer {
    input_axes: Rc<PrincipalAxes>,
    centres: Array2<f32>,
    gains: Array1<f32>,
    dampings: Array1<f32>,
    bias_curvatures: Array1<f32>,
}

impl Curvature {
    pub fn estimate(shape: Shape, penalties: Penalties, at: &Position, sample: &Sample) -> Self {
        let (theta, gradient) = (narrow(at.theta), narrow(at.gradient));
        let layers = forward(shape, &theta, sample.x.view());
        let (theta, gradient) = (shape.split(&theta), shape.split(&gradient));
        let lambda = penalties.lambda as f32;

        let pixel_gains = match shape.decoder {
            Decoder::Sigmoid => row_means(&layers.a3.mapv(|a| sigmoid_slope(a).powi(2))),
            Decoder::Linear => Array1::ones(shape.visible),
        };
        let slopes = layers.a2.mapv(sigmoid_slope);
        let unit_gains = row_means(&slopes.pow2()) * pixel_gains.dot(&theta.w2.pow2());
        let rho_hat = Array1::from(narrow(at.rho_hat));

        let mut encoder = Layer::new(
            sample.axes(),
            response_centres(sample, &layers.z2, &slopes),
            unit_gains,
        );
        encoder.damp(
            lambda,
            gradient.w1,
            gradient.b1,
            sample.variance + LEAST_INPUT_POWER,
        );
        encoder.bias_curvatures += &sparsity_curvatures(penalties, at.rho_hat, &layers.a2, &slopes);

        let code_axes = PrincipalAxes::of(centred(&layers.a2).view(), CODE_AXES);
        let code_centres = rho_hat.insert_axis(Axis(0));
        let mut decoder = Layer::new(Rc::new(code_axes), code_centres, pixel_gains);
        // Activations are faint at first, but may grow to about 1 within a step.
        decoder.damp(lambda, gradient.w2, gradient.b2, 1.0);

        Self {
            shape,
            encoder,
            decoder,
        }
    }
}

impl Preconditioner for Curvature {
    fn apply(&self, vector: &mut [f64]) {
        let blocks = self.shape.split_mut(vector);
        self.encoder.solve(blocks.w1, blocks.b1);
        self.decoder.solve(blocks.w2, blocks.b2);
    }
}

impl Layer {
    fn new(input_axes: Rc<PrincipalAxes>, centres: Array2<f32>, gains: Array1<f32>) -> Self {
        Self {
            input_axes,
            centres,
            dampings: Array1::zeros(gains.len()),
            bias_curvatures: gains.clone(),
            gains,
        }
    }

    /// `input_power` is the squared length of a typical centred input.
    fn damp(
        &mut self,
        lambda: f32,
        weight_slopes: ArrayView2<f32>,
        bias_slopes: ArrayView1<f32>,
        input_power: f32,
    ) {
        let steepness = self
            .centre(weight_slopes, bias_slopes)
            .pow2()
            .sum_axis(Axis(1))
            .sqrt();
        let steepness = &steepness + mean(&steepness);
        let least_gain = DAMPING_FLOOR * mean(&self.gains);
        let floor = lambda + least_gain * self.input_axes.mean_variance() + TINY;
        self.dampings = steepness * (input_power.sqrt() / WEIGHT_REACH) + floor;
        self.bias_curvatures += &(bias_slopes.abs() / BIAS_REACH + (least_gain + TINY));
    }

    /// The slopes by the weights while b′, not b, stays fixed.
    fn centre(&self, weight_slopes: ArrayView2<f32>, bias_slopes: ArrayView1<f32>) -> Array2<f32> {
        &weight_slopes - &self.centres * &bias_slopes.insert_axis(Axis(1))
    }

    /// Turns slopes into Newton steps.
    fn solve(&self, mut weights: ArrayViewMut2<f64>, mut biases: ArrayViewMut1<f64>) {
        let bias_slopes = biases.mapv(|slope| slope as f32);
        let slopes = self.centre(
            weights.mapv(|slope| slope as f32).view(),
            bias_slopes.view(),
        );
        let steps = self
            .input_axes
            .solve(slopes.view(), self.gains.view(), self.dampings.view());
        let bias_steps =
            bias_slopes / &self.bias_curvatures - (&steps * &self.centres).sum_axis(Axis(1));
        weights.zip_mut_with(&steps, |weight, &step| *weight = step.into());
        biases.zip_mut_with(&bias_steps, |bias, &step| *bias = step.into());
    }
}

/// For each unit, the mean example weighted by f′(z2).
///
/// A sparse unit answers few of the sample's examples, so f′ is first replaced by its regression
/// line on z2. That spreads the weight over all of them, and is exact for Gaussian data.
fn response_centres(sample: &Sample, z2: &Array2<f32>, slopes: &Array2<f32>) -> Array2<f32> {
    let z2 = centred(z2);
    let rise = row_means(&(&z2 * slopes)) / (row_means(&z2.pow2()) + TINY);
    let share = rise / (slopes.sum_axis(Axis(1)) + TINY);
    z2.dot(&centred(&sample.x).t()) * share.insert_axis(Axis(1)) + &sample.mean
}

/// The curvature of the sparsity term in each b′, as the secant that leads from ρ̂ to ρ in one step.
fn sparsity_curvatures(
    penalties: Penalties,
    rho_hat: &[f64],
    a2: &Array2<f32>,
    slopes: &Array2<f32>,
) -> Array1<f32> {
    let secants = rho_hat.iter().map(|&q| {
        let q = inside_unit_interval(q);
        let gap = logit(q) - logit(penalties.rho);
        let secant = if gap.abs() < 1e-3 {
            sigmoid_slope(q)
        } else {
            (q - penalties.rho) / gap
        };
        (penalties.beta * secant) as f32
    });
    // How closely logit(ρ̂) follows the bias: fully, unless some examples saturate the unit.
    let following = row_means(slopes) / (row_means(a2).mapv(sigmoid_slope) + TINY);
    Array1::from_iter(secants) * following.clamp(0.05, 1.0).pow2()
}

fn narrow(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn mean(values: &Array1<f32>) -> f32 {
    values.sum() / values.len() as f32
}
