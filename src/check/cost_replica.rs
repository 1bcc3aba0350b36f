//! The cost that any draft would return, from sums that are taken once.

use ndarray::{ArrayView2, Axis};

use super::draft::Draft;
use super::rounding::{Rounding, norm};
use crate::model::Parameters;
use crate::model::cost::Layers;

/// The two parts of Σⱼ KL(ρ ‖ qⱼ), for one meaning of q.
#[derive(Clone, Copy, Default)]
struct Divergence {
    /// Their real parts, which is what MATLAB's complex logarithm gives for q > 1.
    parts: [f64; 2],
    /// Whether some q exceeds 1, where NumPy's logarithm gives NaN.
    undefined: bool,
    /// What the sum's own rounding, and that of q, is relative to.
    size: f64,
    /// What the rounding of the logarithms' arguments is relative to.
    arguments: f64,
}

impl Divergence {
    fn new<'a>(rho: f64, activations: impl IntoIterator<Item = &'a f64>, weight: f64) -> Self {
        let mut sum = Self::default();
        for &q in activations {
            let active = rho * (rho / q).ln();
            let idle = (1.0 - rho) * ((1.0 - rho) / (1.0 - q)).abs().ln();
            sum.parts[0] += weight * active;
            sum.parts[1] += weight * idle;
            sum.undefined |= q > 1.0;
            sum.size += weight * (active.abs() + idle.abs() + rho + (q / (1.0 - q)).abs());
            sum.arguments += weight;
        }
        sum
    }
}

/// A draft's cost, and how far from it a faithful copy may land.
pub struct Estimate {
    pub value: f64,
    allowance: f64,
    undefined: bool,
}

impl Estimate {
    pub fn matches(&self, cost: f64) -> bool {
        if cost.is_nan() {
            return self.undefined;
        }
        // Near q = 1 the allowance grows without bound, and would let a draft match anything.
        (cost - self.value).abs() <= self.allowance.min(1e-2 * self.value.abs())
            && self.value.is_finite()
    }
}

pub struct CostReplica {
    error: f64,
    /// v·m and m.
    terms: (usize, usize),
    /// ½‖·‖² of each block.
    half_squares: [f64; 4],
    weights: usize,
    /// By [`Activation`](super::draft::Activation).
    divergences: [Divergence; 3],
}

impl CostReplica {
    pub fn new(
        theta: &Parameters<f64>,
        layers: &Layers<f64>,
        x: ArrayView2<f64>,
        rho: f64,
    ) -> Self {
        let m = x.ncols() as f64;
        let sums = layers.a2.sum_axis(Axis(1));
        let norms = [
            norm(theta.w1),
            norm(theta.w2),
            norm(theta.b1),
            norm(theta.b2),
        ];
        Self {
            error: norm(&(&layers.a3 - &x)).powi(2) / (2.0 * m),
            terms: (x.len(), x.ncols()),
            half_squares: norms.map(|norm| norm * norm / 2.0),
            weights: theta.w1.len(),
            divergences: [
                Divergence::new(rho, &(&sums / m), 1.0),
                Divergence::new(rho, &sums, 1.0),
                Divergence::new(rho, &layers.a2, 1.0 / m),
            ],
        }
    }

    pub fn estimate(&self, draft: &Draft, rounding: Rounding) -> Estimate {
        let error = draft.error * self.error;
        let decayed = self
            .half_squares
            .iter()
            .zip(draft.decayed)
            .filter(|block| block.1);
        let decay = draft.decay * decayed.map(|block| block.0).sum::<f64>();
        let mut estimate = Estimate {
            value: error + decay,
            allowance: error.abs() * rounding.sum(self.terms.0)
                + decay.abs() * rounding.sum(self.weights),
            undefined: false,
        };
        let factor = draft.sparsity * draft.beta;
        if factor != 0.0 {
            let kl = &self.divergences[draft.activation as usize];
            estimate.value +=
                factor * (draft.kl_parts[0] * kl.parts[0] + draft.kl_parts[1] * kl.parts[1]);
            estimate.allowance += factor.abs()
                * (kl.size * rounding.sum(self.terms.1) + kl.arguments * rounding.operations / 8.0);
            estimate.undefined = kl.undefined;
        }
        estimate
    }
}
