//! The engine's tests. They run natively, and in the browser on the real SIMD instructions.

mod appearance;
mod cost;
mod dictionary;
mod library;
mod minibatch;
mod models;
mod optimizer;
mod reference;
mod training;

// The tests never yield, and the driver gives up on a page whose own thread is busy for 30 seconds.
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);
