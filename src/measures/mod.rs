//! What can be said of any model on any examples. Costs cannot compare two models; these can.

mod directions;

use serde::Serialize;
use tsify::Tsify;

use self::directions::Twins;
pub use self::directions::{Found, Match, Neighbour};
use crate::data::{Examples, Moments};
use crate::error::Result;
use crate::floats::doubles;
use crate::inference::{Autoencoder, squared_distance};
use crate::kernel::Activity;
use crate::model::Model;

/// The examples in one step of a [`Meter`].
const STEP: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Measures {
    /// Σ‖a3 − x‖² / Σ‖x − mean‖², or 1 if the examples are all the same.
    pub unexplained: f64,
    /// The mean number of units that are on for an example: above 0, or for a sigmoid above a
    /// tenth of its own peak.
    pub active: f64,
    /// The units that are on for no example. A sigmoid that has collapsed counts as never on.
    pub dead: usize,
    /// The units whose column of W2 has a cosine above 0.95 with that of an earlier one.
    pub twins: usize,
    pub units: UnitMeasures,
}

/// Each has an entry for each unit.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct UnitMeasures {
    /// The share of the examples for which it is on.
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub shares: Vec<f64>,
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub peaks: Vec<f64>,
    pub dead: Vec<bool>,
    pub twins: Vec<bool>,
    /// The strongest first. An activation of 0 is left out.
    pub strongest: Vec<Vec<Strong>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Strong {
    /// Counted from 0.
    pub example: usize,
    pub activation: f32,
}

impl Model {
    /// Each unit gets its `strongest` examples.
    pub fn measures(&self, examples: &Examples, strongest: usize) -> Result<Measures> {
        let mut meter = Meter::new(self.clone(), examples, strongest)?;
        loop {
            if let Some(measures) = meter.advance(examples) {
                return Ok(measures);
            }
        }
    }
}

/// Takes the measures in short steps, so that its thread can do other things between them.
pub struct Meter {
    autoencoder: Box<dyn Autoencoder>,
    twins: Twins,
    /// The activation above which each unit is on. A sigmoid's takes a pass of its own.
    levels: Option<Vec<f32>>,
    moments: Moments,
    squared_error: f64,
    activity: Activity,
    times_on: Vec<u32>,
    most_strong: usize,
    strongest: Vec<Vec<Strong>>,
}

impl Meter {
    pub fn new(model: Model, examples: &Examples, strongest: usize) -> Result<Self> {
        model.shape().check_examples(examples)?;
        let (hidden, twins) = (model.hidden, Twins::new(&model)?);
        let autoencoder = model.autoencoder()?;
        Ok(Self {
            levels: autoencoder.on_levels(None),
            autoencoder,
            twins,
            moments: Moments::new(examples.visible),
            squared_error: 0.0,
            activity: Activity::zeros(hidden, 0),
            times_on: vec![0; hidden],
            most_strong: strongest,
            strongest: vec![Vec::new(); hidden],
        })
    }

    /// Takes the same examples each time, and gives the measures once it has seen them all.
    pub fn advance(&mut self, examples: &Examples) -> Option<Measures> {
        let seen = self.activity.examples;
        if seen < examples.count {
            self.add(&examples.get(seen..seen + STEP));
            return None;
        }
        if self.levels.is_none() {
            self.levels = self.autoencoder.on_levels(Some(&self.activity));
            self.activity = Activity::zeros(self.times_on.len(), 0);
            return None;
        }
        let twins = self.twins.advance()?;
        let dead = Vec::from_iter(self.times_on.iter().map(|&times| times == 0));
        let share = |&times: &u32| f64::from(times) / seen as f64;
        let spread = self.moments.variance() * seen as f64;
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
        Some(Measures {
            unexplained: if spread > 0.0 {
                self.squared_error / spread
            } else {
                1.0
            },
            active: self.times_on.iter().copied().map(f64::from).sum::<f64>() / seen as f64,
            dead: count(&dead),
            twins: count(&twins),
            units: UnitMeasures {
                shares: self.times_on.iter().map(share).collect(),
                peaks: self.activity.peaks.clone(),
                dead,
                twins,
                strongest: self.strongest.clone(),
            },
        })
    }

    fn add(&mut self, x: &[f32]) {
        let activations = self.autoencoder.encode(x);
        if self.levels.is_some() {
            self.squared_error += squared_distance(x, &self.autoencoder.decode());
            self.moments.add(x);
        }
        for code in activations.chunks_exact(self.times_on.len()) {
            // Most of a dictionary's activations are 0, and are passed over eight at a time.
            let is_any = |eight: &[f32]| eight.iter().fold(0, |bits, a| bits | a.to_bits()) != 0;
            for (at, eight) in code
                .chunks(8)
                .enumerate()
                .filter(|(_, eight)| is_any(eight))
            {
                for (unit, &activation) in (8 * at..).zip(eight) {
                    self.note(unit, activation);
                }
            }
            self.activity.examples += 1;
        }
    }

    fn note(&mut self, unit: usize, activation: f32) {
        self.activity.totals[unit] += f64::from(activation);
        let peak = &mut self.activity.peaks[unit];
        if f64::from(activation) > *peak {
            *peak = activation.into();
        }
        let Some(levels) = &self.levels else { return };
        self.times_on[unit] += u32::from(activation > levels[unit]);
        let (list, example) = (&mut self.strongest[unit], self.activity.examples);
        let weakest = list.get(self.most_strong.wrapping_sub(1));
        if self.most_strong > 0 && activation > weakest.map_or(0.0, |last| last.activation) {
            list.truncate(self.most_strong - 1);
            let place = list.partition_point(|other| other.activation >= activation);
            list.insert(
                place,
                Strong {
                    example,
                    activation,
                },
            );
        }
    }
}
