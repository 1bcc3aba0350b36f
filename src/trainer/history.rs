//! The points of the cost curve.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::model::{Cost, Penalties};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// The first point of a run. In a run that is taken up again, it repeats the last point.
    Start,
    Step,
    /// The cost jumped without a step: the settings or the examples changed, or a run was taken up
    /// again from an estimate.
    Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct HistoryPoint {
    pub iteration: u32,
    /// The work so far, in passes over the examples. Mini-batches count as their share of one.
    pub evaluations: f64,
    pub event: Event,
    /// Whether the cost is that of the latest mini-batches, and not of all the examples.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub estimate: bool,
    #[serde(flatten)]
    pub cost: Cost,
    #[serde(flatten)]
    pub penalties: Penalties,
}

/// The squared error depends on θ and the examples alone. The margin covers f32 and other builds.
pub(crate) fn is_same_error(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-4 * other
}

/// Whether mini-batches have had their turn under the last settings, and L-BFGS has stepped since.
pub(super) fn is_past_batches(history: &[HistoryPoint]) -> bool {
    let steps = history
        .iter()
        .rev()
        .take_while(|point| point.event == Event::Step);
    // A pause makes a point among the batches exact too, but seldom at a whole evaluation.
    let is_evaluation = |point: &&HistoryPoint| !point.estimate && point.evaluations.fract() == 0.0;
    steps.clone().take_while(is_evaluation).count() >= 2
        && steps.clone().any(|point| point.estimate)
}
