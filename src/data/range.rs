//! The span of an array's values, which tells how they were scaled.

use ndarray::{ArrayView, Axis, Dimension};
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Range {
    pub low: f32,
    pub high: f32,
    pub is_whole: bool,
}

impl Range {
    pub fn of<D: Dimension>(values: ArrayView<f32, D>) -> Self {
        let empty = Self {
            low: f32::INFINITY,
            high: f32::NEG_INFINITY,
            is_whole: true,
        };
        // In the order of their memory, values can be taken four at a time.
        if let Some(all) = values.as_slice_memory_order() {
            return empty.with_all(all);
        }
        let nearest = (0..values.ndim()).min_by_key(|&axis| values.strides()[axis].abs());
        let lanes = values.lanes(Axis(nearest.unwrap_or(0))).into_iter();
        lanes.fold(empty, |range, lane| match lane.as_slice() {
            Some(all) => range.with_all(all),
            None => lane.fold(range, |range, &value| range.with(value)),
        })
    }

    fn with(self, value: f32) -> Self {
        Self {
            low: if value < self.low { value } else { self.low },
            high: if value > self.high { value } else { self.high },
            is_whole: self.is_whole && value.trunc() == value,
        }
    }

    fn with_all(mut self, values: &[f32]) -> Self {
        let (fours, rest) = values.as_chunks::<4>();
        let [mut low, mut high] = [self.low, self.high].map(f32x4::splat);
        let mut fractions = f32x4::ZERO;
        for &four in fours {
            let four = f32x4::from(four);
            (low, high) = (low.fast_min(four), high.fast_max(four));
            fractions |= (four - four.round()).abs();
        }
        self.is_whole &= fractions == f32x4::ZERO;
        let ends = [low, high].map(f32x4::to_array);
        let ends = ends.as_flattened().iter().filter(|_| !fours.is_empty());
        ends.chain(rest)
            .fold(self, |range, &value| range.with(value))
    }

    pub fn is_flat(self) -> bool {
        self.low >= self.high
    }

    pub fn is_unit(self) -> bool {
        self.low >= 0.0 && self.high <= 1.0
    }

    pub fn is_bytes(self) -> bool {
        self.is_whole && self.low >= 0.0 && self.high <= 255.0
    }

    /// The value that stands for white, or for opaque.
    pub fn full_scale(self) -> f32 {
        match self {
            _ if self.is_unit() => 1.0,
            _ if self.is_bytes() => 255.0,
            _ => self.high,
        }
    }

    /// Maps a value into [0, 1], where a photograph's values lie.
    pub fn to_unit(self, value: f32) -> f32 {
        match self {
            _ if self.is_unit() => value,
            _ if self.is_bytes() => value / 255.0,
            _ if self.is_flat() => 0.0,
            // In single precision the differences could overflow.
            _ => {
                let [value, low, high] = [value, self.low, self.high].map(f64::from);
                ((value - low) / (high - low)) as f32
            }
        }
    }
}
