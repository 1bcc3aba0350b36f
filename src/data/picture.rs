//! A picture, and changing its colour and size.

use jpeg_decoder::{Decoder, Error};
use ndarray::{Array, Array2, Array3, ArrayView, ArrayView2, Axis, Dimension, Zip};
use resize::px::Gray;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::range::Range;
use crate::Floats;
use crate::error::ensure;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Picture {
    pub name: String,
    pub width: usize,
    pub height: usize,
    #[tsify(type = "1 | 3")]
    pub channels: usize,
    /// One channel after another, each row by row. A photograph's values lie in [0, 1].
    pub pixels: Floats,
    /// Whether its spectrum is flat already, as in the exercise's IMAGES.mat.
    pub whitened: bool,
}

impl Picture {
    pub fn from_planes(name: &str, planes: Array3<f32>, whitened: bool) -> Self {
        let (channels, height, width) = planes.dim();
        Self {
            name: name.into(),
            width,
            height,
            channels,
            pixels: into_rows(planes).into(),
            whitened,
        }
    }

    pub(crate) fn check(&self) -> crate::Result<()> {
        let (width, height, length) = (self.width, self.height, self.pixels.len());
        let expected = width.saturating_mul(height).saturating_mul(self.channels);
        ensure!(
            length > 0 && length == expected && [1, 3].contains(&self.channels),
            "An image of {width}×{height} pixels cannot have {length} values."
        );
        Ok(())
    }

    pub(crate) fn planes(&self) -> Array3<f32> {
        let shape = (self.channels, self.height, self.width);
        Array3::from_shape_vec(shape, self.pixels.all().into_owned()).expect("a checked picture")
    }
}

/// The values with the last index running fastest. Most arrays are so already, and are not copied.
pub(crate) fn into_rows<T: Copy + Default, D: Dimension>(mut values: Array<T, D>) -> Vec<T> {
    if !values.is_standard_layout() {
        values = in_rows(values.view());
    }
    let length = values.len();
    let (mut rows, start) = values.into_raw_vec_and_offset();
    rows.drain(..start.unwrap_or(0));
    rows.truncate(length);
    rows
}

/// A copy with the last index running fastest. It is far quicker than `as_standard_layout`.
pub(crate) fn in_rows<T: Copy + Default, D: Dimension>(values: ArrayView<T, D>) -> Array<T, D> {
    let mut rows = Array::from_elem(values.raw_dim(), T::default());
    rows.assign(&values);
    rows
}

/// Reads a bundled scene as RGB in [0, 1].
///
/// A browser's own decoder would need a canvas, whose pixels privacy modes perturb on purpose, and
/// then a seed would not repeat its run.
pub fn decode_scene(jpeg: &[u8]) -> Result<Array3<f32>, Error> {
    let mut decoder = Decoder::new(jpeg);
    let rgb = decoder.decode()?;
    let info = decoder.info().expect("a decoded image has a header");
    let mut planes = Vec::with_capacity(rgb.len());
    for channel in 0..3 {
        let pixels = rgb.chunks_exact(3);
        planes.extend(pixels.map(|pixel| f32::from(pixel[channel]) / 255.0));
    }
    let shape = (3, info.height.into(), info.width.into());
    Array3::from_shape_vec(shape, planes).map_err(|_| Error::Format("not a colour image".into()))
}

/// Turns a picture of one or three channels into one of `channels`.
pub fn with_channels(picture: Array3<f32>, channels: usize) -> Array3<f32> {
    let (present, height, width) = picture.dim();
    if present == channels {
        return picture;
    }
    if present == 1 {
        return Array3::from_shape_fn((channels, height, width), |(_, y, x)| picture[[0, y, x]]);
    }
    let [red, green, blue] = [0, 1, 2].map(|channel| picture.index_axis(Axis(0), channel));
    Zip::from(red)
        .and(green)
        .and(blue)
        .map_collect(|r, g, b| 0.299 * r + 0.587 * g + 0.114 * b)
        .insert_axis(Axis(0))
}

/// Reduces a picture until its shorter side is at most `resolution`.
pub fn fit_within(picture: Array3<f32>, resolution: usize) -> Array3<f32> {
    let (channels, height, width) = picture.dim();
    let shorter = height.min(width);
    if shorter <= resolution {
        return picture;
    }
    let scaled = |side: usize| (side * resolution + shorter / 2) / shorter;
    let (height, width) = (scaled(height), scaled(width));
    let mut reduced = Array3::zeros((channels, height, width));
    for (mut target, plane) in reduced.outer_iter_mut().zip(picture.outer_iter()) {
        target.assign(&reduce(plane, height, width));
    }
    reduced
}

/// Resamples one channel with a Lanczos filter. Panics if a side is zero.
fn reduce(plane: ArrayView2<f32>, height: usize, width: usize) -> Array2<f32> {
    let source = plane.as_standard_layout().mapv(Gray::new);
    let source = source.as_slice().expect("a standard layout");
    let mut target = vec![Gray::new(0.0); height * width];
    let (pixel, filter) = (resize::Pixel::GrayF32, resize::Type::Lanczos3);
    resize::new(plane.ncols(), plane.nrows(), width, height, pixel, filter)
        .and_then(|mut resizer| resizer.resize(source, &mut target))
        .expect("no side is zero");

    // The filter rings at edges, and its rounding would give a flat picture some contrast.
    let Range { low, high, .. } = Range::of(plane);
    Array2::from_shape_fn((height, width), |(y, x)| {
        target[y * width + x].value().max(low).min(high)
    })
}
