//! θ = [W1(:); W2(:); b1; b2], each matrix column by column as in MATLAB.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, ShapeBuilder};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Result, ensure};
use crate::random::{Generator, Stream, generator};

/// What keeps most units off. The last two make a *dictionary*, whose units are ReLUs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Sparsity {
    /// The tutorial's: each sigmoid's mean is pulled towards ρ.
    #[default]
    Kl,
    /// Only the k strongest units stay on.
    Topk,
    /// The sum of the activations is a cost.
    L1,
}

impl Sparsity {
    pub fn is_kl(&self) -> bool {
        *self == Self::Kl
    }

    /// With the optimiser's memory, this stays within the 4 GB that WebAssembly can address.
    fn most_weights(self) -> usize {
        if self.is_kl() { 10_000_000 } else { 40_000_000 }
    }
}

/// The function that turns z3 into a3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Decoder {
    Sigmoid,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Shape {
    /// v, the number of values in an example.
    pub visible: usize,
    /// h, the number of hidden units.
    pub hidden: usize,
    pub decoder: Decoder,
    #[serde(default, skip_serializing_if = "Sparsity::is_kl")]
    pub sparsity: Sparsity,
    /// For top-k, how many units stay on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub enum Block {
    W1,
    W2,
    #[serde(rename = "b1")]
    B1,
    #[serde(rename = "b2")]
    B2,
}

impl Block {
    /// In the order of θ, which is also that of `block as usize`.
    pub const ALL: [Block; 4] = [Block::W1, Block::W2, Block::B1, Block::B2];

    pub fn name(self) -> &'static str {
        ["W1", "W2", "b1", "b2"][self as usize]
    }

    pub fn is_bias(self) -> bool {
        matches!(self, Block::B1 | Block::B2)
    }

    /// Rows and columns.
    pub fn size(self, shape: Shape) -> (usize, usize) {
        let (v, h) = (shape.visible, shape.hidden);
        [(h, v), (v, h), (h, 1), (v, 1)][self as usize]
    }

    /// Where it lies in θ.
    pub fn range(self, shape: Shape) -> Range<usize> {
        let length = |block: &Block| block.size(shape).0 * block.size(shape).1;
        let start = Block::ALL[..self as usize].iter().map(length).sum();
        start..start + length(&self)
    }
}

/// The four blocks of θ, or of any vector laid out like it.
pub struct Parameters<'a, F> {
    /// h×v. Row j is the filter of unit j.
    pub w1: ArrayView2<'a, F>,
    /// v×h. Column j is what unit j adds to the reconstruction.
    pub w2: ArrayView2<'a, F>,
    pub b1: ArrayView1<'a, F>,
    pub b2: ArrayView1<'a, F>,
}

/// [`Parameters`], for writing.
pub struct ParametersMut<'a, F> {
    pub w1: ArrayViewMut2<'a, F>,
    pub w2: ArrayViewMut2<'a, F>,
    pub b1: ArrayViewMut1<'a, F>,
    pub b2: ArrayViewMut1<'a, F>,
}

impl Shape {
    /// Of the tutorial's model.
    pub const fn new(visible: usize, hidden: usize, decoder: Decoder) -> Self {
        Self {
            visible,
            hidden,
            decoder,
            sparsity: Sparsity::Kl,
            k: None,
        }
    }

    /// Of top-k if there is a `k`, and else of L1.
    pub const fn dictionary(visible: usize, hidden: usize, k: Option<usize>) -> Self {
        Self {
            sparsity: if k.is_some() {
                Sparsity::Topk
            } else {
                Sparsity::L1
            },
            k,
            ..Self::new(visible, hidden, Decoder::Linear)
        }
    }

    pub(crate) fn with_k(self, k: Option<usize>) -> Self {
        Self { k, ..self }
    }

    /// How many units can be on for one example.
    pub fn most_active(self) -> usize {
        self.k.map_or(self.hidden, |k| k.min(self.hidden))
    }

