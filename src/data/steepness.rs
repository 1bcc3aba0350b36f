//! How fast a picture's power falls with frequency, which tells whether it has been whitened.

use std::f64::consts::TAU;
use std::ops::Range;

use ndarray::{Array2, ArrayView2};

/// In cycles per pixel.
const COARSE: Range<f64> = 0.01..0.04;
const FINE: Range<f64> = 0.1..0.2;

/// Mean power at 0.01–0.04 cycles per pixel over mean power at 0.1–0.2.
///
/// Photographs give 12 or more, and whitened ones 4.3 or less. The result is NaN for a flat picture,
/// and for one under 25 pixels a side, which has no frequency in the lower band.
pub fn steepness(plane: ArrayView2<f32>) -> f64 {
    let (height, width) = plane.dim();
    // Without this offset a flat plane would leave rounding noise.
    let varying = &plane - plane[[0, 0]];
    // So few frequencies take only two products, which spares the files module 50 kB of FFT.
    let amplitudes = waves(height).dot(&varying).dot(&waves(width).t());
    let mean_power = |band: Range<f64>| {
        let (mut power, mut count) = (0.0, 0.0);
        for ((row, column), &amplitude) in amplitudes.indexed_iter() {
            let (down, across) = (frequency(row, height), frequency(column, width));
            if band.contains(&down.hypot(across)) {
                // A frequency above zero stands for its negative too.
                let copies = if down * across > 0.0 { 2.0 } else { 1.0 };
                power += copies * f64::from(amplitude).powi(2);
                count += copies;
            }
        }
        power / count
    };
    mean_power(COARSE) / mean_power(FINE)
}

/// For each frequency up to the end of the fine band, a row of cosines and then one of sines.
fn waves(length: usize) -> Array2<f32> {
    let frequencies = (FINE.end * length as f64) as usize + 1;
    Array2::from_shape_fn((2 * frequencies, length), |(row, at)| {
        let angle = TAU * frequency(row, length) * at as f64;
        (if row % 2 == 0 {
            angle.cos()
        } else {
            angle.sin()
        }) as f32
    })
}

fn frequency(row: usize, length: usize) -> f64 {
    (row / 2) as f64 / length as f64
}
