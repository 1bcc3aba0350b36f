//! The measures of a model, and the data on which they can be checked.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::shard::has_passed;
use super::{Doubles, Result, from_js, to_js};
use crate::data::{self, Planted, PlantedSizes, Preparation};
use crate::measures::{self, Found, Measures, Neighbour};
use crate::{Examples, Model};

#[wasm_bindgen]
pub struct Meter {
    meter: measures::Meter,
    examples: Examples,
}

#[wasm_bindgen]
impl Meter {
    #[wasm_bindgen(constructor)]
    pub fn new(model: Ts<Model>, examples: Ts<Examples>, strongest: usize) -> Result<Meter> {
        let examples = from_js(examples)?;
        let meter = measures::Meter::new(from_js(model)?, &examples, strongest)?;
        Ok(Self { meter, examples })
    }

    /// Works until it has the measures, or the clock passes `deadline`.
    pub fn advance(&mut self, deadline: f64) -> Result<Option<Ts<Measures>>> {
        loop {
            let measures = self.meter.advance(&self.examples);
            if measures.is_some() || has_passed(deadline) {
                return measures.as_ref().map(to_js).transpose();
            }
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Moments {
    mean: Doubles,
    /// The mean of ‖x − mean‖², which is the error of a model that ignores its input.
    variance: f64,
}

#[wasm_bindgen]
pub fn moments(examples: Ts<Examples>) -> Result<Ts<Moments>> {
    let examples = from_js(examples)?;
    examples.check_size()?;
    let moments = data::Moments::of_any(&examples);
    to_js(&Moments {
        mean: Doubles(moments.mean()),
        variance: moments.variance(),
    })
}

#[wasm_bindgen(js_name = findDirections)]
pub fn find_directions(
    model: Ts<Model>,
    preparation: Ts<Preparation>,
    directions: Ts<Examples>,
) -> Result<Ts<Found>> {
    to_js(&from_js(model)?.find_directions(&from_js(preparation)?, &from_js(directions)?)?)
}

#[wasm_bindgen(js_name = nearestWithout)]
pub fn nearest_without(
    model: Ts<Model>,
    examples: Ts<Examples>,
    example: usize,
    unit: usize,
    count: usize,
) -> Result<Vec<Ts<Neighbour>>> {
    let nearest = from_js(model)?.nearest_without(&from_js(examples)?, example, unit, count)?;
    nearest.iter().map(to_js).collect()
}

#[wasm_bindgen]
pub fn planted(seed: u32, sizes: Ts<PlantedSizes>) -> Result<Ts<Planted>> {
    to_js(&data::planted(seed, from_js(sizes)?)?)
}
