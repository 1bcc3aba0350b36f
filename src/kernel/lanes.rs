//! The SIMD building blocks.

use std::f32::consts::LOG2_E;
use std::hint::black_box;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use ndarray::{Array, Dimension};
use wide::{f32x4, u32x4};

/// Even, and far from a power of two, so that a walk down the rows spreads over the whole cache.
pub const ROW_VECTORS: usize = 50;

/// A block of this many examples goes through all the steps of a pass while it is in cache.
pub const BLOCK: usize = 4 * ROW_VECTORS;

/// One pixel's or one unit's value for each example of a block.
pub type Row = [f32x4; ROW_VECTORS];

pub const ZERO_ROW: Row = [f32x4::ZERO; ROW_VECTORS];

pub fn numbers(rows: &[Row]) -> &[[f32; BLOCK]] {
    cast_slice(rows.as_flattened()).as_chunks().0
}

pub fn numbers_mut(rows: &mut [Row]) -> &mut [[f32; BLOCK]] {
    cast_slice_mut(rows.as_flattened_mut()).as_chunks_mut().0
}

/// a·b + c, which the relaxed-SIMD build fuses.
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

/// 2^r ≈ (EVEN + r² + ODD·r) / (EVEN + r² − ODD·r) for |r| ≤ ½, within 5e-7. This is the Padé form
/// with minimax coefficients. Its division merges with the sigmoid's own.
const EVEN: f32 = 25.039_106;
const ODD: f32 = 8.677_839;

/// Adding this rounds to a whole number, and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Keeps activations above 1e-12, and so their products clear of the slow subnormal numbers.
const MAX_EXPONENT: f32 = 40.0;

/// Applies the sigmoid: 1 / (1 + 2^t) with t = −z log₂e, split into a whole part and a remainder r.
#[inline(never)]
pub fn activate(rows: &mut [Row]) {
    // V8 rebuilds a vector constant at every use, but keeps an unknown value in a register.
    let [to_base_two, highest, lowest, rounder, even, odd] =
        black_box([-LOG2_E, MAX_EXPONENT, -MAX_EXPONENT, ROUNDER, EVEN, ODD].map(f32x4::splat));
    for z in rows.as_flattened_mut() {
        *z = (*z * to_base_two).fast_min(highest).fast_max(lowest);
    }
    // Two short chains of dependent instructions overlap better than one long one.
    for z in rows.as_flattened_mut() {
        let t = *z;
        let rounded = t + rounder;
        let r = t - (rounded - rounder);
        let (even, odd) = (multiply_add(r, r, even), r * odd);
        // Adding to the exponent's bits multiplies by 2 to the whole part.
        let numerator = cast::<_, u32x4>(even + odd) + (cast::<_, u32x4>(rounded) << 23);
        let denominator = even - odd;
        *z = denominator / (denominator + cast::<_, f32x4>(numerator));
    }
}

/// The sigmoid of every value in an array that is stored in one piece.
pub fn sigmoids<D: Dimension>(mut z: Array<f32, D>) -> Array<f32, D> {
    let mut rows = [ZERO_ROW];
    let values = z.as_slice_memory_order_mut().expect("one piece");
    for part in values.chunks_mut(BLOCK) {
        numbers_mut(&mut rows)[0][..part.len()].copy_from_slice(part);
        activate(&mut rows);
        part.copy_from_slice(&numbers(&rows)[0][..part.len()]);
    }
    z
}
