//! Finds the few units that may be on, from the product of rounded weights and rounded examples.
//!
//! 16-bit numbers multiply twice as fast as f32. Whatever lies within the rounding's worst error
//! of being on is let through, so the rounding never changes a code.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i16x8, i32x4};

use super::vector::dot;
use super::{Active, Weights};
use crate::kernel::tile::{ROUNDED_ROWS, rounded_product};

/// The examples that lie side by side in a tile's lanes.
const PANEL: usize = 8;
/// So many examples share one reading of the weights.
pub const BLOCK: usize = 4 * PANEL;
/// Rows are rounded at this length. Then no value overflows 16 bits, and no product of two rows 32.
const LENGTH: f32 = 32_000.0;
/// Adding this rounds to a whole number, and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

type Lanes = [f32x4; 2];

#[derive(Default)]
pub struct Screen {
    /// Strips of units. An `i32` is a pair of neighbouring values.
    encoder: Vec<[i32; ROUNDED_ROWS]>,
    /// What 1 stands for in each unit's rounded row.
    steps: Vec<f32>,
    /// Panels of examples, likewise.
    examples: Vec<[i16x8; 2]>,
    /// z2, panel after panel.
    drives: Vec<Lanes>,
    largest: Vec<Lanes>,
}

impl Screen {
    #[inline(never)]
    pub fn load(&mut self, weights: &Weights) {
        let (pairs, strips) = (2 * weights.width, weights.hidden.div_ceil(ROUNDED_ROWS));
        self.encoder.resize(strips * pairs, [0; ROUNDED_ROWS]);
        self.steps.clear();
        for unit in 0..weights.hidden {
            let strip = &mut self.encoder[unit / ROUNDED_ROWS * pairs..][..pairs];
            (self.steps).push(round(weights.encoder(unit), strip, unit % ROUNDED_ROWS));
        }
    }

    /// Lists for each example at least the units with the `k` largest positive drives.
    pub fn find(&mut self, weights: &Weights, x: &[&[f32x4]], k: usize, into: &mut [Vec<Active>]) {
        let steps = self.multiply(weights, x);
        // Each value is off by at most ½, in a row and in an example, for a unit and for its rival.
        let widest = self.steps.iter().copied().fold(0.0, f32::max);
        let doubt = 2.1 * LENGTH * (weights.visible as f32).sqrt() * widest;
        let panels = self.drives.chunks_exact(weights.hidden).zip(steps);
        for ((drives, steps), codes) in panels.zip(into.chunks_mut(PANEL)) {
            let least = match k < weights.hidden {
                true => kth_largest(drives, k, &mut self.largest),
                false => [f32x4::ZERO; 2],
            };
            list_from(drives, [0, 1].map(|i| least[i] - steps[i] * doubt), codes);
        }
    }

    /// Fills `drives`, and gives what 1 stands for in each rounded example.
    #[inline(never)]
    fn multiply(&mut self, weights: &Weights, x: &[&[f32x4]]) -> [Lanes; BLOCK / PANEL] {
        let (pairs, panels) = (2 * weights.width, x.len().div_ceil(PANEL));
        self.examples.resize(panels * pairs, [i16x8::ZERO; 2]);
        let mut steps = [0.0; BLOCK];
        let rounded: &mut [[i32; PANEL]] = cast_slice_mut(&mut self.examples);
        for (at, x) in x.iter().enumerate() {
            steps[at] = round(x, &mut rounded[at / PANEL * pairs..][..pairs], at % PANEL);
        }
        let steps: [Lanes; BLOCK / PANEL] = cast(steps);

        let hidden = weights.hidden;
        self.drives.resize(panels * hidden, [f32x4::ZERO; 2]);
        let units = (self.steps.chunks(ROUNDED_ROWS)).zip(weights.b1().chunks(ROUNDED_ROWS));
        for (at, (strip, (own, b1))) in self.encoder.chunks_exact(pairs).zip(units).enumerate() {
            for (panel, examples) in self.examples.chunks_exact(pairs).enumerate() {
                let tile = rounded_product(strip, examples);
                let drives = &mut self.drives[panel * hidden + at * ROUNDED_ROWS..];
                for ((drive, sums), (&own, &b1)) in
                    drives.iter_mut().zip(&tile).zip(own.iter().zip(b1))
                {
                    *drive = [0, 1].map(|i| sums[i].round_float() * (steps[panel][i] * own) + b1);
                }
            }
        }
        steps
    }
}

/// Writes `row` to one lane of `pairs`, and gives what 1 then stands for.
#[inline(always)]
fn round<const N: usize>(row: &[f32x4], pairs: &mut [[i32; N]], lane: usize) -> f32 {
    // The floor keeps the factor finite, and covers squares too small for f32.
    let step = dot(row, row).sqrt().max(1e-15) / LENGTH;
    let (factor, rounder) = (f32x4::splat(1.0 / step), f32x4::splat(ROUNDER));
    let whole = |four: f32x4| cast::<_, i32x4>(four * factor + rounder) - cast::<_, i32x4>(rounder);
    for (&[left, right], pairs) in row.as_chunks().0.iter().zip(pairs.as_chunks_mut::<4>().0) {
        let eight = [i16x8::from_i32x8_saturate(cast([
            whole(left),
            whole(right),
        ]))];
        for (lanes, &pair) in pairs.iter_mut().zip(cast_slice::<_, i32>(&eight)) {
            lanes[lane] = pair;
        }
    }
    step
}

/// Each lane's, or 0 if that is more. Every drive sinks through a sorted list, with no branch.
#[inline(never)]
fn kth_largest(drives: &[Lanes], k: usize, largest: &mut Vec<Lanes>) -> Lanes {
    largest.clear();
    largest.resize(k, [f32x4::ZERO; 2]);
    // The peaks of groups are enough for a floor, which is seldom much lower than the true one.
    for group in drives.chunks((drives.len() / (8 * k)).max(1)) {
        let higher = |a: Lanes, b: &Lanes| [a[0].fast_max(b[0]), a[1].fast_max(b[1])];
        let mut sinking = group.iter().fold([f32x4::ZERO; 2], higher);
        for kept in largest.iter_mut() {
            let lower = [0, 1].map(|i| kept[i].fast_min(sinking[i]));
            (*kept, sinking) = (higher(sinking, kept), lower);
        }
    }
    largest[k - 1]
}

#[inline(never)]
fn list_from(drives: &[Lanes], least: Lanes, codes: &mut [Vec<Active>]) {
    codes.iter_mut().for_each(Vec::clear);
    // The bits of eight units are gathered first, since a branch on each would be mispredicted.
    let in_use = 0x0101_0101_0101_0101 * ((1 << codes.len()) - 1);
    for (at, drives) in drives.chunks(8).enumerate() {
        let mut bits = 0_u64;
        for drive in drives.iter().rev() {
            let [low, high] = [0, 1].map(|i| drive[i].simd_ge(least[i]).to_bitmask());
            bits = bits << 8 | u64::from(low | high << 4);
        }
        bits &= in_use;
        while bits != 0 {
            let place = bits.trailing_zeros() as usize;
            let (unit, activation) = (8 * at + place / 8, 0.0);
            codes[place % 8].push(Active { unit, activation });
            bits &= bits - 1;
        }
    }
}
