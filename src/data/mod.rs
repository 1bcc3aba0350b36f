//! From a [`Source`] to the [`Dataset`] that training sees. Start reading at [`prepare()`].
//!
//! The planes of a picture are an `Array3<f32>` indexed by channel, row and column. Statistics are
//! gathered block by block, so no step needs all the examples at once.

mod examples;
mod fingerprint;
mod inverse_root;
mod moments;
pub mod normalise;
pub mod patches;
pub mod picture;
mod planted;
mod preparation;
mod prepare;
pub mod progress;
pub mod range;
mod source;
pub mod spectrum;
pub mod steepness;
mod tile;
pub mod zca;

pub use examples::Examples;
pub use fingerprint::Fingerprint;
pub(crate) use moments::{Moments, median};
pub use picture::Picture;
pub use planted::{Planted, PlantedSizes, planted};
pub use preparation::{Preparation, Scaling};
pub use prepare::{Dataset, PrepareOptions, prepare, prepare_picture, prepare_with};
pub use source::{Provenance, Source};
pub use tile::{Order, Tile, square};
