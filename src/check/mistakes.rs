//! The mistakes that the checker can name. To add one, add an entry to [`known_mistakes`].

use std::f64::consts::LN_10;

use super::draft::{Activation, Draft};
use crate::model::Block::{self, B1, B2, W1, W2};
use crate::model::Decoder;

/// One way of making a mistake.
pub struct Way {
    /// What the learner's code does, as a clause.
    pub what: String,
    /// The step of the walk-through that explains the right way.
    pub step: &'static str,
    pub make: Box<dyn Fn(&mut Draft)>,
}

/// In each list the commonest way comes first.
#[derive(Default)]
pub struct Mistake {
    pub id: &'static str,
    /// The right formula.
    pub formula: &'static str,
    pub in_cost: Vec<Way>,
    pub in_gradient: Vec<Way>,
    /// Ways of taking θ apart, which change the forward pass and so cost and gradient alike.
    pub in_unpacking: Vec<Way>,
    /// Set where this is a mistake with one decoder only.
    pub decoder: Option<Decoder>,
}

fn way(step: &'static str, what: &str, make: impl Fn(&mut Draft) + 'static) -> Way {
    let (what, make) = (what.to_owned(), Box::new(make));
    Way { what, step, make }
}

fn mistake(id: &'static str, formula: &'static str) -> Mistake {
    Mistake {
        id,
        formula,
        ..Mistake::default()
    }
}

impl Mistake {
    fn cost(mut self, step: &'static str, what: &str, make: fn(&mut Draft)) -> Self {
        self.in_cost.push(way(step, what, make));
        self
    }

    fn gradient(mut self, step: &'static str, what: &str, make: fn(&mut Draft)) -> Self {
        self.in_gradient.push(way(step, what, make));
        self
    }

    fn either(self, step: &'static str, what: &str, make: fn(&mut Draft)) -> Self {
        self.cost(step, what, make).gradient(step, what, make)
    }

    fn unpacking(mut self, what: &str, make: fn(&mut Draft)) -> Self {
        self.in_unpacking.push(way("parameters", what, make));
        self
    }

    fn only_with(mut self, decoder: Decoder) -> Self {
        self.decoder = Some(decoder);
        self
    }
}

