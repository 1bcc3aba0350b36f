//! Hugging Face's safetensors: a header in JSON, and then named arrays, each row by row.

use std::borrow::Cow;

use ndarray::ArrayViewD;
use safetensors::{Dtype, View, serialize};

/// The arrays are written as float32.
pub fn write<'a>(arrays: impl IntoIterator<Item = (&'a str, ArrayViewD<'a, f64>)>) -> Vec<u8> {
    let tensors = arrays
        .into_iter()
        .map(|(name, array)| (name, Singles(array)));
    serialize(tensors, None).expect("a few names fit in a header")
}

/// Converts an array only when its turn comes, so that one copy is held at a time.
struct Singles<'a>(ArrayViewD<'a, f64>);

impl View for Singles<'_> {
    fn dtype(&self) -> Dtype {
        Dtype::F32
    }

    fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    fn data(&self) -> Cow<'_, [u8]> {
        let mut bytes = Vec::with_capacity(self.data_len());
        for row in self.0.rows() {
            row.iter()
                .for_each(|&value| bytes.extend((value as f32).to_le_bytes()));
        }
        bytes.into()
    }

    fn data_len(&self) -> usize {
        self.0.len() * size_of::<f32>()
    }
}
