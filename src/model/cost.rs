//! The cost and its gradient, formula by formula and in the tutorial's names.
//!
//! Examples are the columns of x. Training uses a faster twin, which is tested against this file.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, NdFloat};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::parameters::{Decoder, Parameters, Shape, Sparsity};
use super::product::{Real, times};
use crate::error::{Result, ensure};

/// Far beyond the weight that turns every unit off, and far from overflowing f32.
pub(crate) const MOST_L1: f64 = 1000.0;

/// The sliders: the tutorial's three, and that of top-k or of L1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Penalties {
    /// λ, the strength of weight decay.
    pub lambda: f64,
    /// β, the strength of the sparsity term.
    pub beta: f64,
    /// ρ, the mean activation that each unit should have.
    pub rho: f64,
    /// For top-k, how many units stay on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// For L1, the weight of the activations' sum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub l1: Option<f64>,
}

/// J and its three terms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Cost {
    pub total: f64,
    /// 1/(2m) Σ‖a3 − x‖²
    pub reconstruction: f64,
    /// λ/2 (‖W1‖² + ‖W2‖²)
    pub decay: f64,
    /// β Σⱼ KL(ρ ‖ ρ̂ⱼ)
    pub sparsity: f64,
}

impl Cost {
    pub fn new(reconstruction: f64, decay: f64, sparsity: f64) -> Self {
        Self {
            total: reconstruction + decay + sparsity,
            reconstruction,
            decay,
            sparsity,
        }
    }
}

/// The forward pass, with a column for each example.
pub struct Layers<F> {
    pub z2: Array2<F>,
    pub a2: Array2<F>,
    pub z3: Array2<F>,
    pub a3: Array2<F>,
}

/// The cost, its gradient, and every step on the way.
pub struct Evaluation<F> {
    pub layers: Layers<F>,
    pub rho_hat: Vec<f64>,
    pub cost: Cost,
    pub delta3: Array2<F>,
    pub delta2: Array2<F>,
    /// Laid out like θ.
    pub gradient: Vec<F>,
}

/// z2 and a2.
pub fn encode<F: Real>(shape: Shape, theta: &[F], x: ArrayView2<F>) -> (Array2<F>, Array2<F>) {
    let Parameters { w1, b1, .. } = shape.split(theta);
    let z2 = times(w1, x) + column(b1);
    let a2 = z2.mapv(sigmoid);
    (z2, a2)
}

pub fn forward<F: Real>(shape: Shape, theta: &[F], x: ArrayView2<F>) -> Layers<F> {
    let Parameters { w2, b2, .. } = shape.split(theta);
    let (z2, a2) = encode(shape, theta, x);
    let z3 = times(w2, a2.view()) + column(b2);
    let a3 = match shape.decoder {
        Decoder::Sigmoid => z3.mapv(sigmoid),
        Decoder::Linear => z3.clone(),
    };
    Layers { z2, a2, z3, a3 }
}

/// The exercise's `sparseAutoencoderCost`. `F` is `f64`, except in the benchmark.
pub fn evaluate<F: Real>(
    shape: Shape,
    penalties: Penalties,
    theta: &[F],
    x: ArrayView2<F>,
) -> Evaluation<F> {
    let Parameters { w1, w2, .. } = shape.split(theta);
    let m: F = number(x.ncols() as f64);
    let lambda: F = number(penalties.lambda);

    let layers = forward(shape, theta, x);
    let Layers { a2, a3, .. } = &layers;
    let rho_hat: Vec<f64> = a2.rows().into_iter().map(|a| real(a.sum() / m)).collect();
    let error = a3 - &x;

    let reconstruction = squared_norm(error.view()) / (2.0 * real(m));
    let decay = penalties.lambda / 2.0 * (squared_norm(w1) + squared_norm(w2));
    let cost = Cost::new(reconstruction, decay, penalties.sparsity_cost(&rho_hat));

    let (delta3, delta2) = deltas(shape, penalties, w2, &layers, error, &rho_hat);
    let mut gradient = vec![F::zero(); theta.len()];
    let mut grad = shape.split_mut(&mut gradient);
    grad.w1
        .assign(&(times(delta2.view(), x.t()) / m + &w1 * lambda));
    grad.w2
        .assign(&(times(delta3.view(), a2.t()) / m + &w2 * lambda));
    grad.b1.assign(&(delta2.sum_axis(Axis(1)) / m));
    grad.b2.assign(&(delta3.sum_axis(Axis(1)) / m));

    Evaluation {
        layers,
        rho_hat,
        cost,
        delta3,
        delta2,
        gradient,
    }
}

