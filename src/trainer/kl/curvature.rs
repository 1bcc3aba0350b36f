//! The preconditioner of L-BFGS: the layers' curvature at one θ, damped by the gradient there.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Zip};

use super::layer::{LayerCurvature, Layers, Response, narrow, sparsity_curvature};
use super::sample::Sample;
use crate::model::{Penalties, Shape};
use crate::optimize::Preconditioner;

/// Where the curvature is estimated.
pub struct Position<'a> {
    pub theta: &'a [f64],
    pub gradient: &'a [f64],
    pub rho_hat: &'a [f64],
}

pub struct Curvature {
    shape: Shape,
    encoder: Damped,
    decoder: Damped,
}

struct Damped {
    layer: LayerCurvature,
    dampings: Array1<f32>,
    bias_curvatures: Array1<f32>,
}

impl Curvature {
    pub fn estimate(shape: Shape, penalties: Penalties, at: &Position, sample: &Sample) -> Self {
        let theta = narrow(at.theta).to_vec();
        let (theta, gradient) = (shape.split(&theta), shape.split(at.gradient));
        let rho_hat = narrow(at.rho_hat);
        let response = Response::new(shape.decoder, &theta, sample.x.view());
        let layers = Layers::estimate(&response, theta.w2, rho_hat, sample);
        let lambda = penalties.lambda as f32;
        let mut encoder = Damped::new(layers.encoder, lambda, gradient.w1, gradient.b1);
        Zip::from(&mut encoder.bias_curvatures)
            .and(at.rho_hat)
            .and(&layers.following)
            .for_each(|sum, &q, &following| *sum += sparsity_curvature(penalties, q, following));
        Self {
            shape,
            encoder,
            decoder: Damped::new(layers.decoder, lambda, gradient.w2, gradient.b2),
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

impl Damped {
    fn new(
        layer: LayerCurvature,
        lambda: f32,
        weights: ArrayView2<f64>,
        biases: ArrayView1<f64>,
    ) -> Self {
        let (slopes, bias_slopes) = holding_centres(&layer, weights, biases);
        Self {
            dampings: layer.dampings(lambda, slopes.view()),
            bias_curvatures: layer.bias_curvatures(bias_slopes.view()),
            layer,
        }
    }

    /// Turns slopes into Newton steps.
    fn solve(&self, mut weights: ArrayViewMut2<f64>, mut biases: ArrayViewMut1<f64>) {
        let (slopes, bias_slopes) = holding_centres(&self.layer, weights.view(), biases.view());
        let (steps, bias_steps) = self.layer.steps(
            slopes.view(),
            self.dampings.view(),
            bias_slopes / &self.bias_curvatures,
        );
        weights.zip_mut_with(&steps, |weight, &step| *weight = step.into());
        biases.zip_mut_with(&bias_steps, |bias, &step| *bias = step.into());
    }
}

fn holding_centres(
    layer: &LayerCurvature,
    weights: ArrayView2<f64>,
    biases: ArrayView1<f64>,
) -> (Array2<f32>, Array1<f32>) {
    let (mut slopes, bias_slopes) = (by_neuron(weights), biases.mapv(|slope| slope as f32));
    layer.hold_centres(&mut slopes, bias_slopes.view());
    (slopes, bias_slopes)
}

/// In single precision, and with each neuron's row in one piece.
pub fn by_neuron(matrix: ArrayView2<f64>) -> Array2<f32> {
    let mut rows = Array2::zeros(matrix.dim());
    rows.zip_mut_with(&matrix, |to, &value| *to = value as f32);
    rows
}
