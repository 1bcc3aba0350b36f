//! An array with three axes (grey pictures) or four (colour ones).

use ndarray::{Array3, Array4, ArrayD, Axis, Ix3, Ix4};

use super::context::{Context, shape_error};
use super::{Content, End, LARGEST_EXAMPLE_SIDE, examples, images, range::Range};
use crate::Result;
use crate::data::{Order, Source, Tile};

/// Pictures longer than this many times their width suggest that the wrong axis counts them.
const MOST_ELONGATED: usize = 4;

pub(super) fn read(values: ArrayD<f32>, context: &mut Context) -> Result<Source> {
    match values.ndim() {
        3 => read_grey(
            values.into_dimensionality::<Ix3>().expect("three axes"),
            context,
        ),
        _ => read_colour(
            values.into_dimensionality::<Ix4>().expect("four axes"),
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

fn read_grey(values: Array3<f32>, context: &mut Context) -> Result<Source> {
    let (first, middle, last) = values.dim();
    let is_photograph = last == 3 && Range::of(values.view()).low >= 0.0;
    // The usual end stands, unless the other alone gives square pictures, or plausible ones.
    let oddness = |side: usize| {
        (
            side != middle,
            side.max(middle) > MOST_ELONGATED * side.min(middle),
        )
    };
    let by_rule = match oddness(last).cmp(&oddness(first)) {
        _ if is_photograph => End::Last,
        std::cmp::Ordering::Less => End::First,
        std::cmp::Ordering::Equal => usual_end(context.order),
        std::cmp::Ordering::Greater => End::Last,
    };
    let axis = context.choices.axis.unwrap_or(by_rule);
    context.decide("axis", axis, &[End::First, End::Last])?;
    let pictures = match axis {
        End::First => values,
        End::Last => values.permuted_axes([2, 0, 1]),
    };
    read_pictures(
        pictures.insert_axis(Axis(1)),
        is_photograph && axis == End::Last,
        context,
    )
}

fn read_colour(values: Array4<f32>, context: &mut Context) -> Result<Source> {
    let sides = values.shape();
    // The axes of picture, channel, row and column, if one at either end of a picture has length 3.
    let axes = |end| {
        let layouts = match end {
            End::First => [[0, 3, 1, 2], [0, 1, 2, 3]],
            End::Last => [[3, 2, 0, 1], [3, 0, 1, 2]],
        };
        layouts.into_iter().find(|layout| sides[layout[1]] == 3)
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
    read_pictures(values.permuted_axes(axes), false, context)
}

/// `stack` is indexed by picture, channel, row and column.
fn read_pictures(
    mut stack: Array4<f32>,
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
    if (count, channels) == (3, 1) {
        among.push(Content::Colour);
    }
    let content = context.choices.content.unwrap_or(by_rule);
    match context.decide("content", content, &among)? {
        Content::Images => images::read(stack, context),
        Content::Colour => images::read(stack.permuted_axes([1, 0, 2, 3]), context),
        Content::Examples => {
            let order = context.order;
            if order == Order::Columns {
                stack.swap_axes(2, 3);
            }
            examples::read(stack, Tile::new(width, height, channels, order), context)
        }
    }
}
