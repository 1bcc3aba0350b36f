//! A [`Model`] put to work on examples: its activations, its cost and its filters.

use std::borrow::Cow;

use ndarray::{Array2, Axis};

use crate::data::{Examples, Preparation};
use crate::error::{Result, ensure};
use crate::kernel::{Activity, Shard, Sums};
use crate::model::cost::{self, Evaluation, Layers};
use crate::model::gradient_check::{self, GradientCheck};
use crate::model::product::times;
use crate::model::{Cost, Model, Penalties};
use crate::text::count;

/// A batch has at most this many inputs and activations, which bounds the memory.
const BATCH_VALUES: usize = 1 << 20;
/// A trace holds three matrices of doubles for each layer, and needs as much again on the way.
const MAX_TRACE_GIGABYTES: f64 = 1.0;

impl Model {
    /// a2: the hidden units' activations for each example.
    pub fn encode(&self, examples: &Examples) -> Result<Examples> {
        self.collect(examples, self.hidden, |shard| shard.activations())
    }

    /// a3: each example as the model rebuilds it.
    pub fn reconstruct(&self, examples: &Examples) -> Result<Examples> {
        self.collect(examples, self.visible, Shard::reconstructions)
    }

    /// The mean of ‖a3 − x‖², with no ½.
    pub fn mean_squared_error(&self, examples: &Examples) -> Result<f64> {
        let mut total = 0.0;
        for x in self.batches(examples)? {
            let a3 = self.first_pass(&x).reconstructions();
            let errors = x
                .iter()
                .zip(a3)
                .map(|(&x, a3)| f64::from(a3) - f64::from(x));
            total += errors.map(|error| error * error).sum::<f64>();
        }
        Ok(total / examples.count as f64)
    }

    /// The cost and its gradient, by the single-precision kernel that training uses.
    pub fn cost(&self, examples: &Examples, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        let (shape, penalties) = (self.shape(), penalties.check()?);
        // ρ̂ needs a pass of its own. Most data is one batch, so the first is kept for the second pass.
        let mut shards = self.batches(examples)?.map(|x| self.first_pass(&x));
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
        Ok(sums.finish(shape, penalties, &self.theta, &activity))
    }

    /// The same two passes by the readable code, in double precision.
    pub fn exact_cost(
        &self,
        examples: &Examples,
        penalties: Penalties,
    ) -> Result<(Cost, Vec<f64>)> {
        let (shape, penalties) = (self.shape(), penalties.check()?);
        let batches = self.batches(examples)?.map(doubles);
        let mut activity = Activity::zeros(self.hidden, examples.count);
        for x in batches.clone() {
            let (_, a2) = cost::encode(shape, &self.theta, shape.examples(&x));
            for (total, unit) in activity.totals.iter_mut().zip(a2.rows()) {
                *total += unit.sum();
            }
        }
        let (w2, rho_hat) = (shape.split(&self.theta).w2, activity.rho_hat());
        let mut sums = Sums {
            squared_error: 0.0,
            gradient: vec![0.0; self.theta.len()],
        };
        let mut sum = shape.split_mut(&mut sums.gradient);
        for values in batches {
            let x = shape.examples(&values);
            let layers = cost::forward(shape, &self.theta, x);
            let error = &layers.a3 - &x;
            sums.squared_error += error.pow2().sum();
            let (delta3, delta2) = cost::deltas(shape, penalties, w2, &layers, error, &rho_hat);
            sum.w1 += &times(delta2.view(), x.t());
            sum.w2 += &times(delta3.view(), layers.a2.t());
            sum.b1 += &delta2.sum_axis(Axis(1));
            sum.b2 += &delta3.sum_axis(Axis(1));
        }
        Ok(sums.finish(shape, penalties, &self.theta, &activity))
    }

    /// The cost, its gradient and every step on the way, by the readable code in double precision.
    pub fn trace(&self, examples: &Examples, penalties: Penalties) -> Result<Evaluation<f64>> {
        let (shape, x) = (self.shape(), self.exact(examples, examples.count)?);
        let x = shape.examples(&x);
        Ok(cost::evaluate(shape, penalties.check()?, &self.theta, x))
    }

