//! Training on one thread, as an iterator over the points of the cost curve.

use crate::kernel::{self, Shard};
use crate::run::Resumed;
use crate::trainer::{Event, HistoryPoint, Progress, Trainer};
use crate::{Dataset, Model, Penalties, Result, SavedRun, Settings, Shape};

/// Trains from the seed's random start until the run ends.
pub fn train(data: &Dataset, settings: &Settings) -> Result<SavedRun> {
    let mut training = Training::new(data, settings)?;
    training.try_for_each(|point| point.map(drop))?;
    Ok(training.into_run())
}

pub struct Training {
    trainer: Trainer,
    shard: Shard,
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
        let shape = Shape::new(data.examples.visible, settings.hidden, settings.decoder);
        let (penalties, seed) = (settings.penalties(), settings.seed);
        let trainer = Trainer::new(shape, penalties, settings.optimizer, seed, &data.examples)?;
        Ok(Self {
            shard: Shard::of(shape, &data.examples, data.examples.count)?,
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
            elsewhere: None,
            has_failed: false,
        })
    }

    /// Goes on from `run`, on what [`SavedRun::resume`] gave.
    pub fn resume(run: &SavedRun, resumed: &Resumed) -> Result<Self> {
        let mut training = Self::new(&resumed.data, &resumed.settings)?;
        (training.trainer).restart(resumed.model.theta.clone(), &run.history)?;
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
        let Penalties { lambda, beta, rho } = penalties;
        let mut settings = self.run.settings;
        (settings.lambda, settings.beta, settings.rho) = (lambda, beta, rho);
        settings.check()?;
        self.trainer.set_penalties(penalties)?;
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
        let latest = self.trainer.latest().map(|&(point, _)| point);
        let last = self.run.history.last_mut();
        if let Some(last) = last.filter(|last| last.estimate && Some(**last) == latest) {
            last.cost = kernel::evaluate(&mut self.shard, last.penalties, &model.theta).1;
            last.estimate = false;
        }
        let Some(mut own) = self.elsewhere else {
            return SavedRun { model, ..self.run };
        };
        let (now, kept) = (self.run.settings, &mut own.settings);
        (kept.lambda, kept.beta, kept.rho) = (now.lambda, now.beta, now.rho);
        kept.optimizer = now.optimizer;
        own
    }

    fn record(&mut self, point: HistoryPoint) {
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
            match self.trainer.advance(&mut self.shard) {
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
