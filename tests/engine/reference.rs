//! Right answers that were computed outside this crate: see tests/fixtures/reference/README.md.

use serde::Deserialize;
use sparse_autoencoder::model::{Decoder, Penalties, Shape};

pub const EXERCISE: Shape = Shape {
    visible: 64,
    hidden: 25,
    decoder: Decoder::Sigmoid,
};
pub const DEFAULTS: Penalties = Penalties {
    lambda: 1e-4,
    beta: 3.0,
    rho: 0.01,
};

const NPY_HEADER: usize = 128;

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(flatten)]
    pub penalties: Penalties,
    pub theta: Vec<f64>,
    pub data: Vec<f64>,
    pub reconstruction: f64,
    pub decay: f64,
    pub sparsity: f64,
    pub cost: f64,
    pub gradient: Vec<f64>,
}

pub fn cases() -> Vec<Case> {
    serde_json::from_str(include_str!("../fixtures/reference/cost.json")).unwrap()
}

/// The first `count` of the 10,000 patches, one after another.
pub fn patches(count: usize) -> Vec<f32> {
    let rows = include_bytes!("../fixtures/reference/patches.npy")[NPY_HEADER..]
        .as_chunks()
        .0;
    (0..64 * count)
        .map(|i| f32::from_le_bytes(rows[i % 64 * 10_000 + i / 64]))
        .collect()
}

pub fn start(index: usize) -> Vec<f64> {
    let values = include_bytes!("../fixtures/reference/starts.npy")[NPY_HEADER..]
        .as_chunks()
        .0;
    let theta = values
        .chunks(EXERCISE.parameter_count())
        .nth(index)
        .unwrap();
    theta
        .iter()
        .map(|&bytes| f64::from_le_bytes(bytes))
        .collect()
}

/// The highest cost that counts as the classic result from a start.
pub fn classic_result(start: usize) -> f64 {
    let results: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/reference/training.json")).unwrap();
    results["patches"][start]["cost"].as_f64().unwrap() * 1.001
}
