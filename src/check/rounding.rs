//! How far right code may stray from us through rounding alone.

use ndarray::{ArrayView, AsArray, Dimension};

/// Allowances are relative to the size of the terms, not of their sum, which vanishes at a minimum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    /// For a short chain of operations.
    pub operations: f64,
    /// For one addition.
    unit: f64,
}

impl Rounding {
    pub const DOUBLE: Self = Self {
        operations: 1e-10,
        unit: f64::EPSILON / 2.0,
    };
    /// Double precision, in code that adds 1e-8 or so to keep a logarithm finite.
    pub const GUARDED: Self = Self {
        operations: 1e-7,
        ..Self::DOUBLE
    };
    pub const SINGLE: Self = Self {
        operations: 1e-6,
        unit: f32::EPSILON as f64 / 2.0,
    };

    /// For a sum of `terms` taken one by one. Its errors are random at first; in a long sum they
    /// lean one way, as small terms are lost.
    pub fn sum(self, terms: usize) -> f64 {
        let terms = terms as f64;
        self.operations + self.unit * (2.0 * terms.sqrt() + terms / 100.0)
    }
}

pub fn norm<'a, D: Dimension>(values: impl AsArray<'a, f64, D>) -> f64 {
    sum_of(values.into(), |value| value * value).sqrt()
}

/// Σ term(value), in the order of memory and in several sums at once, for speed.
pub fn sum_of<D: Dimension>(values: ArrayView<f64, D>, term: impl Fn(f64) -> f64) -> f64 {
    let Some(all) = values.as_slice_memory_order() else {
        return values.fold(0.0, |sum, &value| sum + term(value));
    };
    let (groups, rest) = all.as_chunks::<8>();
    let add =
        |sums: [f64; 8], group: &[f64; 8]| std::array::from_fn(|at| sums[at] + term(group[at]));
    let sums = groups.iter().fold([0.0; 8], add).into_iter();
    sums.chain(rest.iter().map(|&value| term(value))).sum()
}

/// ‖theirs − ours‖ / ‖ours‖, or `None` where that is not a number.
pub fn relative_error(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let (mut difference, mut size) = (0.0, 0.0);
    for (theirs, ours) in pairs {
        difference += (theirs - ours).powi(2);
        size += ours * ours;
    }
    let error = if difference == 0.0 {
        0.0
    } else {
        (difference / size).sqrt()
    };
    error.is_finite().then_some(error)
}
