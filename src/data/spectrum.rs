//! Olshausen and Field's whitening, which flattens the spectrum of a photograph.

use ndarray::{Array2, Array3, ArrayView2, ArrayView3};
use realfft::num_complex::Complex64;
use realfft::{FftError, RealFftPlanner};
use rustfft::FftPlanner;

/// In cycles per pixel. Above it lie mostly noise and the corners of the square spectrum.
const CUT_OFF: f64 = 0.4;
const VARIANCE: f64 = 0.1;

/// Multiplies each channel's spectrum by |f| exp(−(|f|/0.4)⁴), and scales to variance 0.1.
///
/// A flat picture becomes zeros.
pub fn whiten(picture: ArrayView3<f32>) -> Array3<f32> {
    let (_, height, width) = picture.dim();
    let mut transform = Transform::new(height, width);
    let mut whitened = Array3::zeros(picture.dim());
    for (mut target, plane) in whitened.outer_iter_mut().zip(picture.outer_iter()) {
        let mut spectrum = transform.forward(plane);
        for ((u, v), value) in spectrum.indexed_iter_mut() {
            let f = transform.frequency(u, v);
            *value *= f * (-(f / CUT_OFF).powi(4)).exp();
        }
        target.assign(&transform.inverse(spectrum));
    }
    // The filter removed the mean, so the variance is the mean square.
    let variance = whitened.fold(0.0, |sum, value| sum + value * value) / whitened.len() as f64;
    let scale = if variance > 0.0 {
        (VARIANCE / variance).sqrt()
    } else {
        0.0
    };
    whitened.mapv(|value| (value * scale) as f32)
}

/// The Fourier transform of a real plane, up to a constant factor and without its mean.
///
/// A spectrum is indexed by horizontal frequency u, of which only half are kept, then vertical v.
struct Transform {
    height: usize,
    width: usize,
    rows: RealFftPlanner<f64>,
    columns: FftPlanner<f64>,
}

impl Transform {
    fn new(height: usize, width: usize) -> Self {
        Self {
            height,
            width,
            rows: RealFftPlanner::new(),
            columns: FftPlanner::new(),
        }
    }

    /// |f| in cycles per pixel.
    fn frequency(&self, u: usize, v: usize) -> f64 {
        let across = u as f64 / self.width as f64;
        let down = v.min(self.height - v) as f64 / self.height as f64;
        (across * across + down * down).sqrt()
    }

    fn forward(&mut self, plane: ArrayView2<f32>) -> Array2<Complex64> {
        let fft = self.rows.plan_fft_forward(self.width);
        let (mut line, mut output) = (fft.make_input_vec(), fft.make_output_vec());
        let mut spectrum = Array2::zeros((output.len(), self.height));
        // Without this offset a flat plane would leave rounding noise, for `whiten` to magnify.
        let offset = f64::from(plane[[0, 0]]);
        for (row, mut column) in plane.rows().into_iter().zip(spectrum.columns_mut()) {
            for (target, &value) in line.iter_mut().zip(row) {
                *target = f64::from(value) - offset;
            }
            fft.process(&mut line, &mut output).expect("planned sizes");
            column.assign(&ndarray::aview1(&output));
        }
        let all = spectrum.as_slice_mut().expect("a new array is contiguous");
        self.columns.plan_fft_forward(self.height).process(all);
        all[0] = Complex64::ZERO;
        spectrum
    }

    fn inverse(&mut self, mut spectrum: Array2<Complex64>) -> Array2<f64> {
        let all = spectrum.as_slice_mut().expect("a spectrum is contiguous");
        self.columns.plan_fft_inverse(self.height).process(all);

        let fft = self.rows.plan_fft_inverse(self.width);
        let mut input = fft.make_input_vec();
        let mut plane = Array2::zeros((self.height, self.width));
        for (mut row, column) in plane.rows_mut().into_iter().zip(spectrum.columns()) {
            ndarray::aview_mut1(&mut input).assign(&column);
            let line = row.as_slice_mut().expect("a row is contiguous");
            // `InputValues` reports rounding in parts that must be real; the result is still right.
            let outcome = fft.process(&mut input, line);
            assert!(matches!(outcome, Ok(()) | Err(FftError::InputValues(..))));
        }
        plane
    }
}
