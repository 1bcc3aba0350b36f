//! Training on one thread, as an iterator over the points of the cost curve.

use crate::kernel::{self, Shard};
use crate::run::Resumed;
use crate::trainer::{AnyTrainer, Event, HistoryPoint, Progress};
use crate::{Cost, Dataset, Model, Penalties, Result, SavedRun, Settings};

/// Trains from the seed's random start until the run ends.
pub fn train(data: &Dataset, settings: &Settings) -> Result<SavedRun> {
    let mut training = Training::new(data, settings)?;
    training.try_for_each(|point| point.map(drop))?;
    Ok(training.into_run())
}

pub struct Training {
    trainer: AnyTrainer,
    /// The examples of KL. A dictionary's trainer holds its own.
    shard: Option<Shard>,
    /// Whether the last point of `run` is of the present model.
    is_current: bool,
    /// Its model is that of the start, until `into_run`.
    run: SavedRun,
    /// What it goes on from, while that was trained on other data and has taken no step here.
    elsewhere: Option<SavedRun>,
    has_failed: bool,
}

impl Training {
    /// Starts from the seed's random θ. It refuses now what could not be saved afterwards.
    pub fn new(data: &Dataset, settings: &Settings) -> Result<Self> {
        settings.check()?;
        data.tile.check(data.examples.visible)?;
        let (examples, shape) = (&data.examples, settings.shape(data.examples.visible));
        let (penalties, seed) = (settings.penalties(), settings.seed);
        let trainer = AnyTrainer::new(shape, penalties, settings.optimizer, seed, examples)?;
        let shard = || Shard::of(shape, examples, examples.count);
        Ok(Self {
            shard: shape.sparsity.is_kl().then(shard).transpose()?,
            run: SavedRun {
                model: trainer.model(),
                settings: *settings,
                tile: data.tile,
                preparation: data.preparation.clone(),
                history: Vec::new(),
                fingerprint: Some(data.fingerprint),
                provenance: data.provenance.clone(),
            },
            trainer,
            is_current: false,
            elsewhere: None,
            has_failed: false,
        })
    }

    /// Goes on from `run`, on what [`SavedRun::resume`] gave.
    pub fn resume(run: &SavedRun, resumed: &Resumed) -> Result<Self> {
        let mut training = Self::new(&resumed.data, &resumed.settings)?;
        training
            .trainer
            .restart(Some(resumed.model.theta.clone()), &run.history)?;
        training.run.history.clone_from(&run.history);
        training.elsewhere = (resumed.is_own_data == Some(false)).then(|| run.clone());
        Ok(training)
    }

    /// The model at the latest point.
    pub fn model(&self) -> Model {
        self.trainer.model()
    }

    /// Acts on the running model. The iterator goes on, even if it had ended.
    pub fn set_penalties(&mut self, penalties: Penalties) -> Result<()> {
        let settings = self.run.settings.with_penalties(penalties);
        settings.check()?;
        self.trainer.set_penalties(settings.penalties())?;
        (self.run.settings, self.has_failed) = (settings, false);
        Ok(())
    }

    /// Ends the run after this many evaluations. Mini-batches fit their schedule to it.
    pub fn with_max_evaluations(mut self, evaluations: u32) -> Self {
        self.trainer.set_budget(evaluations);
        self
    }

    /// Makes a run that has settled go on until its cost converges.
    pub fn go_on(&mut self) {
        self.trainer.go_on();
    }

    /// Its last point is exact. A model that has only been evaluated on other data is still the
    /// model of its own.
    pub fn into_run(mut self) -> SavedRun {
        let model = self.model();
        let last = self.run.history.last().copied();
        if let Some(mut last) = last.filter(|last| last.estimate && self.is_current) {
            (last.cost, last.estimate) = (self.exact_cost(&model, last.penalties), false);
            self.run.history.pop();
            self.run.history.push(last);
        }
        let Some(mut own) = self.elsewhere else {
            return SavedRun { model, ..self.run };
        };
        own.settings = own.settings.with_penalties(self.run.settings.penalties());
        own.settings.optimizer = self.run.settings.optimizer;
        own
    }

    fn advance(&mut self) -> Result<Progress> {
        match &mut self.trainer {
            AnyTrainer::Kl(trainer) => trainer.advance(self.shard.as_mut().expect("KL has one")),
            AnyTrainer::Dictionary(trainer) => trainer.advance(),
        }
    }

    fn exact_cost(&mut self, model: &Model, penalties: Penalties) -> Cost {
        let AnyTrainer::Dictionary(trainer) = &self.trainer else {
            let shard = self.shard.as_mut().expect("KL has one");
            return kernel::evaluate(shard, penalties, &model.theta).1;
        };
        let mut review = trainer
            .begin_review(&model.theta, penalties)
            .expect("it trained so");
        let mut steps = std::iter::repeat_with(|| trainer.review(&mut review)).flatten();
        steps.next().expect("it ends").0
    }

    fn record(&mut self, point: HistoryPoint) {
        self.is_current = true;
        if point.event == Event::Step {
            self.elsewhere = None;
        }
        // A start after earlier points only repeats the last of them.
        if point.event != Event::Start || self.run.history.is_empty() {
            self.run.history.push(point);
        }
    }
}

/// It ends with the run, or after an error.
impl Iterator for Training {
    type Item = Result<HistoryPoint>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_failed {
            match self.advance() {
                Ok(Progress::Working) => {}
                Ok(Progress::Stopped(_)) => break,
                Ok(Progress::Point(point)) => {
                    self.record(point);
                    return Some(Ok(point));
                }
                Err(error) => {
                    self.has_failed = true;
                    return Some(Err(error));
                }
            }
        }
        None
    }
}
