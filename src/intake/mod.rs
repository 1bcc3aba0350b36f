//! What a file's numbers mean: images to cut patches from, or ready-made examples.
//!
//! Files do not say, so each point is a [`Decision`], taken by rule unless [`Choices`] settles it.

mod decision;
mod examples;
mod images;
mod labels;
mod matrix;
mod photograph;
mod range;
mod stack;

pub use decision::{Choices, Content, Decision, Decisions, End, Labels, Scaling, Whitened};
pub use examples::{Examples, Tile};
use ndarray::{Array3, ArrayD, Dimension, Ix2};
pub use photograph::read_photograph;

use crate::formats::{Arrays, Order, StoredArray};

/// Larger images are reduced until their shorter side is this long.
pub const SHORTER_SIDE: usize = 512;

#[derive(Debug)]
pub enum Source {
    /// Each is indexed by channel, row and column.
    Images {
        images: Vec<Array3<f32>>,
        whitened: bool,
    },
    Examples(Examples),
}

/// Why an array is not data. Each message is a clause that reads well after the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("it holds {value} at {place} (counting from 1), which cannot be trained on")]
    NotFinite { value: &'static str, place: String },
    #[error("these are labels, not images, so bring the file of images")]
    Labels,
    #[error("an array of shape {0} is not a matrix of examples or a stack of pictures")]
    Shape(String),
    #[error("the choice of {0} does not fit this array")]
    Choice(&'static str),
    #[error("it has no contrast: all of its values are the same")]
    Flat,
}

/// What is known when an array is read, and what has been decided so far.
struct Context<'a> {
    choices: &'a Choices,
    /// The sizes of example that a model allows. Empty without a model.
    visible: &'a [usize],
    order: Order,
    headings: &'a [String],
    decisions: Decisions,
}

/// Reads one of `file`'s arrays as data. `visible` holds the sizes of example that a model allows.
pub fn read_array(
    file: &Arrays,
    array: &StoredArray,
    choices: &Choices,
    visible: &[usize],
) -> Result<(Source, Decisions), Error> {
    let values = array.to_singles();
    require_finite(&values)?;
    let mut context = Context {
        choices,
        visible,
        order: file.order,
        headings: &file.headings,
        decisions: Decisions::default(),
    };
    let values = values.squeeze();
    let source = match values.shape() {
        sides if sides.contains(&0) => Err(shape_error(array.shape())),
        &[length] if visible.contains(&length) => {
            let row = values.into_shape_with_order((1, length));
            matrix::read(row.expect("as many values"), &mut context)
        }
        [_] if labels::are_labels(&values) => Err(Error::Labels),
        [_, _] => matrix::read(
            values.into_dimensionality::<Ix2>().expect("two axes"),
            &mut context,
        ),
        [_, _, _] | [_, _, _, _] => stack::read(values, &mut context),
        _ => Err(shape_error(array.shape())),
    }?;
    Ok((source, context.decisions))
}

fn shape_error(sides: &[usize]) -> Error {
    let sides: Vec<_> = sides.iter().map(usize::to_string).collect();
    Error::Shape(if sides.is_empty() {
        "1×1".into()
    } else {
        sides.join("×")
    })
}

fn require_finite(values: &ArrayD<f32>) -> Result<(), Error> {
    // Walking with indices is slow, so it is kept for naming the place.
    if values.fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let (index, value) = values
        .indexed_iter()
        .find(|(_, value)| !value.is_finite())
        .expect("one is not finite");
    let counted: Vec<_> = index
        .slice()
        .iter()
        .map(|at| (at + 1).to_string())
        .collect();
    Err(Error::NotFinite {
        value: if value.is_nan() {
            "a NaN"
        } else {
            "an infinite or huge value"
        },
        place: match &counted[..] {
            [row, column] => format!("row {row}, column {column}"),
            _ => format!("position ({})", counted.join(", ")),
        },
    })
}
