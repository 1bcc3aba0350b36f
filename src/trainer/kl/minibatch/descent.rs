//! One preconditioned step on a mini-batch. docs/mathematics.md gives the reasons.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Zip};

use crate::kernel::{BatchSums, LayerSums};
use crate::model::cost::{inside_unit_interval, sigmoid_slope};
use crate::model::{Parameters, Penalties, Shape};
use crate::trainer::kl::curvature::by_neuron;
use crate::trainer::kl::layer::{
    LayerCurvature, Layers, Response, TINY, narrow, sparsity_curvature,
};
use crate::trainer::kl::sample::Sample;

/// The curvature is renewed at every step at first, and later after this many.
const RENEWAL_INTERVAL: u32 = 8;
/// What a step keeps of the velocity, and of the running means.
const MOMENTUM: f32 = 0.7;
const MEMORY: f32 = 0.8;
/// The rate is cut where the curvature along a step is more than this many times the assumed one.
const MOST_OVERSHOOT: f32 = 3.0;
/// With β near 0, whole steps in b1 swing units into saturation, where decay removes them.
const BIAS_CAUTION: f32 = 2.0;
/// Decay sets in over this many steps, or it would remove random filters before they are of use.
const DECAY_STEPS: f32 = 15.0;

pub struct Descent {
    shape: Shape,
    encoder: Layer,
    decoder: Layer,
    curvature: Option<Layers>,
    /// Running means of ρ̂, and of the slope by ρ̂ at which the sparsity term leaves b1 at rest.
    rho_hat: Array1<f32>,
    resting_slopes: Array1<f32>,
    /// What the next batch takes for the slope of the sparsity term.
    sparsity_slopes: Vec<f64>,
    /// The share of its rate that a step takes. Each neuron's Newton step supposes that the others
    /// stand still, so neurons that do the same job overshoot together.
    restraint: f32,
    steps: u32,
    next_renewal: u32,
}

/// A row or an entry for each neuron.
struct Layer {
    weights: Array2<f32>,
    biases: Array1<f32>,
    velocity: Array2<f32>,
}

/// By each b′.
struct BiasSlopes {
    slopes: Array1<f32>,
    curvatures: Array1<f32>,
}

struct Step {
    weights: Array2<f32>,
    biases: Array1<f32>,
}

impl Descent {
    pub fn new(shape: Shape, theta: &[f64]) -> Self {
        let theta = shape.split(theta);
        Self {
            shape,
            encoder: Layer::new(theta.w1, theta.b1),
            decoder: Layer::new(theta.w2, theta.b2),
            curvature: None,
            rho_hat: Array1::zeros(shape.hidden),
            resting_slopes: Array1::zeros(shape.hidden),
            sparsity_slopes: vec![0.0; shape.hidden],
            restraint: 1.0,
            steps: 0,
            next_renewal: 0,
        }
    }

    pub fn theta(&self) -> Vec<f64> {
        let mut theta = vec![0.0; self.shape.parameter_count()];
        let (mut to, from) = (self.shape.split_mut(&mut theta), self.parameters());
        let widen = |to: &mut f64, from: &f32| *to = f64::from(*from);
        to.w1.zip_mut_with(&from.w1, widen);
        to.w2.zip_mut_with(&from.w2, widen);
        to.b1.zip_mut_with(&from.b1, widen);
        to.b2.zip_mut_with(&from.b2, widen);
        theta
    }

    pub fn sparsity_slopes(&self) -> &[f64] {
        &self.sparsity_slopes
    }

    /// `block` has some of the batch's examples, in its columns.
    pub fn step(
        &mut self,
        sums: &BatchSums,
        block: ArrayView2<f32>,
        penalties: Penalties,
        rate: f32,
        sample: &Sample,
    ) {
        let activity = &sums.measurement.activity;
        let per_example = 1.0 / activity.examples as f32;
        let news = 1.0 - if self.steps == 0 { 0.0 } else { MEMORY };
        let rho_hat = narrow(&activity.rho_hat());
        self.rho_hat += &((&rho_hat - &self.rho_hat) * news);
        let slope_totals = sums.slope_totals.mapv(|total| total as f32 + TINY);
        let resting = narrow(&self.sparsity_slopes) - &sums.encoder.biases / slope_totals;
        self.resting_slopes += &((resting - &self.resting_slopes) * news);

        let is_due = self.steps >= self.next_renewal;
        let response = is_due.then(|| Response::new(self.shape.decoder, &self.parameters(), block));
        let mut curvature = match &response {
            Some(response) => self.renewed_curvature(response, sample),
            None => self.curvature.take().expect("the first step is due"),
        };
        curvature.decoder.centres.assign(&self.rho_hat);

        let b1 = self.steer(sums, penalties, &curvature.encoder);
        let slopes = &sums.decoder.biases * per_example;
        let b2 = BiasSlopes {
            curvatures: curvature.decoder.bias_curvatures(slopes.view()),
            slopes,
        };
        let lambda = penalties.lambda as f32 * (self.steps as f32 / DECAY_STEPS).min(1.0);
        (self.encoder).accelerate(&curvature.encoder, &sums.encoder, per_example, lambda);
        (self.decoder).accelerate(&curvature.decoder, &sums.decoder, per_example, lambda);
        let first = self.encoder.newton_step(&curvature.encoder, &b1, lambda);
        let second = self.decoder.newton_step(&curvature.decoder, &b2, lambda);

        if let Some(response) = response {
            let step = Parameters {
                w1: first.weights.view(),
                w2: second.weights.view(),
                b1: first.biases.view(),
                b2: second.biases.view(),
            };
            let assumed = self.encoder.assumed_curvature(&first, &b1)
                + self.decoder.assumed_curvature(&second, &b2);
            let together = response.curvature_along(self.decoder.weights.view(), &step);
            self.restraint = (MOST_OVERSHOOT * assumed / (together + TINY))
                .min(1.0)
                .min(2.0 * self.restraint);
        }
        self.encoder.take(&first, rate * self.restraint);
        self.decoder.take(&second, rate * self.restraint);
        self.curvature = Some(curvature);
        self.steps += 1;
    }

