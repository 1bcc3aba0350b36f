//! From a decoded picture to a small upright one.

use ndarray::{Array3, ArrayView1, Axis};

use super::{SHORTER_SIDE, context::not_finite};
use crate::Result;
use crate::data::picture::fit_within;
use crate::data::range::Range;
use crate::formats::{Orientation, Raster, Samples};

/// Averaging blocks is quick and needs no full-size copy, but it aliases. So it stops at this many
/// times the final size, and a Lanczos filter does the rest.
const LEFT_FOR_THE_FILTER: usize = 2;

/// Gives grey or RGB in [0, 1], indexed by channel, row and column. What is transparent is white.
pub fn read_photograph(raster: &Raster) -> Result<Array3<f32>> {
    let averaged = match &raster.samples {
        Samples::Bytes(samples) => average_blocks(raster, samples, 255.0, 255.0),
        Samples::Words(samples) => {
            average_blocks(raster, samples, white_level(raster, samples), 65535.0)
        }
        Samples::Floats(samples) => {
            if let Some(at) = samples.iter().position(|value| !value.is_finite()) {
                let pixel = at / raster.channels;
                let place = [pixel / raster.width, pixel % raster.width];
                return Err(not_finite("a NaN or an infinite value", &place));
            }
            let range = Range::of(ArrayView1::from(samples));
            average_blocks(raster, samples, 1.0, 1.0)
                .mapv_into(|value| range.to_unit(value).clamp(0.0, 1.0))
        }
    };
    Ok(upright(
        fit_within(averaged, SHORTER_SIDE),
        raster.orientation,
    ))
}

fn colour_channels(raster: &Raster) -> usize {
    if raster.channels < 3 { 1 } else { 3 }
}

/// Cameras and microscopes put 10, 12 or 14 bits in 16, which would look black against 65535.
fn white_level(raster: &Raster, samples: &[u16]) -> f32 {
    let pixels = samples.chunks_exact(raster.channels);
    let brightest = pixels
        .flat_map(|pixel| &pixel[..colour_channels(raster)])
        .max();
    let level = [0x3ff, 0xfff, 0x3fff]
        .into_iter()
        .find(|level| Some(level) >= brightest);
    level.unwrap_or(u16::MAX).into()
}

fn average_blocks<T: Copy + Into<f32>>(
    raster: &Raster,
    samples: &[T],
    white: f32,
    opaque: f32,
) -> Array3<f32> {
    let (channels, colours) = (raster.channels, colour_channels(raster));
    let block = (raster.width.min(raster.height) / (LEFT_FOR_THE_FILTER * SHORTER_SIDE)).max(1);
    let (height, width) = (raster.height / block, raster.width / block);
    let full_scale = white * (block * block) as f32;
    let row_length = raster.width * channels;
    let mut planes = vec![0.0; colours * height * width];
    let mut sums = vec![0.0_f32; row_length];
    for (y, band) in samples.chunks_exact(row_length * block).enumerate() {
        sums.fill(0.0);
        for row in band.chunks_exact(row_length) {
            if channels == colours {
                sums.iter_mut()
                    .zip(row)
                    .for_each(|(sum, &sample)| *sum += sample.into());
                continue;
            }
            for (sums, pixel) in sums
                .chunks_exact_mut(channels)
                .zip(row.chunks_exact(channels))
            {
                let alpha = pixel[colours].into() / opaque;
                for (sum, &sample) in sums.iter_mut().zip(pixel) {
                    *sum += alpha * sample.into() + (1.0 - alpha) * white;
                }
            }
        }
        for (x, columns) in sums.chunks_exact(block * channels).enumerate() {
            for colour in 0..colours {
                let sum: f32 = (0..block).map(|at| columns[at * channels + colour]).sum();
                planes[(colour * height + y) * width + x] = sum / full_scale;
            }
        }
    }
    Array3::from_shape_vec((colours, height, width), planes).expect("whole planes")
}

fn upright(mut picture: Array3<f32>, orientation: Orientation) -> Array3<f32> {
    let (transpose, flip_rows, flip_columns) = match orientation {
        Orientation::NoTransforms => return picture,
        Orientation::FlipHorizontal => (false, false, true),
        Orientation::Rotate180 => (false, true, true),
        Orientation::FlipVertical => (false, true, false),
        Orientation::Rotate90FlipH => (true, false, false),
        Orientation::Rotate90 => (true, false, true),
        Orientation::Rotate270FlipH => (true, true, true),
        Orientation::Rotate270 => (true, true, false),
    };
    if transpose {
        picture.swap_axes(1, 2);
    }
    if flip_rows {
        picture.invert_axis(Axis(1));
    }
    if flip_columns {
        picture.invert_axis(Axis(2));
    }
    picture.as_standard_layout().into_owned()
}
