//! How each optimiser sets up L-BFGS.

use crate::model::Shape;
use crate::optimize::Options;
use crate::settings::Optimizer;

/// The remembered steps of a large model may take this many bytes.
const CORRECTION_MEMORY: usize = 512 << 20;

impl Optimizer {
    pub(super) fn is_preconditioned(self) -> bool {
        matches!(self, Self::Preconditioned | Self::Minibatch)
    }

    pub fn options(self, shape: Shape) -> Options {
        // Every run crosses a plateau before its filters form. The slower the method, the less it
        // gains there per iteration, and the stricter its test for the end must be.
        let (corrections, progress_tolerance) = match self {
            Self::Preconditioned | Self::Minibatch => (20, 2e-5),
            Self::Classic => (100, 2e-6),
            Self::Descent => (0, 1e-8),
        };
        let bytes_per_correction = 2 * size_of::<f64>() * shape.parameter_count();
        Options {
            corrections: corrections.min((CORRECTION_MEMORY / bytes_per_correction).max(1)),
            gradient_tolerance: 1e-9,
            progress_tolerance,
            noise: 1e-9,
        }
    }
}
