//! The trainer, which names each θ and adds up what the shards make of it.

use js_sys::{Array, Float32Array, Float64Array, Function};
use serde::Serialize;
use serde_wasm_bindgen::Deserializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::dictionary::{message, reader};
use super::shard::{Shard, has_passed, read_activity, read_sums};
use super::{Doubles, Result, from_js, invalid, to_js};
use crate::floats::doubles;
use crate::kernel::{Activity, BatchSums, Measurement, Sums};
use crate::optimize::StopReason;
use crate::trainer::{AnyTrainer, DictionaryTrainer, KlTrainer, Progress, Work};
use crate::{Cost, Examples, HistoryPoint, Model, Optimizer, Penalties, Shape, trainer};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Units {
    /// ρ̂, the mean activation of each unit.
    rho_hat: Doubles,
    /// Whether each unit is dead: a sigmoid that hardly varies, or any other that is never on.
    collapsed: Vec<bool>,
}

impl From<trainer::Units> for Units {
    fn from(trainer::Units { rho_hat, collapsed }: trainer::Units) -> Self {
        let rho_hat = Doubles(rho_hat);
        Self { rho_hat, collapsed }
    }
}

/// A model, as all the examples show it.
#[derive(Serialize, Tsify)]
pub struct Measured {
    cost: Cost,
    units: Units,
}

#[wasm_bindgen]
pub struct Review(trainer::Review);

#[wasm_bindgen]
pub struct Trainer {
    trainer: AnyTrainer,
    /// From `gather`, for the `tell` that follows.
    gathered: Option<Activity>,
    /// The sums of a dictionary's last parts, whose memory the next ones use.
    spent: Vec<Float32Array>,
}

#[wasm_bindgen]
impl Trainer {
    #[wasm_bindgen(constructor)]
    pub fn new(
        shape: Ts<Shape>,
        penalties: Ts<Penalties>,
        optimizer: Ts<Optimizer>,
        seed: u32,
        examples: Ts<Examples>,
    ) -> Result<Trainer> {
        // The shape comes from the examples, so their fault is the one to name.
        let (examples, shape) = (from_js(examples)?, from_js(shape)?);
        let (penalties, optimizer) = (from_js(penalties)?, from_js(optimizer)?);
        Ok(Self {
            trainer: AnyTrainer::new(shape, penalties, optimizer, seed, &examples)?,
            gathered: None,
            spent: Vec::new(),
        })
    }

    pub fn restart(
        &mut self,
        theta: Option<Float64Array>,
        history: Vec<Ts<HistoryPoint>>,
    ) -> Result<()> {
        let read = |theta| doubles::deserialize(Deserializer::from(JsValue::from(theta)));
        let theta =
            (theta.map(read).transpose()).map_err(|cause| invalid("θ", &cause.to_string()))?;
        let history: Result<Vec<_>> = history.into_iter().map(from_js).collect();
        Ok(self.trainer.restart(theta, &history?)?)
    }

    #[wasm_bindgen(js_name = setPenalties)]
    pub fn set_penalties(&mut self, penalties: Ts<Penalties>) -> Result<()> {
        Ok(self.trainer.set_penalties(from_js(penalties)?)?)
    }

