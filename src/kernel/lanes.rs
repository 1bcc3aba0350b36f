//! The SIMD building blocks.

use std::f32::consts::LOG2_E;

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

/// 2^r for |r| ≤ ½, highest power first. The relative error is below 1e-7.
const EXP2_POLYNOMIAL: [f32; 6] = [
    1.326_472_7e-3,
    9.671_513e-3,
    5.550_733_6e-2,
    0.240_222_42,
    0.693_147,
    1.0,
];

/// Adding this rounds to a whole number n and leaves the exponent field of 2^n in the low bits.
const ROUNDER: f32 = 12_582_912.0 + 127.0;

/// Keeps activations above 1e-12, and so their products clear of the slow subnormal numbers.
const MAX_EXPONENT: f32 = 40.0;

/// 1 / (1 + 2^t) with t = −z log₂e, split into a whole part and a small remainder.
#[inline(always)]
pub fn sigmoid(z: f32x4) -> f32x4 {
    let t = (z * f32x4::splat(-LOG2_E))
        .fast_min(f32x4::splat(MAX_EXPONENT))
        .fast_max(f32x4::splat(-MAX_EXPONENT));
    let rounded = t + f32x4::splat(ROUNDER);
    let remainder = t - (rounded - f32x4::splat(ROUNDER));
    let whole_power: f32x4 = cast(cast::<_, u32x4>(rounded) << 23);
    let mut power = f32x4::splat(EXP2_POLYNOMIAL[0]);
    for &coefficient in &EXP2_POLYNOMIAL[1..] {
        power = multiply_add(power, remainder, f32x4::splat(coefficient));
    }
    f32x4::ONE / multiply_add(power, whole_power, f32x4::ONE)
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
