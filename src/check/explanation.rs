//! Chooses the reading of a workspace, and the mistakes, that account for the most with the least.

use super::answer::Gradient;
use super::cost_replica::CostReplica;
use super::draft::Draft;
use super::gradient_replica::GradientReplica;
use super::mistakes::Mistake;
use super::reading::Reading;
use super::rounding::Rounding;
use super::search::{Made, fitting_sets, ids, ways_of};
use super::workspace::Workspace;
use crate::intake::Packing;
use crate::model::Block;
use crate::model::cost::forward;

/// In the cost, and again in the gradient.
const MAX_MISTAKES: usize = 6;
/// Without a cost to settle the reading, every reading's gradient must be searched.
const MAX_BESIDE_UNKNOWN_COST: usize = 4;
/// A cost is one number, and in single precision a long enough list of mistakes hits it by chance.
const MAX_IN_SINGLE_COST_ALONE: u32 = 3;
/// Each wrong way to take θ apart needs a forward pass, so large problems go without.
const MAX_WORK_FOR_UNPACKING: f64 = 1e8;

#[derive(Clone)]
pub struct Explanation<'a> {
    pub reading: Reading<'a>,
    pub rounding: Rounding,
    pub in_unpacking: Option<Made<'a>>,
    /// `None` where nothing fits.
    pub in_cost: Option<Vec<Made<'a>>>,
    /// `None` where nothing fits, and empty if there is no gradient.
    pub in_gradient: Option<Vec<Made<'a>>>,
    /// How many blocks are right as they are: the evidence for a reading when nothing else fits.
    right_blocks: usize,
    /// How far the cost is from the right one, as a share of it: the last resort.
    distance: f64,
}

impl Explanation<'_> {
    pub fn is_complete(&self) -> bool {
        self.in_cost.is_some() && self.in_gradient.is_some()
    }

    pub fn ids(&self) -> u64 {
        let lists = [&self.in_cost, &self.in_gradient].into_iter().flatten();
        lists.fold(ids(self.in_unpacking.as_slice()), |all, made| {
            all | ids(made)
        })
    }

    /// Smaller is better.
    fn rank(&self) -> impl Ord + use<> {
        let lists = [&self.in_cost, &self.in_gradient];
        let unexplained = lists.iter().filter(|made| made.is_none()).count();
        let places: usize = lists.into_iter().flatten().map(Vec::len).sum();
        // A reading far from the cost is no likelier than another far from it.
        let nearness = (self.distance.min(1e-2) * 1e9) as u64;
        let evidence = (!self.is_complete()).then_some((4 - self.right_blocks, nearness));
        (unexplained, self.ids().count_ones(), places, evidence)
    }
}

/// The best explanation. `readings` is not empty, and earlier ones win ties.
pub fn explain<'a>(
    workspace: &Workspace,
    readings: &[Reading<'a>],
    mistakes: &'a [Mistake],
) -> Explanation<'a> {
    let attempt = |reading, unpacking, whatever_the_cost| {
        explain_reading(workspace, reading, unpacking, mistakes, whatever_the_cost)
    };
    // A cost that fits settles the reading, and is far quicker to try than a gradient.
    let mut found = Vec::new();
    for &reading in readings {
        found.extend(attempt(reading, None, false));
        if found.iter().any(|e| e.is_complete() && e.ids() == 0) {
            break;
        }
    }
    if !found.iter().any(Explanation::is_complete) {
        let shortened = readings
            .iter()
            .flat_map(|r| r.shortened())
            .map(|r| (r, None));
        let small = readings
            .iter()
            .filter(|r| r.work() <= MAX_WORK_FOR_UNPACKING);
        let misread = small.flat_map(|&reading| {
            let ways = ways_of(mistakes, |mistake| &mistake.in_unpacking).into_iter();
            ways.flat_map(move |(id, ways)| ways.iter().map(move |way| (reading, Some((id, way)))))
        });
        // These are many and unlikely, so they count only when they account for everything.
        let unlikely = shortened
            .chain(misread)
            .filter(|_| workspace.cost.is_finite());
        let attempts = unlikely.filter_map(|(reading, way)| attempt(reading, way, false));
        found.extend(attempts.filter(Explanation::is_complete));
    }
    if found.is_empty() {
        found.extend(
            readings
                .iter()
                .filter_map(|&reading| attempt(reading, None, true)),
        );
    }
    let best = found.into_iter().min_by_key(Explanation::rank);
    best.expect("every reading gives one, whatever the cost")
}

