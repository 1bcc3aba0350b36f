//! What L-BFGS remembers of the curvature (Nocedal and Wright, *Numerical Optimization*, §7.2).

use std::collections::VecDeque;

use super::{Preconditioner, add_scaled, dot};

/// A pair is kept only if the cosine between s and y exceeds this.
const MIN_COSINE: f64 = 1e-8;

struct Pair {
    /// The step.
    s: Vec<f64>,
    /// The change of the gradient over the step.
    y: Vec<f64>,
    /// sᵀy
    curvature: f64,
}

pub struct Corrections {
    capacity: usize,
    pairs: VecDeque<Pair>,
}

impl Corrections {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            pairs: VecDeque::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
    }

    /// Skips a pair that would make the inverse Hessian indefinite.
    pub fn remember(&mut self, s: Vec<f64>, y: Vec<f64>) {
        let curvature = dot(&s, &y);
        if curvature > MIN_COSINE * (dot(&s, &s) * dot(&y, &y)).sqrt() {
            self.pairs.push_back(Pair { s, y, curvature });
        }
        if self.pairs.len() > self.capacity {
            self.pairs.pop_front();
        }
    }

    /// −H·gradient, by the two-loop recursion.
    pub fn direction(&self, gradient: &[f64], preconditioner: &dyn Preconditioner) -> Vec<f64> {
        let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut shares = Vec::with_capacity(self.pairs.len());
        for pair in self.pairs.iter().rev() {
            let share = dot(&pair.s, &direction) / pair.curvature;
            add_scaled(&mut direction, -share, &pair.y);
            shares.push(share);
        }

        preconditioner.apply(&mut direction);
        if let Some(newest) = self.pairs.back() {
            // Scale the guess to the curvature that the last step met.
            let mut guessed_step = newest.y.clone();
            preconditioner.apply(&mut guessed_step);
            let scale = newest.curvature / dot(&newest.y, &guessed_step);
            direction.iter_mut().for_each(|value| *value *= scale);
        }

        for (pair, share) in self.pairs.iter().zip(shares.into_iter().rev()) {
            let excess = dot(&pair.y, &direction) / pair.curvature;
            add_scaled(&mut direction, share - excess, &pair.s);
        }
        direction
    }
}
