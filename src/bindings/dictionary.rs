//! A dictionary's parts of mini-batches, which pass straight between its memory and a message.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use crate::kernel::dictionary;

#[wasm_bindgen]
#[derive(Default)]
pub struct PartEvaluator(dictionary::PartEvaluator);

#[wasm_bindgen]
impl PartEvaluator {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The sums of a part, for `Trainer.takeBackParts`.
    #[wasm_bindgen(js_name = evaluatePart)]
    pub fn evaluate_part(&mut self, part: &Float32Array) -> Float32Array {
        let sums = self.0.evaluate(part.length() as usize, &mut reader(part));
        message(&sums, Some(part))
    }
}

/// It takes the memory of a `spent` message if that is enough. Each thread would otherwise hold
/// several old ones, as large as the model, until its collector came round.
pub(super) fn message(pieces: &[&[f32]], spent: Option<&Float32Array>) -> Float32Array {
    let length = pieces.iter().map(|piece| piece.len()).sum::<usize>() as u32;
    let message = match spent.map(|spent| Float32Array::new(&spent.buffer())) {
        Some(room) if room.length() >= length => room.subarray(0, length),
        _ => Float32Array::new_with_length(length),
    };
    let mut at = 0;
    for piece in pieces {
        message
            .subarray(at, at + piece.len() as u32)
            .copy_from(piece);
        at += piece.len() as u32;
    }
    message
}

pub(super) fn reader(message: &Float32Array) -> impl FnMut(&mut [f32]) {
    let mut at = 0;
    move |piece| {
        message.subarray(at, at + piece.len() as u32).copy_to(piece);
        at += piece.len() as u32;
    }
}
