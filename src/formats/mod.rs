//! File formats, one to a file.

use ndarray::ArrayD;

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
