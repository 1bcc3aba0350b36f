//! What only the benchmark calls: two yardsticks, and the optimiser on its own for the peers.

use std::hint::black_box;

use tsify::Ts;
use wasm_bindgen::prelude::*;
use wide::f32x4;

use super::{Result, from_js};
use crate::Optimizer;
use crate::kernel::multiply_add;
use crate::model::cost::evaluate;
use crate::model::{Penalties, Shape};
use crate::optimize::{Identity, Lbfgs, Outcome};

/// The readable cost function, in single precision.
#[wasm_bindgen]
pub struct Ndarray {
    shape: Shape,
    penalties: Penalties,
    examples: Vec<f32>,
}

#[wasm_bindgen]
impl Ndarray {
    #[wasm_bindgen(constructor)]
    pub fn new(shape: Ts<Shape>, penalties: Ts<Penalties>, examples: Vec<f32>) -> Result<Ndarray> {
        Ok(Self {
            shape: from_js(shape)?,
            penalties: from_js(penalties)?,
            examples,
        })
    }

    /// The cost, then the gradient.
    pub fn evaluate(&self, theta: &[f32]) -> Vec<f32> {
        let result = evaluate(
            self.shape,
            self.penalties,
            theta,
            self.shape.examples(&self.examples),
        );
        [&[result.cost.total as f32], &result.gradient[..]].concat()
    }
}

/// Does `count` multiply-adds that never leave the registers.
#[wasm_bindgen(js_name = multiplyAdds)]
pub fn multiply_adds(count: usize) -> f32 {
    // Enough independent chains to hide the latency, and few enough for sixteen registers.
    const CHAINS: usize = 12;
    const UNROLLED: usize = 4;
    let (factor, term) = black_box((f32x4::splat(0.5), f32x4::splat(1.0)));
    let mut chains = black_box([f32x4::ONE; CHAINS]);
    for _ in 0..count / (4 * CHAINS * UNROLLED) {
        for _ in 0..UNROLLED {
            // Not `map`: when that is not inlined, the chains go through memory.
            for chain in &mut chains {
                *chain = multiply_add(*chain, factor, term);
            }
        }
    }
    chains.into_iter().sum::<f32x4>().reduce_add()
}

/// The tutorial's L-BFGS, for a cost function that lives in JavaScript.
#[wasm_bindgen]
pub struct PlainLbfgs(Lbfgs);

#[wasm_bindgen]
impl PlainLbfgs {
    #[wasm_bindgen(constructor)]
    pub fn new(shape: Ts<Shape>, theta: Vec<f64>) -> Result<PlainLbfgs> {
        Ok(Self(Lbfgs::new(
            theta,
            Optimizer::Classic.options(from_js(shape)?),
        )))
    }

    pub fn ask(&mut self) -> Option<Vec<f64>> {
        self.0.ask(&Identity).map(<[f64]>::to_vec)
    }

    /// Whether the point was accepted.
    pub fn tell(&mut self, cost: f64, gradient: Vec<f64>) -> bool {
        self.0.tell(cost, gradient) != Outcome::Rejected
    }
}
