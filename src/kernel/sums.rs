//! What each pass yields, in a form that adds up over shards.

use ndarray::aview1;

use crate::model::{Cost, Penalties, Shape};

/// A unit has collapsed when its largest activation exceeds its mean by less than this share of
/// f′ at the mean, that is, when z2 hardly moves. A healthy unit's z2 moves by 2 and more.
const COLLAPSED_RANGE: f64 = 0.05;
/// The same for a saturated unit, where f′ is zero.
const SATURATED_RANGE: f64 = 1e-5;

/// The result of the first pass: how active each hidden unit is.
#[derive(Clone, Debug, PartialEq)]
pub struct Activity {
    pub examples: usize,
    /// Σ a2, for each unit.
    pub totals: Vec<f64>,
    /// The largest a2, for each unit.
    pub peaks: Vec<f64>,
}

impl Activity {
    pub fn zeros(hidden: usize, examples: usize) -> Self {
        Self {
            examples,
            totals: vec![0.0; hidden],
            peaks: vec![0.0; hidden],
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.examples += other.examples;
        add(&mut self.totals, &other.totals);
        for (peak, other) in self.peaks.iter_mut().zip(&other.peaks) {
            *peak = peak.max(*other);
        }
        self
    }

    pub fn rho_hat(&self) -> Vec<f64> {
        self.totals
            .iter()
            .map(|total| total / self.examples as f64)
            .collect()
    }

    pub fn sparsity_slopes(&self, penalties: Penalties) -> Vec<f64> {
        self.rho_hat()
            .into_iter()
            .map(|q| penalties.sparsity_slope(q))
            .collect()
    }

    /// Whether each unit hardly varies over the examples.
    pub fn collapsed(&self) -> Vec<bool> {
        let units = self.rho_hat().into_iter().zip(&self.peaks);
        units
            .map(|(mean, peak)| {
                peak - mean < COLLAPSED_RANGE * mean * (1.0 - mean) + SATURATED_RANGE
            })
            .collect()
    }
}

/// All that the cost needs of the examples. It does not depend on λ, β or ρ.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub activity: Activity,
    /// Σ‖a3 − x‖²
    pub squared_error: f64,
}

impl Measurement {
    pub fn merge(self, other: Self) -> Self {
        Self {
            activity: self.activity.merge(other.activity),
            squared_error: self.squared_error + other.squared_error,
        }
    }

    pub fn cost(&self, shape: Shape, penalties: Penalties, theta: &[f64]) -> Cost {
        let weights = aview1(&theta[..shape.weight_count()]);
        Cost::new(
            self.squared_error / (2.0 * self.activity.examples as f64),
            penalties.lambda / 2.0 * weights.dot(&weights),
            penalties.sparsity_cost(&self.activity.rho_hat()),
        )
    }
}

/// The result of the second pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Sums {
    /// Σ‖a3 − x‖²
    pub squared_error: f64,
    /// Σ δ2 xᵀ, Σ δ3 a2ᵀ, Σ δ2 and Σ δ3, laid out like θ.
    pub gradient: Vec<f64>,
}

impl Sums {
    pub fn merge(mut self, other: Self) -> Self {
        self.squared_error += other.squared_error;
        add(&mut self.gradient, &other.gradient);
        self
    }

    pub fn measurement(&self, activity: &Activity) -> Measurement {
        Measurement {
            activity: activity.clone(),
            squared_error: self.squared_error,
        }
    }

    /// The cost and its gradient, once the sums cover all examples.
    pub fn finish(
        self,
        shape: Shape,
        penalties: Penalties,
        theta: &[f64],
        activity: &Activity,
    ) -> (Cost, Vec<f64>) {
        let cost = self.measurement(activity).cost(shape, penalties, theta);
        let per_example = 1.0 / activity.examples as f64;
        let mut gradient = self.gradient;
        for slope in &mut gradient {
            *slope *= per_example;
        }
        for (slope, weight) in gradient.iter_mut().zip(&theta[..shape.weight_count()]) {
            *slope += penalties.lambda * weight;
        }
        (cost, gradient)
    }
}

fn add(totals: &mut [f64], parts: &[f64]) {
    for (total, part) in totals.iter_mut().zip(parts) {
        *total += part;
    }
}
