//! The sparse autoencoder of Stanford's UFLDL tutorial. Start reading at [`model::cost`].

#![deny(unsafe_code)]

pub mod data;
pub mod kernel;
pub mod model;
pub mod optimize;
pub mod random;
pub mod trainer;

#[cfg(feature = "files")]
pub mod check;
#[cfg(feature = "files")]
pub mod formats;
#[cfg(feature = "files")]
pub mod intake;

#[cfg(target_arch = "wasm32")]
mod bindings;
