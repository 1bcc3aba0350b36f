//! The gradient that any draft would return.
//!
//! Every draft's δ is a weighted sum of a few signals. Each signal is carried through its matrix
//! product at most once, and only when a draft that uses it has already matched in the biases. So a
//! hundred thousand drafts cost little more than one.

use std::cell::OnceCell;

use ndarray::{Array2, ArrayView2, Axis, Zip};

use super::answer::Gradient;
use super::draft::{Activation, Draft};
use super::rounding::{Rounding, norm};
use crate::model::cost::{Layers, sigmoid_slope};
use crate::model::{Block, Parameters};

/// Most drafts fail within this many entries of some block, so all blocks get a glance first.
const GLANCE: usize = 16;

/// One additive part of δ2 or δ3, already divided by m.
struct Signal {
    delta: Array2<f64>,
    /// What rounding in the bias's gradient is relative to.
    size: f64,
    bias: Array2<f64>,
    weights: OnceCell<Array2<f64>>,
}

impl Signal {
    fn new(delta: Array2<f64>, size: f64) -> Self {
        let m = delta.ncols() as f64;
        let delta = delta / m;
        Self {
            bias: delta.sum_axis(Axis(1)).insert_axis(Axis(1)),
            delta,
            size: size / m.sqrt(),
            weights: OnceCell::new(),
        }
    }
}

