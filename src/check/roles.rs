//! Which variable plays which part, as far as their names tell.

use crate::formats::Variable;
use crate::intake::names::{self, *};
use crate::model::Block;

/// The steps on the way that a learner may have saved: their names, and their step of the walk-through.
pub const STEPS: [(&[&str], &str); 7] = [
    (&["z2"], "forward"),
    (&["a2", "hidden", "hiddenlayer"], "forward"),
    (&["z3"], "forward"),
    (&["a3", "output", "outputlayer", "xhat"], "forward"),
    (&["rhohat", "rhoj", "phat", "rhobar"], "sparsity"),
    (&["delta3", "d3"], "delta3"),
    (&["delta2", "d2"], "delta2"),
];

#[derive(Clone)]
pub struct Roles<'a> {
    /// θ, its four blocks, or nothing.
    pub weights: Vec<&'a Variable>,
    /// `opttheta`, which is there after training.
    pub trained: Option<&'a Variable>,
    pub cost: Option<&'a Variable>,
    pub gradient: Option<&'a Variable>,
    pub gradient_blocks: [Option<&'a Variable>; 4],
    pub lambda: Option<&'a Variable>,
    pub rho: Option<&'a Variable>,
    pub beta: Option<&'a Variable>,
    /// Whether θ, the cost or a setting was picked by something other than its name.
    pub is_guessed: bool,
}

impl<'a> Roles<'a> {
    pub fn by_name(variables: &'a [Variable]) -> Self {
        let array = |names| named(variables, names).find(|theta| theta.values.len() > 1);
        let blocks = || {
            Block::ALL
                .iter()
                .map(|&block| find(variables, &names::of_block(block)))
                .collect()
        };
        Self {
            weights: array(THETA)
                .map(|theta| vec![theta])
                .or_else(blocks)
                .unwrap_or_default(),
            trained: array(TRAINED_THETA),
            cost: scalar(variables, COST),
            gradient: find(variables, GRADIENT),
            gradient_blocks: Block::ALL.map(|block| find(variables, &names::of_gradient(block))),
            lambda: scalar(variables, LAMBDA),
            rho: scalar(variables, RHO),
            beta: scalar(variables, BETA),
            is_guessed: false,
        }
    }

    pub fn has_weights(&self) -> bool {
        !self.weights.is_empty() || self.trained.is_some()
    }

    /// The weights, if they are one variable and not four blocks.
    pub fn theta(&self) -> Option<&'a Variable> {
        (self.weights.len() == 1).then(|| self.weights[0])
    }

    /// The gradient, whole or in blocks.
    pub fn outputs(&self) -> Vec<&'a Variable> {
        let blocks = || self.gradient_blocks.into_iter().flatten().collect();
        self.gradient.map_or_else(blocks, |whole| vec![whole])
    }

    /// Whether the variable is sound, and neither has a part yet nor the name of another.
    pub fn is_free(&self, variable: &Variable) -> bool {
        let single = [
            self.trained,
            self.cost,
            self.gradient,
            self.lambda,
            self.rho,
            self.beta,
        ];
        let mut taken = (single.iter().chain(&self.gradient_blocks).flatten()).chain(&self.weights);
        let blocks = Block::ALL.map(names::of_block);
        let mut known = STEPS
            .iter()
            .map(|step| step.0)
            .chain([DATA, VISIBLE, HIDDEN]);
        !taken.any(|&other| std::ptr::eq(other, variable))
            && !known.any(|names| is_called(variable, names))
            && !is_called(variable, blocks.as_flattened())
            && !variable.values.is_empty()
            && is_finite(variable)
    }

    /// "la was taken for λ", for each name that does not speak for itself.
    pub fn surprises(&self) -> Vec<String> {
        let parts: [(_, &[&str], _); 6] = [
            (self.theta(), THETA, "θ"),
            (self.cost, COST, "the cost"),
            (self.gradient, GRADIENT, "the gradient"),
            (self.lambda, &["lambda"], "λ"),
            (self.rho, &["sparsityparam", "rho"], "ρ"),
            (self.beta, &["beta"], "β"),
        ];
        let surprise = |(variable, names, part): (Option<&Variable>, _, _)| {
            let variable = variable.filter(|variable| !is_called(variable, names))?;
            Some(format!("{} was taken for {part}", variable.name))
        };
        parts.into_iter().filter_map(surprise).collect()
    }
}

pub fn named<'a>(
    variables: &'a [Variable],
    names: &[impl AsRef<str>],
) -> impl Iterator<Item = &'a Variable> {
    names.iter().flat_map(move |name| {
        (variables.iter())
            .filter(move |variable| !variable.values.is_empty() && is_called(variable, &[name]))
    })
}

pub fn find<'a>(variables: &'a [Variable], names: &[impl AsRef<str>]) -> Option<&'a Variable> {
    named(variables, names).next()
}

pub fn scalar<'a>(variables: &'a [Variable], names: &[&str]) -> Option<&'a Variable> {
    named(variables, names).find(|variable| variable.values.len() == 1)
}

pub fn number(variable: &Variable) -> f64 {
    variable.values.sum()
}

pub fn is_finite(variable: &Variable) -> bool {
    (variable.values).fold(true, |all, value| all & value.is_finite())
}

pub fn sounds_like_data(variable: &Variable) -> bool {
    mentions(
        variable,
        &["patch", "data", "train", "test", "sample", "batch"],
    )
}

pub fn mentions(variable: &Variable, words: &[&str]) -> bool {
    let name = variable.name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn is_called(variable: &Variable, names: &[impl AsRef<str>]) -> bool {
    names
        .iter()
        .any(|name| is_spelling(&variable.name, name.as_ref()))
}
