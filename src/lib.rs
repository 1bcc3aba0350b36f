//! Sparse autoencoders: that of Stanford's UFLDL tutorial, top-k and L1. Start reading at
//! [`model::cost`] and [`model::dictionary`].
//!
//! ```no_run
//! use sparse_autoencoder::{SavedRun, Settings, Source, prepare, train};
//!
//! let settings = Settings::default();
//! let data = prepare(&Source::open(["garden.jpg"])?, &settings)?;
//! train(&data, &settings)?.save("model.npz")?;
//!
//! let features = SavedRun::load("model.npz")?.model.encode(&data.examples)?;
//! # Ok::<(), sparse_autoencoder::Error>(())
//! ```
//!
//! What is named at the top level answers wrong sizes with an [`Error`]. The modules beneath it are
//! its parts, and trust their callers.

#![deny(unsafe_code)]

pub mod appearance;
pub mod data;
mod error;
mod floats;
mod inference;
pub mod kernel;
pub mod measures;
pub mod model;
pub mod optimize;
pub mod random;
pub mod run;
pub mod settings;
mod text;
pub mod trainer;
mod training;

#[cfg(feature = "files")]
pub mod check;
#[cfg(feature = "files")]
pub mod formats;
#[cfg(feature = "files")]
pub mod intake;

// No unit test calls them, and their exports would have the whole crate compiled a second time.
#[cfg(all(target_arch = "wasm32", not(test)))]
mod bindings;

pub use data::{Dataset, Examples, Order, Scaling, Source, Tile, prepare};
pub use error::{Error, Result};
pub use floats::Floats;
pub use measures::Measures;
pub use model::{Cost, Decoder, Model, Penalties, Shape, Sparsity};
pub use run::{ResumeOptions, Resumed, SavedRun};
pub use settings::{Optimizer, PresetName, Settings, Whitening};
pub use trainer::{Event, HistoryPoint};
pub use training::{Training, train};
