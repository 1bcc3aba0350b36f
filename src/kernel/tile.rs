//! The innermost loop of every matrix product, and the crate's only unsafe code.
//!
//! Raw pointers let each load be one instruction, with a constant offset. Iterators and indices
//! cost an address computation per load, which is a third more instructions. The two LLVM options
//! in `scripts/wasm-modules.ts` keep the loop in this shape.

#![allow(unsafe_code)]

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::lanes::multiply_add;

/// Ten sums and their operands just fit x86's sixteen registers. Node 20, which has no relaxed
/// SIMD, keeps more of them for itself, and runs five rows at half the speed of four.
pub const TILE_ROWS: usize = if cfg!(target_feature = "relaxed-simd") {
    5
} else {
    4
};

/// A walk through vectors. Each step reads a few that lie `GAP` apart, then moves on by `STRIDE`.
#[derive(Clone, Copy)]
pub struct Walk<'a, const GAP: usize, const STRIDE: usize>(pub &'a [f32x4]);

impl<const GAP: usize, const STRIDE: usize> Walk<'_, GAP, STRIDE> {
    /// How many steps stay inside the slice, when each reads `vectors` vectors.
    fn possible_steps(self, vectors: usize) -> usize {
        self.0
            .len()
            .saturating_sub((vectors - 1) * GAP)
            .div_ceil(STRIDE)
    }
}

/// At each of `steps` steps, adds tall\[i\] ∘ wide\[j\] to tile\[i\]\[j\], all in registers.
///
/// Panics if a walk would leave its slice.
#[inline(always)]
pub fn accumulate<const N: usize, const GAP: usize, const TALL: usize, const WIDE: usize>(
    mut tile: [[f32x4; 2]; N],
    tall: Walk<GAP, TALL>,
    wide: Walk<GAP, WIDE>,
    steps: usize,
) -> [[f32x4; 2]; N] {
    assert!(steps <= tall.possible_steps(N) && steps <= wide.possible_steps(2));
    let (mut tall_at, mut wide_at) = (tall.0.as_ptr(), wide.0.as_ptr());
    let end = wide_at.wrapping_add(steps * WIDE);
    while wide_at != end {
        // SAFETY: the assertion covers every vector of every step.
        let row = unsafe { [*wide_at, *wide_at.add(GAP)] };
        for (i, sums) in tile.iter_mut().enumerate() {
            // SAFETY: as above.
            let factor = unsafe { *tall_at.add(i * GAP) };
            sums[0] = multiply_add(factor, row[0], sums[0]);
            sums[1] = multiply_add(factor, row[1], sums[1]);
        }
        tall_at = tall_at.wrapping_add(TALL);
        wide_at = wide_at.wrapping_add(WIDE);
    }
    tile
}

/// The rows of [`rounded_product`]'s tile.
pub const ROUNDED_ROWS: usize = 4;

/// The same in whole numbers. An `i32` of `tall`, like each lane of `wide`, is a pair of `i16`.
///
/// Panics unless they are equally long.
#[inline(always)]
pub fn rounded_product(
    tall: &[[i32; ROUNDED_ROWS]],
    wide: &[[i16x8; 2]],
) -> [[i32x4; 2]; ROUNDED_ROWS] {
    assert_eq!(tall.len(), wide.len());
    let mut tile = [[i32x4::ZERO; 2]; ROUNDED_ROWS];
    let (mut tall_at, mut wide_at) = (tall.as_ptr().cast::<i32>(), wide.as_ptr().cast::<i16x8>());
    let end = wide_at.wrapping_add(2 * wide.len());
    while wide_at != end {
        // SAFETY: both walks take one item of their slice at each step.
        let row = unsafe { [*wide_at, *wide_at.add(1)] };
        for (i, sums) in tile.iter_mut().enumerate() {
            // SAFETY: as above.
            let factor: i16x8 = cast(i32x4::splat(unsafe { *tall_at.add(i) }));
            sums[0] += factor.dot(row[0]);
            sums[1] += factor.dot(row[1]);
        }
        tall_at = tall_at.wrapping_add(ROUNDED_ROWS);
        wide_at = wide_at.wrapping_add(2);
    }
    tile
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(steps: usize) -> [[f32x4; 2]; 3] {
        // Two steps reach vector 4 + 2·2 of the tall walk, the last that there is.
        let ones = [f32x4::ONE; 9];
        accumulate(
            [[f32x4::ZERO; 2]; 3],
            Walk::<2, 4>(&ones),
            Walk::<2, 1>(&ones),
            steps,
        )
    }

    #[test]
    fn walks_to_the_last_vector() {
        assert_eq!(walk(2), [[f32x4::splat(2.0); 2]; 3]);
    }

    #[test]
    #[should_panic(expected = "possible_steps")]
    fn refuses_to_walk_past_it() {
        walk(3);
    }
}