/// δ3 and δ2. `rho_hat` is the mean of a2 over the whole training set.
pub fn deltas<F: Real>(
    shape: Shape,
    penalties: Penalties,
    w2: ArrayView2<F>,
    Layers { a2, a3, .. }: &Layers<F>,
    error: Array2<F>,
    rho_hat: &[f64],
) -> (Array2<F>, Array2<F>) {
    let delta3 = match shape.decoder {
        Decoder::Sigmoid => error * a3.mapv(sigmoid_slope),
        Decoder::Linear => error,
    };
    let sparsity_slope = Array2::from_shape_fn((shape.hidden, 1), |(j, _)| {
        number::<F>(penalties.sparsity_slope(rho_hat[j]))
    });
    let delta2 = (times(w2.t(), delta3.view()) + sparsity_slope) * a2.mapv(sigmoid_slope);
    (delta3, delta2)
}

impl Penalties {
    pub const fn kl(lambda: f64, beta: f64, rho: f64) -> Self {
        Self {
            lambda,
            beta,
            rho,
            k: None,
            l1: None,
        }
    }

    /// With the `k` or `l1` of this model alone.
    pub fn of(self, sparsity: Sparsity) -> Result<Self> {
        let k = self.k.filter(|_| sparsity == Sparsity::Topk);
        let l1 = self.l1.filter(|_| sparsity == Sparsity::L1);
        ensure!(
            sparsity != Sparsity::L1 || l1.is_some_and(|l1| (0.0..=MOST_L1).contains(&l1)),
            "An L1 model needs a weight l1 from 0 to {MOST_L1}."
        );
        Self { k, l1, ..self }.check()
    }

    pub(crate) fn l1_weight(self) -> f64 {
        self.l1.unwrap_or(0.0)
    }

    /// Refuses what the formulas cannot take. The sliders' ranges are narrower.
    pub fn check(self) -> Result<Self> {
        let Self {
            lambda, beta, rho, ..
        } = self;
        ensure!(
            lambda >= 0.0 && beta >= 0.0 && rho > 0.0 && rho < 1.0 && (lambda + beta).is_finite(),
            "λ and β must be at least 0 and ρ between 0 and 1, but they are {lambda}, {beta} and {rho}."
        );
        Ok(self)
    }

    /// β Σⱼ KL(ρ ‖ ρ̂ⱼ)
    pub fn sparsity_cost(self, rho_hat: &[f64]) -> f64 {
        self.beta * rho_hat.iter().map(|&q| kl(self.rho, q)).sum::<f64>()
    }

    /// The derivative of the sparsity term by one unit's ρ̂.
    pub fn sparsity_slope(self, rho_hat: f64) -> f64 {
        let (rho, q) = (self.rho, inside_unit_interval(rho_hat));
        self.beta * (-rho / q + (1.0 - rho) / (1.0 - q))
    }
}

/// KL(ρ ‖ q) between two coins.
pub fn kl(rho: f64, q: f64) -> f64 {
    let q = inside_unit_interval(q);
    rho * (rho / q).ln() + (1.0 - rho) * ((1.0 - rho) / (1.0 - q)).ln()
}

/// A saturated unit has ρ̂ of exactly 0 or 1. KL is infinite there, and 0·∞ is NaN even at β = 0.
pub fn inside_unit_interval(q: f64) -> f64 {
    q.clamp(1e-15, 1.0 - 1e-15)
}

pub fn sigmoid<F: NdFloat>(z: F) -> F {
    F::one() / (F::one() + (-z).exp())
}

/// The inverse of the sigmoid.
pub fn logit(a: f64) -> f64 {
    (a / (1.0 - a)).ln()
}

/// f′(z), from a = f(z).
pub fn sigmoid_slope<F: NdFloat>(a: F) -> F {
    a * (F::one() - a)
}

fn squared_norm<F: NdFloat>(matrix: ArrayView2<F>) -> f64 {
    matrix.fold(0.0, |sum, &value| sum + real(value * value))
}

pub(super) fn column<F>(vector: ArrayView1<F>) -> ArrayView2<F> {
    vector.insert_axis(Axis(1))
}

fn number<F: NdFloat>(value: f64) -> F {
    F::from(value).expect("floats convert")
}

fn real<F: NdFloat>(value: F) -> f64 {
    value.to_f64().expect("floats convert")
}
