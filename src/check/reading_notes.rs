//! Tells a learner what was assumed in reading their workspace, and what was left unchecked.

use super::Note;
use super::explanation::Explanation;
use super::reading::has_stated_sizes;
use super::rounding::Rounding;
use super::workspace::{SavedGradient, Workspace};
use crate::data::Order;
use crate::model::{Block, Decoder};

pub fn reading_notes(workspace: &Workspace, explanation: &Explanation) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut note =
        |applies: bool, id, text: &str| notes.extend(applies.then(|| Note::new(id, text)));
    let reading = &explanation.reading;
    let (name, shape, count) = (&reading.data.name, reading.shape, reading.count);

    note(
        reading.layout == Order::Rows,
        "row-major",
        "θ is laid out row by row, as NumPy's reshape does. That is fine, as long as you draw the filters the same way.",
    );
    note(
        reading.examples_in_rows,
        "examples-in-rows",
        &format!("The examples are the rows of {name}."),
    );
    note(
        count < reading.all_examples().ncols(),
        "first-examples",
        &format!(
            "Your numbers belong to the first {count} examples of {name}, so only those were used."
        ),
    );
    note(
        shape.decoder == Decoder::Linear,
        "linear-decoder",
        "Your decoder is linear: a3 = z3. For the first exercise it should be a3 = f(z3).",
    );
    note(
        !has_stated_sizes(workspace, shape),
        "sizes-inferred",
        &format!(
            "visibleSize and hiddenSize do not fit θ and {name}, which give {} and {}. Those were used.",
            shape.visible, shape.hidden
        ),
    );
    note(
        explanation.rounding == Rounding::SINGLE,
        "single-precision",
        "Your numbers are in single precision, and were compared with a tolerance to match.",
    );
    note(
        explanation.rounding == Rounding::GUARDED,
        "small-guard",
        "Your numbers agree to about seven digits only, as when a tiny constant guards a logarithm or a division.",
    );

    let (lambda, sparsity) = (workspace.lambda.is_some(), workspace.sparsity.is_some());
    note(
        !lambda && !sparsity,
        "squared-error-only",
        "There is no lambda, sparsityParam or beta, so this was checked as the squared-error term alone. Save them once your code uses them.",
    );
    note(
        lambda && !sparsity,
        "no-sparsity-settings",
        "There is no sparsityParam, so this was checked without the sparsity term. Save sparsityParam and beta once your code uses them.",
    );
    note(
        !lambda && sparsity,
        "no-lambda",
        "There is no lambda, so this was checked without weight decay.",
    );
    note(
        workspace.cost == 0.0,
        "zero-cost",
        "The cost is 0, as the starter code returns it. Has your function assigned it?",
    );
    note(
        workspace.cost.is_nan() && explanation.in_cost.is_some(),
        "nan-cost",
        "The cost is NaN, as the logarithm makes it when ρ̂ exceeds 1. That would hide any other mistake in the cost.",
    );

    match &workspace.gradient {
        None => note(
            true,
            "no-gradient",
            "Only the cost was checked. Save grad beside it to check the gradient too.",
        ),
        Some(SavedGradient::Whole(all)) => note(
            all.len() != reading.theta.len(),
            "gradient-length",
            &format!(
                "The gradient has {} entries, but θ has {}.",
                all.len(),
                reading.theta.len()
            ),
        ),
        Some(SavedGradient::Blocks(blocks)) => {
            let absent = Block::ALL
                .into_iter()
                .filter(|&block| blocks[block as usize].is_none());
            let absent: Vec<_> = absent
                .map(|block| format!("{}grad", block.name()))
                .collect();
            note(
                !absent.is_empty(),
                "missing-blocks",
                &format!("Not saved, and so not checked: {}.", absent.join(", ")),
            );
        }
    }
    notes
}
