//! Limited-memory BFGS (Nocedal and Wright, *Numerical Optimization*, algorithm 7.5).
//!
//! The optimiser asks and is told: [`Lbfgs::ask`] names a point, and [`Lbfgs::tell`] takes its cost
//! and gradient. It never blocks, so the caller may evaluate anywhere, and stop at any time.

use std::collections::VecDeque;

use serde::Serialize;
use tsify::Tsify;

use super::corrections::Corrections;
use super::line_search::{LineSearch, Sample, Verdict};
use super::{Identity, Preconditioner, add_scaled, dot};

/// Progress is judged over this many iterations, since single ones vary widely.
const PROGRESS_WINDOW: usize = 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many steps to remember. With none, this is gradient descent.
    pub corrections: usize,
    /// Stop when no entry of the gradient is larger.
    pub gradient_tolerance: f64,
    /// Stop when twenty iterations lower the cost by less than this share of it.
    pub progress_tolerance: f64,
    /// The relative rounding error of a cost.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    FlatGradient,
    NoProgress,
    /// Even along the gradient, no step gains more than rounding error.
    PrecisionLimit,
    /// More work would not visibly change the result. Only a caller's own rule gives this.
    Settled,
    /// The caller's budget is spent.
    MaxEvaluations,
    /// The cost or the gradient at the start is infinite or NaN.
    #[serde(skip)]
    NotFinite,
}

/// What an evaluation led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was the starting point.
    Started,
    /// It is the new position.
    Stepped,
    /// The position stays.
    Rejected,
}

enum Phase {
    Starting,
    /// The next direction is due. It waits for `ask`, so that the preconditioner can be renewed.
    Arrived,
    Searching(Search),
    Stopped(StopReason),
}

struct Search {
    line: LineSearch,
    direction: Vec<f64>,
    step: f64,
}

pub struct Lbfgs {
    options: Options,
    phase: Phase,
    position: Vec<f64>,
    gradient: Vec<f64>,
    /// The costs of the latest positions. The last is the current one.
    costs: VecDeque<f64>,
    trial: Vec<f64>,
    corrections: Corrections,
}

impl Lbfgs {
    pub fn new(start: Vec<f64>, options: Options) -> Self {
        Self {
            options,
            phase: Phase::Starting,
            trial: start.clone(),
            position: start,
            gradient: Vec::new(),
            costs: VecDeque::new(),
            corrections: Corrections::new(options.corrections),
        }
    }

    /// The best point so far.
    pub fn position(&self) -> &[f64] {
        &self.position
    }

    /// The gradient at the position. Empty until the start has been evaluated.
    pub fn gradient(&self) -> &[f64] {
        &self.gradient
    }

    /// The point that `ask` last named.
    pub fn trial(&self) -> &[f64] {
        &self.trial
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        match self.phase {
            Phase::Stopped(reason) => Some(reason),
            _ => None,
        }
    }

    /// The point to evaluate next, or `None` after the end. It stays the same until `tell`.
    pub fn ask(&mut self, preconditioner: &dyn Preconditioner) -> Option<&[f64]> {
        if matches!(self.phase, Phase::Arrived) {
            self.begin_search(preconditioner);
        }
        self.stop_reason().is_none().then_some(&self.trial)
    }

    /// Takes the cost and gradient of the point that `ask` named.
    pub fn tell(&mut self, cost: f64, gradient: Vec<f64>) -> Outcome {
        match &mut self.phase {
            Phase::Starting if !(cost + dot(&gradient, &gradient)).is_finite() => {
                self.phase = Phase::Stopped(StopReason::NotFinite);
            }
            Phase::Starting => {
                self.arrive(cost, gradient);
                return Outcome::Started;
            }
            Phase::Searching(search) => {
                let (step, slope) = (search.step, dot(&gradient, &search.direction));
                match search.line.judge(Sample { step, cost, slope }) {
                    Verdict::Accept => {
                        let s = difference(&self.trial, &self.position);
                        self.corrections
                            .remember(s, difference(&gradient, &self.gradient));
                        self.arrive(cost, gradient);
                        return Outcome::Stepped;
                    }
                    Verdict::Try(step) => {
                        search.step = step;
                        place(&mut self.trial, &self.position, search);
                    }
                    Verdict::GiveUp if self.corrections.is_empty() => {
                        self.phase = Phase::Stopped(StopReason::PrecisionLimit);
                    }
                    Verdict::GiveUp => {
                        // The remembered curvature may be what misled the search.
                        self.corrections.clear();
                        self.phase = Phase::Arrived;
                    }
                }
            }
            Phase::Arrived | Phase::Stopped(_) => {}
        }
        Outcome::Rejected
    }

    fn arrive(&mut self, cost: f64, gradient: Vec<f64>) {
        self.position.clone_from(&self.trial);
        self.gradient = gradient;
        self.costs.push_back(cost);
        let earlier = if self.costs.len() > PROGRESS_WINDOW {
            self.costs.pop_front()
        } else {
            None
        };
        self.phase = if self
            .gradient
            .iter()
            .all(|slope| slope.abs() <= self.options.gradient_tolerance)
        {
            Phase::Stopped(StopReason::FlatGradient)
        } else if earlier
            .is_some_and(|earlier| earlier - cost <= self.options.progress_tolerance * cost.abs())
        {
            Phase::Stopped(StopReason::NoProgress)
        } else {
            Phase::Arrived
        };
    }

    fn begin_search(&mut self, preconditioner: &dyn Preconditioner) {
        let mut direction = self.corrections.direction(&self.gradient, preconditioner);
        let mut slope = dot(&self.gradient, &direction);
        if !(slope < 0.0 && slope.is_finite()) {
            self.corrections.clear();
            direction = self.corrections.direction(&self.gradient, &Identity);
            slope = dot(&self.gradient, &direction);
        }

        let mut latest = self.costs.iter().rev();
        let cost = *latest.next().expect("the position has been evaluated");
        let step = match latest.next() {
            _ if !self.corrections.is_empty() => 1.0,
            // Without curvature, expect the gain of the last step again (their equation 3.60).
            Some(previous) if self.options.corrections == 0 => 2.0 * (cost - previous) / slope,
            // A parabola with this slope would bottom out at a cost of zero.
            _ if cost > 0.0 => (2.0 * cost / -slope).min(1.0),
            _ => 1.0,
        };
        let line = LineSearch::new(cost, slope, self.options.noise * cost.abs());
        let search = Search {
            line,
            direction,
            step,
        };
        place(&mut self.trial, &self.position, &search);
        self.phase = Phase::Searching(search);
    }
}

fn place(trial: &mut [f64], position: &[f64], search: &Search) {
    trial.copy_from_slice(position);
    add_scaled(trial, search.step, &search.direction);
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
