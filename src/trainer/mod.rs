//! One training run: its settings, its θ and its end. Each kind of model has a [`Trainer`].

mod dictionary;
mod history;
mod kl;

use std::ops::{Deref, DerefMut};

pub use self::dictionary::{DictionaryTrainer, Review};
pub(crate) use self::history::is_same_error;
pub use self::history::{Event, HistoryPoint};
pub use self::kl::KlTrainer;
use crate::data::Examples;
use crate::error::Result;
use crate::kernel::Activity;
use crate::model::{Model, Penalties, Shape};
use crate::optimize::StopReason;
use crate::settings::Optimizer;

/// What a piece of work led to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Point(HistoryPoint),
    /// The line search will try another θ, or the mini-batches have yet to go far enough.
    Working,
    Stopped(StopReason),
}

/// What a trainer wants done.
pub enum Work<'a> {
    /// Evaluate this θ on all the examples, for [`KlTrainer::tell`].
    Evaluate(&'a [f64]),
    /// Let it work on its mini-batches.
    Batch,
    /// Wait for the parts that it gave out, and hand it their sums.
    Parts,
    Stop(StopReason),
}

/// The hidden units, as a point of the curve found them.
#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    /// ρ̂, the mean activation of each.
    pub rho_hat: Vec<f64>,
    /// Whether each is dead: a sigmoid that hardly varies, or any other unit that is never on.
    pub collapsed: Vec<bool>,
}

impl Units {
    fn unknown(hidden: usize) -> Self {
        Self {
            rho_hat: vec![0.0; hidden],
            collapsed: vec![false; hidden],
        }
    }
}

impl From<&Activity> for Units {
    fn from(activity: &Activity) -> Self {
        Self {
            rho_hat: activity.rho_hat(),
            collapsed: activity.collapsed(),
        }
    }
}

/// What can be read of a run and changed in it, whatever its model.
pub trait Trainer {
    /// The model at the latest point.
    fn model(&self) -> Model;

    fn units(&self) -> Units;

    fn iteration(&self) -> u32;

    /// The work so far, in passes over the examples.
    fn evaluations(&self) -> f64;

    /// Why the run has ended, if it has.
    fn stop_reason(&self) -> Option<StopReason>;

    /// Ends the run this many evaluations after its start, which is evaluated in any case.
    /// Mini-batches fit their schedule to it.
    fn set_budget(&mut self, evaluations: u32);

    /// Acts on the running model, and revives dead units where the change may allow them.
    fn set_penalties(&mut self, penalties: Penalties) -> Result<()>;

    /// Begins again at `theta`, or else at the seed's start. `history` is the curve that led
    /// there, whose counts go on.
    fn restart(&mut self, theta: Option<Vec<f64>>, history: &[HistoryPoint]) -> Result<()>;

    /// Trains on past `Settled`, until the cost converges. That holds until the settings change.
    fn go_on(&mut self);
}

/// The trainer that a shape calls for. They differ in how they get their work done.
pub enum AnyTrainer {
    Kl(Box<KlTrainer>),
    Dictionary(Box<DictionaryTrainer>),
}

impl AnyTrainer {
    /// `optimizer` bears on KL alone.
    pub fn new(
        shape: Shape,
        penalties: Penalties,
        optimizer: Optimizer,
        seed: u32,
        examples: &Examples,
    ) -> Result<Self> {
        Ok(match shape.sparsity.is_kl() {
            true => Self::Kl(KlTrainer::new(shape, penalties, optimizer, seed, examples)?.into()),
            false => {
                Self::Dictionary(DictionaryTrainer::new(shape, penalties, seed, examples)?.into())
            }
        })
    }
}

impl Deref for AnyTrainer {
    type Target = dyn Trainer;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Kl(trainer) => &**trainer,
            Self::Dictionary(trainer) => &**trainer,
        }
    }
}

impl DerefMut for AnyTrainer {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Kl(trainer) => &mut **trainer,
            Self::Dictionary(trainer) => &mut **trainer,
        }
    }
}
