//! An array with two axes: examples along one of them, or a single image.

use ndarray::{Array2, Axis, s};

use super::{
    Content, Context, End, Error, Labels, Source, Tile, examples, images,
    labels::{Margins, names_pixels},
};
use crate::formats::Order;

/// A square matrix up to this size may well be 64 patches of 8×8.
const LARGEST_SQUARE_OF_EXAMPLES: usize = 64;

pub(super) fn read(matrix: Array2<f32>, context: &mut Context) -> Result<Source, Error> {
    let (rows, columns) = matrix.dim();
    let is_image = rows == columns
        && rows > LARGEST_SQUARE_OF_EXAMPLES
        && !context.visible.contains(&rows)
        && !names_pixels(context.headings);
    let by_rule = if is_image {
        Content::Images
    } else {
        Content::Examples
    };
    if context.content(by_rule, &[Content::Images, Content::Examples])? == Content::Images {
        let stack = matrix.insert_axis(Axis(0)).insert_axis(Axis(0));
        return Ok(images::read(stack, context));
    }

    let in_rows = Margins::find(matrix.view(), context.headings);
    let in_columns = Margins::find(matrix.t(), &[]);
    let fits =
        |length: usize, margins: Margins| context.visible.contains(&(length - margins.total()));
    let has_labelled_pictures =
        in_rows.total() > 0 && examples::square(columns - in_rows.total()).is_some();
    let by_rule = match (fits(columns, in_rows), fits(rows, in_columns)) {
        (true, false) => End::First,
        (false, true) => End::Last,
        _ if has_labelled_pictures || names_pixels(context.headings) => End::First,
        _ if rows > columns || rows == columns && context.order == Order::Rows => End::First,
        _ => End::Last,
    };
    let (matrix, found) = match context.axis(by_rule, &[End::First, End::Last])? {
        End::First => (matrix, in_rows),
        End::Last => (matrix.reversed_axes(), in_columns),
    };

    let width = matrix.ncols();
    let mut among = vec![Labels::None, Labels::First, Labels::Last, Labels::Both];
    among.retain(|&ends| found.at(ends).total() < width);
    let margins = found.at(context.labels(found.ends(), &among)?);
    let pixels = matrix.slice_move(s![.., margins.before..width - margins.after]);
    let tile = Tile::guess(pixels.ncols(), context.order);
    examples::read(pixels, tile, context)
}
