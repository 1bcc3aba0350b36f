//! Ready-made examples: how they are scaled, and how one is drawn.

use ndarray::{Array, Dimension};
use serde::Serialize;

use super::{Context, Error, Scaling, Source, range::Range};
use crate::formats::Order;

#[derive(Debug)]
pub struct Examples {
    pub visible: usize,
    /// One example after another, before scaling.
    pub values: Vec<f32>,
    pub scaling: Scaling,
    pub tile: Tile,
}

/// How the values of one example make a picture: one channel after another, each in `order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tile {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub order: Order,
}

/// The side and channels of the square picture that has this many values, if there is one.
pub(super) fn square(visible: usize) -> Option<(usize, usize)> {
    let sides = [1, 3].map(|channels| ((visible / channels).isqrt(), channels));
    sides
        .into_iter()
        .find(|&(side, channels)| side > 1 && side * side * channels == visible)
}

impl Tile {
    /// For values that come with no shape: a square, else the nearest rectangle, else a padded one.
    pub fn guess(visible: usize, order: Order) -> Self {
        let side = visible.isqrt();
        let (width, height, channels) = match square(visible) {
            Some((side, channels)) => (side, side, channels),
            None => {
                let narrowest = (visible / 2).isqrt().max(1);
                let exact = (narrowest..=side).rfind(|&width| visible.is_multiple_of(width));
                let width = exact.unwrap_or(side + 1);
                (width, visible.div_ceil(width), 1)
            }
        };
        Self {
            width,
            height,
            channels,
            order,
        }
    }

    /// The same values, drawn mirrored about the diagonal.
    fn transposed(self) -> Self {
        Self {
            width: self.height,
            height: self.width,
            channels: self.channels,
            order: match self.order {
                Order::Columns => Order::Rows,
                Order::Rows => Order::Columns,
            },
        }
    }
}

/// Takes the examples along the first axis of `values`.
pub(super) fn read<D: Dimension>(
    values: Array<f32, D>,
    tile: Tile,
    context: &mut Context,
) -> Result<Source, Error> {
    let range = Range::of(values.view());
    if range.is_flat() {
        return Err(Error::Flat);
    }
    let by_rule = match range {
        _ if range.is_unit() => Scaling::Unit,
        _ if range.is_bytes() => Scaling::Bytes,
        _ => Scaling::Normalise,
    };
    Ok(Source::Examples(Examples {
        visible: values.len() / values.shape()[0],
        tile: if context.is_transposed() {
            tile.transposed()
        } else {
            tile
        },
        scaling: context.scaling(by_rule),
        values: into_rows(values),
    }))
}

/// Most files hold their examples in this order already, and are then not copied.
fn into_rows<D: Dimension>(values: Array<f32, D>) -> Vec<f32> {
    if !values.is_standard_layout() {
        let mut rows = Vec::with_capacity(values.len());
        values.iter().for_each(|&value| rows.push(value));
        return rows;
    }
    let length = values.len();
    let (mut rows, start) = values.into_raw_vec_and_offset();
    rows.drain(..start.unwrap_or(0));
    rows.truncate(length);
    rows
}
