//! A part of a mini-batch on its way to another thread, and its sums on their way back. Each is
//! one run of numbers, so that it can be handed over without a copy.

use bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x4;

use super::{Kernel, Tally, Weights};

/// What to do with examples: encode them with at most `k` units on and, with `l1`, sum the
/// gradient under that weight of Σ a2.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub k: usize,
    pub l1: Option<f32>,
}

/// The pieces of a message, in order.
pub struct Part<'a> {
    head: [f32; 4],
    weights: &'a Weights,
    x: Vec<&'a [f32x4]>,
}

impl<'a> Part<'a> {
    pub fn new(weights: &'a Weights, Task { k, l1 }: Task, x: Vec<&'a [f32x4]>) -> Self {
        let head = [
            weights.visible as f32,
            weights.hidden as f32,
            k as f32,
            l1.unwrap_or(f32::NAN),
        ];
        Self { head, weights, x }
    }

    pub fn pieces(&self) -> Vec<&[f32]> {
        let rows = [&self.weights.values[..]].into_iter().chain(self.x.clone());
        ([&self.head[..]].into_iter().chain(rows.map(cast_slice))).collect()
    }
}

/// Fills a slice with the next numbers of a message.
pub type Reader<'a> = &'a mut dyn FnMut(&mut [f32]);

/// Another thread's side. It keeps its memory from one part to the next.
#[derive(Default)]
pub struct PartEvaluator {
    kernel: Kernel,
    /// The weights and the sums.
    held: Option<[Weights; 2]>,
    x: Vec<f32x4>,
    tally: Vec<f32>,
}

impl PartEvaluator {
    /// Reads a part of `length` numbers, and gives the pieces of what [`add_sums`] takes.
    pub fn evaluate(&mut self, length: usize, read: Reader) -> [&[f32]; 2] {
        let mut head = [0.0; 4];
        read(&mut head);
        let ([visible, hidden, k, _], l1) = (head.map(|size| size as usize), head[3]);
        let zeros = || [(); 2].map(|()| Weights::zeros(visible, hidden));
        let [weights, sums] = self.held.get_or_insert_with(zeros);
        read(cast_slice_mut(&mut weights.values));
        (self.x).resize(length / 4 - 1 - weights.values.len(), f32x4::ZERO);
        read(cast_slice_mut(&mut self.x));

        let is_backward = !l1.is_nan();
        sums.values.fill(f32x4::ZERO);
        let mut tally = Tally::zeros(hidden);
        let x = Vec::from_iter(self.x.chunks_exact(weights.width));
        self.kernel.load(weights, k);
        (self.kernel).evaluate(weights, &x, &mut tally, is_backward.then_some((l1, sums)));
        let first = [
            x.len() as f64,
            tally.active as f64,
            tally.squared_error,
            tally.squared_length,
        ];
        self.tally = (first.iter().chain(&tally.totals).map(|&sum| sum as f32)).collect();
        [
            &self.tally,
            if is_backward {
                cast_slice(&sums.values)
            } else {
                &[]
            },
        ]
    }
}

pub fn add_sums(read: Reader, tally: &mut Tally, sums: Option<&mut Weights>) {
    let mut numbers = vec![0.0; 4 + tally.totals.len()];
    read(&mut numbers);
    tally.add(&Tally {
        examples: numbers[0] as usize,
        active: numbers[1] as usize,
        squared_error: numbers[2].into(),
        squared_length: numbers[3].into(),
        totals: numbers[4..].iter().map(|&total| total.into()).collect(),
    });
    let Some(sums) = sums else { return };
    // In pieces that stay in the cache.
    let mut piece = vec![f32x4::ZERO; 2048];
    for sums in sums.values.chunks_mut(piece.len()) {
        read(cast_slice_mut(&mut piece[..sums.len()]));
        super::add_scaled(sums, 1.0, &piece);
    }
}
