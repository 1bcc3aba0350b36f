//! One run of the tutorial's model.
//!
//! Like L-BFGS, a [`KlTrainer`] asks and is told. [`KlTrainer::advance`] does both on one shard.

mod axes;
mod batches;
mod curvature;
mod layer;
mod minibatch;
mod optimizer;
mod recovery;
mod sample;
mod settling;

use self::curvature::{Curvature, Position};
use self::minibatch::Minibatch;
use self::recovery::{Recovery, may_revive};
use self::sample::Sample;
use self::settling::Settling;
use super::{Event, HistoryPoint, Progress, Trainer, Units, Work, history, is_same_error};
use crate::data::Examples;
use crate::error::{Result, ensure};
use crate::kernel::{self, Activity, Measurement, Shard};
use crate::model::{Cost, Model, Penalties, Shape, Sparsity};
use crate::optimize::{Identity, Lbfgs, Outcome, StopReason};
use crate::random::{Generator, Stream, generator};
use crate::settings::Optimizer;

/// The curvature is estimated anew after this many iterations, or once the cost has fallen to this
/// share. An estimate from far higher up would step into saturation.
const RENEWAL_INTERVAL: u32 = 8;
const RENEWAL_COST: f64 = 0.9;

/// `revive` says that collapsed units get fresh weights at the next check.
#[derive(Clone, Copy)]
enum State {
    /// θ is new, and yet to be evaluated. It may come `after` the points of an earlier run.
    Starting {
        revive: bool,
        after: Option<HistoryPoint>,
        /// Whether that run had gone on from its mini-batches to L-BFGS.
        is_past_batches: bool,
    },
    /// θ is yet to be evaluated under new settings, so that the curve shows the jump.
    Changed { revive: bool },
    /// θ has been evaluated, and is next checked for collapse and saturation.
    Checking { revive: bool },
    /// That check moved θ, which is yet to be evaluated.
    Recovered,
    /// Mini-batches take their steps.
    Batches,
    /// They have ended, and θ is yet to be evaluated.
    Batched,
    /// They ended above their start, to which θ has returned. L-BFGS needs the gradient there.
    Returned,
    /// L-BFGS takes its steps, or has converged.
    Descending,
}

/// The preconditioner, and the point at which it was made.
struct Estimate {
    curvature: Curvature,
    at: HistoryPoint,
}

pub struct KlTrainer {
    shape: Shape,
    penalties: Penalties,
    optimizer: Optimizer,
    seed: u32,
    count: usize,
    sample: Sample,
    state: State,
    /// Its position is the θ of the latest point, also while mini-batches lead.
    lbfgs: Lbfgs,
    estimate: Option<Estimate>,
    /// From when they are planned until they end.
    batches: Option<Minibatch>,
    /// For a run that ends once more work would gain little.
    settling: Option<Settling>,
    latest: Option<(HistoryPoint, Activity)>,
    /// The last θ that was accepted on all the examples.
    evaluated: Option<(Vec<f64>, Measurement)>,
    revival_random: Generator,
    iteration: u32,
    evaluations: f64,
    /// The count of evaluations at the start, and how many more there may be.
    start: f64,
    budget: f64,
}

impl KlTrainer {
    /// Starts from the seed's random θ.
    pub fn new(
        shape: Shape,
        penalties: Penalties,
        optimizer: Optimizer,
        seed: u32,
        examples: &Examples,
    ) -> Result<Self> {
        shape.check_training(examples)?;
        let mut trainer = Self {
            shape,
            penalties: penalties.of(Sparsity::Kl)?,
            optimizer,
            seed,
            count: examples.count,
            sample: Sample::new(shape, examples),
            state: State::Descending,
            lbfgs: Lbfgs::new(Vec::new(), optimizer.options(shape)),
            estimate: None,
            batches: None,
            settling: None,
            latest: None,
            evaluated: None,
            revival_random: generator(seed, Stream::Revival),
            iteration: 0,
            evaluations: 0.0,
            start: 0.0,
            budget: f64::INFINITY,
        };
        trainer.restart(None, &[])?;
        Ok(trainer)
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn penalties(&self) -> Penalties {
        self.penalties
    }

    /// The θ that [`KlTrainer::ask`] last named.
    pub fn trial(&self) -> &[f64] {
        self.lbfgs.trial()
    }

    /// The latest point of the curve, and the units' activity there.
    pub fn latest(&self) -> Option<&(HistoryPoint, Activity)> {
        self.latest.as_ref()
    }

    pub fn set_optimizer(&mut self, optimizer: Optimizer) {
        if std::mem::replace(&mut self.optimizer, optimizer) != optimizer {
            self.change(false);
        }
    }

    /// It stays the same until that is done.
    pub fn ask(&mut self) -> Result<Work<'_>> {
        ensure!(
            self.lbfgs.stop_reason() != Some(StopReason::NotFinite),
            "The cost overflows, because the data or the weights are too large."
        );
        if let Some(reason) = self.stop_reason() {
            return Ok(Work::Stop(reason));
        }
        if let State::Checking { revive } = self.state {
            self.recover(revive);
        }
        if let (Some(batches), false) = (&self.batches, self.starts_with_evaluation()) {
            let awaits_parts = batches.awaits_parts(self.penalties.rho);
            return Ok(if awaits_parts {
                Work::Parts
            } else {
                Work::Batch
            });
        }
        if matches!(self.state, State::Descending) && self.optimizer.is_preconditioned() {
            self.renew_estimate();
        }
        let stopped = self.lbfgs.stop_reason();
        let theta = match &self.estimate {
            Some(estimate) => self.lbfgs.ask(&estimate.curvature),
            None => self.lbfgs.ask(&Identity),
        };
        Ok(theta.map_or_else(
            || Work::Stop(stopped.expect("it has ended")),
            Work::Evaluate,
        ))
    }

