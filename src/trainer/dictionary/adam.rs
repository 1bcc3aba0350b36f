//! Adam (Kingma and Ba, 2015), with one second moment for each row. A step's length is then the
//! same for any number of values, and needs no square root for each weight.

use wide::f32x4;

use super::tune;
use crate::kernel::dictionary::{Weights, add_scaled, dot, scale};
use crate::kernel::multiply_add;

/// After so many steps without a slope, a momentum is spent. It would sink on into slow subnormals.
const LONGEST_COAST: u32 = 40;

/// A mean of squares that forgets, and how much of it has been filled.
#[derive(Clone, Copy, Default)]
struct Power {
    mean: f32,
    filled: f32,
}

impl Power {
    /// Takes in a square, and gives 1 / √mean.
    fn update(&mut self, square: f32, memory: f32) -> f32 {
        self.mean += (1.0 - memory) * (square - self.mean);
        self.filled += (1.0 - memory) * (1.0 - self.filled);
        // The floor keeps an idle unit's moments clear of the slow subnormal numbers.
        self.mean = self.mean.max(1e-20);
        (self.filled / self.mean).sqrt()
    }
}

pub struct Adam {
    momenta: Weights,
    /// Of each unit's encoder, decoder and bias, and last of b2.
    powers: Vec<[Power; 3]>,
    /// For how many steps each unit has been off.
    rests: Vec<u32>,
}

impl Adam {
    pub fn new(weights: &Weights) -> Self {
        Self {
            momenta: Weights::zeros(weights.visible, weights.hidden),
            powers: vec![Default::default(); weights.hidden + 1],
            rests: vec![0; weights.hidden],
        }
    }

    pub fn forget(&mut self, unit: usize) {
        let (encoder, decoder) = self.momenta.rows_mut(unit);
        encoder.fill(f32x4::ZERO);
        decoder.fill(f32x4::ZERO);
        self.momenta.b1_mut()[unit] = 0.0;
        self.powers[unit] = Default::default();
    }

    /// Steps against `sums`, and clears them. `pace` is at most 1. Decoders keep their length of 1.
    #[inline(never)]
    pub fn step(
        &mut self,
        weights: &mut Weights,
        sums: &mut Weights,
        is_on: impl Fn(usize) -> bool,
        pace: f32,
    ) {
        let (keep, memory) = (tune("B1", 0.8) as f32, tune("B2", 0.99) as f32);
        let [enc, dec, bias, out] = [("RE", 0.1), ("RD", 0.1), ("RB", 0.01), ("RO", 0.01)]
            .map(|(name, rate)| tune(name, rate) as f32 * pace);
        for unit in 0..weights.hidden {
            self.rests[unit] = if is_on(unit) {
                0
            } else {
                self.rests[unit].saturating_add(1)
            };
            if self.rests[unit] > LONGEST_COAST {
                continue;
            }
            let (w1, w2) = weights.rows_mut(unit);
            let (g1, g2) = sums.rows_mut(unit);
            let (m1, m2) = self.momenta.rows_mut(unit);
            let [p1, p2, p3] = &mut self.powers[unit];
            descend(w1, m1, g1, enc * p1.update(dot(g1, g1), memory), keep);
            add_scaled(g2, -dot(g2, w2), w2);
            descend(w2, m2, g2, dec * p2.update(dot(g2, g2), memory), keep);
            scale(w2, dot(w2, w2).max(1e-30).sqrt().recip());

            let slope = std::mem::take(&mut sums.b1_mut()[unit]);
            let momentum = &mut self.momenta.b1_mut()[unit];
            *momentum = keep * *momentum + (1.0 - keep) * slope;
            weights.b1_mut()[unit] -= bias * p3.update(slope * slope, memory) * *momentum;
        }
        let (slopes, [power, ..]) = (sums.b2_mut(), &mut self.powers[weights.hidden]);
        let rate = out * power.update(dot(slopes, slopes), memory);
        descend(weights.b2_mut(), self.momenta.b2_mut(), slopes, rate, keep);
    }
}

#[inline(always)]
fn descend(row: &mut [f32x4], momenta: &mut [f32x4], slopes: &mut [f32x4], rate: f32, keep: f32) {
    let [back, take, keep] = [-rate, 1.0 - keep, keep].map(f32x4::splat);
    for ((weight, momentum), slope) in row.iter_mut().zip(momenta).zip(slopes) {
        *momentum = multiply_add(keep, *momentum, take * *slope);
        *weight = multiply_add(back, *momentum, *weight);
        *slope = f32x4::ZERO;
    }
}
