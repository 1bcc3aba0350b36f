//! The additive parts of δ2 and δ3, for all units or for a few. Each is computed at most once.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use ndarray::{Array2, ArrayView2, Axis, Zip, s};

use super::draft::{Activation, Arguments, Draft, Slope};
use super::memo::Memo;
use super::pass::Pass;
use super::rounding::norm;
use crate::model::Block;
use crate::model::product::times;

/// One additive part of δ2 or δ3, already divided by m.
pub struct Signal {
    pub delta: Array2<f64>,
    /// What rounding in the bias's gradient is relative to.
    pub size: f64,
    pub bias: Array2<f64>,
    weights: OnceCell<Array2<f64>>,
}

impl Signal {
    fn new(delta: Array2<f64>, size: f64) -> Rc<Self> {
        let m = delta.ncols() as f64;
        let delta = delta / m;
        Rc::new(Self {
            bias: delta.sum_axis(Axis(1)).insert_axis(Axis(1)),
            delta,
            size: size / m.sqrt(),
            weights: OnceCell::new(),
        })
    }

    /// Its share in the gradient of the weights that multiply `input`.
    pub fn weights(&self, input: ArrayView2<f64>) -> &Array2<f64> {
        self.weights
            .get_or_init(|| times(self.delta.view(), input.t()))
    }
}

pub struct Signals<'a> {
    pass: &'a Pass<'a>,
    pub units: Range<usize>,
    pub pixels: Range<usize>,
    /// What W1 and W2 multiply, with the typical norm of a column.
    pub inputs: [(ArrayView2<'a, f64>, f64); 2],
    memos: Rc<SignalMemos>,
}

#[derive(Default)]
pub struct SignalMemos {
    outputs: Memo<Slope, Rc<Signal>>,
    returns: Memo<(Slope, Block, Slope), Rc<Signal>>,
    sparsities: Memo<(Activation, Arguments, Slope), [Rc<Signal>; 2]>,
}

impl<'a> Signals<'a> {
    pub fn of_all(pass: &'a Pass<'a>) -> Self {
        Self {
            memos: Rc::clone(&pass.signal_memos),
            ..Self::new(pass, 0..pass.layers.a2.nrows(), 0..pass.x().nrows())
        }
    }

    pub fn new(pass: &'a Pass<'a>, units: Range<usize>, pixels: Range<usize>) -> Self {
        let x = pass.x().slice_move(s![pixels.clone(), ..]);
        let a2 = pass.layers.a2.slice(s![units.clone(), ..]);
        let root_m = (x.ncols() as f64).sqrt();
        Self {
            pass,
            units,
            pixels,
            inputs: [x, a2].map(|input| (input, norm(input) / root_m)),
            memos: Rc::default(),
        }
    }

    /// δ3.
    pub fn output(&self, slope: Slope) -> Rc<Signal> {
        self.memos.outputs.get(slope, || {
            let layers = &self.pass.layers;
            let [z3, a3] =
                [&layers.z3, &layers.a3].map(|all| all.slice(s![self.pixels.clone(), ..]));
            let mut squares = 0.0;
            let each = Zip::from(z3).and(a3).and(self.inputs[0].0);
            let delta = each.map_collect(|&z, &a, &x| {
                let slope = slope.at(z, a);
                squares += ((a.abs() + x.abs()) * slope.abs() + (a - x).abs()).powi(2);
                (a - x) * slope
            });
            Signal::new(delta, squares.sqrt())
        })
    }

    /// What comes back to δ2 from δ3. Each unit needs the δ3 of every pixel, which `whole` has.
    pub fn returned(&self, draft: &Draft, whole: &Self) -> Rc<Signal> {
        let key = (draft.output_slope, draft.back_through, draft.hidden_slope);
        self.memos.returns.get(key, || {
            let (output, [w1, w2, ..]) = (whole.output(draft.output_slope), self.pass.blocks());
            let back = if draft.back_through == Block::W1 {
                w1
            } else {
                w2.t()
            };
            let back = back.slice(s![self.units.clone(), ..]);
            let (slopes, a2) = (self.hidden_slopes(draft.hidden_slope), self.inputs[1].0);
            let m = a2.ncols() as f64;
            // Rounding errors of δ3 are independent, so they pass through W2 as a root mean square.
            let gain = norm(back) / (back.ncols() as f64).sqrt() * norm(a2).max(norm(&slopes))
                / (a2.len() as f64).sqrt();
            let delta = times(back, output.delta.view()) * slopes * m;
            let size = output.size * m.sqrt() * gain + norm(&delta);
            Signal::new(delta, size)
        })
    }

    /// The sparsity term in δ2: −ρ/q and (1−ρ)/(1−q), each times the slope.
    pub fn sparsity(&self, draft: &Draft) -> [Rc<Signal>; 2] {
        let key = (draft.activation, draft.kl_arguments, draft.sparsity_slope);
        self.memos.sparsities.get(key, || {
            let (a2, rho) = (self.inputs[1].0, draft.rho);
            let slopes = self.hidden_slopes(draft.sparsity_slope);
            let q = match draft.activation {
                Activation::SumOver(m) => a2.sum_axis(Axis(1)).insert_axis(Axis(1)) / m,
                Activation::EachExample => a2.to_owned(),
            };
            [true, false].map(|active| {
                // Each is the part, and what its rounding is relative to.
                let parts = q.mapv(|q| {
                    // 1 − q magnifies the rounding of q. The cap keeps a draft from matching anything.
                    let (p, q, sign, magnified) = match active {
                        true => (rho, q, -1.0, 1.0),
                        false => (
                            1.0 - rho,
                            1.0 - q,
                            1.0,
                            (1.0 + (q / (1.0 - q)).abs()).min(100.0),
                        ),
                    };
                    let part = match draft.kl_arguments {
                        Arguments::Right => p / q,
                        Arguments::Swapped => q / p,
                        Arguments::SwappedAndDerived => (p / q).ln() - 1.0,
                    };
                    (sign * part, magnified)
                });
                let mut squares = 0.0;
                let each = Zip::from(a2).and(&slopes).and_broadcast(&parts);
                let delta = each.map_collect(|&a, &slope, &(part, magnified)| {
                    let size = slope.abs();
                    squares += (part * (size * magnified).max(a.min(100.0 * size))).powi(2);
                    part * slope
                });
                Signal::new(delta, squares.sqrt())
            })
        })
    }

    fn hidden_slopes(&self, slope: Slope) -> Array2<f64> {
        let z2 = self.pass.layers.z2.slice(s![self.units.clone(), ..]);
        Zip::from(z2)
            .and(self.inputs[1].0)
            .map_collect(|&z, &a| slope.at(z, a))
    }
}
