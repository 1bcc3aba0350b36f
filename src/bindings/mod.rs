//! What JavaScript calls. It only converts: the types that cross are generated from the Rust ones.

#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "engine")]
mod data;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod shard;
#[cfg(feature = "engine")]
mod trainer;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Model;
use crate::data::Preparation;
use crate::data::picture::into_rows;

type Result<T> = std::result::Result<T, JsError>;

fn from_js<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    Ok(serde_wasm_bindgen::from_value(value.into())?)
}

fn to_js<T: Tsify + Serialize>(value: &T) -> Result<Ts<T>> {
    let plain = (Serializer::new().serialize_missing_as_null(true)).serialize_maps_as_objects(true);
    Ok(Ts::new_unchecked(value.serialize(&plain)?))
}

#[cfg(feature = "engine")]
#[derive(Serialize, Tsify)]
#[tsify(type = "Float64Array")]
struct Doubles(#[serde(with = "crate::floats::doubles")] Vec<f64>);

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Both modules have this, so that a thread needs no second one to draw filters.
#[wasm_bindgen(js_name = filterWeights)]
pub fn filter_weights(model: Ts<Model>, preparation: Ts<Preparation>) -> Result<Vec<f32>> {
    Ok(into_rows(from_js(model)?.filters(&from_js(preparation)?)?))
}
