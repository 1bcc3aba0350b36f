//! What is known when an array is read, what has been decided so far, and how it is refused.

use serde::Serialize;

use super::decision::{Choices, Decision};
use crate::data::Order;
use crate::error::{Error, Result, ensure, error};

pub(super) struct Context<'a> {
    pub name: &'a str,
    pub choices: &'a Choices,
    /// The sizes of example that a model allows. Empty without a model.
    pub visible: &'a [usize],
    pub order: Order,
    pub headings: &'a [String],
    pub decisions: Vec<Decision>,
}

impl Context<'_> {
    /// Notes that the decision `name` is `value`, and refuses one that the array does not allow.
    pub fn decide<T: PartialEq + Serialize>(
        &mut self,
        name: &str,
        value: T,
        among: &[T],
    ) -> Result<T> {
        ensure!(
            among.contains(&value),
            "the choice of {name} does not fit this array"
        );
        self.decisions.push(Decision::new(name, &value, among));
        Ok(value)
    }

    /// Whether pictures are the transposes of what their format suggests.
    pub fn is_transposed(&mut self) -> Result<bool> {
        let order = self.choices.order.unwrap_or(self.order);
        Ok(self.decide("order", order, &[Order::Columns, Order::Rows])? != self.order)
    }
}

pub(super) fn shape_error(sides: &[usize]) -> Error {
    let sides = if sides.is_empty() { &[1, 1] } else { sides };
    let shape = Vec::from_iter(sides.iter().map(usize::to_string)).join("×");
    error!("an array of shape {shape} is not a matrix of examples or a stack of pictures")
}

pub(super) fn not_finite(what: &str, index: &[usize]) -> Error {
    let place = match &Vec::from_iter(index.iter().map(|at| (at + 1).to_string()))[..] {
        [row, column] => format!("row {row}, column {column}"),
        counted => format!("position ({})", counted.join(", ")),
    };
    error!("it holds {what} at {place} (counting from 1), which cannot be trained on")
}
