//! An array with three axes (grey pictures, or the planes of a colour one) or four (colour pictures).

use ndarray::{ArrayView3, ArrayView4, ArrayViewD, Axis, Ix3, Ix4};

use super::channels::{are_colours, has_alpha, over_white};
use super::context::{Context, shape_error};
use super::{Content, End, LARGEST_EXAMPLE_SIDE, Rules, examples, images};
use crate::Result;
use crate::data::range::Range;
use crate::data::{Order, Source, Tile};

/// Pictures longer than this many times their width suggest that the wrong axis counts them.
pub(super) const MOST_ELONGATED: usize = 4;

/// `stored` is the shape of `values` with its axes of length 1.
pub(super) fn read(
    values: ArrayViewD<f32>,
    stored: &[usize],
    rules: Rules,
    context: &mut Context,
) -> Result<Source> {
    match values.ndim() {
        3 => read_grey(
            values.into_dimensionality::<Ix3>().expect("three axes"),
            stored,
            rules,
            context,
        ),
        _ => read_colour(
            values.into_dimensionality::<Ix4>().expect("four axes"),
            rules,
            context,
        ),
    }
}

/// MATLAB counts along the last axis, and the others along the first.
fn usual_end(order: Order) -> End {
    match order {
        Order::Columns => End::Last,
        Order::Rows => End::First,
    }
}

/// Whether the planes that are counted along `end` make one colour photograph.
fn is_photograph(values: ArrayView3<f32>, end: End, stored: &[usize], rules: Rules) -> bool {
    let planes = values.permuted_axes(planes_first(end));
    let count = planes.dim().0;
    let is_usual = || end == End::Last && Range::of(planes).low >= 0.0;
    if rules == Rules::Format1 {
        return count == 3 && is_usual();
    }
    if count != 3 && !has_alpha(planes.insert_axis(Axis(0))) {
        return false;
    }
    // Four axes tell a batch of one colour picture from a batch of grey ones.
    match (end, stored) {
        (_, [1, _, _, _]) | (End::Last, [_, _, _, 1]) => true,
        (End::First, [_, 1, _, _] | [_, _, _, 1]) | (End::Last, [_, _, 1, _]) => false,
        _ => is_usual() || are_colours(planes),
    }
}

fn planes_first(end: End) -> [usize; 3] {
    match end {
        End::First => [0, 1, 2],
        End::Last => [2, 0, 1],
    }
}

fn read_grey(
    values: ArrayView3<f32>,
    stored: &[usize],
    rules: Rules,
    context: &mut Context,
) -> Result<Source> {
    let (first, middle, last) = values.dim();
    let mut ends = [End::Last, End::First].into_iter();
    let colours_at = ends.find(|&end| is_photograph(values, end, stored, rules));
    // The usual end stands, unless the other alone gives square pictures, or plausible ones.
    let oddness = |side: usize| {
        (
            side != middle,
            side.max(middle) > MOST_ELONGATED * side.min(middle),
        )
    };
    let by_rule = match oddness(last).cmp(&oddness(first)) {
        std::cmp::Ordering::Less => End::First,
        std::cmp::Ordering::Equal => usual_end(context.order),
        std::cmp::Ordering::Greater => End::Last,
    };
    let axis = context.choices.axis.or(colours_at).unwrap_or(by_rule);
    context.decide("axis", axis, &[End::First, End::Last])?;
    let pictures = values.permuted_axes(planes_first(axis));
    read_pictures(
        pictures.insert_axis(Axis(1)),
        colours_at == Some(axis),
        context,
    )
}

fn read_colour(values: ArrayView4<f32>, rules: Rules, context: &mut Context) -> Result<Source> {
    let sides = values.shape();
    // The axes of picture, channel, row and column, if either end of a picture holds RGB or RGBA.
    let axes = |end| {
        let layouts = match end {
            End::First => [[0, 3, 1, 2], [0, 1, 2, 3]],
            End::Last => [[3, 2, 0, 1], [3, 0, 1, 2]],
        };
        let is_rgba = |layout: &[usize; 4]| {
            rules == Rules::Present
                && sides[layout[2]].min(sides[layout[3]]) > 4
                && has_alpha(values.permuted_axes(*layout))
        };
        let rgb = layouts.into_iter().find(|layout| sides[layout[1]] == 3);
        rgb.or_else(|| layouts.into_iter().find(is_rgba))
    };
    let mut among = vec![End::First, End::Last];
    among.retain(|&end| axes(end).is_some());
    let usual = usual_end(context.order);
    let by_rule = among
        .iter()
        .min_by_key(|&&end| end != usual)
        .ok_or_else(|| shape_error(sides))?;
    let axis = context.choices.axis.unwrap_or(*by_rule);
    let axes = axes(context.decide("axis", axis, &among)?).expect("a possible end");
    read_pictures(
        over_white(values.permuted_axes(axes)).view(),
        false,
        context,
    )
}

/// `stack` is indexed by picture, channel, row and column.
fn read_pictures(
    mut stack: ArrayView4<f32>,
    is_photograph: bool,
    context: &mut Context,
) -> Result<Source> {
    let (count, channels, height, width) = stack.dim();
    let by_rule = match height.max(width) {
        _ if is_photograph => Content::Colour,
        ..=LARGEST_EXAMPLE_SIDE => Content::Examples,
        _ => Content::Images,
    };
    let mut among = vec![Content::Images, Content::Examples];
    if matches!((count, channels), (3 | 4, 1)) {
        among.push(Content::Colour);
    }
    let content = context.choices.content.unwrap_or(by_rule);
    match context.decide("content", content, &among)? {
        Content::Images => images::read(stack, context),
        Content::Colour => images::read(
            over_white(stack.permuted_axes([1, 0, 2, 3])).view(),
            context,
        ),
        Content::Examples => {
            let order = context.order;
            if order == Order::Columns {
                stack.swap_axes(2, 3);
            }
            examples::read(stack, Tile::new(width, height, channels, order), context)
        }
    }
}
