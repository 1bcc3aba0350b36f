//! Top-k and L1 at work.

use bytemuck::cast_slice;
use ndarray::{ArrayView2, ArrayViewMut1, Axis, aview1};
use wide::f32x4;

use super::{Autoencoder, Batches, doubles};
use crate::data::{Examples, Moments};
use crate::error::Result;
use crate::kernel::Activity;
use crate::kernel::dictionary::{Active, BLOCK, Frame, Kernel, Tally, Weights};
use crate::model::dictionary::{Loss, forward};
use crate::model::gradient_check::{GradientCheck, differences};
use crate::model::{Cost, Model, Penalties};

pub struct Dictionary {
    model: Model,
    /// It is centred on b2, so that the kernel's own b2 is zero.
    frame: Frame,
    weights: Weights,
    kernel: Kernel,
    /// Of what was last encoded. They take little time beside the codes.
    reconstructions: Vec<f32>,
}

impl Dictionary {
    pub fn new(model: Model) -> Self {
        let shape = model.shape();
        let centre = shape.split(&model.theta).b2.to_owned();
        let frame = Frame { centre, scale: 1.0 };
        let weights = Weights::from_theta(shape, &model.theta, &frame);
        let mut kernel = Kernel::default();
        kernel.load(&weights, shape.most_active());
        Self {
            model,
            frame,
            weights,
            kernel,
            reconstructions: Vec::new(),
        }
    }

    fn rows(&self, x: &[f32]) -> Vec<f32x4> {
        let mut rows = Vec::new();
        self.frame.append(x, &mut rows);
        rows
    }
}

fn loss_on(examples: &Examples, penalties: Penalties) -> Result<Loss> {
    let (l1, variance) = (penalties.l1_weight(), Moments::of(examples)?.variance());
    Ok(Loss { l1, variance })
}

impl Autoencoder for Dictionary {
    fn encode(&mut self, x: &[f32]) -> Vec<f32> {
        let (v, h, width) = (self.model.visible, self.model.hidden, self.weights.width);
        let mut activations = vec![0.0; x.len() / v * h];
        let mut tally = Tally::zeros(h);
        self.reconstructions.clear();
        for (x, dense) in x.chunks(BLOCK * v).zip(activations.chunks_mut(BLOCK * h)) {
            let rows = self.rows(x);
            let rows = Vec::from_iter(rows.chunks_exact(width));
            (self.kernel).evaluate(&self.weights, &rows, &mut tally, None);
            for (code, dense) in self.kernel.codes().iter().zip(dense.chunks_exact_mut(h)) {
                (code.iter()).for_each(|&Active { unit, activation }| dense[unit] = activation);
            }
            for (error, x) in self.kernel.errors(&self.weights).zip(x.chunks_exact(v)) {
                let errors = cast_slice::<_, f32>(error).iter();
                (self.reconstructions).extend(x.iter().zip(errors).map(|(x, error)| x + error));
            }
        }
        activations
    }

    fn decode(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.reconstructions)
    }

    fn on_levels(&self, _: Option<&Activity>) -> Option<Vec<f32>> {
        Some(vec![0.0; self.model.hidden])
    }

    fn cost(&mut self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        let (shape, loss) = (self.model.shape(), loss_on(batches.examples, penalties)?);
        let mut tally = Tally::zeros(shape.hidden);
        let mut sums = Weights::zeros(shape.visible, shape.hidden);
        let l1 = (loss.l1 * loss.variance.sqrt()) as f32;
        for x in batches.iter() {
            let rows = self.rows(&x);
            let rows = Vec::from_iter(rows.chunks_exact(self.weights.width));
            (self.kernel).evaluate(&self.weights, &rows, &mut tally, Some((l1, &mut sums)));
        }
        let (m, mut gradient) = (tally.examples as f64, sums.widened(shape));
        let mut grad = shape.split_mut(&mut gradient);
        grad.b2 -= &shape.split(&self.model.theta).w1.t().dot(&grad.b1);
        gradient
            .iter_mut()
            .for_each(|sum| *sum *= 2.0 / loss.variance / m);
        let activation = tally.totals.iter().sum::<f64>() / m;
        Ok((loss.cost(tally.squared_error / m, activation), gradient))
    }

    fn exact_cost(&self, batches: Batches, penalties: Penalties) -> Result<(Cost, Vec<f64>)> {
        let (shape, loss) = (self.model.shape(), loss_on(batches.examples, penalties)?);
        let (mut terms, mut gradient) = ([0.0; 2], vec![0.0; self.model.theta.len()]);
        for values in batches.iter().map(doubles) {
            let x = shape.examples(&values);
            let share = x.ncols() as f64 / batches.examples.count as f64;
            let (cost, slopes) = loss.evaluate(shape, &self.model.theta, x);
            terms[0] += share * cost.reconstruction;
            terms[1] += share * cost.sparsity;
            ArrayViewMut1::from(&mut gradient).scaled_add(share, &aview1(&slopes));
        }
        Ok((Cost::new(terms[0], 0.0, terms[1]), gradient))
    }

    fn check_gradient(&self, x: ArrayView2<f64>, penalties: Penalties) -> Result<GradientCheck> {
        let (shape, theta) = (self.model.shape(), &self.model.theta);
        let values = x.axis_iter(Axis(1)).flatten().map(|&value| value as f32);
        let loss = loss_on(&Examples::new(shape.visible, values.collect())?, penalties)?;
        let cost = |theta: &[f64]| loss.cost_of(&forward(shape, theta, x), x).total;
        let gradient = loss.evaluate(shape, theta, x).1;
        // The cost has a kink wherever a unit turns on, which only a short step seldom crosses.
        let step = 1e-6 * loss.variance.sqrt().min(1.0);
        Ok(differences(shape, theta, step, cost, &gradient))
    }
}
