//! The mistakes that account for a learner's numbers under one reading of their workspace.

use std::rc::Rc;

use super::answer::Gradient;
use super::cost_replica::CostReplica;
use super::draft::Draft;
use super::gradient_replica::{CHEAPEST_FIRST, GradientReplica, has_form};
use super::mistakes::Mistake;
use super::pass::Pass;
use super::reading::Reading;
use super::rounding::Rounding;
use super::search::{Made, Search, ids};
use super::workspace::Workspace;
use crate::model::Block;

/// The weight of the mistakes in a cost: at first, and when no reading has fitted so.
const MAX_IN_COST: [usize; 2] = [4, 6];
/// That in a gradient: beside a cost that nothing explains, and beside one that settles the reading.
const MAX_IN_GRADIENT: [usize; 2] = [5, 7];
/// A cost is one number, and short of double precision a long enough list of mistakes hits it by
/// chance. Without support from the gradient, this many common ones may stand, or one rare one.
const MAX_IN_ROUGH_COST_ALONE: usize = 3;

#[derive(Clone)]
pub struct Explanation<'a> {
    pub reading: Reading<'a>,
    /// Kept for the report, while this is the best explanation.
    pub pass: Option<Rc<Pass<'a>>>,
    pub rounding: Rounding,
    pub in_forward: Option<Made<'a>>,
    /// `None` where nothing fits.
    pub in_cost: Option<Vec<Made<'a>>>,
    /// The blocks that are still zero, whatever is wrong with the others.
    pub unset: Option<Made<'a>>,
    /// `None` where nothing fits, and empty if there is no gradient.
    pub in_gradient: Option<Vec<Made<'a>>>,
    cost: f64,
    /// Whether the right cost is known closely enough to tell readings apart.
    is_sharp: bool,
    /// A gradient that is absent or all zeros fits any reading.
    has_gradient: bool,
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
        let known = ids(self.in_forward.as_slice()) | ids(self.unset.as_slice());
        lists.fold(known, |all, made| all | ids(made))
    }

    /// Whether the numbers speak for the reading. One that is unlikely counts only then.
    pub fn is_supported(&self) -> bool {
        // The allowance is generous, and among many readings some cost falls within it by chance.
        self.has_evidence(|in_cost| {
            in_cost.is_empty() && self.distance < self.rounding.operations / 2.0
        })
    }

    /// Whether they settle it, so that no other need be tried.
    pub fn is_certain(&self) -> bool {
        self.has_evidence(|in_cost| in_cost.len() <= 1 && self.in_gradient.is_some())
    }

    /// A cost that fits in double precision is evidence. A rougher one must be `telling`.
    fn has_evidence(&self, telling: impl Fn(&[Made]) -> bool) -> bool {
        let by_cost = |made: &[Made]| self.rounding == Rounding::DOUBLE || telling(made);
        let has_cost = self.is_sharp && self.cost.is_normal();
        self.right_blocks > 0
            || self.has_gradient && self.in_gradient.is_some()
            || has_cost && self.in_cost.as_deref().is_some_and(by_cost)
    }

    /// Whether there is nothing in the numbers but zeros.
    pub fn is_blank(&self) -> bool {
        self.is_complete() && self.cost == 0.0 && !self.has_gradient
    }

    /// Smaller is better.
    pub fn rank(&self) -> impl Ord + use<> {
        let lists = [&self.in_cost, &self.in_gradient];
        let unexplained = lists.iter().filter(|made| made.is_none()).count();
        let places: usize = lists.into_iter().flatten().map(Vec::len).sum();
        // A reading far from the cost is no likelier than another far from it.
        let nearness = (self.distance.min(1e-2) * 1e9) as u64;
        let evidence = (!self.is_complete()).then_some((4 - self.right_blocks, nearness));
        (unexplained, self.ids().count_ones(), places, evidence)
    }
}

/// How hard to try a reading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The gradient is searched only if a few mistakes give the cost, which is far quicker to try.
    Quick,
    Thorough,
}

/// One reading, and the forward pass of a draft that may already have a mistake in it.
#[derive(Clone, Copy)]
pub struct Attempt<'a, 'w> {
    pub workspace: &'w Workspace<'w>,
    pub mistakes: &'a [Mistake],
    pub reading: Reading<'a>,
    pub in_forward: Option<Made<'a>>,
}

