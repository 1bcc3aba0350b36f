//! The function of [`crate::model::cost`] in f32 SIMD, which training uses.
//!
//! δ2 needs ρ̂, a mean over all examples, so an evaluation takes two passes. Each pass yields sums
//! that add up over [`Shard`]s, which lets several workers share the examples:
//!
//! 1. [`Shard::encode`] computes a2, and [`Activity`] turns its sums into ρ̂.
//! 2. [`Shard::backpropagate`] does the rest, and [`Sums`] turns its sums into cost and gradient.

mod batch;
mod batch_part;
mod block_products;
pub mod dictionary;
mod draw;
mod lanes;
mod limits;
mod product;
mod rows;
mod shard;
mod sums;
mod tile;
mod weights;

pub use batch::{Batch, BatchSums, LayerSums};
pub use draw::Draw;
pub use lanes::{multiply_add, sigmoids};
pub use product::product;
pub use shard::Shard;
pub use sums::{Activity, Measurement, Sums};

use crate::model::{Cost, Penalties};

/// Both passes over a shard that holds all the examples.
pub fn evaluate(
    shard: &mut Shard,
    penalties: Penalties,
    theta: &[f64],
) -> (Measurement, Cost, Vec<f64>) {
    shard.load(theta);
    shard.encode(0..shard.block_count());
    let activity = shard.activity().clone();
    shard.begin_backpropagation(&activity.sparsity_slopes(penalties));
    shard.backpropagate(0..shard.block_count());
    let sums = shard.sums();
    let measurement = sums.measurement(&activity);
    let (cost, gradient) = sums.finish(shard.shape(), penalties, theta, &activity);
    (measurement, cost, gradient)
}
