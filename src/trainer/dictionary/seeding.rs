//! Where units start, and where dead ones start again.

use bytemuck::cast_slice_mut;
use wide::f32x4;

use super::held::{Held, Shuffle};
use crate::kernel::dictionary::{BLOCK, Kernel, Tally, Weights, add_scaled, dot, scale};
use crate::random::unit_vector;

/// How much longer than its noise an example is, in a fresh unit.
const CLARITY: f32 = 4.0;
/// The shortest encoder that a woken unit gets.
const LEAST_GAIN: f32 = 0.3;

/// Each unit starts as an example, blurred so that no two are the same.
pub fn start(weights: &mut Weights, held: &Held, shuffle: &mut Shuffle, k: usize) {
    weights.values.fill(f32x4::ZERO);
    for unit in 0..weights.hidden {
        let example = held.get(shuffle.take(1))[0];
        let noise = unit_vector(weights.visible, &mut shuffle.random);
        let decoder = weights.rows_mut(unit).1;
        cast_slice_mut(decoder)[..noise.len()].copy_from_slice(&noise);
        add_scaled(decoder, CLARITY / length(example), example);
        tie(weights, unit, 1.0);
    }

    // Units that overlap would rebuild too much, so all encoders shrink by the best factor.
    let (mut kernel, x) = (Kernel::default(), held.get(shuffle.take(BLOCK)));
    let mut tally = Tally::zeros(weights.hidden);
    kernel.load(weights, k);
    kernel.evaluate(weights, &x, &mut tally, None);
    let overshoot: f32 = (kernel.errors(weights).zip(&x))
        .map(|(error, x)| dot(error, x))
        .sum();
    let (overshoot, own) = (f64::from(overshoot), tally.squared_length);
    let rebuilt = tally.squared_error + 2.0 * overshoot + own;
    let gain = ((overshoot + own) / rebuilt.max(1e-12)).clamp(1e-4, 1.0) as f32;
    (0..weights.hidden).for_each(|unit| scale(weights.rows_mut(unit).0, gain));
}

/// Points each of `units` at what the others rebuild worst among a few of the examples `x`.
pub fn wake(weights: &mut Weights, kernel: &mut Kernel, units: &[usize], x: &[&[f32x4]]) {
    kernel.evaluate(weights, x, &mut Tally::zeros(weights.hidden), None);
    let cases = Vec::from_iter(kernel.errors(weights).zip(x));
    let count = weights.hidden as f32;
    let gains = (0..weights.hidden).map(|unit| length(weights.encoder(unit)));
    let (gain, bias) = (
        gains.sum::<f32>() / count,
        weights.b1().iter().sum::<f32>() / count,
    );
    let gain = gain.clamp(LEAST_GAIN, 1.0);
    for (&unit, cases) in units
        .iter()
        .zip(cases.chunks(x.len().div_ceil(units.len())))
    {
        let worst = cases
            .iter()
            .max_by(|a, b| length(a.0).total_cmp(&length(b.0)));
        let (error, example) = worst.expect("a chunk has one");
        // A trace of the old direction is left, in case there is no error.
        add_scaled(weights.rows_mut(unit).1, -1e3 / length(error), error);
        tie(weights, unit, gain);
        // It is like the other units, unless they are so dead that it would not be on even here.
        weights.b1_mut()[unit] = bias.max(-0.5 * dot(weights.encoder(unit), example).abs());
    }
}

/// Brings a unit's decoder to length 1, and makes its encoder `gain` times that.
fn tie(weights: &mut Weights, unit: usize, gain: f32) {
    let (encoder, decoder) = weights.rows_mut(unit);
    scale(decoder, length(decoder).recip());
    encoder.copy_from_slice(decoder);
    scale(encoder, gain);
}

fn length(row: &[f32x4]) -> f32 {
    dot(row, row).sqrt().max(1e-12)
}
