//! The tutorial's model at work.

use ndarray::{ArrayView2, Axis};

use super::{Autoencoder, Batches, doubles};
use crate::error::Result;
use crate::kernel::{Activity, Shard, Sums};
use crate::model::gradient_check::{self, GradientCheck};
use crate::model::product::times;
use crate::model::{Cost, Model, Penalties, cost};

/// Of its own peak, since a sigmoid is never 0. A fixed level would call a dense code of small activations empty.
const ON_SHARE: f32 = 0.1;

pub struct Kl {
    model: Model,
    /// What was last encoded.
    shard: Option<Shard>,
}

impl Kl {
    pub fn new(model: Model) -> Self {
        Self { model, shard: None }
    }

    fn first_pass(&self, batch: &[f32]) -> Shard {
        let mut shard = Shard::new(self.model.shape(), batch);
        shard.load(&self.model.theta);
        shard.encode(0..shard.block_count());
        shard
    }
}

impl Autoencoder for Kl {
    fn encode(&mut self, x: &[f32]) -> Vec<f32> {
        self.shard.insert(self.first_pass(x)).activations()
    }

    fn decode(&mut self) -> Vec<f32> {
        (self.shard.as_mut().expect("examples were encoded")).reconstructions()
    }

    fn on_levels(&self, activity: Option<&Activity>) -> Option<Vec<f32>> {
        let level = |(&peak, collapsed): (&f64, bool)| match collapsed {
            true => f32::INFINITY,
            false => ON_SHARE * peak as f32,
        };
        activity.map(|all| all.peaks.iter().zip(all.collapsed()).map(level).collect())
    }

    fn cost(&mut self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        // ρ̂ needs a pass of its own. Most data is one batch, so the first is kept for the second pass.
        let mut shards = batches.iter().map(|x| self.first_pass(&x));
        let first = shards.next().expect("a batch");
        let activities = shards.clone().map(|shard| shard.activity().clone());
        let activity = activities.fold(first.activity().clone(), Activity::merge);
        let slopes = activity.sparsity_slopes(penalties);
        let sums = [first].into_iter().chain(shards).map(|mut shard| {
            shard.begin_backpropagation(&slopes);
            shard.backpropagate(0..shard.block_count());
            shard.sums()
        });
        let sums = sums.reduce(Sums::merge).expect("a batch");
        Ok(sums.finish(self.model.shape(), penalties, &self.model.theta, &activity))
    }

    fn exact_cost(&self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        let (shape, theta) = (self.model.shape(), &self.model.theta[..]);
        let mut activity = Activity::zeros(shape.hidden, batches.examples.count);
        for x in batches.iter().map(doubles) {
            let (_, a2) = cost::encode(shape, theta, shape.examples(&x));
            for (total, unit) in activity.totals.iter_mut().zip(a2.rows()) {
                *total += unit.sum();
            }
        }
        let (w2, rho_hat) = (shape.split(theta).w2, activity.rho_hat());
        let mut sums = Sums {
            squared_error: 0.0,
            gradient: vec![0.0; theta.len()],
        };
        let mut sum = shape.split_mut(&mut sums.gradient);
        for values in batches.iter().map(doubles) {
            let x = shape.examples(&values);
            let layers = cost::forward(shape, theta, x);
            let error = &layers.a3 - &x;
            sums.squared_error += error.pow2().sum();
            let (delta3, delta2) = cost::deltas(shape, penalties, w2, &layers, error, &rho_hat);
            sum.w1 += &times(delta2.view(), x.t());
            sum.w2 += &times(delta3.view(), layers.a2.t());
            sum.b1 += &delta2.sum_axis(Axis(1));
            sum.b2 += &delta3.sum_axis(Axis(1));
        }
        Ok(sums.finish(shape, penalties, theta, &activity))
    }

    fn check_gradient(&self, x: ArrayView2<f64>, penalties: Penalties) -> Result<GradientCheck> {
        let (shape, theta) = (self.model.shape(), &self.model.theta);
        Ok(gradient_check::check_gradient(shape, penalties, theta, x))
    }
}