#[rustfmt::skip]
pub fn known_mistakes() -> Vec<Mistake> {
    vec![
        mistake("no-half", "squared error = 1/(2m) Σ‖a3 − x‖², whose derivative has a3 − x and no 2")
            .cost("reconstruction", "the squared error lacks its ½", |d| d.error *= 2.0)
            .gradient("delta3", "δ3 is twice what it should be", |d| d.error *= 2.0),

        mistake("no-mean", "squared error = 1/(2m) Σ‖a3 − x‖²; ∇W1 = δ2 xᵀ/m + λ W1; ∇b1 = Σ δ2/m")
            .cost("reconstruction", "the squared error is a sum over the examples, not their mean", |d| d.error *= d.examples)
            .gradient("gradients", "the examples are summed, not averaged", |d| undivided(d, &Block::ALL))
            .gradient("gradients", "∇W1 and ∇W2 are not divided by m", |d| undivided(d, &[W1, W2]))
            .gradient("gradients", "∇b1 and ∇b2 are not divided by m", |d| undivided(d, &[B1, B2]))
            .gradient("gradients", "∇W1 is not divided by m", |d| undivided(d, &[W1]))
            .gradient("gradients", "∇W2 is not divided by m", |d| undivided(d, &[W2]))
            .gradient("gradients", "∇b1 is not divided by m", |d| undivided(d, &[B1]))
            .gradient("gradients", "∇b2 is not divided by m", |d| undivided(d, &[B2]))
            .gradient("gradients", "the squared error's share is not divided by m", |d| d.error *= d.examples),

        mistake("bias-not-summed", "∇b1 = Σ δ2/m and ∇b2 = Σ δ3/m, summed over the examples")
            .gradient("gradients", NOT_SUMMED, |d| unsummed(d, false, false))
            .gradient("gradients", NOT_SUMMED, |d| unsummed(d, true, false))
            .gradient("gradients", NOT_SUMMED, |d| unsummed(d, false, true))
            .gradient("gradients", NOT_SUMMED, |d| unsummed(d, true, true)),

        mistake("no-decay", "J gains λ/2 (‖W1‖² + ‖W2‖²); ∇W1 gains λ W1, and ∇W2 gains λ W2")
            .either("decay", "weight decay is missing", |d| d.decay = 0.0)
            .either("decay", "weight decay leaves out W2", |d| d.decayed[W2 as usize] = false)
            .either("decay", "weight decay leaves out W1", |d| d.decayed[W1 as usize] = false),

        mistake("no-sparsity", "J gains β Σⱼ KL(ρ ‖ ρ̂ⱼ); δ2 = (W2ᵀ δ3 + β (−ρ/ρ̂ + (1−ρ)/(1−ρ̂))) ∘ f′(z2)")
            .cost("sparsity", "the sparsity term is missing", |d| d.sparsity = 0.0)
            .gradient("delta2", "the sparsity term is missing", |d| d.sparsity = 0.0),

        mistake("bias-decay", "decay = λ/2 (‖W1‖² + ‖W2‖²), without b1 and b2")
            .either("decay", "weight decay is applied to the biases", |d| d.decayed[B1 as usize..].fill(true)),

        mistake("no-beta-in-delta", DELTA2)
            .gradient("delta2", "β is missing from δ2", |d| d.beta = 1.0),

        mistake("sparsity-outside-slope", DELTA2)
            .gradient("delta2", "the sparsity term is added after multiplying by f′(z2)", |d| d.sparsity_slope = false),

        mistake("no-output-slope", "δ3 = (a3 − x) ∘ a3 ∘ (1 − a3)")
            .gradient("delta3", "δ3 lacks the factor f′(z3)", |d| d.output_slope = false)
            .only_with(Decoder::Sigmoid),

        mistake("log10", "KL(ρ ‖ ρ̂) = ρ ln(ρ/ρ̂) + (1−ρ) ln((1−ρ)/(1−ρ̂)), with the natural logarithm")
            .either("sparsity", "KL uses the logarithm to base 10", |d| d.sparsity /= LN_10),

        mistake("flipped-sign", "J = error + decay + sparsity; δ3 = (a3 − x) ∘ f′(z3); δ2's term is β (−ρ/ρ̂ + (1−ρ)/(1−ρ̂))")
            .gradient("delta3", "δ3 has x − a3 for a3 − x", |d| d.error *= -1.0)
            .either("sparsity", "the sparsity term has the wrong sign", |d| d.sparsity *= -1.0)
            .either("decay", "weight decay has the wrong sign", |d| d.decay *= -1.0)
            .cost("reconstruction", "the squared error has the wrong sign", |d| d.error *= -1.0)
            .either("gradients", "every term has the wrong sign", |d| { d.error *= -1.0; d.sparsity *= -1.0; d.decay *= -1.0 })
            .gradient("gradients", "δ2 and δ3 have the wrong sign", |d| { d.error *= -1.0; d.sparsity *= -1.0 })
            .either("sparsity", "the ρ part of the sparsity term has the wrong sign", |d| d.kl_parts[0] *= -1.0)
            .either("sparsity", "the 1 − ρ part of the sparsity term has the wrong sign", |d| d.kl_parts[1] *= -1.0),

        mistake("rho-summed", "ρ̂ = Σ a2/m, the mean over the examples")
            .either("sparsity", "ρ̂ is a sum over the examples, not their mean", |d| d.activation = Activation::Sum),

        mistake("kl-per-example", "ρ̂ = Σ a2/m first, and then β Σⱼ KL(ρ ‖ ρ̂ⱼ), once")
            .either("sparsity", "KL is taken of each example's activation, not of their mean", |d| d.activation = Activation::EachExample)
            .either("sparsity", "KL is taken of each example's activation and summed", |d| { d.activation = Activation::EachExample; d.sparsity *= d.examples }),

        Mistake { in_gradient: other_orders(), ..mistake("block-order", THETA) }
            .unpacking("θ is taken apart as W1, b1, W2, b2", |d| d.packing.order = [W1, B1, W2, B2])
            .unpacking("θ is taken apart as W1, W2, b2, b1", |d| d.packing.order = [W1, W2, B2, B1])
            .unpacking("θ is taken apart as W2, W1, b1, b2", |d| d.packing.order = [W2, W1, B1, B2])
            .unpacking("θ is taken apart as b1, b2, W1, W2", |d| d.packing.order = [B1, B2, W1, W2]),

        mistake("block-transposed", "W1 is h×v and W2 is v×h, and θ and the gradient unroll both in the same way")
            .gradient("parameters", "∇W1 is transposed", |d| d.packing.transpose(W1))
            .gradient("parameters", "∇W2 is transposed", |d| d.packing.transpose(W2))
            .gradient("parameters", "∇W1 and ∇W2 are transposed", |d| { d.packing.transpose(W1); d.packing.transpose(W2) })
            .unpacking("one of W1 and W2 is taken from θ by rows, and the other by columns", |d| d.packing.transpose(W2)),

        mistake("decay-no-half", "decay = λ/2 (‖W1‖² + ‖W2‖²), whose gradient is λ W")
            .either("decay", "weight decay is twice what it should be", |d| d.decay *= 2.0),

        mistake("decay-averaged", "decay = λ/2 (‖W1‖² + ‖W2‖²); ∇W1 = δ2 xᵀ/m + λ W1, with λ W1 outside the division")
            .either("decay", "weight decay is divided by m", |d| d.decay /= d.examples),

        mistake("sparsity-averaged", "sparsity = β Σⱼ KL(ρ ‖ ρ̂ⱼ), and its term in δ2 has no 1/m of its own")
            .either("sparsity", "the sparsity term is divided by m", |d| d.sparsity /= d.examples),

        mistake("no-beta-in-cost", "sparsity = β Σⱼ KL(ρ ‖ ρ̂ⱼ)")
            .cost("sparsity", "β is missing from the sparsity term", |d| d.beta = 1.0),

        mistake("linear-output-slope", "δ3 = a3 − x, for a linear decoder")
            .gradient("delta3", "δ3 keeps the sigmoid's a3 ∘ (1 − a3)", |d| d.output_slope = true)
            .only_with(Decoder::Linear),
    ]
}

