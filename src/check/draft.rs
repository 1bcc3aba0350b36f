//! The choices that someone makes in writing the cost function. A mistake changes some of them.

use crate::intake::Packing;
use crate::model::{Decoder, Penalties};

/// What stands for ρ̂ in the sparsity term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Mean,
    Sum,
    EachExample,
}

/// Factors are relative to the right formulas. Arrays of four follow the blocks of θ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draft {
    /// m, for mistakes to multiply by.
    pub examples: f64,
    /// The factor on the squared error, or on δ3.
    pub error: f64,
    /// The factor on weight decay, λ included.
    pub decay: f64,
    pub decayed: [bool; 4],
    /// The factor on the sparsity term, apart from β.
    pub sparsity: f64,
    pub beta: f64,
    /// The factors on the ρ part and the 1 − ρ part of KL, or of its derivative.
    pub kl_parts: [f64; 2],
    pub activation: Activation,
    /// Whether δ3 is multiplied by a3 ∘ (1 − a3).
    pub output_slope: bool,
    /// Whether the sparsity term in δ2 is multiplied by a2 ∘ (1 − a2).
    pub sparsity_slope: bool,
    /// The factor on each gradient's mean over the examples.
    pub means: [f64; 4],
    pub biases_summed: bool,
    pub packing: Packing,
}

impl Draft {
    pub fn right(
        penalties: Penalties,
        decoder: Decoder,
        examples: usize,
        packing: Packing,
    ) -> Self {
        Self {
            examples: examples as f64,
            error: 1.0,
            decay: penalties.lambda,
            decayed: [true, true, false, false],
            // Without a ρ there is no sparsity term, whatever a mistake does to β.
            sparsity: if penalties.rho > 0.0 { 1.0 } else { 0.0 },
            beta: penalties.beta,
            kl_parts: [1.0, 1.0],
            activation: Activation::Mean,
            output_slope: decoder == Decoder::Sigmoid,
            sparsity_slope: true,
            means: [1.0; 4],
            biases_summed: true,
            packing,
        }
    }
}
