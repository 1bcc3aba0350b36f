//! The only module that knows wasm-bindgen. It converts types and returns errors as values.

#[cfg(feature = "bench")]
mod bench;
#[cfg(feature = "files")]
mod check;
#[cfg(feature = "engine")]
mod data;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "engine")]
mod model;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
