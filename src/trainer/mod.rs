//! One training run: its settings, its θ and its end.
//!
//! Like L-BFGS, a [`Trainer`] asks and is told. [`Trainer::advance`] does both on one shard.

mod axes;
mod curvature;
mod history;
mod optimizer;
mod recovery;
mod sample;

use self::curvature::{Curvature, Position};
pub(crate) use self::history::is_same_error;
pub use self::history::{Event, HistoryPoint};
use self::recovery::{Recovery, may_revive};
use self::sample::Sample;
use crate::data::Examples;
use crate::error::{Result, ensure};
use crate::kernel::{self, Activity, Shard};
use crate::model::{Cost, Model, Penalties, Shape};
use crate::optimize::{Identity, Lbfgs, Outcome, StopReason};
use crate::random::{Generator, Stream, generator};
use crate::settings::Optimizer;

/// The curvature is estimated anew after this many iterations, or once the cost has fallen to this
/// share. An estimate from far higher up would step into saturation.
const RENEWAL_INTERVAL: u32 = 8;
const RENEWAL_COST: f64 = 0.9;

/// What [`Trainer::advance`] led to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Point(HistoryPoint),
    /// The line search rejected this θ, and will try another.
    Searching,
    Converged(StopReason),
}

/// `revive` says that collapsed units get fresh weights at the next check.
#[derive(Clone, Copy)]
enum State {
    /// θ is new, and yet to be evaluated. It may come `after` the points of an earlier run.
    Starting {
        revive: bool,
        after: Option<HistoryPoint>,
    },
    /// θ is yet to be evaluated under new settings, so that the curve shows the jump.
    Changed { revive: bool },
    /// θ has been evaluated, and is next checked for collapse and saturation.
    Checking { revive: bool },
    /// That check moved θ, which is yet to be evaluated.
    Recovered,
    /// L-BFGS takes its steps, or has converged.
    Descending,
}

/// The preconditioner, and the point at which it was made.
struct Estimate {
    curvature: Curvature,
    at: HistoryPoint,
}

pub struct Trainer {
    shape: Shape,
    penalties: Penalties,
    optimizer: Optimizer,
    seed: u32,
    sample: Sample,
    state: State,
    lbfgs: Lbfgs,
    estimate: Option<Estimate>,
    latest: Option<(HistoryPoint, Activity)>,
    revival_random: Generator,
    iteration: u32,
    evaluations: u32,
}

