//! The gradient that any draft would return.
//!
//! Every draft's δ is a weighted sum of a few signals. A draft first gets a glance, at the entries
//! of a few units and pixels. The signals of the whole network, with their matrix products, are
//! computed only for a draft that passes. So a hundred thousand drafts cost little more than one.

use std::rc::Rc;

use ndarray::{Array2, ArrayView2, Axis, s};

use super::answer::Gradient;
use super::draft::Draft;
use super::pass::Pass;
use super::rounding::{Rounding, norm};
use super::signals::{Signal, Signals};
use crate::data::Order;
use crate::model::Block;

/// The units, and the pixels, in a glance.
const GLANCE: usize = 3;
/// Rounding varies more among a few entries than over a block, so a glance allows this much more.
const SLACK: f64 = 30.0;
pub const CHEAPEST_FIRST: [Block; 4] = [Block::B2, Block::W2, Block::B1, Block::W1];

/// Some units and pixels, with each block of θ cut down to them, and its norm.
struct Part<'a> {
    signals: Signals<'a>,
    blocks: [(ArrayView2<'a, f64>, f64); 4],
    slack: f64,
}

impl<'a> Part<'a> {
    fn new(pass: &'a Pass<'a>, signals: Signals<'a>, slack: f64) -> Self {
        let (units, pixels) = (&signals.units, &signals.pixels);
        let places = [
            (units, pixels),
            (pixels, units),
            (units, &(0..1)),
            (pixels, &(0..1)),
        ];
        let blocks = [0, 1, 2, 3].map(|at| {
            let (rows, columns) = places[at];
            let block = pass.blocks()[at].slice_move(s![rows.clone(), columns.clone()]);
            (block, norm(block))
        });
        Self {
            signals,
            blocks,
            slack,
        }
    }
}

pub struct GradientReplica<'a> {
    glance: Part<'a>,
    whole: Part<'a>,
}

impl<'a> GradientReplica<'a> {
    pub fn new(pass: &'a Pass<'a>) -> Self {
        let (v, h) = (pass.x().nrows(), pass.layers.a2.nrows());
        // The digits' border is blank, and tells nothing.
        let brightness = pass.x().sum_axis(Axis(1));
        let brightest = (0..v).max_by(|&i, &j| brightness[i].total_cmp(&brightness[j]));
        let first = brightest.unwrap_or(0).min(v.saturating_sub(GLANCE));
        let few = Signals::new(pass, 0..h.min(GLANCE), first..v.min(first + GLANCE));
        Self {
            glance: Part::new(pass, few, SLACK),
            whole: Part::new(pass, Signals::of_all(pass), 1.0),
        }
    }

    /// Whether the draft gives every block that the learner saved.
    pub fn matches(&self, draft: &Draft, theirs: &Gradient, rounding: Rounding) -> bool {
        let matches = |block| self.matches_block(draft, theirs, block, rounding);
        has_form(draft, theirs) && CHEAPEST_FIRST.into_iter().all(matches)
    }

    pub fn matches_block(
        &self,
        draft: &Draft,
        theirs: &Gradient,
        block: Block,
        rounding: Rounding,
    ) -> bool {
        self.matches_in(&self.whole, draft, theirs, block, rounding)
    }

    /// Whether the draft is worth comparing with the whole of these blocks.
    pub fn may_match(
        &self,
        draft: &Draft,
        theirs: &Gradient,
        blocks: &[Block],
        rounding: Rounding,
    ) -> bool {
        (blocks.iter()).all(|&block| self.matches_in(&self.glance, draft, theirs, block, rounding))
    }

    /// The gradient of a draft that sums its biases over the examples, laid out as θ is.
    pub fn gradient(&self, draft: &Draft) -> Vec<f64> {
        let signals = &self.whole.signals;
        let blocks = Block::ALL.map(|block| -> Array2<f64> {
            let at = block as usize;
            let decay = if draft.decayed[at] { draft.decay } else { 0.0 };
            let mut sum = &self.whole.blocks[at].0 * decay;
            for (factor, signal) in self.terms(signals, draft, block).iter().flatten() {
                match block.is_bias() {
                    true => sum.scaled_add(*factor, &signal.bias),
                    false => sum.scaled_add(*factor, signal.weights(signals.inputs[at % 2].0)),
                }
            }
            sum
        });
        blocks.iter().flat_map(|block| block.t()).copied().collect()
    }

