//! One run of top-k or L1, by Adam on mini-batches. docs/mathematics.md describes the method.
//!
//! It works on centred and scaled examples, and gives a model for the examples as they came.

mod adam;
mod descent;
mod held;
mod review;
mod schedule;
mod seeding;

use self::descent::{Descent, SMALLEST_PART};
use self::held::{Held, Shuffle};
pub use self::review::Review;
use self::schedule::{Schedule, batch_size};
use super::{Event, HistoryPoint, Progress, Trainer, Units, Work, is_same_error};
use crate::data::Examples;
use crate::error::{Result, ensure};
use crate::kernel::dictionary::{Kernel, Part, Reader, Tally, Task, Weights};
use crate::model::dictionary::Loss;
use crate::model::{Cost, Model, Penalties, Shape};
use crate::optimize::StopReason;
use crate::random::{Stream, generator};

const STEPS_PER_POINT: usize = 8;
/// The cost before a step is estimated from so many examples.
const GLANCE: usize = 256;
/// A run that goes on has converged once a round gains less than this, as a share of the variance.
const LEAST_GAIN: f64 = 1e-3;

/// The two that measure take all the examples forward, and add them up in `recent`.
#[derive(Clone, Copy)]
enum State {
    /// The weights have no point under these settings yet, and get an estimate.
    Starting,
    /// They get an exact one, which may repeat the last point of an earlier run.
    MeasuringStart(Option<HistoryPoint>),
    Stepping,
    MeasuringEnd,
    /// `recent` holds the exact tally.
    Ended(StopReason),
}

/// Weights whose cost is known.
struct Known {
    weights: Weights,
    tally: Tally,
}

pub struct DictionaryTrainer {
    shape: Shape,
    penalties: Penalties,
    seed: u32,
    held: Held,
    descent: Descent,
    schedule: Schedule,
    state: State,
    /// Whether rounds follow each other until they gain nothing.
    goes_on: bool,
    /// Where this round began, if that was a trained model. It returns there sooner than end worse.
    known: Option<Known>,
    /// Of the examples since the last point.
    recent: Tally,
    latest: Option<(HistoryPoint, Units)>,
    iteration: u32,
    /// The count of evaluations at the start, the examples visited since, and the most there may be.
    start: f64,
    visits: u64,
    budget: u64,
}

impl DictionaryTrainer {
    /// Starts from the seed's choice of examples.
    pub fn new(shape: Shape, penalties: Penalties, seed: u32, examples: &Examples) -> Result<Self> {
        let penalties = penalties.of(shape.sparsity)?;
        let shape = shape.with_k(penalties.k);
        shape.check_training(examples)?;
        let held = Held::new(examples)?;
        Ok(Self {
            descent: descent_from(shape, None, &held, seed),
            schedule: Schedule::new(0, 0),
            state: State::Starting,
            goes_on: false,
            known: None,
            recent: Tally::zeros(shape.hidden),
            latest: None,
            iteration: 0,
            start: 0.0,
            visits: 0,
            budget: u64::MAX,
            shape,
            penalties,
            seed,
            held,
        })
    }

    /// How many threads a batch of so many examples gains from.
    pub fn most_threads(&self) -> usize {
        (batch_size(self.held.count) / SMALLEST_PART).max(1)
    }

