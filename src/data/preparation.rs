//! What is done to examples before training: fitted once, and then applied to any others.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Examples;
use super::normalise::{Spread, normalise};
use super::zca::Zca;
use crate::error::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// Used as they are.
    Unit,
    /// Divided by 255.
    Bytes,
    /// ±3σ is mapped to [0.1, 0.9].
    Normalise,
}

impl Scaling {
    pub(crate) fn divisor(self) -> f64 {
        if self == Self::Bytes { 255.0 } else { 1.0 }
    }
}

/// The steps, in the order in which they are taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Preparation {
    /// Whether images had their spectrum flattened before patches were cut.
    pub spectrum: bool,
    /// Of more ready-made examples than were asked for, the first were used, as format 1 did.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leading: bool,
    /// Values were divided by this.
    pub divisor: f64,
    /// Each example lost its own mean, and ±clip was mapped to [0.1, 0.9].
    pub clip: Option<f64>,
    pub zca: Option<Zca>,
}

impl Preparation {
    pub(crate) fn new(spectrum: bool, scaling: Scaling) -> Self {
        Self {
            spectrum,
            leading: false,
            divisor: scaling.divisor(),
            clip: None,
            zca: None,
        }
    }

    /// Finds each step from the examples as the steps before have left them, and takes it.
    pub(super) fn fit(mut self, examples: &mut Examples, clips: bool, zca: bool) -> Result<Self> {
        let visible = examples.visible;
        self.apply_in_place(examples)?;
        if clips {
            let mut spread = Spread::default();
            (examples.blocks()).for_each(|(_, block)| spread.add(&block, visible));
            let flat = || error!("The data has no contrast: every example is flat.");
            let clip = *self.clip.insert(spread.clip().ok_or_else(flat)?);
            examples.update(|block| normalise(block, visible, clip));
        }
        if zca {
            self.zca = Some(Zca::fit(examples)?);
        }
        Ok(self)
    }

    /// Prepares new examples as the training set was. Cut patches from [`super::prepare_picture`].
    pub fn apply(&self, examples: &Examples) -> Result<Examples> {
        examples.check()?;
        let mut copy = examples.pick(&Vec::from_iter(0..examples.count))?;
        self.apply_in_place(&mut copy).map(|()| copy)
    }

    /// Takes the ZCA out of some directions, which are the columns.
    pub(crate) fn unwhiten(&self, directions: Array2<f64>) -> Result<Array2<f64>> {
        match &self.zca {
            Some(zca) => zca.solve(directions),
            None => Ok(directions),
        }
    }

    pub(super) fn apply_in_place(&self, examples: &mut Examples) -> Result<()> {
        let visible = examples.visible;
        if self.divisor != 1.0 {
            let divide = |value: &mut f32| *value = (f64::from(*value) / self.divisor) as f32;
            examples.update(|block| block.iter_mut().for_each(divide));
        }
        if let Some(clip) = self.clip {
            examples.update(|block| normalise(block, visible, clip));
        }
        self.zca.iter().try_for_each(|zca| zca.apply(examples))
    }
}
