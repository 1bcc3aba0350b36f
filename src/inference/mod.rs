//! A [`Model`] put to work on examples: its activations, its cost and its filters.
//!
//! [`Autoencoder`] is the seam. Beyond it, nothing knows a model's formulas.

mod dictionary;
mod kl;

use std::borrow::Cow;

use ndarray::{Array2, ArrayView2, Axis, aview1};

use self::dictionary::Dictionary;
use self::kl::Kl;
use crate::data::{Examples, Moments, Preparation};
use crate::error::{Result, ensure};
use crate::kernel::Activity;
use crate::model::cost::{self, Evaluation, Layers};
use crate::model::gradient_check::{self, GradientCheck};
use crate::model::{Cost, Model, Penalties, Shape, Sparsity};
use crate::text::count;

/// A batch has at most this many inputs and activations, which bounds the memory.
const BATCH_VALUES: usize = 1 << 20;
/// A trace holds three matrices of doubles for each layer, and needs as much again on the way.
const MAX_TRACE_GIGABYTES: f64 = 1.0;

/// One kind of model, with its weights. Values run one example after another.
pub(crate) trait Autoencoder {
    /// a2.
    fn encode(&mut self, x: &[f32]) -> Vec<f32>;

    /// a3, of what was last encoded.
    fn decode(&mut self) -> Vec<f32>;

    /// The activation above which each unit is on, unless that takes their `activity` to tell.
    fn on_levels(&self, activity: Option<&Activity>) -> Option<Vec<f32>>;

    /// The cost and its gradient, by the kernel.
    fn cost(&mut self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)>;

    /// The same by the readable code.
    fn exact_cost(&self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)>;

    fn check_gradient(&self, x: ArrayView2<f64>, penalties: Penalties) -> Result<GradientCheck>;
}

/// Examples that fit a model, of which there is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Batches<'a> {
    examples: &'a Examples,
    size: usize,
}

impl<'a> Batches<'a> {
    fn iter(self) -> impl Iterator<Item = Cow<'a, [f32]>> + Clone {
        let starts = (0..self.examples.count).step_by(self.size);
        starts.map(move |first| self.examples.get(first..first + self.size))
    }
}

impl Model {
    pub(crate) fn autoencoder(self) -> Result<Box<dyn Autoencoder>> {
        self.parameters()?;
        Ok(match self.sparsity {
            Sparsity::Kl => Box::new(Kl::new(self)),
            Sparsity::Topk | Sparsity::L1 => Box::new(Dictionary::new(self)),
        })
    }

    /// a2: the hidden units' activations for each example.
    pub fn encode(&self, examples: &Examples) -> Result<Examples> {
        self.collect(examples, self.hidden, |_, activations| activations)
    }

    /// a3: each example as the model rebuilds it.
    pub fn reconstruct(&self, examples: &Examples) -> Result<Examples> {
        self.collect(examples, self.visible, |autoencoder, _| {
            autoencoder.decode()
        })
    }

    /// The mean of ‖a3 − x‖², with no ½.
    pub fn mean_squared_error(&self, examples: &Examples) -> Result<f64> {
        let (mut autoencoder, batches) = self.meet(examples)?;
        let errors = batches.iter().map(|x| {
            autoencoder.encode(&x);
            squared_distance(&x, &autoencoder.decode())
        });
        Ok(errors.sum::<f64>() / examples.count as f64)
    }

    /// The cost's first term, which no slider but k bears on.
    pub(crate) fn error_term(&self, examples: &Examples) -> Result<f64> {
        let error = self.mean_squared_error(examples)?;
        Ok(match self.sparsity {
            Sparsity::Kl => error / 2.0,
            _ => error / Moments::of_any(examples).variance(),
        })
    }

    /// The cost and its gradient, by the single-precision kernel that training uses.
    pub fn cost(&self, examples: &Examples, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        let penalties = penalties.of(self.sparsity)?;
        let (mut autoencoder, batches) = self.meet(examples)?;
        autoencoder.cost(batches, penalties)
    }

    /// The same by the readable code, in double precision.
    pub fn exact_cost(
        &self,
        examples: &Examples,
        penalties: Penalties,
    ) -> Result<(Cost, Vec<f64>)> {
        let penalties = penalties.of(self.sparsity)?;
        let (autoencoder, batches) = self.meet(examples)?;
        autoencoder.exact_cost(batches, penalties)
    }

    /// The cost, its gradient and every step on the way, by the readable code in double precision.
    pub fn trace(&self, examples: &Examples, penalties: Penalties) -> Result<Evaluation<f64>> {
        let (shape, x) = (self.traced_shape()?, self.exact(examples, examples.count)?);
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
        let (shape, x) = (self.traced_shape()?, self.exact(examples, examples.count)?);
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
        let x = self.exact(examples, gradient_check::EXAMPLES)?;
        let (x, penalties) = (self.shape().examples(&x), penalties.of(self.sparsity)?);
        self.clone().autoencoder()?.check_gradient(x, penalties)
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

    /// The dictionary that does to raw examples what this one does to prepared ones. There is none
    /// if the preparation is not linear, or takes a whole picture.
    pub fn on_raw(&self, preparation: &Preparation) -> Result<Option<Self>> {
        ensure!(
            !self.sparsity.is_kl(),
            "Only top-k and L1 can take their preparation in."
        );
        let own = self.parameters()?;
        if preparation.spectrum || preparation.clip.is_some() {
            return Ok(None);
        }
        let mut raw = self.clone();
        let mut theta = self.shape().split_mut(&mut raw.theta);
        if let Some(zca) = &preparation.zca {
            let b2 = preparation.unwhiten(own.b2.insert_axis(Axis(1)).to_owned())?;
            theta.w1.assign(&self.filters(preparation)?.mapv(f64::from));
            theta.w2.assign(&preparation.unwhiten(own.w2.to_owned())?);
            theta.b2.assign(&(&b2.column(0) + &aview1(&zca.mean)));
        }
        // A larger code keeps W2's columns at their length, and the same units on.
        theta.b1 *= preparation.divisor;
        theta.b2 *= preparation.divisor;
        Ok(Some(raw))
    }

    fn traced_shape(&self) -> Result<Shape> {
        ensure!(
            self.sparsity.is_kl(),
            "Only the KL model's steps can be traced."
        );
        Ok(self.shape())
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

    fn meet<'a>(&self, examples: &'a Examples) -> Result<(Box<dyn Autoencoder>, Batches<'a>)> {
        let autoencoder = self.clone().autoencoder()?;
        self.shape().check_examples(examples)?;
        let size = (BATCH_VALUES / (self.visible + self.hidden)).max(1);
        Ok((autoencoder, Batches { examples, size }))
    }

    fn collect(
        &self,
        examples: &Examples,
        size: usize,
        layer: fn(&mut dyn Autoencoder, Vec<f32>) -> Vec<f32>,
    ) -> Result<Examples> {
        let (mut autoencoder, batches) = self.meet(examples)?;
        let (mut results, mut filled) = (Examples::zeros(size, examples.count)?, 0);
        for x in batches.iter() {
            let activations = autoencoder.encode(&x);
            let values = layer(&mut *autoencoder, activations);
            results.values.set(filled, &values);
            filled += values.len();
        }
        Ok(results)
    }
}

pub(crate) fn squared_distance(x: &[f32], a3: &[f32]) -> f64 {
    let errors = x
        .iter()
        .zip(a3)
        .map(|(&x, &a3)| f64::from(a3) - f64::from(x));
    errors.map(|error| error * error).sum()
}

fn doubles(values: Cow<[f32]>) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}
