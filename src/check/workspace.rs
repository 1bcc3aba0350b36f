//! The learner's numbers, taken from the variables that play each part.

use super::Error;
use super::inventory::{inventory, saving_line};
use super::roles::{Roles, find, is_finite, named, number, scalar, sounds_like_data};
use super::rounding::Rounding;
use crate::data::Order;
use crate::formats::{Precision, Variable};
use crate::intake::names::{COST, DATA, HIDDEN, VISIBLE};
use crate::model::Penalties;

/// The learner's gradient, as one vector or as whichever blocks they have written.
#[derive(Clone)]
pub enum SavedGradient<'a> {
    Whole(Vec<f64>),
    Blocks([Option<&'a Variable>; 4]),
}

#[derive(Clone)]
pub struct Workspace<'a> {
    pub variables: &'a [Variable],
    pub roles: Roles<'a>,
    pub theta: Option<Vec<f64>>,
    /// `opttheta`, which is there after training.
    pub trained_theta: Option<Vec<f64>>,
    /// The matrices whose names say that they are the examples.
    pub data: Vec<&'a Variable>,
    /// Those that have no other part.
    pub other_data: Vec<&'a Variable>,
    pub cost: f64,
    pub gradient: Option<SavedGradient<'a>>,
    pub visible: Option<f64>,
    pub hidden: Option<f64>,
    /// How the learner's language unrolls a matrix. Only NumPy has vectors with one axis.
    pub layout: Order,
    /// The allowances to try, the strictest first.
    pub roundings: &'static [Rounding],
}

impl<'a> Workspace<'a> {
    pub fn new(variables: &'a [Variable], roles: Roles<'a>) -> Result<Self, Error> {
        let is_matrix =
            |data: &&Variable| matches!(data.values.ndim(), 1 | 2) && data.values.len() > 1;
        let mut data: Vec<_> = named(variables, DATA).filter(is_matrix).collect();
        if data.iter().any(|data| is_finite(data)) {
            data.retain(|data| is_finite(data));
        }
        data.dedup_by(|a, b| a.values == b.values);
        let mut other_data: Vec<_> = (variables.iter().filter(is_matrix))
            .filter(|other| roles.is_free(other) && !data.iter().any(|d| d.values == other.values))
            .collect();
        other_data.sort_by_key(|other| !sounds_like_data(other));

        if let (None, Some(long)) = (roles.cost, find(variables, COST)) {
            return Err(Error::CostNotANumber(long.values.len()));
        }
        let missing = [
            (!roles.has_weights(), "theta"),
            (data.is_empty() && other_data.is_empty(), "patches"),
            (roles.cost.is_none(), "cost"),
            (
                roles.rho.is_none() && roles.beta.is_some_and(|beta| number(beta) != 0.0),
                "sparsityParam",
            ),
            (roles.beta.is_none() && roles.rho.is_some(), "beta"),
        ];
        let missing: Vec<_> = missing.iter().filter(|m| m.0).map(|m| m.1).collect();
        let (Some(cost), true) = (roles.cost, missing.is_empty()) else {
            return Err(lacks(variables, &roles, missing));
        };

        let inputs = || roles.weights.iter().chain(&roles.trained).chain(&data);
        if let Some(bad) = inputs().find(|input| !is_finite(input)) {
            return Err(Error::NotFinite(bad.name.clone()));
        }
        let one_axis = inputs().any(|input| input.values.ndim() == 1) || cost.values.ndim() == 0;
        let layout = if one_axis {
            Order::Rows
        } else {
            Order::Columns
        };

        let outputs = roles.outputs();
        let roundings: &[_] = if fits_single(cost) || outputs.iter().any(|v| fits_single(v)) {
            &[Rounding::SINGLE]
        } else if inputs().any(|input| input.precision == Precision::Single) {
            &[Rounding::DOUBLE, Rounding::SINGLE]
        } else {
            &[Rounding::DOUBLE, Rounding::GUARDED]
        };

        let theta: Vec<_> = roles
            .weights
            .iter()
            .flat_map(|w| unroll(w, layout))
            .collect();
        let workspace = Self {
            variables,
            theta: (!theta.is_empty()).then_some(theta),
            trained_theta: roles.trained.map(|theta| unroll(theta, layout)),
            data,
            other_data,
            cost: number(cost),
            gradient: match roles.gradient {
                Some(whole) => Some(SavedGradient::Whole(unroll(whole, layout))),
                None => {
                    (!outputs.is_empty()).then_some(SavedGradient::Blocks(roles.gradient_blocks))
                }
            },
            visible: scalar(variables, VISIBLE).map(number),
            hidden: scalar(variables, HIDDEN).map(number),
            layout,
            roundings,
            roles,
        };
        workspace.require_sound_settings().map(|()| workspace)
    }

    pub fn penalties(&self) -> Penalties {
        penalties_of(&self.roles)
    }

    pub fn has_lambda(&self) -> bool {
        self.roles.lambda.is_some()
    }

    pub fn has_sparsity(&self) -> bool {
        self.roles.rho.is_some()
    }

    pub fn is_named_data(&self, variable: &Variable) -> bool {
        self.data.iter().any(|&data| std::ptr::eq(data, variable))
    }

    pub fn lacks(&self, part: &'static str) -> Error {
        lacks(self.variables, &self.roles, vec![part])
    }

    fn require_sound_settings(&self) -> Result<(), Error> {
        let Penalties {
            lambda, beta, rho, ..
        } = self.penalties();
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

/// A term whose settings are absent is switched off.
pub fn penalties_of(roles: &Roles) -> Penalties {
    let [lambda, beta, rho] = [roles.lambda, roles.beta, roles.rho].map(|v| v.map_or(0.0, number));
    Penalties::kl(lambda, beta, rho)
}

fn lacks(variables: &[Variable], roles: &Roles, parts: Vec<&'static str>) -> Error {
    Error::Missing {
        found: inventory(variables),
        line: saving_line(variables, roles, &parts),
        parts,
    }
}

pub fn unroll(variable: &Variable, layout: Order) -> Vec<f64> {
    match layout {
        Order::Columns => variable.values.t().iter().copied().collect(),
        Order::Rows => variable.values.iter().copied().collect(),
    }
}

/// A result that was computed in single precision stays a valid `f32` when it is stored as `f64`.
pub fn fits_single(variable: &Variable) -> bool {
    let exact = |&value: &f64| f64::from(value as f32) == value;
    let telling = |value: &f64| value.is_finite() && value.fract() != 0.0;
    variable.precision == Precision::Single
        || (variable.values.iter().all(exact) && variable.values.iter().any(telling))
}
