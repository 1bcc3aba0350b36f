//! Whether the planes of an array are the channels of a colour picture, and what alpha does to them.

use ndarray::{ArrayView3, ArrayView4, Axis, CowArray, Ix4, s};

use super::likeness::show_one_scene;
use crate::data::range::Range;

/// Whether the first three of `planes` are red, green and blue, and not pictures of their own.
pub(super) fn are_colours(planes: ArrayView3<f32>) -> bool {
    matches_green(planes, 0) && matches_green(planes, 2)
}

fn matches_green(planes: ArrayView3<f32>, other: usize) -> bool {
    let [green, other] = [1, other].map(|at| planes.index_axis(Axis(0), at));
    show_one_scene(green, other)
}

/// Whether there is a fourth channel that is mostly clear or opaque, or alone unlike the others.
/// `stack` is indexed by picture, channel, row and column.
pub(super) fn has_alpha(stack: ArrayView4<f32>) -> bool {
    if stack.dim().1 != 4 || Range::of(stack).low < 0.0 {
        return false;
    }
    let (alpha, first) = (stack.index_axis(Axis(1), 3), stack.index_axis(Axis(0), 0));
    let range = Range::of(alpha);
    let is_extreme = |&&value: &&f32| value == 0.0 || value == range.high;
    2 * alpha.iter().filter(is_extreme).count() > alpha.len()
        || are_colours(first) && !matches_green(first, 3)
}

/// Leaves three channels of four. What is transparent is white, as in a picture file.
pub(super) fn over_white(stack: ArrayView4<f32>) -> CowArray<f32, Ix4> {
    if stack.dim().1 != 4 {
        return stack.into();
    }
    let (mut colours, alpha) = (
        stack.slice(s![.., ..3, .., ..]).to_owned(),
        stack.slice(s![.., 3.., .., ..]),
    );
    let (range, alpha_range) = (Range::of(colours.view()), Range::of(alpha));
    // A fourth channel that never changes may be mere padding, and all zero.
    if !alpha_range.is_flat() {
        let (white, opaque) = (range.full_scale(), alpha_range.full_scale());
        colours.zip_mut_with(&alpha, |colour, alpha| {
            let mixed = *colour + (1.0 - alpha / opaque) * (white - *colour);
            // Bytes must stay whole to be known for bytes.
            *colour = if white > 1.0 && range.is_whole {
                mixed.round()
            } else {
                mixed
            };
        });
    }
    colours.into()
}