    /// Takes the evaluation of the θ that `ask` named. It gives no point if that θ was rejected.
    pub fn tell(
        &mut self,
        measurement: Measurement,
        cost: Cost,
        gradient: Vec<f64>,
    ) -> Option<HistoryPoint> {
        self.evaluations = self.evaluations().ceil() + 1.0;
        if let Some(earlier) = self.return_if_worse(cost) {
            return Some(earlier);
        }
        if self.lbfgs.tell(cost.total, gradient) == Outcome::Rejected {
            return None;
        }
        if matches!(self.state, State::Returned) {
            self.state = State::Descending;
            return None;
        }
        if let (Some(settling), None) = (&mut self.settling, &self.batches) {
            settling.add(cost.total);
        }
        Some(self.arrive(measurement))
    }

    /// An evaluation or a block's worth of work, on a shard that holds all the examples.
    pub fn advance(&mut self, shard: &mut Shard) -> Result<Progress> {
        let penalties = self.penalties;
        let point = match self.ask()? {
            Work::Stop(reason) => return Ok(Progress::Stopped(reason)),
            Work::Parts => unreachable!("it gives out none"),
            Work::Batch => self.work_on_batch(shard),
            Work::Evaluate(theta) => {
                let (measurement, cost, gradient) = kernel::evaluate(shard, penalties, theta);
                self.tell(measurement, cost, gradient)
            }
        };
        Ok(point.map_or(Progress::Working, Progress::Point))
    }

    /// The point at the position, as measured on all the examples.
    fn arrive(&mut self, measurement: Measurement) -> HistoryPoint {
        self.evaluated = Some((self.lbfgs.position().to_vec(), measurement.clone()));
        self.record(measurement, false)
    }

    fn record(&mut self, measurement: Measurement, estimate: bool) -> HistoryPoint {
        let cost = measurement.cost(self.shape, self.penalties, self.lbfgs.position());
        let repeats = |last: HistoryPoint| {
            let is_same = is_same_error(cost.reconstruction, last.cost.reconstruction);
            last.penalties == self.penalties && is_same && !last.estimate
        };
        let has_risen = |(last, _): &(HistoryPoint, _)| cost.total >= last.cost.total;
        let (event, state) = match self.state {
            State::Starting {
                revive,
                after,
                is_past_batches,
            } if after.is_none_or(repeats) => {
                self.batches.take_if(|_| is_past_batches);
                (Event::Start, self.check(revive))
            }
            State::Starting { revive, .. } | State::Changed { revive } => {
                (Event::Change, self.check(revive))
            }
            State::Recovered if self.latest().is_some_and(has_risen) => {
                (Event::Change, State::Descending)
            }
            State::Batches | State::Returned => (Event::Step, self.state),
            _ => (Event::Step, State::Descending),
        };
        self.state = state;
        self.iteration = self
            .iteration
            .saturating_add(u32::from(event == Event::Step));
        let point = HistoryPoint {
            iteration: self.iteration,
            evaluations: self.evaluations(),
            event,
            estimate,
            cost,
            penalties: self.penalties,
        };
        self.latest = Some((point, measurement.activity));
        point
    }

    /// What L-BFGS has learnt under the old settings no longer holds.
    fn change(&mut self, revives: bool) {
        let state = match &mut self.state {
            State::Starting { revive, .. } => {
                *revive |= revives;
                self.state
            }
            State::Changed { revive } | State::Checking { revive } => State::Changed {
                revive: *revive || revives,
            },
            _ => State::Changed { revive: revives },
        };
        self.begin_at(self.lbfgs.position().to_vec(), state);
        self.plan();
    }

    fn begin_at(&mut self, theta: Vec<f64>, state: State) {
        self.lbfgs = Lbfgs::new(theta, self.optimizer.options(self.shape));
        self.estimate = None;
        self.state = state;
    }

    fn passes_left(&self) -> f64 {
        self.start + self.budget - self.evaluations()
    }

    /// A fresh θ has zero biases.
    fn is_fresh(&self) -> bool {
        let biases = &self.lbfgs.position()[self.shape.weight_count()..];
        biases.iter().all(|&bias| bias == 0.0)
    }

    /// From a fresh θ, the optimisers without a preconditioner go on as in the tutorial.
    fn check(&self, revive: bool) -> State {
        match self.optimizer.is_preconditioned() || !self.is_fresh() {
            true => State::Checking { revive },
            false => State::Descending,
        }
    }

