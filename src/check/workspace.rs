//! Finds the exercise's variables among all that a learner saved.

use super::Error;
use super::rounding::Rounding;
use crate::data::Order;
use crate::formats::{Precision, Variable};
use crate::intake::names::{self, *};
use crate::model::{Block, Penalties};

/// The learner's gradient, as one vector or as whichever blocks they have written.
#[derive(Clone)]
pub enum SavedGradient<'a> {
    Whole(Vec<f64>),
    Blocks([Option<&'a Variable>; 4]),
}

#[derive(Clone)]
pub struct Workspace<'a> {
    pub variables: &'a [Variable],
    pub theta: Option<Vec<f64>>,
    /// `opttheta`, which is there after training.
    pub trained_theta: Option<Vec<f64>>,
    /// Every matrix that may be the examples.
    pub data: Vec<&'a Variable>,
    pub cost: f64,
    pub gradient: Option<SavedGradient<'a>>,
    pub visible: Option<f64>,
    pub hidden: Option<f64>,
    pub lambda: Option<f64>,
    /// ρ and β.
    pub sparsity: Option<(f64, f64)>,
    /// How the learner's language unrolls a matrix. Only NumPy has vectors with one axis.
    pub layout: Order,
    /// The allowances to try, the strictest first.
    pub roundings: &'static [Rounding],
}

impl<'a> Workspace<'a> {
    pub fn new(variables: &'a [Variable]) -> Result<Self, Error> {
        let theta = find_theta(variables, THETA);
        let trained = find_theta(variables, TRAINED_THETA);
        let blocks: Option<Vec<_>> = (Block::ALL.iter())
            .map(|block| find(variables, &names::of_block(*block)))
            .collect();
        let weights = theta.map(|theta| vec![theta]).or(blocks);
        let mut data: Vec<_> = named(variables, DATA)
            .filter(|data| data.values.ndim() == 2 && data.values.len() > 1)
            .collect();
        if data.iter().any(|data| is_finite(data)) {
            data.retain(|data| is_finite(data));
        }
        data.dedup_by(|a, b| a.values == b.values);
        let cost = named(variables, COST).find(|cost| cost.values.len() == 1);
        let (rho, beta) = (number(variables, RHO), number(variables, BETA));

        if let (None, Some(long)) = (cost, find(variables, COST)) {
            return Err(Error::CostNotANumber(long.values.len()));
        }
        let missing = [
            (weights.is_none() && trained.is_none(), "theta"),
            (data.is_empty(), "patches (or data, a matrix)"),
            (cost.is_none(), "cost"),
            (
                rho.is_none() && beta.is_some_and(|beta| beta != 0.0),
                "sparsityParam",
            ),
            (beta.is_none() && rho.is_some(), "beta"),
        ];
        let missing: Vec<_> = missing.iter().filter(|m| m.0).map(|m| m.1).collect();
        let (Some(cost), true) = (cost, missing.is_empty()) else {
            return Err(Error::Missing(missing));
        };

        let inputs = || weights.iter().flatten().chain(&trained).chain(&data);
        if let Some(bad) = inputs().find(|input| !is_finite(input)) {
            return Err(Error::NotFinite(bad.name.clone()));
        }
        let one_axis = inputs().any(|input| input.values.ndim() == 1) || cost.values.ndim() == 0;
        let layout = if one_axis {
            Order::Rows
        } else {
            Order::Columns
        };

        let whole = find(variables, GRADIENT);
        let parts = Block::ALL.map(|block| find(variables, &names::of_gradient(block)));
        let outputs = whole.map_or(parts.into_iter().flatten().collect(), |whole| vec![whole]);
        let roundings: &[_] = if fits_single(cost) || outputs.iter().any(|v| fits_single(v)) {
            &[Rounding::SINGLE]
        } else if inputs().any(|input| input.precision == Precision::Single) {
            &[Rounding::DOUBLE, Rounding::SINGLE]
        } else {
            &[Rounding::DOUBLE, Rounding::GUARDED]
        };

        let workspace = Self {
            variables,
            theta: weights.map(|all| all.iter().flat_map(|w| unroll(w, layout)).collect()),
            trained_theta: trained.map(|theta| unroll(theta, layout)),
            data,
            cost: unroll(cost, layout)[0],
            gradient: match whole {
                Some(whole) => Some(SavedGradient::Whole(unroll(whole, layout))),
                None => (!outputs.is_empty()).then_some(SavedGradient::Blocks(parts)),
            },
            visible: number(variables, VISIBLE),
            hidden: number(variables, HIDDEN),
            lambda: number(variables, LAMBDA),
            sparsity: rho.zip(beta),
            layout,
            roundings,
        };
        workspace.require_sound_settings().map(|()| workspace)
    }

    /// A term whose settings are absent is switched off.
    pub fn penalties(&self) -> Penalties {
        let (rho, beta) = self.sparsity.unwrap_or_default();
        let lambda = self.lambda.unwrap_or_default();
        Penalties { lambda, beta, rho }
    }

    fn require_sound_settings(&self) -> Result<(), Error> {
        let Penalties { lambda, beta, rho } = self.penalties();
        for (name, value) in [("lambda", lambda), ("beta", beta)] {
            if !value.is_finite() {
                return Err(Error::NotFinite(name.into()));
            }
        }
        if beta == 0.0 || (rho > 0.0 && rho < 1.0) {
            Ok(())
        } else {
            Err(Error::RhoOutOfRange(rho))
        }
    }
}

pub fn find<'a>(variables: &'a [Variable], names: &[impl AsRef<str>]) -> Option<&'a Variable> {
    named(variables, names).next()
}

pub fn unroll(variable: &Variable, layout: Order) -> Vec<f64> {
    match layout {
        Order::Columns => variable.values.t().iter().copied().collect(),
        Order::Rows => variable.values.iter().copied().collect(),
    }
}

fn named<'a>(
    variables: &'a [Variable],
    names: &[impl AsRef<str>],
) -> impl Iterator<Item = &'a Variable> {
    names.iter().flat_map(move |name| {
        (variables.iter()).filter(move |variable| {
            !variable.values.is_empty() && is_spelling(&variable.name, name.as_ref())
        })
    })
}

fn find_theta<'a>(variables: &'a [Variable], names: &[&str]) -> Option<&'a Variable> {
    named(variables, names).find(|theta| theta.values.len() > 1)
}

fn number(variables: &[Variable], names: &[&str]) -> Option<f64> {
    let scalar = named(variables, names).find(|variable| variable.values.len() == 1)?;
    scalar.values.first().copied()
}

fn is_finite(variable: &Variable) -> bool {
    variable.values.iter().all(|value| value.is_finite())
}

/// A result that was computed in single precision stays a valid `f32` when it is stored as `f64`.
fn fits_single(variable: &Variable) -> bool {
    let exact = |&value: &f64| f64::from(value as f32) == value;
    let telling = |value: &f64| value.is_finite() && value.fract() != 0.0;
    variable.precision == Precision::Single
        || (variable.values.iter().all(exact) && variable.values.iter().any(telling))
}