    /// The layers, δ3 and δ2 of a few examples, under the ρ̂ of the whole training set.
    pub fn backpropagate(
        &self,
        examples: &Examples,
        penalties: Penalties,
        rho_hat: &[f64],
    ) -> Result<(Layers<f64>, Array2<f64>, Array2<f64>)> {
        ensure!(rho_hat.len() == self.hidden, "Each unit needs one ρ̂.");
        let (shape, x) = (self.shape(), self.exact(examples, examples.count)?);
        let layers = cost::forward(shape, &self.theta, shape.examples(&x));
        let (w2, error) = (
            shape.split(&self.theta).w2,
            &layers.a3 - &shape.examples(&x),
        );
        let (delta3, delta2) = cost::deltas(shape, penalties.check()?, w2, &layers, error, rho_hat);
        Ok((layers, delta3, delta2))
    }

    /// Central differences against backpropagation, on the first ten examples.
    pub fn check_gradient(
        &self,
        examples: &Examples,
        penalties: Penalties,
    ) -> Result<GradientCheck> {
        let (shape, x) = (
            self.shape(),
            self.exact(examples, gradient_check::EXAMPLES)?,
        );
        let (penalties, x) = (penalties.check()?, shape.examples(&x));
        Ok(gradient_check::check_gradient(
            shape,
            penalties,
            &self.theta,
            x,
        ))
    }

    /// What each unit computes on unwhitened pixels, a row each: W1, or W1·ZCA where there is one.
    pub fn filters(&self, preparation: &Preparation) -> Result<Array2<f32>> {
        let w1 = self.parameters()?.w1;
        let w1 = Array2::from_shape_fn(w1.dim(), |at| w1[at] as f32);
        Ok(match &preparation.zca {
            Some(zca) => w1.dot(&zca.matrix_for(self.visible)?),
            None => w1,
        })
    }

    fn exact(&self, examples: &Examples, most: usize) -> Result<Vec<f64>> {
        self.parameters()?;
        self.shape().check_examples(examples)?;
        let (v, h, m) = (self.visible, self.hidden, examples.count.min(most));
        let gigabytes = 3.0 * 8.0 * (v + h) as f64 * m as f64 / 1e9;
        ensure!(
            gigabytes <= MAX_TRACE_GIGABYTES,
            "Every step of {} examples at {v} → {h} takes {gigabytes:.1} GB of memory, and the limit is {MAX_TRACE_GIGABYTES} GB: trace fewer, or ask only for the cost and gradient.",
            count(m)
        );
        Ok(doubles(examples.get(0..m)))
    }

    /// The values of one batch of examples after another. There is at least one.
    fn batches<'a>(
        &self,
        examples: &'a Examples,
    ) -> Result<impl Iterator<Item = Cow<'a, [f32]>> + Clone> {
        self.parameters()?;
        self.shape().check_examples(examples)?;
        let size = (BATCH_VALUES / (self.visible + self.hidden)).max(1);
        let starts = (0..examples.count).step_by(size);
        Ok(starts.map(move |first| examples.get(first..first + size)))
    }

    fn first_pass(&self, batch: &[f32]) -> Shard {
        let mut shard = Shard::new(self.shape(), batch);
        shard.load(&self.theta);
        shard.encode(0..shard.block_count());
        shard
    }

    fn collect(
        &self,
        examples: &Examples,
        size: usize,
        layer: fn(&mut Shard) -> Vec<f32>,
    ) -> Result<Examples> {
        let batches = self.batches(examples)?;
        let (mut results, mut filled) = (Examples::zeros(size, examples.count)?, 0);
        for x in batches {
            let values = layer(&mut self.first_pass(&x));
            results.values.set(filled, &values);
            filled += values.len();
        }
        Ok(results)
    }
}

fn doubles(values: Cow<[f32]>) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}
