//! The cost that any draft would return, from sums that are taken once.

use std::cell::OnceCell;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::draft::{Activation, Arguments, Draft};
use super::measure::{Measure, spectral_norm};
use super::memo::Memo;
use super::pass::Pass;
use super::rounding::Rounding;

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
    fn new<'a>(draft: &Draft, activations: impl IntoIterator<Item = &'a f64>, weight: f64) -> Self {
        let mut sum = Self::default();
        for &rho_hat in activations {
            let (p, q) = match draft.kl_arguments {
                Arguments::Right => (draft.rho, rho_hat),
                _ => (rho_hat, draft.rho),
            };
            let active = p * (p / q).ln();
            let idle = (1.0 - p) * ((1.0 - p) / (1.0 - q)).abs().ln();
            sum.parts[0] += weight * active;
            sum.parts[1] += weight * idle;
            sum.undefined |= rho_hat > 1.0;
            sum.size += weight * (active.abs() + idle.abs() + p + (q / (1.0 - q)).abs());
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
    /// Whether a match is evidence. With saturated units, far too many numbers match.
    pub fn is_sharp(&self, rounding: Rounding) -> bool {
        self.allowance <= 1e3 * rounding.operations * self.value.abs()
    }

    pub fn matches(&self, cost: f64) -> bool {
        if cost.is_nan() {
            return self.undefined;
        }
        // Near q = 1 the allowance grows without bound, and would let a draft match anything.
        (cost - self.value).abs() <= self.allowance.min(1e-2 * self.value.abs())
            && self.value.is_finite()
    }
}

/// The place of a3 − x among the matrices, after the four blocks of θ.
const ERRORS: usize = 4;

#[derive(Default)]
pub struct CostMemos {
    /// For each matrix.
    measures: [Memo<Measure, (f64, f64)>; 5],
    spectral_norms: Memo<usize, f64>,
    divergences: Memo<(Activation, Arguments, f64), Divergence>,
}

pub struct CostReplica<'a> {
    pass: &'a Pass<'a>,
    memos: &'a CostMemos,
    errors: OnceCell<Array2<f64>>,
    activation_sums: Array1<f64>,
}

impl<'a> CostReplica<'a> {
    pub fn new(pass: &'a Pass<'a>) -> Self {
        Self {
            pass,
            memos: &pass.cost_memos,
            errors: OnceCell::new(),
            activation_sums: pass.layers.a2.sum_axis(Axis(1)),
        }
    }

    pub fn estimate(&self, draft: &Draft, rounding: Rounding) -> Estimate {
        let (v, m) = self.pass.layers.a3.dim();
        let mut estimate = Estimate {
            value: 0.0,
            allowance: 0.0,
            undefined: false,
        };
        let mut add = |matrix, measure, factor: f64, relative: f64| {
            let (value, size) = self.measure(matrix, measure);
            estimate.value += factor * value;
            estimate.allowance += factor.abs() * size * relative;
        };
        let factor = draft.error / (2.0 * m as f64);
        add(ERRORS, draft.error_measure, factor, rounding.sum(v * m));
        let relative = rounding.sum(v * self.activation_sums.len());
        for block in (0..4).filter(|&block| draft.decayed[block] && draft.decay != 0.0) {
            add(block, draft.decay_measure, draft.decay / 2.0, relative);
        }
        let factor = draft.sparsity * draft.beta;
        if factor != 0.0 {
            let kl = self.divergence(draft);
            estimate.value +=
                factor * (draft.kl_parts[0] * kl.parts[0] + draft.kl_parts[1] * kl.parts[1]);
            estimate.allowance += factor.abs()
                * (kl.size * rounding.sum(m) + kl.arguments * rounding.operations / 8.0);
            estimate.undefined = kl.undefined && draft.kl_parts[1] != 0.0;
        }
        estimate
    }

    fn measure(&self, index: usize, measure: Measure) -> (f64, f64) {
        self.memos.measures[index].get(measure, || {
            let matrix: ArrayView2<f64> = match index {
                ERRORS => (self
                    .errors
                    .get_or_init(|| &self.pass.layers.a3 - &self.pass.x()))
                .view(),
                block => self.pass.blocks()[block],
            };
            let spectral = || {
                self.memos
                    .spectral_norms
                    .get(index, || spectral_norm(matrix))
            };
            measure.of(matrix, spectral)
        })
    }

    fn divergence(&self, draft: &Draft) -> Divergence {
        let (key, a2) = (
            (draft.activation, draft.kl_arguments, draft.rho),
            &self.pass.layers.a2,
        );
        self.memos.divergences.get(key, || match draft.activation {
            Activation::SumOver(m) => Divergence::new(draft, &(&self.activation_sums / m), 1.0),
            Activation::EachExample => Divergence::new(draft, a2, 1.0 / a2.ncols() as f64),
        })
    }
}
