//! The one table of settings. It gives the controls, links, flags, saved variables and validation.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;

use crate::error::{Result, ensure, error};
use crate::model::cost::MOST_L1;
use crate::model::{Decoder, Penalties, Shape, Sparsity};

/// Everything that fixes a run, given its source. [`table`] says what each setting means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Settings {
    pub preset: PresetName,
    pub sparsity: Sparsity,
    pub lambda: f64,
    pub beta: f64,
    pub rho: f64,
    pub k: usize,
    pub l1: f64,
    pub seed: u32,
    pub hidden: usize,
    pub patch: usize,
    pub examples: usize,
    #[tsify(type = "1 | 3")]
    pub channels: usize,
    pub resolution: usize,
    pub whitening: Whitening,
    pub decoder: Decoder,
    pub optimizer: Optimizer,
}

/// Settings by name, as a file, a link or an older release has them.
pub type NamedSettings = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum PresetName {
    Natural,
    Digits,
    Colour,
    Words,
    Planted,
}

impl PresetName {
    pub const ALL: [Self; 5] = [
        Self::Natural,
        Self::Digits,
        Self::Colour,
        Self::Words,
        Self::Planted,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Whitening {
    Spectrum,
    Zca,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Optimizer {
    /// L-BFGS that starts from an estimate of the curvature.
    Preconditioned,
    /// Steps on mini-batches with the same estimate, and then that L-BFGS while it pays.
    Minibatch,
    /// The tutorial's plain L-BFGS.
    Classic,
    /// Steepest descent, with the same line search.
    Descent,
}

/// Those of the exercise.
impl Default for Settings {
    fn default() -> Self {
        Self {
            preset: PresetName::Natural,
            sparsity: Sparsity::Kl,
            lambda: 1e-4,
            beta: 3.0,
            rho: 0.01,
            k: 2,
            l1: 0.5,
            seed: 1,
            hidden: 25,
            patch: 8,
            examples: 10_000,
            channels: 1,
            resolution: 512,
            whitening: Whitening::Spectrum,
            decoder: Decoder::Sigmoid,
            optimizer: Optimizer::Preconditioned,
        }
    }
}

impl Settings {
    pub fn preset(preset: PresetName) -> Self {
        match preset {
            PresetName::Natural => Self::default(),
            PresetName::Digits => Self {
                preset,
                lambda: 3e-3,
                rho: 0.1,
                k: 12,
                l1: 0.15,
                hidden: 196,
                patch: 28,
                whitening: Whitening::None,
                optimizer: Optimizer::Minibatch,
                ..Self::default()
            },
            PresetName::Colour => Self {
                preset,
                lambda: 3e-3,
                beta: 5.0,
                rho: 0.035,
                k: 4,
                hidden: 100,
                examples: 20_000,
                channels: 3,
                resolution: 192,
                whitening: Whitening::Zca,
                decoder: Decoder::Linear,
                optimizer: Optimizer::Minibatch,
                ..Self::default()
            },
            PresetName::Words => Self {
                preset,
                sparsity: Sparsity::Topk,
                lambda: 2e-5,
                rho: 0.005,
                k: 4,
                l1: 0.3,
                hidden: 400,
                whitening: Whitening::None,
                optimizer: Optimizer::Minibatch,
                ..Self::default()
            },
            PresetName::Planted => Self {
                preset,
                lambda: 4e-5,
                rho: 0.02,
                l1: 0.2,
                hidden: 192,
                examples: 20_000,
                ..Self::preset(PresetName::Words)
            },
        }
    }

    /// Only its own model's `k` or `l1` is among them.
    pub fn penalties(&self) -> Penalties {
        Penalties {
            k: (self.sparsity == Sparsity::Topk).then_some(self.k),
            l1: (self.sparsity == Sparsity::L1).then_some(self.l1),
            ..Penalties::kl(self.lambda, self.beta, self.rho)
        }
    }

    pub(crate) fn with_penalties(self, penalties: Penalties) -> Self {
        let Penalties {
            lambda,
            beta,
            rho,
            k,
            l1,
        } = penalties;
        let (k, l1) = (k.unwrap_or(self.k), l1.unwrap_or(self.l1));
        Self {
            lambda,
            beta,
            rho,
            k,
            l1,
            ..self
        }
    }

    /// Of the model for examples of so many values.
    pub fn shape(&self, visible: usize) -> Shape {
        match self.sparsity {
            Sparsity::Kl => Shape::new(visible, self.hidden, self.decoder),
            _ => Shape::dictionary(visible, self.hidden, self.penalties().k),
        }
    }

    /// With all that a model of this shape fixes.
    pub(crate) fn with_shape(self, shape: Shape) -> Self {
        Self {
            hidden: shape.hidden,
            sparsity: shape.sparsity,
            decoder: if shape.sparsity.is_kl() {
                shape.decoder
            } else {
                self.decoder
            },
            k: shape.k.unwrap_or(self.k),
            ..self
        }
    }

    pub fn named(&self) -> NamedSettings {
        serde_json::from_value(json!(self)).expect("a struct has named fields")
    }

    /// Refuses the first setting that is missing or not allowed.
    pub fn from_named(named: NamedSettings) -> Result<Self> {
        for setting in table() {
            let (name, (range, allowed)) = (setting.name, setting.at_its_widest());
            let value = named.get(name).ok_or_else(|| error!("{name} is missing"))?;
            ensure!(
                range.allows(value),
                "The setting {name} must be {allowed}, not {value}."
            );
        }
        Ok(serde_json::from_value(named.into()).expect("the table allows what the fields hold"))
    }

    pub fn check(&self) -> Result<()> {
        Self::from_named(self.named()).map(drop)
    }
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Setting {
    /// The key in `Settings`, in a link, in a model file and, after `--`, on the command line.
    #[tsify(type = "keyof Settings")]
    pub name: &'static str,
    /// The letter that the formulas use, where they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<char>,
    pub label: &'static str,
    /// One sentence for a tooltip or for `--help`.
    pub help: &'static str,
    pub affects: Affects,
    // An interface cannot extend a union, so `Tables` adds the rest.
    #[serde(flatten)]
    #[tsify(type = "Pick<SettingRange, 'kind'>")]
    pub range: SettingRange,
    /// The range in words: "a number from 0 to 30".
    pub allowed: String,
    /// What a program and a saved run may use, where that is more than the controls offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub widest: Option<Bounds>,
    /// The one model that it bears on, unless it bears on all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Sparsity>,
    /// For a later setting: the first format version that has it, and the value of older runs.
    #[serde(skip)]
    pub added: Option<(u32, Value)>,
}

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub allowed: &'static str,
}

impl Setting {
    fn widened(self, min: f64, max: f64, allowed: &'static str) -> Self {
        let widest = Some(Bounds { min, max, allowed });
        Self { widest, ..self }
    }

    fn only(self, sparsity: Sparsity) -> Self {
        let only = Some(sparsity);
        Self { only, ..self }
    }

    fn added(self, version: u32, formerly: impl Into<Value>) -> Self {
        let added = Some((version, formerly.into()));
        Self { added, ..self }
    }

    fn at_its_widest(mut self) -> (SettingRange, String) {
        if let (Some(widest), SettingRange::Number { min, max, .. }) =
            (self.widest, &mut self.range)
        {
            (*min, *max, self.allowed) = (widest.min, widest.max, widest.allowed.into());
        }
        (self.range, self.allowed)
    }
}

/// What a change affects: the running model, a fresh model, or the examples as well.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Affects {
    Training,
    Model,
    Data,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum SettingRange {
    Number {
        min: f64,
        max: f64,
        #[tsify(type = "\"linear\" | \"log\"")]
        scale: &'static str,
        integer: bool,
        /// 0 is allowed as well, although it lies below `min`.
        #[serde(rename = "orZero")]
        or_zero: bool,
    },
    Choice {
        #[tsify(type = "{ value: string | number; label: string }[]")]
        choices: Vec<Value>,
    },
}

#[rustfmt::skip]
pub fn table() -> Vec<Setting> {
    use Affects::{Data, Model, Training};
    use Sparsity::{Kl, L1, Topk};
    vec![
        row("preset", None, "experiment", Data,
            choice([("natural", "natural scenes"), ("digits", "handwritten digits"), ("colour", "colour patches"), ("words", "words"), ("planted", "planted directions")]),
            "The bundled data, and the default of every other setting."),
        row("sparsity", None, "model", Data, choice([("kl", "KL"), ("topk", "top-k"), ("l1", "L1")]),
            "What keeps most units off: the tutorial's KL term, keeping only the k strongest, or an L1 term.")
            .added(3, "kl"),
        row("lambda", Some('λ'), "weight decay", Training, number(1e-6, 0.1, "log", true),
            "How strongly large weights are penalised.")
            .widened(0.0, f64::MAX, "a number of at least 0").only(Kl),
        row("beta", Some('β'), "sparsity weight", Training, number(0.0, 30.0, "linear", false),
            "How strongly each unit's mean activation is pulled towards ρ.")
            .widened(0.0, f64::MAX, "a number of at least 0").only(Kl),
        row("rho", Some('ρ'), "target activation", Training, number(0.001, 0.5, "log", false),
            "The mean activation that each hidden unit should have.")
            .widened(0_f64.next_up(), 1_f64.next_down(), "a number from 0 to 1, both excluded").only(Kl),
        row("k", Some('k'), "active units", Training, whole(1, 256, "log"),
            "How many units stay on for each example.")
            .widened(1.0, u32::MAX.into(), "a whole number of at least 1").only(Topk).added(3, 2),
        row("l1", Some('α'), "L1 weight", Training, number(0.01, 2.0, "log", true),
            "How strongly the sum of the activations is penalised.")
            .widened(0.0, MOST_L1, "a number from 0 to 1000").only(L1).added(3, 0.5),
        row("seed", None, "seed", Data, whole(0, u32::MAX, "linear"),
            "Fixes the patches or the sample, and the initial weights."),
        row("hidden", Some('h'), "hidden units", Model, whole(1, MOST_HIDDEN, "log"),
            "The number of filters to learn.")
            .widened(1.0, u32::MAX.into(), "a whole number of at least 1"),
        row("patch", None, "patch size", Data, whole(4, 32, "linear"),
            "The side of a patch in pixels; ready-made examples keep their own size."),
        row("examples", Some('m'), "examples", Data, whole(10, MOST_EXAMPLES as u32, "log"),
            "The number of patches to cut, or the size of a random sample of ready-made examples, which are otherwise all used."),
        row("channels", None, "channels", Data, choice([(1, "grey"), (3, "colour")]),
            "Whether patches are cut in grey or in colour."),
        row("resolution", None, "image size", Data, whole(32, 512, "log"),
            "Images are reduced until their shorter side is at most this many pixels."),
        row("whitening", None, "whitening", Data,
            choice([("spectrum", "flatten each image's spectrum"), ("zca", "ZCA of the examples"), ("none", "none")]),
            "How the correlation between neighbouring pixels is removed."),
        row("decoder", None, "decoder", Model, choice([("sigmoid", "sigmoid"), ("linear", "linear")]),
            "The output layer: a sigmoid gives values in (0, 1), a linear one any value.").only(Kl),
        row("optimizer", None, "optimiser", Training,
            choice([("preconditioned", "preconditioned L-BFGS"), ("minibatch", "mini-batches"), ("classic", "classic L-BFGS"), ("descent", "gradient descent")]),
            "The method that minimises the cost.").only(Kl),
    ]
}

const MOST_HIDDEN: u32 = 8192;
pub const MOST_EXAMPLES: usize = 2_000_000;

fn row(
    name: &'static str,
    symbol: Option<char>,
    label: &'static str,
    affects: Affects,
    range: SettingRange,
    help: &'static str,
) -> Setting {
    Setting {
        name,
        symbol,
        label,
        help,
        affects,
        allowed: range.describe(),
        range,
        widest: None,
        only: None,
        added: None,
    }
}

fn number(min: f64, max: f64, scale: &'static str, or_zero: bool) -> SettingRange {
    SettingRange::Number {
        min,
        max,
        scale,
        integer: false,
        or_zero,
    }
}

fn whole(min: u32, max: u32, scale: &'static str) -> SettingRange {
    SettingRange::Number {
        min: min.into(),
        max: max.into(),
        scale,
        integer: true,
        or_zero: false,
    }
}

fn choice<const N: usize>(choices: [(impl Serialize, &str); N]) -> SettingRange {
    let choices = choices.map(|(value, label)| json!({ "value": value, "label": label }));
    SettingRange::Choice {
        choices: choices.into(),
    }
}

impl SettingRange {
    fn allows(&self, value: &Value) -> bool {
        match *self {
            Self::Choice { ref choices } => choices.iter().any(|choice| choice["value"] == *value),
            Self::Number { integer: true, .. } if !value.is_u64() => false,
            Self::Number {
                min, max, or_zero, ..
            } => (value.as_f64()).is_some_and(|x| (min..=max).contains(&x) || or_zero && x == 0.0),
        }
    }

    fn describe(&self) -> String {
        match *self {
            Self::Choice { ref choices } => {
                let word = |choice: &Value| choice["value"].to_string().replace('"', "");
                let mut words: Vec<_> = choices.iter().map(word).collect();
                let last = words.pop().unwrap_or_default();
                format!("{} or {last}", words.join(", "))
            }
            Self::Number {
                min,
                max,
                integer,
                or_zero,
                ..
            } => {
                let zero = if or_zero { "0, or " } else { "" };
                let whole = if integer { "whole " } else { "" };
                format!("{zero}a {whole}number from {min} to {max}")
            }
        }
    }
}
