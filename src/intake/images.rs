//! Images that came as an array, and whether they are whitened already.

use ndarray::{ArrayView3, ArrayView4, s};

use super::decision::Whitened::{No, Yes};
use super::{SHORTER_SIDE, context::Context};
use crate::Result;
use crate::data::picture::{fit_within, in_rows};
use crate::data::range::Range;
use crate::data::{Picture, Source, steepness::steepness};

/// Midway, on a log scale, between the steepest whitened image (4.3) and the flattest photograph (12).
const STEEPEST_WHITENED: f64 = 7.2;
const IMAGES_TO_MEASURE: usize = 15;

/// `stack` is indexed by image, channel, row and column.
pub(super) fn read(mut stack: ArrayView4<f32>, context: &mut Context) -> Result<Source> {
    if context.is_transposed()? {
        stack.swap_axes(2, 3);
    }
    let mut measures: Vec<f64> = (stack
        .outer_iter()
        .take(IMAGES_TO_MEASURE)
        .map(corner_steepness))
    .filter(|measure| !measure.is_nan())
    .collect();
    measures.sort_by(f64::total_cmp);
    let median = measures.get(measures.len() / 2);
    let is_flat = median.is_some_and(|&median| median < STEEPEST_WHITENED);
    let whitened = context
        .choices
        .whitened
        .unwrap_or(if is_flat { Yes } else { No });
    let whitened = context.decide("whitened", whitened, &[Yes, No])? == Yes;
    let range = (!whitened).then(|| Range::of(stack));
    let images = stack.outer_iter().enumerate().map(|(at, image)| {
        let name = match stack.dim().0 {
            1 => context.name.into(),
            _ => format!("{} ({})", context.name, at + 1),
        };
        let mut planes = in_rows(image);
        if let Some(range) = range {
            planes.mapv_inplace(|value| range.to_unit(value));
        }
        Picture::from_planes(&name, fit_within(planes, SHORTER_SIDE), whitened)
    });
    Ok(Source::images(images.collect()))
}

/// A part of one channel tells as much as the whole of a large image.
fn corner_steepness(image: ArrayView3<f32>) -> f64 {
    let (_, height, width) = image.dim();
    steepness(image.slice(s![0, ..height.min(SHORTER_SIDE), ..width.min(SHORTER_SIDE)]))
}
