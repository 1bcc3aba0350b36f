//! A [`Model`] put to work on examples: its activations, its cost and its filters.

use ndarray::Array2;

use crate::data::{Examples, Preparation};
use crate::error::{Result, ensure};
use crate::kernel::{self, Shard};
use crate::model::cost::{self, Evaluation, Layers};
use crate::model::gradient_check::{self, GradientCheck};
use crate::model::{Cost, Model, Penalties};

/// Examples go through the kernel this many at a time, which bounds its memory.
const BATCH: usize = 4000;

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
        for (first, mut shard) in self.encode_in_batches(examples)? {
            let (x, a3) = (examples.get(first..first + BATCH), shard.reconstructions());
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
        self.parameters()?;
        let mut shard = Shard::of(self.shape(), examples)?;
        let (_, cost, gradient) = kernel::evaluate(&mut shard, penalties.check()?, &self.theta);
        Ok((cost, gradient))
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
        self.shape().check_training(examples)?;
        Ok(examples.get(0..most).iter().map(|&x| x.into()).collect())
    }

    /// The first pass over each batch, after the number of its first example.
    fn encode_in_batches(
        &self,
        examples: &Examples,
    ) -> Result<impl Iterator<Item = (usize, Shard)>> {
        self.parameters()?;
        let shape = self.shape();
        shape.check_examples(examples)?;
        Ok((0..examples.count).step_by(BATCH).map(move |first| {
            let mut shard = Shard::new(shape, &examples.get(first..first + BATCH));
            shard.load(&self.theta);
            shard.encode(0..shard.block_count());
            (first, shard)
        }))
    }

    fn collect(
        &self,
        examples: &Examples,
        size: usize,
        layer: fn(&mut Shard) -> Vec<f32>,
    ) -> Result<Examples> {
        let batches = self.encode_in_batches(examples)?;
        let mut results = Examples::zeros(size, examples.count)?;
        for (first, mut shard) in batches {
            results.values.set(first * size, &layer(&mut shard));
        }
        Ok(results)
    }
}