impl<'a> Attempt<'a, '_> {
    pub fn start(&self) -> Draft {
        let right = Draft::right(self.workspace.penalties(), &self.reading);
        self.in_forward.map_or(right, |(_, way)| way.made_of(right))
    }

    pub fn pass(&self) -> Rc<Pass<'a>> {
        Rc::new(Pass::new(&self.reading, &self.start()))
    }

    /// `None` if no draft gives the cost, unless the effort is `Thorough`.
    pub fn explain(&self, pass: &Rc<Pass<'a>>, effort: Effort) -> Option<Explanation<'a>> {
        let (start, theirs) = (self.start(), self.workspace.cost);
        let cost = CostReplica::new(pass);
        let gradient = std::cell::LazyCell::new(|| {
            let versions = Gradient::versions(self.workspace, &self.reading);
            (GradientReplica::new(pass), versions)
        });
        let mut found: Vec<Explanation> = Vec::new();
        for &rounding in self.workspace.roundings {
            let in_cost = self.cost_sets(&cost, rounding, effort);
            if in_cost.is_empty() && effort != Effort::Thorough {
                continue;
            }
            let (gradient, versions) = &*gradient;
            let saved = |block: Block| {
                versions
                    .iter()
                    .any(|v| v.block(block, start.packing).is_some())
            };
            let is_right = |block: Block| {
                versions.iter().any(|theirs| {
                    gradient.may_match(&start, theirs, &[block], rounding)
                        && gradient.matches_block(&start, theirs, block, rounding)
                })
            };
            let zero = Block::ALL.map(|b| versions.iter().any(|v| v.is_zero(b, start.packing)));
            let unset = Block::ALL.map(|block| zero[block as usize] && !is_right(block));
            let telling = || {
                Block::ALL
                    .into_iter()
                    .filter(|&b| saved(b) && !zero[b as usize])
            };
            let right = cost.estimate(&start, rounding);
            let bare = Explanation {
                reading: self.reading,
                pass: Some(Rc::clone(pass)),
                rounding,
                in_forward: self.in_forward,
                in_cost: None,
                unset: Search::in_gradient(self.mistakes).plain(start, |d| d.unset == unset),
                in_gradient: None,
                cost: theirs,
                is_sharp: right.is_sharp(rounding),
                has_gradient: telling().count() > 0,
                right_blocks: telling().filter(|&block| is_right(block)).count(),
                distance: (theirs / right.value - 1.0).abs(),
            };
            let most = MAX_IN_GRADIENT[usize::from(!in_cost.is_empty())];
            let draft = Draft { unset, ..start };
            let in_gradient = self.gradient_sets(gradient, versions, draft, most, rounding);
            found.extend(self.pairings(&bare, &in_cost, &in_gradient));
            if found.iter().any(Explanation::is_complete) {
                break;
            }
        }
        found.retain(|e| e.in_cost.is_some() || effort == Effort::Thorough);
        found.into_iter().min_by_key(Explanation::rank)
    }

    fn cost_sets(
        &self,
        cost: &CostReplica,
        rounding: Rounding,
        effort: Effort,
    ) -> Vec<Vec<Made<'a>>> {
        let (search, start) = (Search::in_cost(self.mistakes), self.start());
        let fits = |draft: &Draft| cost.estimate(draft, rounding).matches(self.workspace.cost);
        if let Some(plain) = search.plain(start, fits).filter(|_| !fits(&start)) {
            return vec![vec![plain]];
        }
        let most = match rounding == Rounding::GUARDED {
            true => MAX_IN_ROUGH_COST_ALONE,
            false => MAX_IN_COST[effort as usize],
        };
        search.sets(start, most, fits)
    }

    fn gradient_sets(
        &self,
        gradient: &GradientReplica,
        versions: &[Gradient],
        start: Draft,
        most: usize,
        rounding: Rounding,
    ) -> Vec<Vec<Made<'a>>> {
        // No glance stands between right code and its verdict.
        if versions.is_empty()
            || versions
                .iter()
                .any(|v| gradient.matches(&start, v, rounding))
        {
            return vec![Vec::new()];
        }
        let may_match = |draft: &Draft, theirs: &Gradient, blocks: &[Block]| {
            has_form(draft, theirs) && gradient.may_match(draft, theirs, blocks, rounding)
        };
        let (output_layer, hidden_layer) = CHEAPEST_FIRST.split_at(2);
        Search::in_gradient(self.mistakes).sets_in_stages(
            start,
            most,
            |draft| draft.output_layer() != start.output_layer(),
            |draft| versions.iter().any(|v| may_match(draft, v, output_layer)),
            |draft| {
                (versions.iter()).any(|v| {
                    may_match(draft, v, hidden_layer) && gradient.matches(draft, v, rounding)
                })
            },
        )
    }

    /// Each set for the cost with each set for the gradient, and either without the other.
    fn pairings(
        &self,
        bare: &Explanation<'a>,
        cost_sets: &[Vec<Made<'a>>],
        gradient_sets: &[Vec<Made<'a>>],
    ) -> Vec<Explanation<'a>> {
        let options = |sets: &[Vec<Made<'a>>]| -> Vec<_> {
            sets.iter().cloned().map(Some).chain([None]).collect()
        };
        let mut all = Vec::new();
        for in_cost in options(cost_sets) {
            for in_gradient in options(gradient_sets) {
                let of_gradient = in_gradient.as_deref().map_or(0, ids);
                let alone =
                    (in_cost.iter().flatten()).filter(|(index, _)| of_gradient >> index & 1 == 0);
                let weights: Vec<_> = alone.map(|made| self.mistakes[made.0].weight).collect();
                let most = if weights.iter().all(|&weight| weight == 1) {
                    MAX_IN_ROUGH_COST_ALONE
                } else {
                    1
                };
                let by_chance = bare.rounding != Rounding::DOUBLE && weights.len() > most;
                // NaN has many causes, so it is no evidence when the gradient is a mystery as well.
                let a_guess = bare.cost.is_nan() && in_cost.is_some() && in_gradient.is_none();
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
}