const DELTA2: &str = "δ2 = (W2ᵀ δ3 + β (−ρ/ρ̂ + (1−ρ)/(1−ρ̂))) ∘ a2 ∘ (1 − a2)";
const THETA: &str = "θ = [W1(:); W2(:); b1; b2], and the gradient in the same order";
const NOT_SUMMED: &str = "a bias's gradient keeps a column for each example, so it is too long";

fn undivided(draft: &mut Draft, blocks: &[Block]) {
    for &block in blocks {
        draft.means[block as usize] = draft.examples;
    }
}

/// δ may or may not have been divided by m, and has its examples along either axis.
fn unsummed(draft: &mut Draft, bare: bool, transposed: bool) {
    draft.biases_summed = false;
    if bare {
        undivided(draft, &[B1, B2]);
    }
    if transposed {
        draft.packing.transpose(B1);
        draft.packing.transpose(B2);
    }
}

fn other_orders() -> Vec<Way> {
    let orders = (0..4_usize.pow(4))
        .map(|code| [64, 16, 4, 1].map(|digit| Block::ALL[code / digit % 4]))
        .filter(|order| *order != Block::ALL && Block::ALL.iter().all(|b| order.contains(b)));
    let to_way = |order: [Block; 4]| {
        let what = format!("the blocks come as {}", order.map(Block::name).join(", "));
        way("parameters", &what, move |d| d.packing.order = order)
    };
    orders.map(to_way).collect()
}
