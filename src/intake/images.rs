//! Images that came as an array, and whether they are whitened already.

use ndarray::{Array4, ArrayView3, s};

use super::decision::Whitened::{No, Yes};
use super::{SHORTER_SIDE, context::Context, range::Range};
use crate::Result;
use crate::data::{Picture, Source, picture::fit_within, steepness::steepness};

/// Midway, on a log scale, between the steepest whitened image (4.3) and the flattest photograph (12).
const STEEPEST_WHITENED: f64 = 7.2;
const IMAGES_TO_MEASURE: usize = 15;

/// `stack` is indexed by image, channel, row and column.
pub(super) fn read(mut stack: Array4<f32>, context: &mut Context) -> Result<Source> {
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
    if !whitened {
        let range = Range::of(stack.view());
        stack.mapv_inplace(|value| range.to_unit(value));
    }
    let images = stack.outer_iter().enumerate().map(|(at, image)| {
        let name = match stack.dim().0 {
            1 => context.name.into(),
            _ => format!("{} ({})", context.name, at + 1),
        };
        let planes = fit_within(image.as_standard_layout().into_owned(), SHORTER_SIDE);
        Picture::from_planes(&name, planes, whitened)
    });
    Ok(Source::images(images.collect()))
}

/// A part of one channel tells as much as the whole of a large image.
fn corner_steepness(image: ArrayView3<f32>) -> f64 {
    let (_, height, width) = image.dim();
    steepness(image.slice(s![0, ..height.min(SHORTER_SIDE), ..width.min(SHORTER_SIDE)]))
}
