//! The autoencoder as the tutorial states it: θ, the cost, and the numerical gradient check.

pub mod cost;
pub mod gradient_check;
mod parameters;

pub use cost::{Cost, Penalties};
pub use parameters::{Decoder, Parameters, ParametersMut, Shape};
