//! Arithmetic on rows, whose length is a multiple of [`STRIDE`] vectors.

use wide::f32x4;

use crate::kernel::lanes::multiply_add;

/// Four sums hide the wait for each addition.
pub const STRIDE: usize = 4;

fn strides(row: &[f32x4]) -> &[[f32x4; STRIDE]] {
    row.as_chunks().0
}

#[inline(always)]
pub fn dot(a: &[f32x4], b: &[f32x4]) -> f32 {
    let mut sums = [f32x4::ZERO; STRIDE];
    for (a, b) in strides(a).iter().zip(strides(b)) {
        for i in 0..STRIDE {
            sums[i] = multiply_add(a[i], b[i], sums[i]);
        }
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_add()
}

#[inline(always)]
pub fn add_scaled(target: &mut [f32x4], factor: f32, row: &[f32x4]) {
    let factor = f32x4::splat(factor);
    for (target, row) in (target.as_chunks_mut::<STRIDE>().0.iter_mut()).zip(strides(row)) {
        for i in 0..STRIDE {
            target[i] = multiply_add(factor, row[i], target[i]);
        }
    }
}

#[inline(always)]
pub fn scale(row: &mut [f32x4], factor: f32) {
    let factor = f32x4::splat(factor);
    for stride in row.as_chunks_mut::<STRIDE>().0 {
        stride.iter_mut().for_each(|vector| *vector *= factor);
    }
}
