//! What the array formats are read into.

use ndarray::{ArrayD, ShapeBuilder};

use crate::data::Order;
use crate::error::{Result, ensure, error};
use crate::text::first_not_finite;

/// How precisely a file stored its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Integer,
    Single,
    Double,
}

/// A named numeric array, indexed as in the program that saved it.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub values: ArrayD<f64>,
    pub precision: Precision,
}

/// A named line of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub name: String,
    pub value: String,
}

/// Numbers in no more room than they need: as doubles, MNIST would take eight times as much.
#[derive(Debug)]
pub(super) enum Numbers {
    Bytes(Vec<u8>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
}

/// A [`Variable`] as its file stored it.
#[derive(Debug)]
pub struct StoredArray {
    /// Empty in a format that has no names.
    pub name: String,
    pub(super) shape: Vec<usize>,
    pub(super) layout: Order,
    pub(super) numbers: Numbers,
    pub(super) precision: Precision,
}

impl StoredArray {
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The number of axes longer than 1: 0 for a number, 1 for a vector.
    pub fn rank(&self) -> usize {
        self.shape.iter().filter(|&&side| side > 1).count()
    }

    pub fn to_singles(&self) -> ArrayD<f32> {
        self.convert(|value| value as f32)
    }

    pub fn to_variable(&self) -> Variable {
        Variable {
            name: self.name.clone(),
            values: self.convert(|value| value),
            precision: self.precision,
        }
    }

    fn convert<T>(&self, to: impl Fn(f64) -> T) -> ArrayD<T> {
        let values = match &self.numbers {
            Numbers::Bytes(values) => values.iter().map(|&value| to(value.into())).collect(),
            Numbers::Singles(values) => values.iter().map(|&value| to(value.into())).collect(),
            Numbers::Doubles(values) => values.iter().map(|&value| to(value)).collect(),
        };
        let shape = self.shape.clone().set_f(self.layout == Order::Columns);
        ArrayD::from_shape_vec(shape, values).expect("every reader checks the count")
    }
}

/// The real, dense arrays and the lines of text in a file. Other kinds of value are passed over.
///
/// In MATLAB's and Octave's files a complex scalar gives its real part: the logarithm of a negative
/// number makes a learner's cost complex there, and the checker must still see it.
#[derive(Debug, Default)]
pub struct Arrays {
    pub arrays: Vec<StoredArray>,
    pub texts: Vec<Text>,
    /// How the program that saved the file unrolls a picture.
    pub order: Order,
    /// The names of a table's columns, if it has a header.
    pub headings: Vec<String>,
    /// What the user should know was left out, a clause each.
    pub notes: Vec<String>,
}

impl Arrays {
    pub(super) fn from_matlab() -> Self {
        Self {
            order: Order::Columns,
            ..Self::default()
        }
    }

    pub fn named(&self, name: &str) -> Option<&StoredArray> {
        self.arrays.iter().find(|array| array.name == name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        (self.texts.iter().find(|text| text.name == name)).map(|text| &*text.value)
    }

    /// The values of an array, column by column, which must be finite.
    pub fn all_numbers(&self, name: &str) -> Result<Vec<f64>> {
        let array = self
            .named(name)
            .ok_or_else(|| error!("{name} is missing"))?;
        let values: Vec<f64> = array.to_variable().values.t().iter().copied().collect();
        let name = if name.is_empty() { "the array" } else { name };
        match first_not_finite(&values) {
            Some((at, value)) => Err(error!("entry {} of {name} is {value}", at + 1)),
            None => Ok(values),
        }
    }

    /// The same, if there are `count` of them.
    pub fn numbers(&self, name: &str, count: usize) -> Result<Vec<f64>> {
        let size = self.named(name).map_or(count, StoredArray::size);
        ensure!(
            size == count,
            "{name} holds {size} values where {count} belong"
        );
        self.all_numbers(name)
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        Ok(self.numbers(name, 1)?[0])
    }
}
