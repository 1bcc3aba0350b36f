//! One training run: its settings, its θ and its end.
//!
//! Like the optimiser, a [`Trainer`] asks and is told. [`Trainer::advance`] does both on one shard.

mod axes;
mod curvature;
mod method;
mod recovery;
mod sample;

use serde::Serialize;

use self::curvature::{Curvature, Position};
pub use self::method::Method;
use self::recovery::Recovery;
use self::sample::Sample;
pub use self::sample::sample_indices;
use crate::kernel::{self, Activity, Shard};
use crate::model::{Cost, Penalties, Shape};
use crate::optimize::{Identity, Lbfgs, Outcome, StopReason};
use crate::random::{Generator, Stream, generator};

/// The curvature is estimated anew after this many iterations, or once the cost has fallen to this
/// share. An estimate from far higher up would step into saturation.
const RENEWAL_INTERVAL: u32 = 8;
const RENEWAL_COST: f64 = 0.9;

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

/// The preconditioner, and when it was made.
struct Estimate {
    curvature: Curvature,
    iteration: u32,
    cost: f64,
}

pub struct Trainer {
    shape: Shape,
    penalties: Penalties,
    method: Method,
    seed: u32,
    sample: Sample,
    optimizer: Lbfgs,
    estimate: Option<Estimate>,
    /// This and `cost` are of the latest point.
    activity: Option<Activity>,
    cost: Cost,
    /// Waits until θ has been evaluated under the new settings, so that the curve shows the jump.
    recovery_due: bool,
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
            estimate: None,
            activity: None,
            cost: Cost::default(),
            recovery_due: method == Method::Preconditioned,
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
        let reason = self.optimizer.stop_reason()?;
        (reason == StopReason::NotFinite || !self.recovery_due).then_some(reason)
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
            self.revival_due |= recovery::may_revive(self.penalties, penalties);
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
        self.recover_if_due();
        self.renew_estimate();
        match &self.estimate {
            Some(estimate) => self.optimizer.ask(&estimate.curvature),
            None => self.optimizer.ask(&Identity),
        }
    }

    /// Takes the evaluation of the θ that `ask` named. Only some evaluations give a new point.
    pub fn tell(&mut self, activity: Activity, cost: Cost, gradient: Vec<f64>) -> Option<Point> {
        self.counts.evaluations += 1;
        let event = match self.optimizer.tell(cost.total(), gradient) {
            Outcome::Rejected => return None,
            Outcome::Started => match std::mem::replace(&mut self.opening, Event::Change) {
                // A recovery that raised the cost was no step.
                Event::Step if cost.total() >= self.cost.total() => Event::Change,
                event => event,
            },
            Outcome::Stepped => Event::Step,
        };
        self.counts.iteration += u32::from(event == Event::Step);
        self.activity = Some(activity);
        self.cost = cost;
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
        self.estimate = None;
        if self.opening == Event::Step {
            self.opening = Event::Change;
        }
        // From a fresh θ, with its zero biases, the other two methods go on as in the tutorial.
        let biases = &self.theta()[self.shape.weight_count()..];
        self.recovery_due =
            self.method == Method::Preconditioned || biases.iter().any(|&bias| bias != 0.0);
    }

    /// The activity at θ, once θ has been evaluated under the present settings.
    fn evaluated(&self) -> Option<&Activity> {
        self.activity
            .as_ref()
            .filter(|_| !self.optimizer.gradient().is_empty())
    }

    fn recover_if_due(&mut self) {
        let Some(activity) = self.evaluated().filter(|_| self.recovery_due) else {
            return;
        };
        let collapsed = activity.collapsed();
        let revive: Vec<usize> = (0..self.shape.hidden)
            .filter(|&unit| self.revival_due && collapsed[unit])
            .collect();
        (self.recovery_due, self.revival_due) = (false, false);
        let recovery = Recovery {
            shape: self.shape,
            penalties: self.penalties,
            sample: &self.sample,
            cost: self.cost,
            revive: &revive,
        };
        if recovery.is_needed() {
            let mut theta = self.optimizer.position().to_vec();
            recovery.apply(&mut theta, &mut self.revival_random);
            self.begin_at(theta);
            self.recovery_due = false;
            self.opening = Event::Step;
        }
    }

    fn renew_estimate(&mut self) {
        let (iteration, cost) = (self.counts.iteration, self.cost.total());
        let fresh = self.estimate.as_ref().is_some_and(|made| {
            iteration < made.iteration + RENEWAL_INTERVAL && cost >= RENEWAL_COST * made.cost
        });
        if let Some(activity) = self.evaluated()
            && self.method == Method::Preconditioned
            && !fresh
        {
            let position = Position {
                theta: self.theta(),
                gradient: self.optimizer.gradient(),
                rho_hat: &activity.rho_hat(),
            };
            let curvature =
                Curvature::estimate(self.shape, self.penalties, &position, &self.sample);
            self.estimate = Some(Estimate {
                curvature,
                iteration,
                cost,
            });
        }
    }
}
