//! Minimisation of a smooth function. Nothing here knows of autoencoders or threads.

mod corrections;
mod lbfgs;
mod line_search;

pub use lbfgs::{Lbfgs, Options, Outcome, StopReason};

/// A guess at the inverse Hessian, which L-BFGS then corrects.
pub trait Preconditioner {
    /// Multiplies `vector` by a symmetric positive definite matrix.
    fn apply(&self, vector: &mut [f64]);
}

/// No guess: plain L-BFGS.
pub struct Identity;

impl Preconditioner for Identity {
    fn apply(&self, _: &mut [f64]) {}
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    ndarray::aview1(a).dot(&ndarray::aview1(b))
}

fn add_scaled(target: &mut [f64], factor: f64, vector: &[f64]) {
    for (target, value) in target.iter_mut().zip(vector) {
        *target += factor * value;
    }
}
