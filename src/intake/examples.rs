//! Ready-made examples: how they are scaled, and how one is drawn.

use ndarray::{ArrayView, Dimension};

use super::context::Context;
use crate::data::Scaling::{Bytes, Normalise, Unit};
use crate::data::range::Range;
use crate::data::{Examples, Source, Tile};
use crate::error::{Result, ensure};

/// Takes the examples along the first axis of `values`.
pub(super) fn read<D: Dimension>(
    values: ArrayView<f32, D>,
    mut tile: Tile,
    context: &mut Context,
) -> Result<Source> {
    let range = Range::of(values.view());
    ensure!(
        !range.is_flat(),
        "it has no contrast: all of its values are the same"
    );
    if context.is_transposed()? {
        tile = tile.transposed();
    }
    let scaling = context.choices.scaling.unwrap_or(match range {
        _ if range.is_unit() => Unit,
        _ if range.is_bytes() => Bytes,
        _ => Normalise,
    });
    context.decide("scaling", scaling, &[Unit, Bytes, Normalise])?;
    Ok(Source::examples(Examples::copy_of(values)?, scaling, tile))
}
