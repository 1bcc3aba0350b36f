//! Images that came as an array, and whether they are whitened already.

use ndarray::{Array4, ArrayView3, s};

use super::{Context, SHORTER_SIDE, Source, range::Range};
use crate::data::{picture::fit_within, steepness::steepness};

/// Midway, on a log scale, between the steepest whitened image (4.3) and the flattest photograph (12).
const STEEPEST_WHITENED: f64 = 7.2;
const IMAGES_TO_MEASURE: usize = 15;

/// `stack` is indexed by image, channel, row and column.
pub(super) fn read(mut stack: Array4<f32>, context: &mut Context) -> Source {
    if context.is_transposed() {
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
    let whitened = context.is_whitened(median.is_some_and(|&median| median < STEEPEST_WHITENED));
    if !whitened {
        let range = Range::of(stack.view());
        stack.mapv_inplace(|value| range.to_unit(value));
    }
    let images = stack
        .outer_iter()
        .map(|image| fit_within(image.as_standard_layout().into_owned(), SHORTER_SIDE));
    Source::Images {
        images: images.collect(),
        whitened,
    }
}

/// A part of one channel tells as much as the whole of a large image.
fn corner_steepness(image: ArrayView3<f32>) -> f64 {
    let (_, height, width) = image.dim();
    steepness(image.slice(s![0, ..height.min(SHORTER_SIDE), ..width.min(SHORTER_SIDE)]))
}
