//! The autoencoders as their formulas state them: θ, the costs, and the numerical gradient check.

pub mod cost;
pub mod dictionary;
pub mod gradient_check;
mod parameters;
pub mod product;

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use cost::{Cost, Penalties};
pub use parameters::{
    Block, Decoder, Parameters, ParametersMut, Shape, Sparsity, other_layer_size,
};

use crate::error::{Result, ensure, error};
use crate::floats::doubles;
use crate::text::first_not_finite;

/// A network and its weights. Every method refuses a θ or examples that do not fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Model {
    pub visible: usize,
    pub hidden: usize,
    pub decoder: Decoder,
    /// It is KL where this is left out.
    #[serde(default, skip_serializing_if = "Sparsity::is_kl")]
    pub sparsity: Sparsity,
    /// For top-k, how many units stay on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// `[W1(:); W2(:); b1; b2]`, each matrix column by column. W1 is h×v and W2 is v×h.
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub theta: Vec<f64>,
}

impl Model {
    pub fn new(shape: Shape, theta: Vec<f64>) -> Result<Self> {
        let model = Self::unchecked(shape, theta);
        model.parameters()?;
        Ok(model)
    }

    pub(crate) fn unchecked(shape: Shape, theta: Vec<f64>) -> Self {
        Self {
            visible: shape.visible,
            hidden: shape.hidden,
            decoder: shape.decoder,
            sparsity: shape.sparsity,
            k: shape.k,
            theta,
        }
    }

    /// The exercise's start: weights uniform in ±√(6/(v+h+1)), and zero biases.
    pub fn random(shape: Shape, seed: u32) -> Result<Self> {
        Self::new(shape, shape.check()?.initial_theta(seed))
    }

    pub fn shape(&self) -> Shape {
        Shape {
            sparsity: self.sparsity,
            k: self.k,
            ..Shape::new(self.visible, self.hidden, self.decoder)
        }
    }

    /// W1, W2, b1 and b2.
    pub fn parameters(&self) -> Result<Parameters<'_, f64>> {
        let shape = self.shape().check()?;
        let (entries, needed) = (self.theta.len(), shape.parameter_count());
        let (v, h) = (self.visible, self.hidden);
        ensure!(
            entries == needed,
            "θ has {entries} entries, but a {v} → {h} model needs {needed}."
        );
        match first_not_finite(&self.theta) {
            Some((at, value)) => Err(error!("Entry {} of θ is {value}.", at + 1)),
            None => Ok(shape.split(&self.theta)),
        }
    }

    /// The model with all hidden units removed but `units`, which it holds in that order.
    pub fn keep_units(&self, units: &[usize]) -> Result<Self> {
        let all = self.parameters()?;
        let exist = units.iter().all(|&unit| unit < self.hidden);
        ensure!(exist, "The model has only {} hidden units.", self.hidden);
        let shape = Shape {
            hidden: units.len(),
            ..self.shape()
        }
        .check()?;
        let mut theta = vec![0.0; shape.parameter_count()];
        let mut kept = shape.split_mut(&mut theta);
        kept.w1.assign(&all.w1.select(Axis(0), units));
        kept.w2.assign(&all.w2.select(Axis(1), units));
        kept.b1.assign(&all.b1.select(Axis(0), units));
        kept.b2.assign(&all.b2);
        Self::new(shape, theta)
    }
}
