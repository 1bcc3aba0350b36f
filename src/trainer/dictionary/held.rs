//! The examples of a run, centred and scaled to a mean ‖x‖² of 1, and the order of their visits.

use rand::seq::SliceRandom;
use wide::f32x4;

use crate::data::{Examples, Moments, median};
use crate::error::{Result, error};
use crate::kernel::dictionary::{Frame, Weights, dot};
use crate::random::Generator;

pub struct Held {
    pub frame: Frame,
    pub count: usize,
    /// The median ‖x‖, or 1 if that is more. It is far less where a few examples are huge.
    pub usual_length: f32,
    width: usize,
    rows: Vec<f32x4>,
}

impl Held {
    pub fn new(examples: &Examples) -> Result<Self> {
        let (count, width) = (examples.count, Weights::width_for(examples.visible));
        let frame = Frame::of(&Moments::of(examples)?);
        let mut rows = Vec::new();
        (rows.try_reserve_exact(count * width)).map_err(|_| {
            error!("The memory for this training is not free: end another, or use fewer examples.")
        })?;
        (examples.blocks()).for_each(|(_, block)| frame.append(&block, &mut rows));
        let sample = rows.chunks_exact(width).step_by(count.div_ceil(1000));
        let median = median(sample.map(|x| dot(x, x).sqrt()).collect());
        Ok(Self {
            usual_length: median.unwrap_or(1.0).clamp(1e-3, 1.0),
            frame,
            count,
            width,
            rows,
        })
    }

    pub fn get(&self, numbers: impl IntoIterator<Item = usize>) -> Vec<&[f32x4]> {
        let row = |number| &self.rows[number * self.width..][..self.width];
        numbers.into_iter().map(row).collect()
    }

    /// At most so many, evenly spaced, since a file may be sorted by class.
    pub fn spaced(&self, most: usize) -> Vec<&[f32x4]> {
        self.get((0..self.count).step_by(self.count.div_ceil(most)))
    }
}

/// Every example once, in random order, and then again in another.
pub struct Shuffle {
    order: Vec<u32>,
    left: usize,
    pub random: Generator,
}

impl Shuffle {
    pub fn new(count: usize, random: Generator) -> Self {
        let order = (0..count as u32).collect();
        Self {
            order,
            left: 0,
            random,
        }
    }
}

impl Iterator for Shuffle {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.left == 0 {
            self.order.shuffle(&mut self.random);
            self.left = self.order.len();
        }
        self.left -= 1;
        Some(self.order[self.left] as usize)
    }
}
