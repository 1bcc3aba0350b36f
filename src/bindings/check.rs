//! The checker of a learner's implementation.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::check;
use crate::formats::{self, mat, npz};

#[wasm_bindgen(js_name = checkWorkspace)]
pub fn check_workspace(bytes: &[u8]) -> Result<JsValue, JsError> {
    let variables = formats::read_variables(bytes)?;
    Ok(check::check(&variables)?.serialize(&Serializer::json_compatible())?)
}

#[wasm_bindgen(js_name = testProblemMat)]
pub fn test_problem_mat() -> Vec<u8> {
    mat::write(&check::test_problem())
}

#[wasm_bindgen(js_name = testProblemNpz)]
pub fn test_problem_npz() -> Vec<u8> {
    npz::write(&check::test_problem())
}
