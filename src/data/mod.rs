//! From photographs to training examples: reduce, whiten, cut patches, normalise.
//!
//! A picture is an `Array3<f32>` indexed by channel, row and column. Examples lie in a flat slice,
//! one after another. Statistics are gathered block by block, so no step needs them all at once.

pub mod normalise;
pub mod patches;
pub mod picture;
pub mod spectrum;
pub mod steepness;
pub mod zca;
