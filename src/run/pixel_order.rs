//! A model whose pixels run the other way than those of its data: MATLAB unrolls a digit column by
//! column, and NumPy row by row. Neither a θ nor a matrix says which, but the error shows it.

use ndarray::Axis;

use super::SavedRun;
use crate::data::zca::Zca;
use crate::data::{Dataset, PrepareOptions, Source, prepare_with};
use crate::{Order, Result, Settings, Tile};

const EXAMPLES_TO_COMPARE: usize = 300;
/// A model of the digits has under half the error the right way round. One of natural scenes has
/// much the same either way, and is left alone.
const CLEARLY_LESS: f64 = 0.75;
/// Less evidence will do where the formats of the two files already suggest different orders.
const SOMEWHAT_LESS: f64 = 0.9;
/// Of a saved model's own error. Sixes on their side pass for sevens better than upright, but badly.
const STILL_FITTING: f64 = 1.5;

impl SavedRun {
    /// This run for the other pixel order, if that rebuilds the source's examples clearly better.
    /// `data` is the source as it was prepared for this run.
    pub(super) fn reordered_for(
        &self,
        source: &Source,
        settings: &Settings,
        data: &Dataset,
    ) -> Result<Option<Self>> {
        if self.tile.values() != self.model.visible {
            return Ok(None);
        }
        let error_of = |run: &Self| {
            let mut preparation = data.preparation.clone();
            if preparation.zca == self.preparation.zca {
                preparation.zca.clone_from(&run.preparation.zca);
            }
            let how = PrepareOptions {
                preparation: Some(preparation),
                verbatim: Some(data.verbatim),
                limit: Some(EXAMPLES_TO_COMPARE),
                ..PrepareOptions::default()
            };
            (run.model).error_term(&prepare_with(source, settings, how)?.examples)
        };
        let other = self.reordered()?;
        let error = error_of(&other)?;
        let fits =
            (self.history.last()).is_none_or(|own| error < STILL_FITTING * own.cost.reconstruction);
        let share = match source {
            Source::Examples { tile, .. } if tile.order != self.tile.order => SOMEWHAT_LESS,
            _ => CLEARLY_LESS,
        };
        Ok((fits && error < share * error_of(self)?).then_some(other))
    }

    /// The same filters, for examples that are unrolled the other way.
    fn reordered(&self) -> Result<Self> {
        let (mut run, before) = (self.clone(), self.model.parameters()?);
        let from = former_places(self.tile);
        run.tile.order = self.tile.order.other();
        let mut after = self.model.shape().split_mut(&mut run.model.theta);
        after.w1.assign(&before.w1.select(Axis(1), &from));
        after.w2.assign(&before.w2.select(Axis(0), &from));
        after.b2.assign(&before.b2.select(Axis(0), &from));
        if let Some(zca) = &mut run.preparation.zca {
            let matrix = zca.matrix_for(from.len())?;
            let matrix = matrix.select(Axis(0), &from).select(Axis(1), &from);
            *zca = Zca {
                mean: from.iter().map(|&place| zca.mean[place]).collect(),
                matrix: matrix.iter().map(|&entry| entry.into()).collect(),
            };
        }
        Ok(run)
    }
}

/// For each value in the other order, where `tile` has it.
fn former_places(tile: Tile) -> Vec<usize> {
    let area = tile.width * tile.height;
    let (fast, slow) = match tile.order {
        Order::Columns => (tile.height, tile.width),
        Order::Rows => (tile.width, tile.height),
    };
    let former = |at: usize| at / area * area + at % slow * fast + at % area / slow;
    (0..tile.values()).map(former).collect()
}