    fn recover(&mut self, revive: bool) {
        let (point, activity) = self.latest.as_ref().expect("θ has been evaluated");
        let collapsed = activity.collapsed();
        let units = (0..self.shape.hidden).filter(|&unit| revive && collapsed[unit]);
        let recovery = Recovery {
            shape: self.shape,
            penalties: self.penalties,
            sample: &self.sample,
            cost: point.cost,
            revive: &units.collect::<Vec<_>>(),
        };
        if !recovery.revive.is_empty() {
            // Revived units cost more than collapsed ones at first, which must not end their chance.
            self.evaluated = None;
            self.settling = self.settling.take().map(|_| Settling::default());
        }
        let recovered = recovery.is_needed().then(|| {
            let mut theta = self.lbfgs.position().to_vec();
            recovery.apply(&mut theta, &mut self.revival_random);
            theta
        });
        match (&mut self.batches, recovered) {
            (Some(batches), recovered) => {
                if let Some(theta) = recovered {
                    batches.move_to(&theta);
                }
                self.state = State::Batches;
            }
            (None, Some(theta)) => self.begin_at(theta, State::Recovered),
            // The point may have come from mini-batches, which gave L-BFGS no gradient.
            (None, None) if self.lbfgs.gradient().is_empty() => self.state = State::Batched,
            (None, None) => self.state = State::Descending,
        }
    }

    fn renew_estimate(&mut self) {
        let &(point, ref activity) = self.latest.as_ref().expect("θ has been evaluated");
        let is_fresh = |Estimate { at, .. }: &Estimate| {
            point.iteration - at.iteration < RENEWAL_INTERVAL
                && point.cost.total >= RENEWAL_COST * at.cost.total
        };
        if !self.estimate.as_ref().is_some_and(is_fresh) {
            let position = Position {
                theta: self.lbfgs.position(),
                gradient: self.lbfgs.gradient(),
                rho_hat: &activity.rho_hat(),
            };
            let curvature =
                Curvature::estimate(self.shape, self.penalties, &position, &self.sample);
            self.estimate = Some(Estimate {
                curvature,
                at: point,
            });
        }
    }
}

impl Trainer for KlTrainer {
    fn model(&self) -> Model {
        Model::unchecked(self.shape, self.lbfgs.position().to_vec())
    }

    fn iteration(&self) -> u32 {
        self.iteration
    }

    fn evaluations(&self) -> f64 {
        // Shares of a pass do not add up exactly.
        (self.evaluations * 1e6).round() / 1e6
    }

    fn stop_reason(&self) -> Option<StopReason> {
        let is_spent = (self.passes_left() < 1.0).then_some(StopReason::MaxEvaluations);
        let has_settled = self.settling.as_ref().is_some_and(Settling::has_settled);
        match self.state {
            State::Descending => (self.lbfgs.stop_reason())
                .or(has_settled.then_some(StopReason::Settled))
                .or(is_spent),
            State::Checking { .. } | State::Returned => is_spent,
            _ => None,
        }
    }

    fn set_budget(&mut self, evaluations: u32) {
        self.budget = evaluations.into();
        self.change(false);
    }

    /// Penalties that differ from those of the last step revive collapsed units, as they would have
    /// in that run.
    fn restart(&mut self, theta: Option<Vec<f64>>, history: &[HistoryPoint]) -> Result<()> {
        let theta = theta.unwrap_or_else(|| self.shape.initial_theta(self.seed));
        let theta = Model::new(self.shape, theta)?.theta;
        let after = history.last().copied();
        let last_step = history.iter().rfind(|point| point.event != Event::Change);
        let revive = last_step.is_some_and(|step| may_revive(step.penalties, self.penalties));
        self.iteration = after.map_or(0, |point| point.iteration);
        self.evaluations = after.map_or(0.0, |point| point.evaluations.ceil());
        self.start = self.evaluations;
        (self.latest, self.evaluated, self.batches) = (None, None, None);
        self.revival_random = generator(self.seed, Stream::Revival);
        let is_past_batches = history::is_past_batches(history);
        self.begin_at(
            theta,
            State::Starting {
                revive,
                after,
                is_past_batches,
            },
        );
        self.plan();
        Ok(())
    }

    fn set_penalties(&mut self, penalties: Penalties) -> Result<()> {
        let penalties = penalties.of(Sparsity::Kl)?;
        if penalties != self.penalties {
            let before = std::mem::replace(&mut self.penalties, penalties);
            self.change(may_revive(before, penalties));
        }
        Ok(())
    }

    fn units(&self) -> Units {
        let unknown = || Units::unknown(self.shape.hidden);
        (self.latest()).map_or_else(unknown, |(_, activity)| activity.into())
    }

    /// Leaves the rest to L-BFGS.
    fn go_on(&mut self) {
        self.settling = None;
        if self.batches.take().is_some() && matches!(self.state, State::Batches) {
            self.begin_at(self.lbfgs.position().to_vec(), State::Batched);
        }
    }
}
