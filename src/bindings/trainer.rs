//! The trainer, which names each θ and adds up what the shards make of it.

use js_sys::{Float32Array, Float64Array};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use super::shard::{copy_examples, example_count, read_activity, read_sums};
use crate::kernel::{Activity, Sums};
use crate::trainer::{self, Counts, sample_indices};

#[wasm_bindgen]
pub struct Trainer {
    trainer: trainer::Trainer,
    /// From `gather`, for the `tell` that follows.
    gathered: Option<Activity>,
}

#[wasm_bindgen]
impl Trainer {
    #[wasm_bindgen(constructor)]
    pub fn new(
        shape: JsValue,
        penalties: JsValue,
        method: JsValue,
        seed: u32,
        examples: &Float32Array,
    ) -> Result<Trainer, JsError> {
        let shape = from_value(shape)?;
        let sample: Vec<f32> = sample_indices(example_count(shape, examples))
            .into_iter()
            .flat_map(|index| copy_examples(shape, examples, index, 1))
            .collect();
        let trainer = trainer::Trainer::new(
            shape,
            from_value(penalties)?,
            from_value(method)?,
            seed,
            &sample,
        );
        Ok(Self {
            trainer,
            gathered: None,
        })
    }

    pub fn restart(&mut self, theta: Vec<f64>, iteration: u32, evaluations: u32) {
        self.trainer.restart(
            theta,
            Counts {
                iteration,
                evaluations,
            },
        );
    }

    #[wasm_bindgen(js_name = setPenalties)]
    pub fn set_penalties(&mut self, penalties: JsValue) -> Result<(), JsError> {
        self.trainer.set_penalties(from_value(penalties)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setMethod)]
    pub fn set_method(&mut self, method: JsValue) -> Result<(), JsError> {
        self.trainer.set_method(from_value(method)?);
        Ok(())
    }

    pub fn ask(&mut self) -> Option<Float64Array> {
        self.trainer.ask().map(Float64Array::from)
    }

    /// Takes every shard's activity, and returns the sparsity slopes for their second pass.
    pub fn gather(&mut self, activities: Vec<Float64Array>) -> Result<Vec<f64>, JsError> {
        let activity = activities.iter().map(read_activity).reduce(Activity::merge);
        let activity = self
            .gathered
            .insert(activity.ok_or_else(|| JsError::new("no shards"))?);
        Ok(activity.sparsity_slopes(self.trainer.penalties()))
    }

    /// Takes every shard's sums, and returns the curve's new point, if there is one.
    pub fn tell(&mut self, sums: Vec<Float64Array>) -> Result<JsValue, JsError> {
        let sums = sums.iter().map(read_sums).reduce(Sums::merge);
        let (activity, sums) = self
            .gathered
            .take()
            .zip(sums)
            .ok_or_else(|| JsError::new("a pass is missing"))?;
        let trainer = &mut self.trainer;
        let (cost, gradient) = sums.finish(
            trainer.shape(),
            trainer.penalties(),
            trainer.trial(),
            &activity,
        );
        Ok(to_value(&trainer.tell(activity, cost, gradient))?)
    }

    pub fn theta(&self) -> Float64Array {
        self.trainer.theta().into()
    }

    #[wasm_bindgen(js_name = rhoHat)]
    pub fn rho_hat(&self) -> Option<Vec<f64>> {
        self.trainer.activity().map(Activity::rho_hat)
    }

    pub fn collapsed(&self) -> Result<JsValue, JsError> {
        Ok(to_value(&self.trainer.activity().map(Activity::collapsed))?)
    }

    #[wasm_bindgen(getter)]
    pub fn iteration(&self) -> u32 {
        self.trainer.counts().iteration
    }

    #[wasm_bindgen(getter)]
    pub fn evaluations(&self) -> u32 {
        self.trainer.counts().evaluations
    }

    #[wasm_bindgen(js_name = stopReason)]
    pub fn stop_reason(&self) -> Result<JsValue, JsError> {
        Ok(to_value(&self.trainer.stop_reason())?)
    }
}
