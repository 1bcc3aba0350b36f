//! Adam (Kingma and Ba, 2015), with one second moment for each row. A step's length is then the
//! same for any number of values, and needs no square root for each weight.
//!
//! A unit's encoder is taken as a multiple of its decoder, plus an offset that slowly fades. So it
//! turns with the decoder, whose slope is by far the better guide.

use wide::f32x4;

use crate::kernel::dictionary::{Weights, add_scaled, dot, scale};
use crate::kernel::multiply_add;

/// The lengths of steps at full pace, for examples with a mean ‖x‖² of 1.
const ENCODER_RATE: f32 = 0.09;
const DECODER_RATE: f32 = 0.22;
const B2_RATE: f32 = 0.02;
/// Under top-k a restless b1 would choose the units of faint examples. Under L1 it has far to go.
const B1_RATE: f32 = 0.003;
const B1_RATE_PER_L1: f32 = 0.06;
/// The share of its offset that an encoder loses in the first step, and the steps after which that
/// has halved. Early offsets are mostly noise; later ones keep similar units apart.
const FADE: f32 = 0.03;
const FADE_STEPS: f32 = 100.0;
/// The shares of the first and second moments that a step keeps.
const MOMENTUM: f32 = 0.6;
const MEMORY: f32 = 0.97;
/// After so many steps without a slope, a momentum is spent. It would sink on into slow subnormals.
const LONGEST_COAST: u32 = 16;

/// A mean of squares that forgets, and how much of it has been filled.
#[derive(Clone, Copy, Default)]
struct Power {
    mean: f32,
    filled: f32,
}

impl Power {
    /// Takes in a square, and gives 1 / √mean.
    fn update(&mut self, square: f32) -> f32 {
        self.mean = (MEMORY * self.mean + (1.0 - MEMORY) * square).max(1e-12);
        self.filled = MEMORY * self.filled + (1.0 - MEMORY);
        (self.filled / self.mean).sqrt()
    }
}

#[derive(Clone, Copy, Default)]
struct Unit {
    encoder: Power,
    decoder: Power,
    b1: Power,
    /// For how many steps it has been off.
    rest: u32,
}

pub struct Adam {
    /// That of an example, by which the biases' steps are measured.
    usual_length: f32,
    momenta: Weights,
    units: Vec<Unit>,
    b2: Power,
    steps: f32,
}

impl Adam {
    pub fn new(weights: &Weights, usual_length: f32) -> Self {
        Self {
            usual_length,
            momenta: Weights::zeros(weights.visible, weights.hidden),
            units: vec![Unit::default(); weights.hidden],
            b2: Power::default(),
            steps: 0.0,
        }
    }

    pub fn forget_all(&mut self) {
        self.momenta.values.fill(f32x4::ZERO);
        self.units.fill(Unit::default());
        (self.b2, self.steps) = (Power::default(), 0.0);
    }

    pub fn forget(&mut self, unit: usize) {
        let (encoder, decoder) = self.momenta.rows_mut(unit);
        encoder.fill(f32x4::ZERO);
        decoder.fill(f32x4::ZERO);
        self.momenta.b1_mut()[unit] = 0.0;
        self.units[unit] = Unit::default();
    }

    /// Steps against `sums`, and clears them. `totals` is each unit's Σ a2, and `pace` at most 1.
    #[inline(never)]
    pub fn step(
        &mut self,
        weights: &mut Weights,
        sums: &mut Weights,
        totals: &[f64],
        l1: f32,
        pace: f32,
    ) {
        self.steps += 1.0;
        let fade = pace * FADE / (1.0 + self.steps / FADE_STEPS);
        let b1_rate = pace * (B1_RATE * self.usual_length + B1_RATE_PER_L1 * l1.min(1.0));
        for (at, (unit, &total)) in self.units.iter_mut().zip(totals).enumerate() {
            unit.rest = if total > 0.0 {
                0
            } else {
                unit.rest.saturating_add(1)
            };
            if unit.rest <= LONGEST_COAST {
                unit.turn(
                    weights.rows_mut(at),
                    self.momenta.rows_mut(at),
                    sums.rows_mut(at),
                    pace,
                    fade,
                );
                let slope = std::mem::take(&mut sums.b1_mut()[at]);
                let momentum = &mut self.momenta.b1_mut()[at];
                *momentum = MOMENTUM * *momentum + (1.0 - MOMENTUM) * slope;
                weights.b1_mut()[at] -= b1_rate * unit.b1.update(slope * slope) * *momentum;
            }
        }
        let (slopes, momenta) = (sums.b2_mut(), self.momenta.b2_mut());
        scale(momenta, MOMENTUM);
        add_scaled(momenta, 1.0 - MOMENTUM, slopes);
        let rate = pace * B2_RATE * self.usual_length * self.b2.update(dot(slopes, slopes));
        add_scaled(weights.b2_mut(), -rate, momenta);
        slopes.fill(f32x4::ZERO);
    }
}

/// Of a unit's encoder and decoder.
type Rows<'a> = (&'a mut [f32x4], &'a mut [f32x4]);

impl Unit {
    /// The decoder keeps its length of 1, so the part of its slope along itself is left out.
    #[inline(always)]
    fn turn(&mut self, (w1, w2): Rows, (m1, m2): Rows, (g1, g2): Rows, pace: f32, fade: f32) {
        let (gain, outward) = (dot(w1, w2), dot(g2, w2));
        let sideways = (dot(g2, g2) - outward * outward).max(0.0);
        let back1 = -pace * ENCODER_RATE * self.encoder.update(dot(g1, g1));
        let back2 = -pace * DECODER_RATE * self.decoder.update(sideways);
        let [back1, back2, outward, along, stay, keep, take] = [
            back1,
            back2,
            outward,
            gain,
            1.0 - fade,
            MOMENTUM,
            1.0 - MOMENTUM,
        ]
        .map(f32x4::splat);
        let width = w1.len();
        let (w2, m1, m2) = (&mut w2[..width], &mut m1[..width], &mut m2[..width]);
        let (g1, g2) = (&mut g1[..width], &mut g2[..width]);
        for i in 0..width {
            m1[i] = multiply_add(keep, m1[i], take * g1[i]);
            m2[i] = multiply_add(keep, m2[i], take * (g2[i] - outward * w2[i]));
            w1[i] = multiply_add(back1, m1[i], stay * (w1[i] - along * w2[i]));
            w2[i] = multiply_add(back2, m2[i], w2[i]);
            (g1[i], g2[i]) = (f32x4::ZERO, f32x4::ZERO);
        }
        scale(w2, dot(w2, w2).max(1e-30).sqrt().recip());
        add_scaled(w1, gain, w2);
    }
}
