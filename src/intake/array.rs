//! What an array's numbers mean: images to cut patches from, or ready-made examples.

use ndarray::{ArrayViewD, Dimension, Ix2};

use super::context::{Context, not_finite, shape_error};
use super::decision::{Choices, Decision, place};
use super::{labels, matrix, stack};
use crate::Source;
use crate::error::{Result, error};
use crate::formats::{Arrays, StoredArray};

/// A model of format 1 did not record its decisions, so only its release's rules find its data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Present,
    Format1,
}

/// Reads one of `file`'s arrays as data. `visible` holds the sizes of example that a model allows.
pub fn read_array(
    name: &str,
    file: &Arrays,
    array: &StoredArray,
    choices: &Choices,
    visible: &[usize],
    rules: Rules,
) -> Result<(Source, Vec<Decision>)> {
    let singles = array.singles();
    require_finite(singles.view())?;
    let mut context = Context {
        name,
        choices,
        visible,
        order: file.order,
        headings: &file.headings,
        decisions: Vec::new(),
    };
    let values = singles.view().squeeze();
    let source = match values.shape() {
        sides if sides.contains(&0) => Err(shape_error(array.shape())),
        &[length] if visible.contains(&length) => {
            let row = values.into_shape_with_order((1, length));
            matrix::read(row.expect("as many values"), &mut context)
        }
        [_] if labels::are_labels(values.view()) => Err(error!(
            "these are labels, not images, so bring the file of images"
        )),
        [_, _] => matrix::read(
            values.into_dimensionality::<Ix2>().expect("two axes"),
            &mut context,
        ),
        [_, _, _] | [_, _, _, _] => stack::read(values, array.shape(), rules, &mut context),
        _ => Err(shape_error(array.shape())),
    }?;
    (context.decisions).sort_by_key(|decision| place(&decision.name));
    Ok((source, context.decisions))
}

fn require_finite(values: ArrayViewD<f32>) -> Result<()> {
    // Walking with indices is slow, so it is kept for naming the place.
    if values.fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let (index, value) = values
        .indexed_iter()
        .find(|(_, value)| !value.is_finite())
        .expect("one is not finite");
    let what = if value.is_nan() {
        "a NaN"
    } else {
        "an infinite or huge value"
    };
    Err(not_finite(what, index.slice()))
}
