//! How far right code may stray from us through rounding alone.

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

pub fn norm<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().map(|v| v * v).sum::<f64>().sqrt()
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
