//! The SIMD building blocks.

use std::f32::consts::{LN_2, LOG2_E};
use std::hint::black_box;

use bytemuck::cast;
use wide::{f32x4, u32x4};

/// How many numbers a [`Row`] holds.
pub const WIDTH: usize = 8;

/// Eight numbers: mostly one value of each of eight examples.
pub type Row = [f32x4; 2];

pub const ZERO_ROW: Row = [f32x4::ZERO; 2];

/// a·b + c. This is the only difference between the simd128 and the relaxed-SIMD build.
#[inline(always)]
pub fn multiply_add(a: f32x4, b: f32x4, c: f32x4) -> f32x4 {
    #[cfg(target_feature = "relaxed-simd")]
    return cast(core::arch::wasm32::f32x4_relaxed_madd(
        cast(a),
        cast(b),
        cast(c),
    ));
    #[cfg(not(target_feature = "relaxed-simd"))]
    return a * b + c;
}

/// 2^r ≈ 1 + r·(these, highest power first) for |r| ≤ ½. The relative error is below 3e-7.
const EXP2_POLYNOMIAL: [f32; 5] = [
    1.326_472_7e-3,
    9.671_513e-3,
    5.550_733_6e-2,
    0.240_222_42,
    LN_2,
];

/// Adding this rounds to a whole number n and leaves the exponent field of 2^n in the low bits.
const ROUNDER: f32 = 12_582_912.0 + 127.0;

/// Keeps activations above 1e-12, and so their products clear of the slow subnormal numbers.
const MAX_EXPONENT: f32 = 40.0;

/// Applies the sigmoid: 1 / (1 + 2^t) with t = −z log₂e, split into a whole part and a remainder.
#[inline(never)]
pub fn activate(rows: &mut [Row]) {
    // V8 rebuilds a vector constant at every use, but keeps an unknown value in a register.
    let [one, to_base_two, highest, lowest, rounder] =
        black_box([1.0, -LOG2_E, MAX_EXPONENT, -MAX_EXPONENT, ROUNDER].map(f32x4::splat));
    let [leading, coefficients @ ..] = black_box(EXP2_POLYNOMIAL.map(f32x4::splat));
    for z in rows.as_flattened_mut() {
        let t = (*z * to_base_two).fast_min(highest).fast_max(lowest);
        let rounded = t + rounder;
        let remainder = t - (rounded - rounder);
        let whole_power: f32x4 = cast(cast::<_, u32x4>(rounded) << 23);
        let horner = |sum, coefficient| multiply_add(sum, remainder, coefficient);
        let power = horner(coefficients.into_iter().fold(leading, horner), one);
        *z = one / multiply_add(power, whole_power, one);
    }
}

#[inline(always)]
pub fn transpose(from: &[Row; WIDTH], to: &mut [Row; WIDTH]) {
    for row_half in 0..2 {
        for lane_half in 0..2 {
            let quarter =
                f32x4::transpose(std::array::from_fn(|i| from[4 * row_half + i][lane_half]));
            for (i, lanes) in quarter.into_iter().enumerate() {
                to[4 * lane_half + i][row_half] = lanes;
            }
        }
    }
}

pub fn sum(lanes: f32x4) -> f64 {
    lanes.to_array().into_iter().map(f64::from).sum()
}