pub struct GradientReplica<'a> {
    /// Each block of θ as a matrix, with its norm.
    blocks: [(ArrayView2<'a, f64>, f64); 4],
    /// What W1 and W2 multiply, with the typical norm of a column.
    inputs: [(ArrayView2<'a, f64>, f64); 2],
    layers: &'a Layers<f64>,
    rho: f64,
    /// The squared error's δ2 and δ3, without and with f′(z3).
    errors: [OnceCell<[Signal; 2]>; 2],
    /// The two parts of the sparsity term in δ2, by activation, and without and with f′(z2).
    sparsities: [[OnceCell<[Signal; 2]>; 2]; 3],
}

impl<'a> GradientReplica<'a> {
    pub fn new(
        theta: &Parameters<'a, f64>,
        layers: &'a Layers<f64>,
        x: ArrayView2<'a, f64>,
        rho: f64,
    ) -> Self {
        let [b1, b2] = [theta.b1, theta.b2].map(|bias| bias.insert_axis(Axis(1)));
        let root_m = (x.ncols() as f64).sqrt();
        Self {
            blocks: [theta.w1, theta.w2, b1, b2].map(|block| (block, norm(block))),
            inputs: [x, layers.a2.view()].map(|input| (input, norm(input) / root_m)),
            layers,
            rho,
            errors: Default::default(),
            sparsities: Default::default(),
        }
    }

    /// Whether the draft gives every block that the learner saved.
    pub fn matches(&self, draft: &Draft, theirs: &Gradient, rounding: Rounding) -> bool {
        let cheapest_first = [Block::B1, Block::B2, Block::W2, Block::W1];
        let all_match = |entries| {
            (cheapest_first.iter())
                .all(|&block| self.matches_start(draft, theirs, block, rounding, entries))
        };
        theirs.well_sized
            && theirs.biases_summed() == draft.biases_summed
            && [GLANCE, usize::MAX].into_iter().all(all_match)
    }

    pub fn matches_block(
        &self,
        draft: &Draft,
        theirs: &Gradient,
        block: Block,
        rounding: Rounding,
    ) -> bool {
        self.matches_start(draft, theirs, block, rounding, usize::MAX)
    }

    fn matches_start(
        &self,
        draft: &Draft,
        theirs: &Gradient,
        block: Block,
        rounding: Rounding,
        entries: usize,
    ) -> bool {
        let Some(values) = theirs.block(block, draft.packing) else {
            return true;
        };
        let (rows, columns) = theirs.sizes[block as usize];
        if values.len() != rows * columns {
            return false;
        }
        let (parameters, parameter_norm) = self.blocks[block as usize];
        let (input, input_size) = self.inputs[block as usize % 2];
        let decay = if draft.decayed[block as usize] {
            draft.decay
        } else {
            0.0
        };

        let mut size = decay.abs() * parameter_norm;
        let terms = self.terms(draft, block).map(|term| {
            let (factor, signal) = term?;
            let (matrix, reach) = match (block.is_bias(), columns) {
                (false, _) => (
                    signal.weights.get_or_init(|| signal.delta.dot(&input.t())),
                    input_size,
                ),
                (true, 1) => (&signal.bias, 1.0),
                (true, m) => (&signal.delta, (m as f64).sqrt().recip()),
            };
            size += factor.abs() * signal.size * reach;
            Some((factor, matrix))
        });
        let allowance = (size * rounding.sum(input.ncols())).powi(2);

        let mut squares = 0.0;
        let mut places = draft
            .packing
            .places(block, (rows, columns))
            .take(entries)
            .enumerate();
        places.all(|(index, place)| {
            let (i, j) = (index % rows, index / rows);
            let from_examples: f64 = terms
                .iter()
                .flatten()
                .map(|(f, term)| f * term[[i, j]])
                .sum();
            let ours = from_examples + decay * parameters[[i, j.min(parameters.ncols() - 1)]];
            squares += (values[place] - ours).powi(2);
            squares <= allowance && squares.is_finite()
        })
    }

    /// The signals in a block's δ, with their factors.
    fn terms(&self, draft: &Draft, block: Block) -> [Option<(f64, &Signal)>; 3] {
        let mean = draft.means[block as usize];
        let layer = block as usize % 2;
        let errors = self.errors[usize::from(draft.output_slope)]
            .get_or_init(|| self.error_signals(draft.output_slope));
        let sparsity = mean * draft.sparsity * draft.beta;
        let part = |index: usize| {
            (layer == 0 && sparsity != 0.0).then(|| {
                let cell = &self.sparsities[draft.activation as usize];
                let signals = cell[usize::from(draft.sparsity_slope)]
                    .get_or_init(|| self.sparsity_signals(draft.activation, draft.sparsity_slope));
                (sparsity * draft.kl_parts[index], &signals[index])
            })
        };
        [Some((mean * draft.error, &errors[layer])), part(0), part(1)]
    }

    fn error_signals(&self, with_slope: bool) -> [Signal; 2] {
        let Layers { a2, a3, .. } = self.layers;
        let (x, (w2, w2_norm)) = (self.inputs[0].0, self.blocks[Block::W2 as usize]);
        let mut squares = 0.0;
        let delta3 = Zip::from(a3).and(x).map_collect(|&a, &x| {
            let slope = if with_slope { sigmoid_slope(a) } else { 1.0 };
            squares += ((a.abs() + x.abs()) * slope.abs() + (a - x).abs()).powi(2);
            (a - x) * slope
        });
        let size3 = squares.sqrt();
        let delta2 = w2.t().dot(&delta3) * a2.mapv(sigmoid_slope);
        // Rounding errors of δ3 are independent, so they pass through W2 as a root mean square.
        let gain = w2_norm / (x.nrows() as f64).sqrt() * norm(a2) / (a2.len() as f64).sqrt();
        let size2 = size3 * gain + norm(&delta2);
        [Signal::new(delta2, size2), Signal::new(delta3, size3)]
    }

    /// −ρ/q and (1−ρ)/(1−q), each times f′(z2) if `with_slope`.
    fn sparsity_signals(&self, activation: Activation, with_slope: bool) -> [Signal; 2] {
        let (a2, rho) = (&self.layers.a2, self.rho);
        let sums = || a2.sum_axis(Axis(1)).insert_axis(Axis(1));
        let q = match activation {
            Activation::Mean => sums() / a2.ncols() as f64,
            Activation::Sum => sums(),
            Activation::EachExample => a2.clone(),
        };
        [true, false].map(|active| {
            let mut squares = 0.0;
            let delta = Zip::from(a2).and_broadcast(&q).map_collect(|&a, &q| {
                let part = if active {
                    -rho / q
                } else {
                    (1.0 - rho) / (1.0 - q)
                };
                // 1 − q magnifies the rounding of q. The cap keeps a draft from matching anything.
                let magnified = if active {
                    1.0
                } else {
                    (1.0 + (q / (1.0 - q)).abs()).min(100.0)
                };
                let (slope, bound) = if with_slope {
                    (sigmoid_slope(a), a)
                } else {
                    (1.0, 1.0)
                };
                squares += (part * (slope * magnified).max(bound.min(100.0 * slope))).powi(2);
                part * slope
            });
            Signal::new(delta, squares.sqrt())
        })
    }
}