/// Runs the forward pass for a θ that was packed in this way, and lends out the replicas.
pub fn with_replicas<T>(
    reading: &Reading,
    packing: Packing,
    rho: f64,
    work: impl FnOnce(&CostReplica, &GradientReplica) -> T,
) -> T {
    let theta = packing.unpack(reading.theta, reading.shape);
    let (x, blocks) = (reading.x(), reading.shape.split(&theta));
    let layers = forward(reading.shape, &theta, x);
    work(
        &CostReplica::new(&blocks, &layers, x, rho),
        &GradientReplica::new(&blocks, &layers, x.view(), rho),
    )
}

pub fn right_draft(workspace: &Workspace, reading: &Reading) -> Draft {
    let packing = Packing::standard(reading.layout);
    Draft::right(
        workspace.penalties(),
        reading.shape.decoder,
        reading.count,
        packing,
    )
}

/// `None` if no draft gives the cost, unless `whatever_the_cost`.
fn explain_reading<'a>(
    workspace: &Workspace,
    reading: Reading<'a>,
    in_unpacking: Option<Made<'a>>,
    mistakes: &'a [Mistake],
    whatever_the_cost: bool,
) -> Option<Explanation<'a>> {
    let mut start = right_draft(workspace, &reading);
    if let Some((_, way)) = in_unpacking {
        (way.make)(&mut start);
    }
    let versions = Gradient::versions(workspace, &reading);
    let cost_ways = ways_of(mistakes, |mistake| &mistake.in_cost);
    let gradient_ways = ways_of(mistakes, |mistake| &mistake.in_gradient);

    with_replicas(
        &reading,
        start.packing,
        workspace.penalties().rho,
        |cost, gradient| {
            let mut found: Vec<Explanation> = Vec::new();
            for &rounding in workspace.roundings {
                let in_cost = fitting_sets(&cost_ways, start, MAX_MISTAKES, |draft| {
                    cost.estimate(draft, rounding).matches(workspace.cost)
                });
                if in_cost.is_empty() && !whatever_the_cost {
                    continue;
                }
                let most = if in_cost.is_empty() {
                    MAX_BESIDE_UNKNOWN_COST
                } else {
                    MAX_MISTAKES
                };
                let in_gradient = fitting_sets(&gradient_ways, start, most, |draft| {
                    versions.is_empty()
                        || versions
                            .iter()
                            .any(|v| gradient.matches(draft, v, rounding))
                });
                let is_right = |&block: &Block| {
                    versions
                        .iter()
                        .any(|v| gradient.matches_block(&start, v, block, rounding))
                };
                let bare = Explanation {
                    reading,
                    rounding,
                    in_unpacking,
                    in_cost: None,
                    in_gradient: None,
                    right_blocks: Block::ALL.into_iter().filter(is_right).count(),
                    distance: (workspace.cost / cost.estimate(&start, rounding).value - 1.0).abs(),
                };
                found.extend(pairings(&bare, &in_cost, &in_gradient, workspace.cost));
                if found.iter().any(Explanation::is_complete) {
                    break;
                }
            }
            let wanted = |e: &Explanation| e.in_cost.is_some() || whatever_the_cost;
            found
                .into_iter()
                .filter(wanted)
                .min_by_key(Explanation::rank)
        },
    )
}

/// Each set for the cost with each set for the gradient, and either without the other.
fn pairings<'a>(
    bare: &Explanation<'a>,
    cost_sets: &[Vec<Made<'a>>],
    gradient_sets: &[Vec<Made<'a>>],
    cost: f64,
) -> Vec<Explanation<'a>> {
    let options = |sets: &[Vec<Made<'a>>]| -> Vec<_> {
        sets.iter().cloned().map(Some).chain([None]).collect()
    };
    let mut all = Vec::new();
    for in_cost in options(cost_sets) {
        for in_gradient in options(gradient_sets) {
            let [of_cost, of_gradient] =
                [&in_cost, &in_gradient].map(|made| made.as_deref().map_or(0, ids));
            let by_chance = bare.rounding == Rounding::SINGLE
                && (of_cost & !of_gradient).count_ones() > MAX_IN_SINGLE_COST_ALONE;
            // NaN has many causes, so it is no evidence when the gradient is a mystery as well.
            let a_guess = cost.is_nan() && in_cost.is_some() && in_gradient.is_none();
            if !by_chance && !a_guess {
                all.push(Explanation {
                    in_cost: in_cost.clone(),
                    in_gradient,
                    ..bare.clone()
                });
            }
        }
    }
    all
}
