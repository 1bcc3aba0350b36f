//! Gets θ out of the two states that descent cannot leave.
//!
//! - **Collapse.** At zero weights the gradient vanishes, whatever the settings.
//! - **Saturation.** At the start, or after a jump in the settings, the cost is far above that of
//!   answering with the mean example. A step that lowers it is then accepted even if it drives
//!   sigmoids flat for good. So the cost is first brought down directly, which leaves descent
//!   nothing to pay for such a step with.

use ndarray::{Array2, ArrayView1, ArrayViewMut1, Axis};

use super::curvature::by_neuron;
use super::sample::Sample;
use crate::kernel::{product, sigmoids};
use crate::model::cost::{inside_unit_interval, logit};
use crate::model::{Cost, Decoder, ParametersMut, Penalties, Shape};
use crate::random::Generator;

/// Shares of the cost of knowing only the mean example, above which a term is dangerous.
const DANGEROUS_ERROR: f64 = 2.0;
const DANGEROUS_DECAY: f64 = 1.0;
const DANGEROUS_SPARSITY: f64 = 0.5;
/// The share that decay may have after weights are cut back.
const TRIMMED_DECAY: f64 = 0.25;
/// A pixel that is always 0 or 1 would need an infinite bias.
const LEAST_OUTPUT: f64 = 1e-3;

/// Whether the new settings may allow a unit that the old ones did not. A higher β may too: it takes
/// work from the few units that had it all.
pub fn may_revive(old: Penalties, new: Penalties) -> bool {
    new.lambda < old.lambda || new.beta != old.beta || new.rho != old.rho
}

pub struct Recovery<'a> {
    pub shape: Shape,
    pub penalties: Penalties,
    pub sample: &'a Sample,
    /// At the present θ, under the new settings.
    pub cost: Cost,
    /// The units to give fresh weights.
    pub revive: &'a [usize],
}

impl Recovery<'_> {
    pub fn is_needed(&self) -> bool {
        !self.revive.is_empty()
            || self.cost.reconstruction > DANGEROUS_ERROR * self.sample.baseline_cost()
            || self.decay_is_dangerous()
            || self.sparsity_is_dangerous()
    }

    /// Filters keep their shapes. Only their lengths and the biases change, and revived units.
    pub fn apply(&self, theta: &mut [f64], random: &mut Generator) {
        let mut theta = self.shape.split_mut(theta);
        if self.decay_is_dangerous() {
            self.trim_weights(&mut theta);
        }
        for &unit in self.revive {
            let mut draw = |_| self.shape.random_weight(random);
            theta.w1.row_mut(unit).mapv_inplace(&mut draw);
            theta.w2.column_mut(unit).mapv_inplace(&mut draw);
        }
        let a2 = self.settle_units(&mut theta);
        self.settle_outputs(&mut theta, &a2);
    }

    fn decay_is_dangerous(&self) -> bool {
        self.cost.decay > DANGEROUS_DECAY * self.sample.baseline_cost()
    }

    fn sparsity_is_dangerous(&self) -> bool {
        self.cost.sparsity > DANGEROUS_SPARSITY * self.sample.baseline_cost()
    }

    /// Shortens long filters, but never below fresh ones: only training may collapse a unit.
    fn trim_weights(&self, theta: &mut ParametersMut<f64>) {
        let Shape {
            visible, hidden, ..
        } = self.shape;
        let affordable =
            TRIMMED_DECAY * self.sample.baseline_cost() / (self.penalties.lambda * hidden as f64);
        let fresh = visible as f64 * self.shape.initial_bound().powi(2) / 3.0;
        let longest = affordable.max(fresh).sqrt();
        let mean = self.sample.mean.mapv(f64::from);
        for (mut filter, bias) in theta.w1.rows_mut().into_iter().zip(&mut theta.b1) {
            *bias += filter.dot(&mean);
            shorten(filter.view_mut(), longest);
            *bias -= filter.dot(&mean);
        }
        for column in theta.w2.columns_mut() {
            shorten(column, longest);
        }
    }

    /// Shifts b1 so that ρ̂ = ρ where that is called for, and returns the sample's new a2.
    fn settle_units(&self, theta: &mut ParametersMut<f64>) -> Array2<f32> {
        let mut rows = product(by_neuron(theta.w1.view()).view(), self.sample.x.view());
        for (unit, mut row) in rows.rows_mut().into_iter().enumerate() {
            let activations = |bias: f64| sigmoids(&row + bias as f32);
            let revived = self.revive.contains(&unit);
            let before = activations(theta.b1[unit]).std(0.0);
            if revived || self.sparsity_is_dangerous() {
                theta.b1[unit] = bias_for_mean(row.view(), self.penalties.rho);
            }
            let a2 = activations(theta.b1[unit]);
            // A unit that now varies more must not shout down the reconstruction.
            let after = a2.std(0.0);
            if !revived && after > before {
                let quieter = f64::from(before / after);
                theta
                    .w2
                    .column_mut(unit)
                    .mapv_inplace(|weight| weight * quieter);
            }
            row.assign(&a2);
        }
        rows
    }

    /// Sets b2 so that the mean reconstruction is the mean example.
    fn settle_outputs(&self, theta: &mut ParametersMut<f64>, a2: &Array2<f32>) {
        let inputs = product(by_neuron(theta.w2.view()).view(), a2.view());
        for ((bias, inputs), &mean) in theta
            .b2
            .iter_mut()
            .zip(inputs.axis_iter(Axis(0)))
            .zip(&self.sample.mean)
        {
            *bias = match self.shape.decoder {
                Decoder::Linear => f64::from(mean - inputs.sum() / inputs.len() as f32),
                Decoder::Sigmoid => bias_for_mean(
                    inputs,
                    f64::from(mean).clamp(LEAST_OUTPUT, 1.0 - LEAST_OUTPUT),
                ),
            };
        }
    }
}

fn shorten(mut weights: ArrayViewMut1<f64>, longest: f64) {
    let length = weights.dot(&weights).sqrt();
    if length > longest {
        weights *= longest / length;
    }
}

/// The bias b at which f(input + b) has the given mean. The iteration approaches it from one side.
fn bias_for_mean(inputs: ArrayView1<f32>, target: f64) -> f64 {
    const MAX_ROUNDS: usize = 50;
    const TOLERANCE: f64 = 0.01;
    let count = inputs.len() as f64;
    let mut bias = logit(target) - f64::from(inputs.sum()) / count;
    for _ in 0..MAX_ROUNDS {
        let total = f64::from(sigmoids(&inputs + bias as f32).sum());
        let gap = logit(target) - logit(inside_unit_interval(total / count));
        bias += gap;
        if gap.abs() < TOLERANCE {
            break;
        }
    }
    bias
}
