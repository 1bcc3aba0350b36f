//! Training on one thread, as an iterator over the points of the cost curve.

use crate::kernel::Shard;
use crate::run::Resumed;
use crate::trainer::{Event, HistoryPoint, Progress, Trainer};
use crate::{Dataset, Model, Penalties, Result, SavedRun, Settings, Shape};

/// Trains from the seed's random start until the cost converges.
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
}

impl Training {
    /// Starts from the seed's random θ.
    pub fn new(data: &Dataset, settings: &Settings) -> Result<Self> {
        let shape = Shape::new(data.examples.visible, settings.hidden, settings.decoder);
        let (penalties, seed) = (settings.penalties(), settings.seed);
        let trainer = Trainer::new(shape, penalties, settings.optimizer, seed, &data.examples)?;
        Ok(Self {
            shard: Shard::of(shape, &data.examples)?,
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
        })
    }

    /// Goes on from `run`, on what [`SavedRun::resume`] gave.
    pub fn resume(run: &SavedRun, resumed: &Resumed) -> Result<Self> {
        let mut training = Self::new(&resumed.data, &resumed.settings)?;
        (training.trainer).restart(run.model.theta.clone(), &run.history)?;
        training.run.history.clone_from(&run.history);
        Ok(training)
    }

    /// The best model so far.
    pub fn model(&self) -> Model {
        self.trainer.model()
    }

    /// Acts on the running model. The iterator goes on, even if it had ended.
    pub fn set_penalties(&mut self, penalties: Penalties) -> Result<()> {
        self.trainer.set_penalties(penalties)?;
        let settings = &mut self.run.settings;
        (settings.lambda, settings.beta, settings.rho) =
            (penalties.lambda, penalties.beta, penalties.rho);
        Ok(())
    }

    pub fn into_run(self) -> SavedRun {
        let model = self.model();
        SavedRun { model, ..self.run }
    }
}

impl Iterator for Training {
    type Item = Result<HistoryPoint>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.trainer.advance(&mut self.shard) {
                Ok(Progress::Searching) => {}
                Ok(Progress::Converged(_)) => return None,
                Ok(Progress::Point(point)) => {
                    // A start after earlier points only repeats the last of them.
                    if point.event != Event::Start || self.run.history.is_empty() {
                        self.run.history.push(point);
                    }
                    return Some(Ok(point));
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