    /// A whole step in b1 alone, after a batch that has only been encoded.
    pub fn settle(&mut self, sums: &BatchSums, penalties: Penalties) {
        if let Some(curvature) = self.curvature.take() {
            let b1 = self.steer(sums, penalties, &curvature.encoder);
            self.encoder.biases -= &(b1.slopes / b1.curvatures);
        }
    }

    pub fn parameters(&self) -> Parameters<'_, f32> {
        Parameters {
            w1: self.encoder.weights.view(),
            w2: self.decoder.weights.view(),
            b1: self.encoder.biases.view(),
            b2: self.decoder.biases.view(),
        }
    }

    /// One block gives a rough estimate, so the last one keeps half its weight.
    fn renewed_curvature(&mut self, response: &Response, sample: &Sample) -> Layers {
        let old = self
            .curvature
            .take()
            .filter(|_| self.steps > RENEWAL_INTERVAL);
        self.next_renewal = self.steps + RENEWAL_INTERVAL.min(1 + self.steps / 3);
        let (w2, rho_hat) = (self.decoder.weights.view(), self.rho_hat.clone());
        let mut new = Layers::estimate(response, w2, rho_hat, sample);
        if let Some(old) = old {
            let halfway = |new: &mut f32, old: &f32| *new = (*new + old) / 2.0;
            (new.encoder.centres).zip_mut_with(&old.encoder.centres, halfway);
            new.encoder.gains.zip_mut_with(&old.encoder.gains, halfway);
            new.decoder.gains.zip_mut_with(&old.decoder.gains, halfway);
        }
        new
    }

    /// The steps of b1′, which lead ρ̂ to where the sparsity term has the resting slope.
    ///
    /// It also sets the next batch's slopes. A batch's ρ̂ is too noisy to give the slope of a stiff
    /// term, but then the resting slope soon equals it. So each counts as far as it can be trusted.
    fn steer(
        &mut self,
        sums: &BatchSums,
        penalties: Penalties,
        encoder: &LayerCurvature,
    ) -> BiasSlopes {
        let activity = &sums.measurement.activity;
        let mean_slopes = &sums.slope_totals / activity.examples as f64;
        let rho_hat = Array1::from(activity.rho_hat()).mapv(inside_unit_interval);
        let units = || Zip::from(&rho_hat).and(&mean_slopes);
        let slopes = units()
            .and(&self.resting_slopes)
            .map_collect(|&q, mean, &resting| {
                (mean * (penalties.sparsity_slope(q) - f64::from(resting))) as f32
            });
        let stiffness = units().map_collect(|&q, mean| {
            sparsity_curvature(penalties, q, (mean / sigmoid_slope(q)) as f32)
        });
        for (unit, slope) in self.sparsity_slopes.iter_mut().enumerate() {
            let trust = f64::from(stiffness[unit] / (stiffness[unit] + encoder.gains[unit] + TINY));
            *slope = trust * f64::from(self.resting_slopes[unit])
                + (1.0 - trust) * penalties.sparsity_slope(self.rho_hat[unit].into());
        }
        BiasSlopes {
            curvatures: encoder.bias_curvatures(slopes.view()) * BIAS_CAUTION + stiffness,
            slopes,
        }
    }
}

impl Layer {
    fn new(weights: ArrayView2<f64>, biases: ArrayView1<f64>) -> Self {
        Self {
            weights: by_neuron(weights),
            biases: biases.mapv(|bias| bias as f32),
            velocity: Array2::zeros(weights.dim()),
        }
    }

    /// Moves the velocity towards the batch's slopes by the weights, with the centres held.
    fn accelerate(
        &mut self,
        curvature: &LayerCurvature,
        sums: &LayerSums,
        per_example: f32,
        lambda: f32,
    ) {
        let (news, decay) = ((1.0 - MOMENTUM) * per_example, (1.0 - MOMENTUM) * lambda);
        Zip::from(&mut self.velocity)
            .and(&sums.weights)
            .and(&self.weights)
            .for_each(|velocity, sum, weight| {
                *velocity = MOMENTUM * *velocity + news * sum + decay * weight;
            });
        curvature.hold_centres(&mut self.velocity, (&sums.biases * news).view());
    }

    fn newton_step(&self, curvature: &LayerCurvature, biases: &BiasSlopes, lambda: f32) -> Step {
        let slopes = self.velocity.view();
        let dampings = curvature.dampings(lambda, slopes);
        let bias_steps = &biases.slopes / &biases.curvatures;
        let (weights, biases) = curvature.steps(slopes, dampings.view(), bias_steps);
        Step { weights, biases }
    }

    /// Along a Newton step, the curvature that it assumes equals the slope.
    fn assumed_curvature(&self, step: &Step, biases: &BiasSlopes) -> f32 {
        (&step.weights * &self.velocity).sum() + (biases.slopes.pow2() / &biases.curvatures).sum()
    }

    fn take(&mut self, step: &Step, rate: f32) {
        self.weights.scaled_add(-rate, &step.weights);
        self.biases.scaled_add(-rate, &step.biases);
    }
}
