//! Right answers that were computed outside this crate: see tests/fixtures/reference/README.md.

use serde::Deserialize;
use sparse_autoencoder::Examples;
use sparse_autoencoder::model::{Cost, Decoder, Model, Penalties, Shape};

pub const EXERCISE: Shape = Shape::new(64, 25, Decoder::Sigmoid);
pub const DEFAULTS: Penalties = Penalties::kl(1e-4, 3.0, 0.01);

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

#[derive(Deserialize)]
pub struct DictionaryCase {
    pub name: String,
    visible: usize,
    hidden: usize,
    k: Option<usize>,
    l1: Option<f64>,
    theta: Vec<f64>,
    data: Vec<f32>,
    cost: Cost,
    gradient: Vec<f64>,
    pub activations: Vec<f64>,
    pub measures: Measures,
}

#[derive(Deserialize)]
pub struct Measures {
    pub unexplained: f64,
    pub active: f64,
    pub dead: usize,
    pub twins: usize,
}

impl DictionaryCase {
    pub fn model(&self) -> Model {
        Model::new(
            Shape::dictionary(self.visible, self.hidden, self.k),
            self.theta.clone(),
        )
        .unwrap()
    }

    pub fn examples(&self) -> Examples {
        Examples::new(self.visible, self.data.clone()).unwrap()
    }
}

pub fn dictionary_cases() -> Vec<DictionaryCase> {
    let file = include_str!("../fixtures/reference/dictionary.json");
    let mut file: serde_json::Value = serde_json::from_str(file).unwrap();
    serde_json::from_value(file["cases"].take()).unwrap()
}

/// A case of any model.
pub struct Solved {
    pub name: String,
    pub model: Model,
    pub examples: Examples,
    pub penalties: Penalties,
    pub cost: Cost,
    pub gradient: Vec<f64>,
}

pub fn solved() -> Vec<Solved> {
    let kl = cases().into_iter().map(|case| Solved {
        examples: Examples::new(
            case.shape.visible,
            case.data.iter().map(|&x| x as f32).collect(),
        )
        .unwrap(),
        cost: Cost::new(case.reconstruction, case.decay, case.sparsity),
        model: Model::new(case.shape, case.theta).unwrap(),
        name: case.name,
        penalties: case.penalties,
        gradient: case.gradient,
    });
    let dictionaries = dictionary_cases().into_iter().map(|case| Solved {
        model: case.model(),
        examples: case.examples(),
        penalties: Penalties {
            l1: case.l1,
            ..DEFAULTS
        },
        name: case.name,
        cost: case.cost,
        gradient: case.gradient,
    });
    kl.chain(dictionaries).collect()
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

pub fn relative_error(actual: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    let gap: f64 = actual
        .iter()
        .zip(expected)
        .map(|(a, e)| (a - e).powi(2))
        .sum();
    let size: f64 = expected.iter().map(|e| e * e).sum();
    (gap / size.max(f64::MIN_POSITIVE)).sqrt()
}

pub fn widen(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}
