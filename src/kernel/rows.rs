//! The element-wise steps. Each sums a row in f32, and carries that into an f64 total.

use std::hint::black_box;

use wide::f32x4;

use super::lanes::{BLOCK, Row, multiply_add, numbers, numbers_mut};
use crate::model::Decoder;

/// Reads one vector of each cache line, in order. A product walks down the rows instead, which the
/// processor cannot foresee, and so would wait on memory for every line of a large set.
pub fn fetch(rows: &[Row]) {
    let lines = rows.as_flattened().as_chunks::<4>().0;
    black_box(lines.iter().fold(f32x4::ZERO, |bits, line| bits | line[0]));
}

/// The last block may not be full. Its spare lanes must add nothing to any sum.
pub fn clear_from(examples: usize, rows: &mut [Row]) {
    if examples < BLOCK {
        for row in numbers_mut(rows) {
            row[examples..].fill(0.0);
        }
    }
}

/// The same for a3, whose spare lanes must have no error.
pub fn match_from(examples: usize, a3: &mut [Row], x: &[Row]) {
    if examples < BLOCK {
        for (a3, x) in numbers_mut(a3).iter_mut().zip(numbers(x)) {
            a3[examples..].copy_from_slice(&x[examples..]);
        }
    }
}

/// Adds each unit's f′(z2) to its total.
pub fn tally_slopes(a2: &[Row], totals: &mut [f64]) {
    for (row, total) in a2.iter().zip(totals) {
        *total += lane_sum(row.iter().map(|&a| slope(a)).sum());
    }
}

/// Adds each unit's activations to its total, and notes the largest.
pub fn tally(a2: &[Row], totals: &mut [f64], peaks: &mut [f64]) {
    for ((row, total), peak) in a2.iter().zip(totals).zip(peaks) {
        let (mut sum, mut highest) = (f32x4::ZERO, f32x4::ZERO);
        for &[left, right] in row.as_chunks().0 {
            sum += left + right;
            highest = highest.fast_max(left.fast_max(right));
        }
        *total += lane_sum(sum);
        for lane in highest.to_array().map(f64::from) {
            if lane > *peak {
                *peak = lane;
            }
        }
    }
}

/// Turns a3 into δ3, adds that to `totals`, and returns Σ‖a3 − x‖².
pub fn output_deltas(decoder: Decoder, a3: &mut [Row], x: &[Row], totals: &mut [f64]) -> f64 {
    match decoder {
        Decoder::Sigmoid => errors_times(slope, a3, x, totals),
        Decoder::Linear => errors_times(|_| f32x4::ONE, a3, x, totals),
    }
}

fn errors_times(
    slope: impl Fn(f32x4) -> f32x4,
    a3: &mut [Row],
    x: &[Row],
    totals: &mut [f64],
) -> f64 {
    let mut squared_error = 0.0;
    for ((a3, x), total) in a3.iter_mut().zip(x).zip(totals) {
        let (mut squares, mut sum) = (f32x4::ZERO, f32x4::ZERO);
        for (a3, x) in a3
            .as_chunks_mut::<2>()
            .0
            .iter_mut()
            .zip(x.as_chunks::<2>().0)
        {
            let errors = [a3[0] - x[0], a3[1] - x[1]];
            *a3 = [errors[0] * slope(a3[0]), errors[1] * slope(a3[1])];
            squares += multiply_add(errors[0], errors[0], errors[1] * errors[1]);
            sum += a3[0] + a3[1];
        }
        squared_error += lane_sum(squares);
        *total += lane_sum(sum);
    }
    squared_error
}

/// Multiplies by f′(z2) to make δ2, and adds that to `totals`.
pub fn hidden_deltas(deltas: &mut [Row], a2: &[Row], totals: &mut [f64]) {
    for ((deltas, a2), total) in deltas.iter_mut().zip(a2).zip(totals) {
        let mut sum = f32x4::ZERO;
        for (delta, &a2) in deltas.iter_mut().zip(a2) {
            *delta *= slope(a2);
            sum += *delta;
        }
        *total += lane_sum(sum);
    }
}

#[inline(always)]
fn slope(activation: f32x4) -> f32x4 {
    activation - activation * activation
}

fn lane_sum(lanes: f32x4) -> f64 {
    lanes.reduce_add().into()
}