impl Trainer {
    /// Starts from the seed's random θ.
    pub fn new(
        shape: Shape,
        penalties: Penalties,
        optimizer: Optimizer,
        seed: u32,
        examples: &Examples,
    ) -> Result<Self> {
        shape.check_training(examples)?;
        Ok(Self {
            shape,
            penalties: penalties.check()?,
            optimizer,
            seed,
            sample: Sample::new(shape, examples),
            state: State::Starting {
                revive: false,
                after: None,
            },
            lbfgs: Lbfgs::new(shape.initial_theta(seed), optimizer.options(shape)),
            estimate: None,
            latest: None,
            revival_random: generator(seed, Stream::Revival),
            iteration: 0,
            evaluations: 0,
        })
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn penalties(&self) -> Penalties {
        self.penalties
    }

    /// The best model so far.
    pub fn model(&self) -> Model {
        Model {
            visible: self.shape.visible,
            hidden: self.shape.hidden,
            decoder: self.shape.decoder,
            theta: self.lbfgs.position().to_vec(),
        }
    }

    /// The θ that [`Trainer::ask`] last named.
    pub fn trial(&self) -> &[f64] {
        self.lbfgs.trial()
    }

    /// The latest point of the curve, and the units' activity there.
    pub fn latest(&self) -> Option<&(HistoryPoint, Activity)> {
        self.latest.as_ref()
    }

    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    pub fn evaluations(&self) -> u32 {
        self.evaluations
    }

    /// Why the run has converged, if it has.
    pub fn stop_reason(&self) -> Option<StopReason> {
        (self.lbfgs.stop_reason()).filter(|_| matches!(self.state, State::Descending))
    }

    /// `history` is the curve that led to `theta`. Its counts go on, and penalties that differ from
    /// those of its last step revive collapsed units, as they would have in that run.
    pub fn restart(&mut self, theta: Vec<f64>, history: &[HistoryPoint]) -> Result<()> {
        let theta = Model::new(self.shape, theta)?.theta;
        let after = history.last().copied();
        let last_step = history.iter().rfind(|point| point.event != Event::Change);
        let revive = last_step.is_some_and(|step| may_revive(step.penalties, self.penalties));
        self.iteration = after.map_or(0, |point| point.iteration);
        self.evaluations = after.map_or(0, |point| point.evaluations);
        self.latest = None;
        self.revival_random = generator(self.seed, Stream::Revival);
        self.begin_at(theta, State::Starting { revive, after });
        Ok(())
    }

    /// Acts on the running model, and revives collapsed units where the change may allow them.
    pub fn set_penalties(&mut self, penalties: Penalties) -> Result<()> {
        if penalties.check()? != self.penalties {
            let before = std::mem::replace(&mut self.penalties, penalties);
            self.change(may_revive(before, penalties));
        }
        Ok(())
    }

    pub fn set_optimizer(&mut self, optimizer: Optimizer) {
        if std::mem::replace(&mut self.optimizer, optimizer) != optimizer {
            self.change(false);
        }
    }

    /// The θ to evaluate next, or `None` once the run has converged.
    pub fn ask(&mut self) -> Result<Option<&[f64]>> {
        ensure!(
            self.lbfgs.stop_reason() != Some(StopReason::NotFinite),
            "The cost overflows, because the data or the weights are too large."
        );
        if let State::Checking { revive } = self.state {
            self.recover(revive);
        }
        if let (State::Descending, Optimizer::Preconditioned) = (self.state, self.optimizer) {
            self.renew_estimate();
        }
        Ok(match &self.estimate {
            Some(estimate) => self.lbfgs.ask(&estimate.curvature),
            None => self.lbfgs.ask(&Identity),
        })
    }

    /// Takes the evaluation of the θ that `ask` named. It gives no point if that θ was rejected.
    pub fn tell(
        &mut self,
        activity: Activity,
        cost: Cost,
        gradient: Vec<f64>,
    ) -> Option<HistoryPoint> {
        self.evaluations = self.evaluations.saturating_add(1);
        if self.lbfgs.tell(cost.total, gradient) == Outcome::Rejected {
            return None;
        }
        let repeats = |last: HistoryPoint| {
            last.penalties == self.penalties
                && is_same_error(cost.reconstruction, last.cost.reconstruction)
        };
        let has_risen = |(last, _): &(HistoryPoint, _)| cost.total >= last.cost.total;
        let (event, state) = match self.state {
            State::Starting { revive, after } if after.is_none_or(repeats) => {
                (Event::Start, self.check(revive))
            }
            State::Starting { revive, .. } | State::Changed { revive } => {
                (Event::Change, self.check(revive))
            }
            State::Recovered if self.latest().is_some_and(has_risen) => {
                (Event::Change, State::Descending)
            }
            _ => (Event::Step, State::Descending),
        };
        self.state = state;
        self.iteration = self
            .iteration
            .saturating_add(u32::from(event == Event::Step));
        let point = HistoryPoint {
            iteration: self.iteration,
            evaluations: self.evaluations,
            event,
            cost,
            penalties: self.penalties,
        };
        self.latest = Some((point, activity));
        Some(point)
    }

    /// One evaluation, on a shard that holds all the examples.
    pub fn advance(&mut self, shard: &mut Shard) -> Result<Progress> {
        let penalties = self.penalties;
        let Some(theta) = self.ask()? else {
            return Ok(Progress::Converged(
                self.stop_reason().expect("nothing is asked"),
            ));
        };
        let (activity, cost, gradient) = kernel::evaluate(shard, penalties, theta);
        Ok((self.tell(activity, cost, gradient)).map_or(Progress::Searching, Progress::Point))
    }

    /// What L-BFGS has learnt under the old settings no longer holds.
    fn change(&mut self, revives: bool) {
        let state = match self.state {
            State::Starting { revive, after } => State::Starting {
                revive: revive || revives,
                after,
            },
            State::Changed { revive } | State::Checking { revive } => State::Changed {
                revive: revive || revives,
            },
            State::Recovered | State::Descending => State::Changed { revive: revives },
        };
        self.begin_at(self.lbfgs.position().to_vec(), state);
    }

    fn begin_at(&mut self, theta: Vec<f64>, state: State) {
        self.lbfgs = Lbfgs::new(theta, self.optimizer.options(self.shape));
        self.estimate = None;
        self.state = state;
    }

    /// From a fresh θ, with its zero biases, the other optimisers go on as in the tutorial.
    fn check(&self, revive: bool) -> State {
        let biases = &self.lbfgs.position()[self.shape.weight_count()..];
        match self.optimizer == Optimizer::Preconditioned || biases.iter().any(|&bias| bias != 0.0)
        {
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
        self.state = State::Descending;
        if recovery.is_needed() {
            let mut theta = self.lbfgs.position().to_vec();
            recovery.apply(&mut theta, &mut self.revival_random);
            self.begin_at(theta, State::Recovered);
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
