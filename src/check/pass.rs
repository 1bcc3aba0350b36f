//! The forward pass of a draft, from which both replicas work.

use std::rc::Rc;

use ndarray::{ArrayView2, Axis};

use super::cost_replica::CostMemos;
use super::draft::Draft;
use super::reading::Reading;
use super::signals::SignalMemos;
use crate::model::Block;
use crate::model::cost::{Layers, forward};

pub struct Pass<'a> {
    reading: Reading<'a>,
    /// Packed as the exercise packs it.
    theta: Vec<f64>,
    pub layers: Layers<f64>,
    /// What replicas have computed from it, so that later ones need not.
    pub cost_memos: CostMemos,
    pub signal_memos: Rc<SignalMemos>,
}

impl<'a> Pass<'a> {
    pub fn new(reading: &Reading<'a>, draft: &Draft) -> Self {
        let shape = reading.shape;
        let theta = draft.packing.unpack(reading.theta, shape);
        let mut used = theta.clone();
        for (bias, is_used) in [Block::B1, Block::B2].into_iter().zip(draft.biased) {
            if !is_used {
                used[bias.range(shape)].fill(0.0);
            }
        }
        let count = draft.examples as usize;
        let reading = Reading { count, ..*reading };
        Self {
            layers: forward(shape, &used, reading.x()),
            reading,
            theta,
            cost_memos: CostMemos::default(),
            signal_memos: Rc::default(),
        }
    }

    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.reading.x()
    }

    /// Each block of θ as a matrix.
    pub fn blocks(&self) -> [ArrayView2<'_, f64>; 4] {
        let theta = self.reading.shape.split(&self.theta);
        let [b1, b2] = [theta.b1, theta.b2].map(|bias| bias.insert_axis(Axis(1)));
        [theta.w1, theta.w2, b1, b2]
    }
}