    /// Parts of the next batch for so many other threads, if it is about to begin and gains by that.
    pub fn give_out_parts(&mut self, helpers: usize) -> Vec<Part<'_>> {
        if self.descent.is_busy() {
            return Vec::new();
        }
        let (count, size) = (self.held.count, batch_size(self.held.count));
        let (examples, l1) = match self.state {
            State::Stepping => (
                self.descent.shuffle.by_ref().take(size).collect(),
                Some(self.l1() as f32),
            ),
            State::MeasuringStart(_) | State::MeasuringEnd => (
                (self.recent.examples..count)
                    .take(size.max(GLANCE))
                    .collect(),
                None,
            ),
            State::Starting | State::Ended(_) => return Vec::new(),
        };
        let k = self.shape.most_active();
        (self.descent).begin(&self.held, examples, Task { k, l1 }, helpers)
    }

    /// It never asks for an evaluation: [`Self::advance`] does all its work.
    pub fn ask(&self) -> Work<'static> {
        match self.state {
            State::Ended(reason) => Work::Stop(reason),
            _ if self.descent.awaits_parts() => Work::Parts,
            _ => Work::Batch,
        }
    }

    /// Takes a part's sums, unless a change of the run has made them needless.
    pub fn take_back_part(&mut self, sums: Reader) {
        if self.descent.awaits_parts() {
            self.descent.take_back(sums);
        }
    }

    /// Does a block's worth of work.
    pub fn advance(&mut self) -> Result<Progress> {
        self.give_out_parts(0);
        let point = match self.state {
            State::Ended(reason) => return Ok(Progress::Stopped(reason)),
            State::Starting if self.steps_left() > 0 => Some(self.glance()),
            State::Starting => {
                self.enter(State::MeasuringStart(self.point()));
                None
            }
            State::Stepping => self
                .descent
                .work(&self.held)
                .and_then(|tally| self.step(&tally)),
            State::MeasuringStart(_) | State::MeasuringEnd => {
                if let Some(tally) = self.descent.work(&self.held) {
                    self.recent.add(&tally);
                }
                (self.recent.examples == self.held.count).then(|| self.arrive())
            }
        };
        ensure!(
            point.is_none_or(|point| point.cost.total.is_finite()),
            "The cost overflows, because the data or the weights are too large."
        );
        Ok(point.map_or(Progress::Working, Progress::Point))
    }

    fn l1(&self) -> f64 {
        self.penalties.l1_weight()
    }

    fn point(&self) -> Option<HistoryPoint> {
        self.latest.as_ref().map(|&(point, _)| point)
    }

    fn enter(&mut self, state: State) {
        (self.state, self.recent) = (state, Tally::zeros(self.shape.hidden));
    }

    /// How many fit into the budget, beside the exact evaluation at the end.
    fn steps_left(&self) -> usize {
        let (count, size) = (self.held.count as u64, batch_size(self.held.count) as u64);
        let left = (self.budget).saturating_sub(self.visits + count);
        (left / size).min(u32::MAX.into()) as usize
    }

    fn begin_round(&mut self) {
        let (most, count) = (self.steps_left(), self.held.count);
        self.schedule = match self.goes_on {
            true => self.schedule.doubled(most),
            false => Schedule::new(count / batch_size(count), most),
        };
        self.enter(match most {
            0 => State::Ended(StopReason::MaxEvaluations),
            _ => State::Stepping,
        });
    }

    /// The first point under new settings, from a few examples.
    fn glance(&mut self) -> HistoryPoint {
        let (mut kernel, mut tally) = (Kernel::default(), Tally::zeros(self.shape.hidden));
        let (weights, x) = (&self.descent.weights, self.held.spaced(GLANCE));
        kernel.load(weights, self.shape.most_active());
        kernel.evaluate(weights, &x, &mut tally, None);
        self.visits += tally.examples as u64;
        let event = self.point().map_or(Event::Start, |_| Event::Change);
        self.begin_round();
        if self.schedule.has_ended() {
            self.enter(State::MeasuringEnd);
        }
        self.record(event, &tally, true)
    }

    fn step(&mut self, tally: &Tally) -> Option<HistoryPoint> {
        let (pace, may_wake) = (self.schedule.pace(), self.schedule.allows_waking());
        self.descent
            .step(&self.held, tally, self.l1() as f32, pace, may_wake);
        self.schedule.advance(cost_of(tally, self.l1()).total);
        self.visits += tally.examples as u64;
        self.recent.add(tally);
        if self.schedule.has_ended() {
            self.enter(State::MeasuringEnd);
        } else if self.recent.examples >= STEPS_PER_POINT * tally.examples {
            let recent = std::mem::replace(&mut self.recent, Tally::zeros(self.shape.hidden));
            return Some(self.record(Event::Step, &recent, true));
        }
        None
    }

    /// The point of an exact evaluation, with which a round begins or ends.
    fn arrive(&mut self) -> HistoryPoint {
        let mut tally = self.recent.clone();
        let count = self.held.count as u64;
        self.visits = self.visits.next_multiple_of(count) + count;
        let cost = cost_of(&tally, self.l1());
        let repeats = |last: HistoryPoint| {
            let is_same = is_same_error(cost.reconstruction, last.cost.reconstruction);
            is_same_sparsity(last.penalties, self.penalties) && is_same && !last.estimate
        };
        let (event, end) = match self.state {
            State::MeasuringStart(after) if after.is_none_or(repeats) => (Event::Start, None),
            State::MeasuringStart(_) => (Event::Change, None),
            _ => (Event::Step, self.end_round(&mut tally)),
        };
        let point = self.record(event, &tally, false);
        match end {
            Some(reason) => (self.state, self.recent) = (State::Ended(reason), tally),
            None => self.begin_round_from(tally),
        }
        point
    }

    /// Keeps the better of the round's two ends, and tells whether the run ends with it.
    fn end_round(&mut self, tally: &mut Tally) -> Option<StopReason> {
        let mut gain = f64::INFINITY;
        if let Some(known) = self.known.take() {
            gain = cost_of(&known.tally, self.l1()).total - cost_of(tally, self.l1()).total;
            if gain < 0.0 {
                (self.descent.weights, *tally) = (known.weights, known.tally);
            }
        }
        match self.goes_on {
            _ if self.schedule.is_cut_short() => Some(StopReason::MaxEvaluations),
            true => (gain < LEAST_GAIN).then_some(StopReason::NoProgress),
            false => Some(StopReason::Settled),
        }
    }

    fn begin_round_from(&mut self, tally: Tally) {
        self.begin_round();
        let weights = matches!(self.state, State::Stepping).then(|| self.descent.weights.clone());
        self.known = weights.map(|weights| Known { weights, tally });
    }

    fn record(&mut self, event: Event, tally: &Tally, estimate: bool) -> HistoryPoint {
        self.iteration = (self.iteration).saturating_add(u32::from(event == Event::Step));
        let point = HistoryPoint {
            iteration: self.iteration,
            evaluations: self.evaluations(),
            event,
            estimate,
            cost: cost_of(tally, self.l1()),
            penalties: self.penalties,
        };
        let dead = estimate.then(|| self.descent.dead(&self.held));
        self.latest = Some((point, self.units_of(tally, dead)));
        point
    }

    /// Without `dead`, the tally is of all the examples, and shows that itself.
    fn units_of(&self, tally: &Tally, dead: Option<Vec<bool>>) -> Units {
        let mean = |total: &f64| total * self.held.frame.scale / tally.examples as f64;
        Units {
            rho_hat: tally.totals.iter().map(mean).collect(),
            collapsed: dead.unwrap_or_else(|| tally.totals.iter().map(|&sum| sum == 0.0).collect()),
        }
    }

    fn change(&mut self) {
        self.descent.abandon();
        (self.known, self.goes_on) = (None, false);
        self.enter(match self.state {
            State::MeasuringStart(_) => self.state,
            _ => State::Starting,
        });
    }
}

