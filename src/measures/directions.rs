//! Angles between units' directions, which are the columns of W2, and other vectors.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, aview1, s};
use serde::Serialize;
use tsify::Tsify;

use crate::data::{Examples, Moments, Preparation};
use crate::error::{Result, ensure};
use crate::kernel::product;
use crate::model::Model;

/// Two directions count as the same above this cosine.
const SAME: f32 = 0.95;
/// The units in one step of the search for twins.
const STEP: usize = 128;

pub(super) struct Twins {
    directions: Array2<f32>,
    flags: Vec<bool>,
}

impl Twins {
    pub fn new(model: &Model) -> Result<Self> {
        Ok(Self {
            directions: unit_rows(model.parameters()?.w2.t().mapv(|value| value as f32)),
            flags: Vec::new(),
        })
    }

    /// Gives whether each unit is one, once that is known of all.
    pub fn advance(&mut self) -> Option<Vec<bool>> {
        let (all, first) = (self.directions.nrows(), self.flags.len());
        let end = all.min(first + STEP);
        let (own, earlier) = (s![first..end, ..], s![..end, ..]);
        let cosines = product(
            self.directions.slice(own),
            self.directions.slice(earlier).t(),
        );
        for (unit, cosines) in (first..).zip(cosines.rows()) {
            (self.flags).push(cosines.iter().take(unit).any(|&cosine| cosine > SAME));
        }
        (end == all).then(|| self.flags.clone())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Found {
    /// How many of the directions have a unit at a cosine above 0.95.
    pub found: usize,
    /// For each direction, the unit that is nearest to it.
    pub matches: Vec<Match>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Match {
    pub unit: usize,
    pub cosine: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Neighbour {
    pub example: usize,
    pub cosine: f32,
}

impl Model {
    /// Looks for known `directions` of the raw examples among the units' own.
    pub fn find_directions(&self, preparation: &Preparation, known: &Examples) -> Result<Found> {
        self.shape().check_examples(known)?;
        let own = preparation.unwhiten(self.parameters()?.w2.to_owned())?;
        let own = unit_rows(own.t().mapv(|value| value as f32));
        let known = unit_rows(known.rows(&known.values.all()).to_owned());
        let nearest = |cosines: ArrayView1<f32>| {
            let (unit, cosine) = ranked(cosines.iter().copied())[0];
            Match { unit, cosine }
        };
        let cosines = product(known.view(), own.t());
        let matches = Vec::from_iter(cosines.rows().into_iter().map(nearest));
        let found = matches.iter().filter(|best| best.cosine > SAME).count();
        Ok(Found { found, matches })
    }

    /// The other examples that are nearest in angle, seen from the mean, to what remains of number
    /// `example` when `unit`'s part is taken out.
    pub fn nearest_without(
        &self,
        examples: &Examples,
        example: usize,
        unit: usize,
        count: usize,
    ) -> Result<Vec<Neighbour>> {
        self.shape().check_examples(examples)?;
        ensure!(
            example < examples.count,
            "There are only {} examples.",
            examples.count
        );
        ensure!(
            unit < self.hidden,
            "The model has only {} hidden units.",
            self.hidden
        );
        let one = examples.pick(&[example])?;
        let activation = self.encode(&one)?.values.all()[unit];
        let mean = Array1::from(Moments::of_any(examples).mean()).mapv(|value| value as f32);
        let direction = self
            .parameters()?
            .w2
            .column(unit)
            .mapv(|value| value as f32);
        let remainder = &aview1(&one.values.all()) - &mean - direction * activation;
        let remainder = unit_rows(remainder.insert_axis(Axis(0)));
        let cosines_in = |block: ArrayView2<f32>| unit_rows(&block - &mean).dot(&remainder.row(0));
        let cosines = (examples.blocks()).flat_map(|(_, block)| cosines_in(examples.rows(&block)));
        let others = ranked(cosines).into_iter().filter(|&(at, _)| at != example);
        let neighbours = others.map(|(example, cosine)| Neighbour { example, cosine });
        Ok(neighbours.take(count).collect())
    }
}

/// Each value after its place, the largest first.
fn ranked(values: impl Iterator<Item = f32>) -> Vec<(usize, f32)> {
    let mut all = Vec::from_iter(values.enumerate());
    all.sort_by(|one, other| other.1.total_cmp(&one.1));
    all
}

/// A row of zeros stays as it is.
fn unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    for mut row in rows.rows_mut() {
        let length = row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
        row /= length;
    }
    rows
}
