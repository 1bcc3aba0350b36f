//! One training run: its settings, its θ and its end.
//!
//! Like the optimiser, a [`Trainer`] asks and is told. [`Trainer::advance`] does both on one shard.

mod axes;
mod curvature;
mod method;
mod revival;
mod sample;

use serde::Serialize;

use self::curvature::Curvature;
pub use self::method::Method;
use self::sample::Sample;
pub use self::sample::sample_indices;
use crate::kernel::{self, Activity, Shard};
use crate::model::{Cost, Penalties, Shape};
use crate::optimize::{Identity, Lbfgs, Outcome, StopReason};
use crate::random::{Generator, Stream, generator};

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name)
        .ok()
        .and_then(|v| v.parse().ok())
        .unwrap_or(default)
}

/// Iterations between two estimates of the curvature.
const RENEWAL_INTERVAL: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Start,
    Step,
    /// The settings changed, so the cost jumped without a step.
    Change,
}

/// A point of the cost curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub event: Event,
    pub cost: Cost,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub iteration: u32,
    pub evaluations: u32,
}

pub struct Trainer {
    shape: Shape,
    penalties: Penalties,
    method: Method,
    seed: u32,
    sample: Sample,
    optimizer: Lbfgs,
    /// The estimate, and the iteration at which it is due again.
    curvature: Option<(Curvature, u32)>,
    /// At the current θ. `None` until that has been evaluated.
    activity: Option<Activity>,
    /// A change of settings waits for `activity`, to see which units to revive.
    revival_due: bool,
    revival_random: Generator,
    /// What the first point of the optimiser is to the curve.
    opening: Event,
    counts: Counts,
}

impl Trainer {
    /// Starts from the seed's random θ. `examples` may be all of them, or those of [`sample_indices`].
    pub fn new(
        shape: Shape,
        penalties: Penalties,
        method: Method,
        seed: u32,
        examples: &[f32],
    ) -> Self {
        Self {
            shape,
            penalties,
            method,
            seed,
            sample: Sample::new(shape, examples),
            optimizer: Lbfgs::new(shape.initial_theta(seed), method.options(shape)),
            curvature: None,
            activity: None,
            revival_due: false,
            revival_random: generator(seed, Stream::Revival),
            opening: Event::Start,
            counts: Counts::default(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn penalties(&self) -> Penalties {
        self.penalties
    }

    pub fn theta(&self) -> &[f64] {
        self.optimizer.position()
    }

    /// The θ that [`Trainer::ask`] last named.
    pub fn trial(&self) -> &[f64] {
        self.optimizer.trial()
    }

    pub fn activity(&self) -> Option<&Activity> {
        self.activity.as_ref()
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        self.optimizer
            .stop_reason()
            .filter(|_| !self.revival_due || self.activity.is_none())
    }

    /// Panics unless `theta` fits the shape.
    pub fn restart(&mut self, theta: Vec<f64>, counts: Counts) {
        assert_eq!(theta.len(), self.shape.parameter_count());
        self.counts = counts;
        self.opening = Event::Start;
        self.activity = None;
        self.revival_due = false;
        self.revival_random = generator(self.seed, Stream::Revival);
        self.begin_at(theta);
    }

    /// A new objective: what the optimiser has learnt of the old one no longer holds.
    pub fn set_penalties(&mut self, penalties: Penalties) {
        if penalties != self.penalties {
            self.revival_due |= revival::may_help(self.penalties, penalties);
            self.penalties = penalties;
            self.begin_at(self.theta().to_vec());
        }
    }

    pub fn set_method(&mut self, method: Method) {
        if method != self.method {
            self.method = method;
            self.begin_at(self.theta().to_vec());
        }
    }

    /// The θ to evaluate next, or `None` once the run has ended.
    pub fn ask(&mut self) -> Option<&[f64]> {
        self.revive_if_due();
        self.renew_curvature();
        match &self.curvature {
            Some((curvature, _)) => self.optimizer.ask(curvature),
            None => self.optimizer.ask(&Identity),
        }
    }

    /// Takes the evaluation of the θ that `ask` named. Only some evaluations give a new point.
    pub fn tell(&mut self, activity: Activity, cost: Cost, gradient: Vec<f64>) -> Option<Point> {
        self.counts.evaluations += 1;
        let event = match self.optimizer.tell(cost.total(), gradient) {
            Outcome::Rejected => return None,
            Outcome::Started => std::mem::replace(&mut self.opening, Event::Change),
            Outcome::Stepped => {
                self.counts.iteration += 1;
                Event::Step
            }
        };
        self.activity = Some(activity);
        Some(Point { event, cost })
    }

    /// One evaluation, on a shard that holds all the examples.
    pub fn advance(&mut self, shard: &mut Shard) -> Option<Point> {
        let penalties = self.penalties;
        let (activity, cost, gradient) = kernel::evaluate(shard, penalties, self.ask()?);
        self.tell(activity, cost, gradient)
    }

    fn begin_at(&mut self, theta: Vec<f64>) {
        self.optimizer = Lbfgs::new(theta, self.method.options(self.shape));
        self.curvature = None;
    }

    fn revive_if_due(&mut self) {
        let Some(activity) = &self.activity else {
            return;
        };
        if std::mem::take(&mut self.revival_due) && activity.collapsed().contains(&true) {
            let mut theta = self.theta().to_vec();
            let (rho, mean) = (self.penalties.rho, self.sample.mean.view());
            revival::revive(
                self.shape,
                &mut theta,
                activity,
                rho,
                mean,
                &mut self.revival_random,
            );
            self.activity = None;
            self.begin_at(theta);
        }
    }

    fn renew_curvature(&mut self) {
        let Some(activity) = &self.activity else {
            return;
        };
        let gradient = self.optimizer.gradient();
        let due = self
            .curvature
            .as_ref()
            .is_none_or(|&(_, due)| self.counts.iteration >= due);
        if due && self.method == Method::Preconditioned && !gradient.is_empty() {
            let rho_hat = activity.rho_hat();
            let curvature = Curvature::estimate(
                self.shape,
                self.penalties,
                self.theta(),
                gradient,
                &rho_hat,
                &self.sample,
            );
            let interval = if self.counts.iteration < tune("EARLY", 5.0) as u32 {
                1
            } else {
                tune("R", RENEWAL_INTERVAL.into()) as u32
            };
            self.curvature = Some((curvature, self.counts.iteration + interval));
        }
    }
}