    /// The signals in a block's δ, each with its factor: the error, and the two parts of sparsity.
    fn terms(
        &self,
        signals: &Signals<'a>,
        draft: &Draft,
        block: Block,
    ) -> [Option<(f64, Rc<Signal>)>; 3] {
        let (layer, mean) = (block as usize % 2, draft.means[block as usize]);
        let error = match layer {
            0 => signals.returned(draft, &self.whole.signals),
            _ => signals.output(draft.output_slope),
        };
        let sparsity = mean * draft.sparsity * draft.beta;
        let parts = (layer == 0 && sparsity != 0.0).then(|| signals.sparsity(draft));
        let [active, idle] = parts.map_or([None, None], |parts| parts.map(Some));
        let terms = [
            (mean * draft.error, Some(error)),
            (sparsity * draft.kl_parts[0], active),
            (sparsity * draft.kl_parts[1], idle),
        ];
        terms.map(|(factor, signal)| Some((factor, signal?)).filter(|_| factor != 0.0))
    }

    fn matches_in(
        &self,
        part: &Part<'a>,
        draft: &Draft,
        theirs: &Gradient,
        block: Block,
        rounding: Rounding,
    ) -> bool {
        let Some(values) = theirs.block(block, draft.packing) else {
            return true;
        };
        let (at, signals) = (block as usize, &part.signals);
        let (rows, columns) = theirs.sizes[at];
        if values.len() != rows * columns {
            return false;
        }
        if draft.unset[at] {
            return values.iter().all(|&value| value == 0.0);
        }
        let layer = at % 2;
        let (parameters, parameter_norm) = part.blocks[at];
        let (input, input_size) = signals.inputs[layer];
        let decay = if draft.decayed[at] { draft.decay } else { 0.0 };

        let mut size = decay.abs() * parameter_norm;
        let terms = self.terms(signals, draft, block);
        let terms = terms.each_ref().map(|term| {
            let &(factor, ref signal) = term.as_ref()?;
            let (matrix, reach) = match (block.is_bias(), columns) {
                (false, _) => (signal.weights(input), input_size),
                (true, 1) => (&signal.bias, 1.0),
                (true, m) => (&signal.delta, (m as f64).sqrt().recip()),
            };
            size += factor.abs() * signal.size * reach;
            Some((factor, matrix))
        });
        let allowance = (part.slack * size * rounding.sum(input.ncols())).powi(2);

        let sides = [&signals.units, &signals.pixels];
        let (top, left, width) = match block.is_bias() {
            true => (sides[layer].start, 0, columns.min(input.ncols())),
            false => (
                sides[layer].start,
                sides[1 - layer].start,
                parameters.ncols(),
            ),
        };
        let (down, across) = match draft.packing.layouts[at] {
            Order::Columns => (1, rows),
            Order::Rows => (columns, 1),
        };
        let mut squares = 0.0;
        let mut is_near = |i: usize, j: usize| {
            let from_examples: f64 = (terms.iter().flatten())
                .map(|(f, term)| f * term[[i, j]])
                .sum();
            let ours = from_examples + decay * parameters[[i, j.min(parameters.ncols() - 1)]];
            squares += (values[(top + i) * down + (left + j) * across] - ours).powi(2);
            squares <= allowance && squares.is_finite()
        };
        (0..width).all(|j| (0..parameters.nrows()).all(|i| is_near(i, j)))
    }
}

/// Whether the learner's gradient has the sizes that the draft's would have.
pub fn has_form(draft: &Draft, theirs: &Gradient) -> bool {
    theirs.well_sized && theirs.bias_columns() == draft.bias_columns
}
