//! The readable f64 model.

use js_sys::Float64Array;
use ndarray::{Array2, ArrayView2};
use serde::Serialize;
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use crate::model::cost::evaluate;
use crate::model::{Cost, Penalties, Shape, gradient_check};

/// Serialises as a typed array, where a `Vec` would become a slow JavaScript array.
#[derive(Serialize)]
struct Numbers(#[serde(with = "serde_wasm_bindgen::preserve")] Float64Array);

impl From<&[f64]> for Numbers {
    fn from(values: &[f64]) -> Self {
        Self(values.into())
    }
}

impl From<Array2<f64>> for Numbers {
    /// One example after another.
    fn from(matrix: Array2<f64>) -> Self {
        matrix.t().iter().copied().collect::<Vec<_>>()[..].into()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    z2: Numbers,
    a2: Numbers,
    z3: Numbers,
    a3: Numbers,
    rho_hat: Numbers,
    delta3: Numbers,
    delta2: Numbers,
    gradient: Numbers,
    cost: Cost,
}

#[derive(Serialize)]
struct CostAndGradient {
    cost: Cost,
    gradient: Numbers,
}

#[wasm_bindgen(js_name = randomSeed)]
pub fn random_seed() -> Result<u32, JsError> {
    getrandom::u32().map_err(|error| JsError::new(&format!("No random seed: {error}.")))
}

#[wasm_bindgen(js_name = initialTheta)]
pub fn initial_theta(shape: JsValue, seed: u32) -> Result<Vec<f64>, JsError> {
    Ok(from_value::<Shape>(shape)?.initial_theta(seed))
}

#[wasm_bindgen(js_name = costAndGradient)]
pub fn cost_and_gradient(
    shape: JsValue,
    penalties: JsValue,
    theta: &[f64],
    examples: &[f64],
) -> Result<JsValue, JsError> {
    let evaluation = with_arguments(evaluate, shape, penalties, theta, examples)?;
    Ok(to_value(&CostAndGradient {
        cost: evaluation.cost,
        gradient: evaluation.gradient[..].into(),
    })?)
}

#[wasm_bindgen]
pub fn trace(
    shape: JsValue,
    penalties: JsValue,
    theta: &[f64],
    examples: &[f64],
) -> Result<JsValue, JsError> {
    let evaluation = with_arguments(evaluate, shape, penalties, theta, examples)?;
    Ok(to_value(&Trace {
        z2: evaluation.layers.z2.into(),
        a2: evaluation.layers.a2.into(),
        z3: evaluation.layers.z3.into(),
        a3: evaluation.layers.a3.into(),
        rho_hat: evaluation.rho_hat[..].into(),
        delta3: evaluation.delta3.into(),
        delta2: evaluation.delta2.into(),
        gradient: evaluation.gradient[..].into(),
        cost: evaluation.cost,
    })?)
}

#[wasm_bindgen(js_name = checkGradient)]
pub fn check_gradient(
    shape: JsValue,
    penalties: JsValue,
    theta: &[f64],
    examples: &[f64],
) -> Result<JsValue, JsError> {
    let check = gradient_check::check_gradient;
    Ok(to_value(&with_arguments(
        check, shape, penalties, theta, examples,
    )?)?)
}

fn with_arguments<T>(
    compute: fn(Shape, Penalties, &[f64], ArrayView2<f64>) -> T,
    shape: JsValue,
    penalties: JsValue,
    theta: &[f64],
    examples: &[f64],
) -> Result<T, JsError> {
    let shape: Shape = from_value(shape)?;
    Ok(compute(
        shape,
        from_value(penalties)?,
        theta,
        shape.examples(examples),
    ))
}
