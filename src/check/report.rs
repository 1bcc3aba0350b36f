//! What the checker tells a learner.

use std::rc::Rc;

use ndarray::Axis;
use serde::Serialize;
use tsify::Tsify;

use super::answer::Gradient;
use super::blind_spots::Probe;
use super::comparison::{
    BlockComparison, CostComparison, StepComparison, compare_block, compare_steps,
};
use super::cost_replica::CostReplica;
use super::draft::Draft;
use super::explanation::Explanation;
use super::gradient_replica::GradientReplica;
use super::mistakes::Mistake;
use super::pass::Pass;
use super::patch_notes::patch_notes;
use super::reading_notes::reading_notes;
use super::rounding::relative_error;
use super::workspace::Workspace;
use super::{Error, Note};
use crate::data::Order;
use crate::model::cost::evaluate;
use crate::model::{Block, Penalties, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Right,
    Wrong,
}

/// A mistake that reproduces the learner's numbers.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Finding {
    pub id: &'static str,
    /// What the cost does wrong, if the mistake is made there.
    pub in_cost: Option<String>,
    pub in_gradient: Option<String>,
    pub formula: &'static str,
    /// The step of the walk-through.
    pub step: &'static str,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CheckReport {
    pub verdict: Verdict,
    /// The ids of `findings`.
    pub mistakes: Vec<&'static str>,
    pub findings: Vec<Finding>,
    /// What differs from ours although no known mistakes reproduce it: `cost`, or a block.
    pub unexplained: Vec<&'static str>,
    /// Mistakes that would not have changed the numbers, on this data.
    pub undetectable: Vec<&'static str>,
    pub cost: CostComparison,
    pub blocks: Vec<BlockComparison>,
    pub steps: Vec<StepComparison>,
    pub notes: Vec<Note>,
    pub shape: Shape,
    pub examples: usize,
    /// In the matrix that they come from.
    pub all_examples: usize,
    pub layout: Order,
    pub penalties: Penalties,
}

pub fn report(
    workspace: &Workspace,
    explanation: &Explanation,
    mistakes: &[Mistake],
) -> Result<CheckReport, Error> {
    let Explanation {
        reading, rounding, ..
    } = *explanation;
    let (shape, penalties) = (reading.shape, workspace.penalties());
    let right = Draft::right(penalties, &reading);
    let theta = right.packing.unpack(reading.theta, shape);
    // At β = 0 any ρ will do, as long as its logarithm is finite.
    let rho = if penalties.beta == 0.0 {
        0.5
    } else {
        penalties.rho
    };
    let usable = Penalties { rho, ..penalties };
    let kept = (explanation.pass.clone()).filter(|_| explanation.in_forward.is_none());
    let pass = kept.unwrap_or_else(|| Rc::new(Pass::new(&reading, &right)));
    let (cost, gradient) = (CostReplica::new(&pass), GradientReplica::new(&pass));

    let rho_hat = (pass.layers.a2.sum_axis(Axis(1)) / reading.count as f64).to_vec();
    let saturated = |&q: &f64| q < f32::MIN_POSITIVE.into() || q > 1.0 - rounding.operations;
    if !explanation.is_complete() && workspace.has_sparsity() && rho_hat.iter().any(saturated) {
        return Err(Error::Saturated);
    }
    // Unlike a replica's, our sparsity term stays finite for a saturated unit.
    let dense = Draft { beta: 0.0, ..right };
    let our_cost = cost.estimate(&dense, rounding).value + usable.sparsity_cost(&rho_hat);
    if !our_cost.is_finite() {
        return Err(Error::NotFinite("the right cost for this θ".into()));
    }

    let versions = Gradient::versions(workspace, &reading);
    let our_gradient = gradient.gradient(&right);
    let compare = |theirs: &Gradient| -> Vec<_> {
        let one = |block| {
            let matches = gradient.matches_block(&right, theirs, block, rounding);
            compare_block(block, theirs, right.packing, &our_gradient, shape, matches)
        };
        Block::ALL.into_iter().filter_map(one).collect()
    };
    let wrong = |blocks: &Vec<BlockComparison>| blocks.iter().filter(|b| !b.right).count();
    let blocks = versions
        .iter()
        .map(compare)
        .min_by_key(wrong)
        .unwrap_or_default();
    let probe = Probe {
        cost: &cost,
        gradient: &gradient,
        right,
        rounding,
        checked: blocks.iter().map(|block| block.name).collect(),
        zero_biases: [Block::B1, Block::B2]
            .map(|bias| theta[bias.range(shape)].iter().all(|&b| b == 0.0)),
    };
    let applies = |mistake: &&Mistake| mistake.decoder.is_none_or(|d| d == shape.decoder);
    let ideal = Gradient::exact(&our_gradient, &reading);
    let unseen = (mistakes.iter().filter(applies)).filter(|mistake| probe.misses(mistake, &ideal));
    let undetectable = unseen.map(|mistake| mistake.id).collect();

    let findings = findings(explanation, mistakes);
    let mut unexplained = Vec::from_iter(explanation.in_cost.is_none().then_some("cost"));
    if explanation.in_gradient.is_none() {
        let unset = explanation
            .unset
            .map_or(right, |(_, way)| way.made_of(right))
            .unset;
        let others = blocks
            .iter()
            .filter(|b| !b.right && !unset[b.name as usize]);
        unexplained.extend(others.map(|block| block.name.name()));
    }
    let all_right = explanation.is_complete() && findings.is_empty();
    let mut notes = reading_notes(workspace, explanation);
    let settings = (workspace.has_lambda() && workspace.has_sparsity()).then_some(penalties);
    notes.extend(patch_notes(reading.all_examples(), shape.decoder, settings));
    Ok(CheckReport {
        verdict: if all_right {
            Verdict::Right
        } else {
            Verdict::Wrong
        },
        mistakes: findings.iter().map(|finding| finding.id).collect(),
        findings,
        unexplained,
        undetectable,
        cost: CostComparison {
            right: cost.estimate(&right, rounding).matches(workspace.cost),
            theirs: workspace.cost,
            ours: our_cost,
            relative_error: relative_error([(workspace.cost, our_cost)]),
        },
        blocks,
        // Beside a right answer, a step that differs is only left over from earlier work.
        steps: if all_right {
            Vec::new()
        } else {
            let ours = || evaluate(shape, usable, &theta, reading.x());
            compare_steps(workspace.variables, ours, rounding)
        },
        notes,
        shape,
        examples: reading.count,
        all_examples: reading.all_examples().ncols(),
        layout: reading.layout,
        penalties,
    })
}

fn findings(explanation: &Explanation, mistakes: &[Mistake]) -> Vec<Finding> {
    let finding = |(index, mistake): (usize, &Mistake)| {
        let places = [
            (&explanation.in_cost, None),
            (&explanation.in_gradient, explanation.unset),
        ];
        let [in_cost, in_gradient] = places.map(|(made, unset)| {
            let mut all = made
                .iter()
                .flatten()
                .chain(&unset)
                .chain(&explanation.in_forward);
            all.find(|(id, _)| *id == index).map(|&(_, way)| way)
        });
        Some(Finding {
            id: mistake.id,
            step: in_cost.or(in_gradient)?.step,
            in_cost: in_cost.map(|way| way.what.clone()),
            in_gradient: in_gradient.map(|way| way.what.clone()),
            formula: mistake.formula,
        })
    };
    mistakes.iter().enumerate().filter_map(finding).collect()
}
