//! An array with two axes: examples along one of them, or a single image.

use ndarray::{ArrayView2, Axis, s};

use super::context::Context;
use super::labels::{Margins, names_pixels};
use super::stack::MOST_ELONGATED;
use super::{Content, End, LARGEST_EXAMPLE_SIDE, Labels, examples, images, likeness};
use crate::Result;
use crate::data::{Order, Source, Tile, square};

/// A square matrix up to this size may well be 64 patches of 8×8.
const LARGEST_SQUARE_OF_EXAMPLES: usize = 64;

pub(super) fn read(matrix: ArrayView2<f32>, context: &mut Context) -> Result<Source> {
    let (rows, columns) = matrix.dim();
    let in_rows = Margins::find(matrix, context.headings);
    let in_columns = Margins::find(matrix.t(), &[]);
    let visible = context.visible;
    let fits = |length: usize, margins: Margins| visible.contains(&(length - margins.total()));

    let (shorter, longer) = (rows.min(columns), rows.max(columns));
    let is_large_square =
        rows == columns && rows > LARGEST_SQUARE_OF_EXAMPLES && !visible.contains(&rows);
    let looks_like_image = || {
        shorter > LARGEST_EXAMPLE_SIDE
            && longer <= MOST_ELONGATED * shorter
            && context.headings.iter().all(String::is_empty)
            && !(fits(columns, in_rows) || fits(rows, in_columns))
            && likeness::is_picture(matrix)
    };
    let is_image = !names_pixels(context.headings) && (is_large_square || looks_like_image());
    let by_rule = if is_image {
        Content::Images
    } else {
        Content::Examples
    };
    let content = context.choices.content.unwrap_or(by_rule);
    if context.decide("content", content, &[Content::Images, Content::Examples])? == Content::Images
    {
        let stack = matrix.insert_axis(Axis(0)).insert_axis(Axis(0));
        return images::read(stack, context);
    }

    // A training matrix is saved column by column, which tells a square one from its transpose.
    let lies_by_rows = context.order == Order::Rows && matrix.is_standard_layout();
    let has_labelled_pictures = in_rows.total() > 0 && square(columns - in_rows.total()).is_some();
    let by_rule = match (fits(columns, in_rows), fits(rows, in_columns)) {
        (true, false) => End::First,
        (false, true) => End::Last,
        _ if has_labelled_pictures || names_pixels(context.headings) => End::First,
        _ if rows > columns || rows == columns && lies_by_rows => End::First,
        _ => End::Last,
    };
    let axis = context.choices.axis.unwrap_or(by_rule);
    let (matrix, found) = match context.decide("axis", axis, &[End::First, End::Last])? {
        End::First => (matrix, in_rows),
        End::Last => (matrix.reversed_axes(), in_columns),
    };

    let width = matrix.ncols();
    let mut among = vec![Labels::None, Labels::First, Labels::Last, Labels::Both];
    among.retain(|&ends| found.at(ends).total() < width);
    let ends = context.choices.labels.unwrap_or(found.ends());
    let margins = found.at(context.decide("labels", ends, &among)?);
    let pixels = matrix.slice_move(s![.., margins.before..width - margins.after]);
    let tile = Tile::guess(pixels.ncols(), context.order);
    examples::read(pixels, tile, context)
}