    #[wasm_bindgen(js_name = setOptimizer)]
    pub fn set_optimizer(&mut self, optimizer: Ts<Optimizer>) -> Result<()> {
        if let AnyTrainer::Kl(trainer) = &mut self.trainer {
            trainer.set_optimizer(from_js(optimizer)?);
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&mut self, evaluations: u32) {
        self.trainer.set_budget(evaluations);
    }

    #[wasm_bindgen(js_name = goOn)]
    pub fn go_on(&mut self) {
        self.trainer.go_on();
    }

    /// The θ to evaluate, "batch" for `workOnBatches`, "parts" for `takeBackParts`, or nothing at the end.
    #[wasm_bindgen(unchecked_return_type = "Float64Array | 'batch' | 'parts' | undefined")]
    pub fn ask(&mut self) -> Result<JsValue> {
        let work = match &mut self.trainer {
            AnyTrainer::Kl(trainer) => trainer.ask()?,
            AnyTrainer::Dictionary(trainer) => trainer.ask(),
        };
        Ok(match work {
            Work::Evaluate(theta) => Float64Array::from(theta).into(),
            Work::Batch => "batch".into(),
            Work::Parts => "parts".into(),
            Work::Stop(_) => JsValue::UNDEFINED,
        })
    }

    /// Works until there is a point, other work is asked for, or the clock passes `deadline`.
    /// `giveOut` is called with parts of a batch, for at most so many `helpers`.
    #[wasm_bindgen(js_name = workOnBatches)]
    pub fn work_on_batches(
        &mut self,
        shard: &Shard,
        deadline: f64,
        helpers: usize,
        #[wasm_bindgen(unchecked_param_type = "(parts: Float32Array[]) => void")]
        give_out: &Function,
    ) -> Result<Option<Ts<HistoryPoint>>> {
        let trainer = self.kl();
        while matches!(trainer.ask()?, Work::Batch) {
            let parts = trainer.give_out_parts(&shard.held, helpers);
            send(
                parts.iter().map(|part| message(&[part], None)).collect(),
                give_out,
            )?;
            let point = trainer.work_on_batch(&shard.held);
            if point.is_some() || has_passed(deadline) {
                return point.as_ref().map(to_js).transpose();
            }
        }
        Ok(None)
    }

    /// The same for top-k and L1, whose trainer holds its examples.
    #[wasm_bindgen(js_name = workOnDictionary)]
    pub fn work_on_dictionary(
        &mut self,
        deadline: f64,
        helpers: usize,
        #[wasm_bindgen(unchecked_param_type = "(parts: Float32Array[]) => void")]
        give_out: &Function,
    ) -> Result<Option<Ts<HistoryPoint>>> {
        while matches!(self.dictionary().ask(), Work::Batch) {
            let mut spent = std::mem::take(&mut self.spent);
            let parts = self.dictionary().give_out_parts(helpers);
            let messages = (parts.iter()).map(|part| message(&part.pieces(), spent.pop().as_ref()));
            send(messages.collect(), give_out)?;
            self.spent = spent;
            match self.dictionary().advance()? {
                Progress::Point(point) => return to_js(&point).map(Some),
                _ if has_passed(deadline) => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// How many threads its mini-batches gain from, unless that is left to the size of the problem.
    #[wasm_bindgen(getter, js_name = mostThreads)]
    pub fn most_threads(&self) -> Option<usize> {
        match &self.trainer {
            AnyTrainer::Kl(_) => None,
            AnyTrainer::Dictionary(trainer) => Some(trainer.most_threads()),
        }
    }

    #[wasm_bindgen(js_name = takeBackParts)]
    pub fn take_back_parts(&mut self, sums: Vec<Float32Array>) {
        match &mut self.trainer {
            AnyTrainer::Kl(trainer) => {
                let read = |sums: &Float32Array| BatchSums::read(trainer.shape(), &sums.to_vec());
                trainer.take_back_parts(sums.iter().map(read).collect());
            }
            AnyTrainer::Dictionary(trainer) => {
                (sums.iter()).for_each(|sums| trainer.take_back_part(&mut reader(sums)));
                self.spent = sums;
            }
        }
    }

    /// Takes every shard's activity, and returns the sparsity slopes for their second pass.
    pub fn gather(&mut self, activities: Vec<Float64Array>) -> Result<Vec<f64>> {
        let penalties = self.kl().penalties();
        self.gathered = activities.iter().map(read_activity).reduce(Activity::merge);
        let activity = (self.gathered.as_ref()).ok_or_else(|| JsError::new("no shards"))?;
        Ok(activity.sparsity_slopes(penalties))
    }

    /// Takes every shard's sums, and returns the curve's new point, if there is one.
    pub fn tell(&mut self, sums: Vec<Float64Array>) -> Result<Option<Ts<HistoryPoint>>> {
        let (measurement, sums) = self.add_up(&sums)?;
        let trainer = self.kl();
        let (shape, penalties) = (trainer.shape(), trainer.penalties());
        let (cost, gradient) =
            sums.finish(shape, penalties, trainer.trial(), &measurement.activity);
        let point = trainer.tell(measurement, cost, gradient);
        point.as_ref().map(to_js).transpose()
    }

    /// In the place of `tell`, for a θ that was not asked for. It leaves the run as it is.
    pub fn measure(
        &mut self,
        sums: Vec<Float64Array>,
        theta: &[f64],
        penalties: Ts<Penalties>,
    ) -> Result<Ts<Measured>> {
        let (measurement, _) = self.add_up(&sums)?;
        to_js(&Measured {
            cost: measurement.cost(self.kl().shape(), from_js(penalties)?, theta),
            units: trainer::Units::from(&measurement.activity).into(),
        })
    }

    /// A dictionary's `measure` begins here, and goes on in `review`.
    #[wasm_bindgen(js_name = beginReview)]
    pub fn begin_review(&mut self, model: Ts<Model>, penalties: Ts<Penalties>) -> Result<Review> {
        let (theta, penalties) = (from_js(model)?.theta, from_js(penalties)?);
        Ok(Review(self.dictionary().begin_review(&theta, penalties)?))
    }

    /// Works until it has the result, or the clock passes `deadline`.
    pub fn review(&mut self, review: &mut Review, deadline: f64) -> Result<Option<Ts<Measured>>> {
        loop {
            if let Some((cost, units)) = self.dictionary().review(&mut review.0) {
                let units = units.into();
                return to_js(&Measured { cost, units }).map(Some);
            }
            if has_passed(deadline) {
                return Ok(None);
            }
        }
    }

    #[wasm_bindgen(getter)]
    pub fn model(&self) -> Result<Ts<Model>> {
        to_js(&self.trainer.model())
    }

    #[wasm_bindgen(getter)]
    pub fn units(&self) -> Result<Ts<Units>> {
        to_js(&self.trainer.units().into())
    }

    #[wasm_bindgen(getter)]
    pub fn iteration(&self) -> u32 {
        self.trainer.iteration()
    }

    #[wasm_bindgen(getter)]
    pub fn evaluations(&self) -> f64 {
        self.trainer.evaluations()
    }

    #[wasm_bindgen(getter, js_name = stopReason)]
    pub fn stop_reason(&self) -> Result<Option<Ts<StopReason>>> {
        self.trainer.stop_reason().as_ref().map(to_js).transpose()
    }
}

fn send(parts: Array, give_out: &Function) -> Result<()> {
    match parts.length() == 0 || give_out.call1(&JsValue::NULL, &parts).is_ok() {
        true => Ok(()),
        false => Err(JsError::new("A mini-batch could not be shared out.")),
    }
}

impl Trainer {
    fn kl(&mut self) -> &mut KlTrainer {
        match &mut self.trainer {
            AnyTrainer::Kl(trainer) => trainer,
            AnyTrainer::Dictionary(_) => unreachable!("only KL's pool calls this"),
        }
    }

    fn dictionary(&mut self) -> &mut DictionaryTrainer {
        match &mut self.trainer {
            AnyTrainer::Dictionary(trainer) => trainer,
            AnyTrainer::Kl(_) => unreachable!("only a dictionary's pool calls this"),
        }
    }

    fn add_up(&mut self, sums: &[Float64Array]) -> Result<(Measurement, Sums)> {
        let sums = sums.iter().map(read_sums).reduce(Sums::merge);
        let passes = self.gathered.take().zip(sums);
        let (activity, sums) = passes.ok_or_else(|| JsError::new("a pass is missing"))?;
        Ok((sums.measurement(&activity), sums))
    }
}
