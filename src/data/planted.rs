//! Examples made of known directions: the one kind of data whose true features can be looked up.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Examples, Order, Scaling, Source, Tile};
use crate::error::{Result, ensure};
use crate::random::{Stream, generator, unit_vector};

/// How many directions an example has, on average.
const ACTIVE: f64 = 3.0;

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(default)]
pub struct PlantedSizes {
    pub visible: usize,
    pub directions: usize,
    pub count: usize,
}

impl Default for PlantedSizes {
    fn default() -> Self {
        Self {
            visible: 64,
            directions: 128,
            count: 40_000,
        }
    }
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Planted {
    pub source: Source,
    /// Each has length 1.
    pub directions: Examples,
}

/// Each direction enters each example by chance, with a strength that is uniform in [0, 1].
pub fn planted(seed: u32, sizes: PlantedSizes) -> Result<Planted> {
    let PlantedSizes { visible, count, .. } = sizes;
    ensure!(
        visible > 0 && sizes.directions > 0,
        "Planted examples need at least one value and one direction."
    );
    let mut random = generator(seed, Stream::Planted);
    let mut directions = Examples::zeros(visible, sizes.directions)?;
    directions.update(|block| {
        for direction in block.chunks_exact_mut(visible) {
            direction.copy_from_slice(&unit_vector(visible, &mut random));
        }
    });

    let all = directions.values.all().into_owned();
    let log_of_absence = (-(ACTIVE / sizes.directions as f64).min(0.5)).ln_1p();
    let mut examples = Examples::zeros(visible, count)?;
    examples.update(|block| {
        for example in block.chunks_exact_mut(visible) {
            let mut rest = all.chunks_exact(visible);
            // The gaps between those that enter are geometric, which spares a draw for each.
            while let Some(direction) =
                rest.nth(((1.0 - random.random::<f64>()).ln() / log_of_absence) as usize)
            {
                let strength: f32 = random.random();
                (example.iter_mut().zip(direction)).for_each(|(x, d)| *x += strength * d);
            }
        }
    });
    let tile = Tile::guess(visible, Order::Rows);
    let source = Source::examples(examples, Scaling::Normalise, tile);
    Ok(Planted { source, directions })
}
