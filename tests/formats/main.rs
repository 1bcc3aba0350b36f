//! The readers, on files that Octave, NumPy and h5py wrote (see tests/fixtures/formats/make.*).

#![cfg(all(feature = "files", not(target_arch = "wasm32")))]

mod altered;
mod arrays;
mod export;
mod format_1;
mod limits;
mod pieces;
mod public;
mod tables;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use sparse_autoencoder::formats::{self, Error};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/tests/fixtures/{path}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn refusal(bytes: &[u8]) -> Error {
    formats::read(bytes).expect_err("the file should be refused")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// An IDX file of bytes.
fn idx(shape: &[u32], values: &[u8]) -> Vec<u8> {
    let sides = shape.iter().flat_map(|side| side.to_be_bytes());
    [0, 0, 8, shape.len() as u8]
        .into_iter()
        .chain(sides)
        .chain(values.iter().copied())
        .collect()
}