    pub fn check(self) -> Result<Self> {
        let (v, h, most) = (self.visible, self.hidden, self.sparsity.most_weights());
        ensure!(
            v > 0 && h > 0,
            "A model cannot have {v} inputs and {h} hidden units."
        );
        ensure!(
            v.saturating_mul(h) <= most / 2,
            "A {v} → {h} model has more than the {} million weights that fit in memory: use fewer hidden units.",
            most / 1_000_000
        );
        ensure!(
            self.k.is_some() == (self.sparsity == Sparsity::Topk) && self.k != Some(0),
            "A top-k model needs a k of at least 1, and no other model has one."
        );
        ensure!(
            self.sparsity.is_kl() || self.decoder == Decoder::Linear,
            "Top-k and L1 have a linear decoder."
        );
        Ok(self)
    }

    /// The entries of W1 and W2, which come first in θ.
    pub fn weight_count(self) -> usize {
        2 * self.visible * self.hidden
    }

    pub fn parameter_count(self) -> usize {
        self.weight_count() + self.hidden + self.visible
    }

    /// Panics unless `theta` has [`Shape::parameter_count`] entries.
    pub(crate) fn split<F>(self, theta: &[F]) -> Parameters<'_, F> {
        assert_eq!(theta.len(), self.parameter_count());
        let (v, h) = (self.visible, self.hidden);
        let (w1, rest) = theta.split_at(h * v);
        let (w2, rest) = rest.split_at(v * h);
        let (b1, b2) = rest.split_at(h);
        Parameters {
            w1: ArrayView2::from_shape((h, v).f(), w1).expect("h·v entries"),
            w2: ArrayView2::from_shape((v, h).f(), w2).expect("v·h entries"),
            b1: b1.into(),
            b2: b2.into(),
        }
    }

    /// Panics unless `theta` has [`Shape::parameter_count`] entries.
    pub(crate) fn split_mut<F>(self, theta: &mut [F]) -> ParametersMut<'_, F> {
        assert_eq!(theta.len(), self.parameter_count());
        let (v, h) = (self.visible, self.hidden);
        let (w1, rest) = theta.split_at_mut(h * v);
        let (w2, rest) = rest.split_at_mut(v * h);
        let (b1, b2) = rest.split_at_mut(h);
        ParametersMut {
            w1: ArrayViewMut2::from_shape((h, v).f(), w1).expect("h·v entries"),
            w2: ArrayViewMut2::from_shape((v, h).f(), w2).expect("v·h entries"),
            b1: b1.into(),
            b2: b2.into(),
        }
    }

    /// The v×m matrix x over values that hold one example after another.
    ///
    /// Panics unless `values` holds whole examples.
    pub(crate) fn examples<F>(self, values: &[F]) -> ArrayView2<'_, F> {
        assert!(values.len().is_multiple_of(self.visible));
        let count = values.len() / self.visible;
        ArrayView2::from_shape((self.visible, count).f(), values).expect("v·m entries")
    }

    /// The exercise's start: random weights and zero biases.
    pub fn initial_theta(self, seed: u32) -> Vec<f64> {
        let mut random = generator(seed, Stream::Weights);
        let mut theta = vec![0.0; self.parameter_count()];
        theta[..self.weight_count()].fill_with(|| self.random_weight(&mut random));
        theta
    }

    /// Fresh weights are uniform between minus and plus this: √(6/(v+h+1)).
    pub fn initial_bound(self) -> f64 {
        (6.0 / (self.visible + self.hidden + 1) as f64).sqrt()
    }

    pub fn random_weight(self, random: &mut Generator) -> f64 {
        self.initial_bound() * (2.0 * random.random::<f64>() - 1.0)
    }
}

/// The size of one layer, if θ has this many entries and the other layer that size.
pub fn other_layer_size(entries: usize, size: usize) -> Option<usize> {
    let (rest, per_unit) = (entries.checked_sub(size)?, 2 * size + 1);
    (rest > 0 && rest.is_multiple_of(per_unit)).then_some(rest / per_unit)
}