impl Trainer for DictionaryTrainer {
    fn model(&self) -> Model {
        let theta = (self.descent.weights).to_theta(self.shape, &self.held.frame);
        Model::unchecked(self.shape, theta)
    }

    fn units(&self) -> Units {
        let unknown = || Units::unknown(self.shape.hidden);
        (self.latest.as_ref()).map_or_else(unknown, |(_, units)| units.clone())
    }

    fn iteration(&self) -> u32 {
        self.iteration
    }

    fn evaluations(&self) -> f64 {
        self.start + self.visits as f64 / self.held.count as f64
    }

    fn stop_reason(&self) -> Option<StopReason> {
        match self.state {
            State::Ended(reason) => Some(reason),
            _ => None,
        }
    }

    fn set_budget(&mut self, evaluations: u32) {
        self.budget = u64::from(evaluations) * self.held.count as u64;
        self.change();
    }

    fn set_penalties(&mut self, penalties: Penalties) -> Result<()> {
        let penalties = penalties.of(self.shape.sparsity)?;
        let shape = self.shape.with_k(penalties.k).check()?;
        if !is_same_sparsity(std::mem::replace(&mut self.penalties, penalties), penalties) {
            self.shape = shape;
            self.change();
        }
        Ok(())
    }

    fn restart(&mut self, theta: Option<Vec<f64>>, history: &[HistoryPoint]) -> Result<()> {
        let model = theta
            .map(|theta| Model::new(self.shape, theta))
            .transpose()?;
        let theta = model.as_ref().map(|model| &model.theta[..]);
        self.descent = descent_from(self.shape, theta, &self.held, self.seed);
        let after = history.last().copied();
        self.iteration = after.map_or(0, |point| point.iteration);
        (self.start, self.visits) = (after.map_or(0.0, |point| point.evaluations.ceil()), 0);
        (self.latest, self.known, self.goes_on) = (None, None, false);
        self.enter(theta.map_or(State::Starting, |_| State::MeasuringStart(after)));
        Ok(())
    }

    fn go_on(&mut self) {
        self.goes_on = true;
        if matches!(self.state, State::Ended(StopReason::Settled)) {
            self.begin_round_from(self.recent.clone());
        }
    }
}

/// λ, β and ρ do not bear on a dictionary.
fn is_same_sparsity(one: Penalties, other: Penalties) -> bool {
    (one.k, one.l1) == (other.k, other.l1)
}

fn descent_from(shape: Shape, theta: Option<&[f64]>, held: &Held, seed: u32) -> Descent {
    let mut shuffle = Shuffle::new(held.count, generator(seed, Stream::Weights));
    let weights = match theta {
        Some(theta) => Weights::from_theta(shape, theta, &held.frame),
        None => {
            let mut weights = Weights::zeros(shape.visible, shape.hidden);
            seeding::start(&mut weights, held, &mut shuffle, shape.most_active());
            weights
        }
    };
    Descent::new(weights, held, shuffle)
}

/// The examples' own spread is the yardstick, which takes most of the noise out of a batch's cost.
fn cost_of(tally: &Tally, l1: f64) -> Cost {
    let count = tally.examples as f64;
    let variance = (tally.squared_length / count).max(0.1);
    let activation = tally.totals.iter().sum::<f64>() / count;
    Loss { l1, variance }.cost(tally.squared_error / count, activation)
}
