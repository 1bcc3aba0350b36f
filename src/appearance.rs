//! What a model's filters look like. They are held against the examples, so that the filters of
//! coarse pictures or of a table do not count as noise.

use ndarray::{Array2, Array3, ArrayView1, ArrayView2, Axis, Zip, s};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::median;
use crate::error::{Result, ensure};
use crate::{Examples, Order, Tile};

/// A median is taken over at most this many filters or examples.
const SAMPLE_SIZE: usize = 200;
/// Neither measure means anything on a narrower tile…
const LEAST_SIDE: usize = 4;
/// …or on examples that are less smooth, as the rows of a table are.
const PICTURE_SMOOTHNESS: f32 = 0.4;
/// Speckle is less smooth than this, and than this share of the examples' smoothness.
const SPECKLE_SMOOTHNESS: f32 = 0.65;
const SPECKLE_SHARE: f32 = 0.9;
const EDGE_COHERENCE: f32 = 0.5;
/// Blobs have less than this share of the examples' coherence.
const BLOB_SHARE: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    /// Over two thirds of the units have collapsed.
    Collapse,
    /// Rougher than the examples.
    Speckle,
    /// Of photographs: smooth, but with less of a direction than their patches.
    Blobs,
    /// Of photographs: smooth, and each with one direction.
    Edges,
    /// None of these. What other data should give is not known.
    Patterns,
}

/// Names the appearance of the filters that are learnt from one set of examples.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Tsify)]
pub struct Judge {
    tile: Tile,
    visible: usize,
    of_photographs: bool,
    /// `None` if they are not pictures.
    examples: Option<Texture>,
}

impl Judge {
    pub fn new(examples: &Examples, tile: Tile, of_photographs: bool) -> Result<Self> {
        let visible = examples.visible;
        examples.check_size()?;
        tile.check(visible)?;
        let rows = spaced(examples.count).map(|at| examples.get(at..at + 1));
        let values = rows.collect::<Vec<_>>().concat();
        let sample = examples.rows(&values);
        // What all examples share goes into the biases, and not into the filters.
        let varying: Option<Array2<f32>> = sample.mean_axis(Axis(0)).map(|mean| &sample - &mean);
        let texture = varying
            .filter(|_| tile.width.min(tile.height) >= LEAST_SIDE)
            .and_then(|varying| Texture::median(varying.rows(), tile));
        Ok(Self {
            tile,
            visible,
            of_photographs,
            examples: texture.filter(|texture| texture.smoothness >= PICTURE_SMOOTHNESS),
        })
    }

    /// `filters` holds one filter after another, as [`crate::Model::filters`] has them.
    pub fn appearance(&self, filters: &[f32], collapsed: &[bool]) -> Result<Appearance> {
        let shape = (collapsed.len(), self.visible);
        ensure!(
            shape.0.checked_mul(shape.1) == Some(filters.len()),
            "Each unit needs a filter of {} values.",
            self.visible
        );
        let filters = ArrayView2::from_shape(shape, filters).expect("the sizes fit");
        let living: Vec<_> = (0..shape.0).filter(|&unit| !collapsed[unit]).collect();
        if 3 * living.len() < collapsed.len() {
            return Ok(Appearance::Collapse);
        }
        let Some(examples) = self.examples else {
            return Ok(Appearance::Patterns);
        };
        let sample = spaced(living.len()).map(|at| filters.row(living[at]));
        let roughest = SPECKLE_SMOOTHNESS.min(SPECKLE_SHARE * examples.smoothness);
        Ok(match Texture::median(sample, self.tile) {
            Some(own) if own.smoothness < roughest => Appearance::Speckle,
            _ if !self.of_photographs => Appearance::Patterns,
            Some(own) if own.coherence >= EDGE_COHERENCE => Appearance::Edges,
            Some(own) if own.coherence < BLOB_SHARE * examples.coherence => Appearance::Blobs,
            _ => Appearance::Patterns,
        })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, Tsify)]
struct Texture {
    /// The correlation of neighbouring pixels, in the best of four directions.
    smoothness: f32,
    /// Of the structure tensor: 1 if all slopes lie along one line, and 0 if no line is preferred.
    coherence: f32,
}

impl Texture {
    /// Flat pictures have none, and are left out.
    fn median<'a>(rows: impl IntoIterator<Item = ArrayView1<'a, f32>>, tile: Tile) -> Option<Self> {
        let (smoothness, coherence) = (rows.into_iter())
            .map(|row| planes(row, tile))
            .map(|planes| (smoothness(&planes), coherence(&planes)))
            .filter(|(smoothness, coherence)| smoothness.is_finite() && coherence.is_finite())
            .unzip();
        Some(Self {
            smoothness: median(smoothness)?,
            coherence: median(coherence)?,
        })
    }
}

/// Channels × lines × places, less the mean. Neither measure minds which way the lines run.
fn planes(values: ArrayView1<f32>, tile: Tile) -> Array3<f32> {
    let shape = match tile.order {
        Order::Rows => (tile.channels, tile.height, tile.width),
        Order::Columns => (tile.channels, tile.width, tile.height),
    };
    let mean = values.mean().unwrap_or(0.0);
    let mut centred: Vec<_> = values.iter().map(|value| value - mean).collect();
    centred.resize(tile.values(), 0.0);
    Array3::from_shape_vec(shape, centred).expect("as many values as the tile")
}

fn smoothness(planes: &Array3<f32>) -> f32 {
    let neighbours = [
        (s![.., .., ..-1], s![.., .., 1..]),
        (s![.., ..-1, ..], s![.., 1.., ..]),
        (s![.., ..-1, ..-1], s![.., 1.., 1..]),
        (s![.., ..-1, 1..], s![.., 1.., ..-1]),
    ];
    let correlations = neighbours.map(|(here, there)| {
        let add =
            |(products, squares), a: &f32, b: &f32| (products + a * b, squares + a * a + b * b);
        let pairs = Zip::from(planes.slice(here)).and(planes.slice(there));
        let (products, squares) = pairs.fold((0.0, 0.0), add);
        2.0 * products / squares
    });
    correlations.into_iter().fold(f32::NAN, f32::max)
}

fn coherence(planes: &Array3<f32>) -> f32 {
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for square in planes.windows((1, 2, 2)) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(y, x)| square[(0, y, x)]);
        let (dx, dy) = (b + d - a - c, c + d - a - b);
        (xx, yy, xy) = (xx + dx * dx, yy + dy * dy, xy + dx * dy);
    }
    // A chequerboard has no slope across any square.
    f32::hypot(xx - yy, 2.0 * xy) / f32::max(xx + yy, f32::MIN_POSITIVE)
}

/// Evenly spaced indices, since a file may be sorted by class.
fn spaced(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(SAMPLE_SIZE).max(1))
}
