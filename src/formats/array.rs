//! What the array formats are read into.

use ndarray::{ArrayD, ArrayView, CowArray, IxDyn, Shape, ShapeBuilder};

use crate::data::{Order, picture::into_rows};
use crate::error::{Result, ensure, error};
use crate::text::first_not_finite;

const COUNT_IS_CHECKED: &str = "every reader checks the count";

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

impl Variable {
    /// Its values in this order, each as the bytes that `convert` makes of it.
    pub(super) fn to_bytes<const N: usize>(
        &self,
        order: Order,
        convert: impl Fn(f64) -> [u8; N],
    ) -> Vec<u8> {
        let values = match order {
            Order::Rows => self.values.view(),
            Order::Columns => self.values.t(),
        };
        let mut groups = ArrayD::from_elem(values.raw_dim(), [0; N]);
        groups.zip_mut_with(&values, |group, &value| *group = convert(value));
        groups.into_raw_vec_and_offset().0.into_flattened()
    }
}

/// The bytes to reserve for a file of these, so that it is not copied as it grows.
pub(super) fn room_for(variables: &[Variable]) -> usize {
    const FOR_NAMES_AND_TEXTS: usize = 1 << 16;
    let numbers: usize = variables.iter().map(|one| one.values.len()).sum();
    numbers * size_of::<f64>() + FOR_NAMES_AND_TEXTS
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

    pub fn singles(&self) -> CowArray<'_, f32, IxDyn> {
        match &self.numbers {
            Numbers::Singles(values) => {
                let view = ArrayView::from_shape(self.laid_out(), values);
                view.expect(COUNT_IS_CHECKED).into()
            }
            _ => self.convert(|value| value as f32).into(),
        }
    }

    pub fn into_variable(self) -> Variable {
        let shape = self.laid_out();
        match self.numbers {
            Numbers::Doubles(values) => Variable {
                name: self.name,
                values: ArrayD::from_shape_vec(shape, values).expect(COUNT_IS_CHECKED),
                precision: self.precision,
            },
            _ => self.to_variable(),
        }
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
        ArrayD::from_shape_vec(self.laid_out(), values).expect(COUNT_IS_CHECKED)
    }

    fn laid_out(&self) -> Shape<IxDyn> {
        self.shape.clone().set_f(self.layout == Order::Columns)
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
        let values = into_rows(array.to_variable().values.reversed_axes());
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
