//! Data preparation. Examples stay in JavaScript's memory and pass through ours a block at a time,
//! because a WebAssembly memory never shrinks.

use js_sys::Float32Array;
use ndarray::{Array2, Array3, ArrayViewMut2};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::data::normalise::{self, Spread};
use crate::data::patches::{self, Place};
use crate::data::zca::{Moments, Zca};
use crate::data::{picture, spectrum};
use crate::random::{Stream, generator};

const BLOCK_EXAMPLES: usize = 512;

/// A picture's channels, one after another and each row by row.
#[derive(Serialize)]
struct Planes {
    width: usize,
    height: usize,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pixels: Float32Array,
}

#[wasm_bindgen(typescript_custom_section)]
const PLANES: &str =
    "export interface Planes { width: number; height: number; pixels: Float32Array }";

fn planes(picture: Array3<f32>) -> Result<JsValue, JsError> {
    let (_, height, width) = picture.dim();
    let rows = picture.as_standard_layout();
    let pixels = rows.as_slice().expect("standard layout").into();
    Ok(serde_wasm_bindgen::to_value(&Planes {
        width,
        height,
        pixels,
    })?)
}

fn picture_from(pixels: Vec<f32>, width: usize, height: usize) -> Array3<f32> {
    let channels = pixels.len() / (width * height);
    Array3::from_shape_vec((channels, height, width), pixels).expect("whole channels")
}

#[wasm_bindgen(js_name = decodeScene, unchecked_return_type = "Planes")]
pub fn decode_scene(jpeg: &[u8]) -> Result<JsValue, JsError> {
    let damaged = |_| JsError::new("The download of the scenes was damaged: try again.");
    planes(picture::decode_scene(jpeg).map_err(damaged)?)
}

#[wasm_bindgen(js_name = preparePlanes, unchecked_return_type = "Planes")]
pub fn prepare_planes(
    pixels: Vec<f32>,
    width: usize,
    height: usize,
    channels: usize,
    resolution: usize,
    whiten: bool,
) -> Result<JsValue, JsError> {
    let converted = picture::with_channels(picture_from(pixels, width, height), channels);
    let reduced = picture::fit_within(converted, resolution);
    planes(if whiten {
        spectrum::whiten(reduced.view())
    } else {
        reduced
    })
}

/// Knows where every patch lies, and cuts those of one picture at a time.
#[wasm_bindgen]
pub struct PatchCutter {
    sizes: Vec<(usize, usize)>,
    side: usize,
    /// For each picture, its patches with their positions among the examples.
    places: Vec<Vec<(u32, Place)>>,
}

#[wasm_bindgen]
impl PatchCutter {
    #[wasm_bindgen(constructor)]
    pub fn new(
        widths: Vec<usize>,
        heights: Vec<usize>,
        side: usize,
        count: usize,
        seed: u32,
        held_out: bool,
    ) -> Result<PatchCutter, JsError> {
        let sizes: Vec<_> = heights.into_iter().zip(widths).collect();
        let stream = if held_out {
            Stream::HeldOutPatches
        } else {
            Stream::Patches
        };
        let too_small = format!("No image is as large as a patch of {side}×{side} pixels.");
        let drawn = patches::draw_places(&sizes, side, count, &mut generator(seed, stream))
            .ok_or_else(|| JsError::new(&too_small))?;
        let mut places = vec![Vec::new(); sizes.len()];
        for (position, place) in (0..).zip(drawn) {
            places[place.picture as usize].push((position, place));
        }
        Ok(Self {
            sizes,
            side,
            places,
        })
    }

    pub fn cut(&self, index: usize, pixels: Vec<f32>, examples: &Float32Array) {
        let (height, width) = self.sizes[index];
        let picture = picture_from(pixels, width, height);
        let mut example = vec![0.0; picture.dim().0 * self.side * self.side];
        let visible = example.len() as u32;
        for &(position, place) in &self.places[index] {
            patches::cut(picture.view(), place, self.side, &mut example);
            let start = position * visible;
            examples
                .subarray(start, start + visible)
                .copy_from(&example);
        }
    }
}

#[wasm_bindgen(js_name = fitClip)]
pub fn fit_clip(examples: &Float32Array, visible: usize) -> Option<f64> {
    let mut spread = Spread::default();
    for block in blocks(examples, visible) {
        spread.add(&block.to_vec(), visible);
    }
    spread.clip()
}

#[wasm_bindgen(js_name = applyClip)]
pub fn apply_clip(examples: &Float32Array, visible: usize, clip: f64) {
    for block in blocks(examples, visible) {
        let mut values = block.to_vec();
        normalise::normalise(&mut values, visible, clip);
        block.copy_from(&values);
    }
}

/// The mean, followed by the matrix.
#[wasm_bindgen(js_name = fitZca)]
pub fn fit_zca(examples: &Float32Array, visible: usize) -> Option<Vec<f64>> {
    let mut moments = Moments::new(visible);
    for block in blocks(examples, visible) {
        moments.add(rows(&mut block.to_vec(), visible).view());
    }
    let Zca { mean, matrix } = moments.zca()?;
    let entries = matrix.into_iter().map(f64::from);
    Some(mean.into_iter().chain(entries).collect())
}

#[wasm_bindgen(js_name = applyZca)]
pub fn apply_zca(examples: &Float32Array, mean: Vec<f64>, matrix: Vec<f32>) {
    let visible = mean.len();
    let zca = Zca {
        mean: mean.into(),
        matrix: Array2::from_shape_vec((visible, visible), matrix).expect("v·v entries"),
    };
    for block in blocks(examples, visible) {
        let mut values = block.to_vec();
        zca.apply(rows(&mut values, visible));
        block.copy_from(&values);
    }
}

fn blocks(examples: &Float32Array, visible: usize) -> impl Iterator<Item = Float32Array> {
    let step = BLOCK_EXAMPLES * visible;
    let starts = (0..examples.length()).step_by(step);
    starts.map(move |start| examples.subarray(start, start + step as u32))
}

fn rows(values: &mut [f32], visible: usize) -> ArrayViewMut2<'_, f32> {
    ArrayViewMut2::from_shape((values.len() / visible, visible), values).expect("whole examples")
}
