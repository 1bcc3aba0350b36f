//! The only module that knows wasm-bindgen. It converts types and returns errors as values.

#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "files")]
mod check;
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

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
