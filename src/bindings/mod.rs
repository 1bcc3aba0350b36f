//! What JavaScript calls. It only converts: the types that cross are generated from the Rust ones.

#[cfg(feature = "engine")]
mod appearance;
#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "engine")]
mod data;
#[cfg(feature = "engine")]
mod dictionary;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "engine")]
mod measures;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod shard;
#[cfg(feature = "engine")]
mod trainer;

use std::any::type_name;

use js_sys::{Array, ArrayBuffer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::{Serializer, from_value};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Model;
use crate::data::Preparation;
use crate::data::picture::into_rows;

type Result<T> = std::result::Result<T, JsError>;

fn from_js<T: Tsify + DeserializeOwned>(value: Ts<T>) -> Result<T> {
    let value = JsValue::from(value);
    // serde would take an array for an object, and its method `values` for the field.
    let is_array = Array::is_array(&value) || ArrayBuffer::is_view(&value);
    match is_array || value.has_type::<ArrayBuffer>() {
        true => Err(invalid(
            type_name::<T>(),
            "it must be an object with named fields, not an array",
        )),
        false => from_value(value).map_err(|cause| invalid(type_name::<T>(), &cause.to_string())),
    }
}

/// Names the argument as TypeScript does: `Examples` for `sparse_autoencoder::data::Examples`.
fn invalid(path: &str, cause: &str) -> JsError {
    let path = path.split('<').next().unwrap_or(path);
    let name = path.rsplit(':').next().unwrap_or(path);
    let cause = cause.trim_start_matches("Error: ").trim_end_matches('.');
    JsError::new(&format!("Invalid {name}: {cause}."))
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
