//! A few numbers by which a model knows its examples again.
//!
//! A hash would not do, since the builds round differently. Each example is projected on one random
//! direction. The fingerprint is the length of those projections, and three random sums of them.

use ndarray::Array1;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Examples;
use crate::random::{Stream, generator};

/// As a share of the length. Rounding stays below a tenth of it; one other example among a million
/// changes a sum by thirty times as much.
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Fingerprint(pub [f64; 4]);

impl Fingerprint {
    pub(crate) fn of(examples: &Examples) -> Self {
        let mut random = generator(0, Stream::Fingerprint);
        let mut draw = || random.random::<f32>() - 0.5;
        let direction = Array1::from_shape_simple_fn(examples.visible, &mut draw);
        let (mut squares, mut sums) = (0.0, [0.0; 3]);
        for (_, block) in examples.blocks() {
            for example in examples.rows(&block).rows() {
                let projection = f64::from(example.dot(&direction));
                squares += projection * projection;
                sums = sums.map(|sum| sum + f64::from(draw()) * projection);
            }
        }
        Self([f64::sqrt(squares), sums[0], sums[1], sums[2]])
    }

    pub fn matches(self, other: Self) -> bool {
        (self.0.iter().zip(other.0))
            .all(|(own, other)| (own - other).abs() <= TOLERANCE * self.0[0])
    }
}
