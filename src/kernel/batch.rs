//! Both passes over a mini-batch, whose blocks are drawn from a shard's examples.

use ndarray::{Array2, ArrayView1, ArrayView2, s};

use super::lanes::{BLOCK, ROW_VECTORS, numbers};
use super::shard::Shard;
use super::sums::{Activity, Measurement};
use crate::model::{Parameters, Shape};

/// Σ δ inputᵀ and Σ δ of one layer, with a row for each neuron.
pub struct LayerSums {
    pub weights: Array2<f32>,
    pub biases: Vec<f64>,
}

pub struct Batch {
    block: Shard,
    draw: Draw,
    /// Σ f′(z2), for each unit.
    slope_totals: Vec<f64>,
}

impl Batch {
    /// The examples in a block. A batch has a whole number of blocks.
    pub const BLOCK: usize = BLOCK;

    /// For a shard that holds `count` examples, at least a block of them.
    pub fn new(shape: Shape, count: usize) -> Self {
        Self {
            block: Shard::new(shape, &vec![0.0; BLOCK * shape.visible]),
            draw: Draw::new(count / 4),
            slope_totals: vec![0.0; shape.hidden],
        }
    }

    /// Starts a batch. The slopes are those of [`Shard::begin_backpropagation`].
    pub fn begin(&mut self, theta: &Parameters<f32>, sparsity_slopes: &[f64]) {
        self.block.weights.load(theta);
        self.block.begin_backpropagation(sparsity_slopes);
        self.slope_totals.fill(0.0);
    }

    /// Draws the next block, and makes the first pass over it.
    pub fn encode(&mut self, from: &Shard) -> Activity {
        let rows = self.block.x.len();
        for lane in 0..ROW_VECTORS {
            let vector = self.draw.next();
            let source = &from.x[vector / ROW_VECTORS * rows..][..rows];
            for (row, source) in self.block.x.iter_mut().zip(source) {
                row[lane] = source[vector % ROW_VECTORS];
            }
        }
        self.block.activity = Activity::zeros(self.slope_totals.len(), BLOCK);
        self.block.encode(0..1);
        super::rows::tally_slopes(&self.block.a2, &mut self.slope_totals);
        self.block.activity.clone()
    }

    /// Draws the next block, and makes both passes over it.
    pub fn evaluate(&mut self, from: &Shard) -> Measurement {
        let activity = self.encode(from);
        self.block.backpropagate(0..1);
        Measurement {
            activity,
            squared_error: std::mem::take(&mut self.block.squared_error),
        }
    }

    /// The latest block, with an example in each column.
    pub fn examples(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from(numbers(&self.block.x)).slice_move(s![..self.block.shape().visible, ..])
    }

    /// Σ f′(z2) over the batch.
    pub fn slope_totals(&self) -> ArrayView1<'_, f64> {
        self.slope_totals[..].into()
    }

    /// The sums of the encoder's gradient over the batch, then the decoder's.
    pub fn sums(&self) -> [LayerSums; 2] {
        let (block, shape) = (&self.block, self.block.shape());
        let [w1, w2] = [&block.w1_sum, &block.w2_sum].map(|sum| sum.by_pixel(shape));
        [(w1.reversed_axes(), &block.b1_sum), (w2, &block.b2_sum)].map(|(weights, biases)| {
            let biases = biases.clone();
            LayerSums { weights, biases }
        })
    }
}

/// Visits each vector of four examples in turn, at a stride of the golden section. Any stretch of
/// the visit is then spread evenly over the examples, even those of a file that is sorted by class.
struct Draw {
    count: usize,
    stride: usize,
    at: usize,
}

impl Draw {
    fn new(count: usize) -> Self {
        let golden = (count as f64 * 0.618_033_988_75) as usize;
        // A stride near a simple fraction of the count would crowd a block into a few places.
        let strides = (golden.saturating_sub(16).max(1)..golden + 16).rev();
        let evenness = |stride| Some((largest_quotient(count, stride)?, stride));
        let (_, stride) = strides.filter_map(evenness).min().unwrap_or((0, 1));
        Self {
            count,
            stride,
            at: 0,
        }
    }

    fn next(&mut self) -> usize {
        self.at = (self.at + self.stride) % self.count;
        self.at
    }
}

/// The largest quotient in Euclid's algorithm, or `None` if the two have a common factor.
fn largest_quotient(mut a: usize, mut b: usize) -> Option<usize> {
    let mut largest = 0;
    while b > 0 {
        (largest, a, b) = (largest.max(a / b), b, a % b);
    }
    (a == 1).then_some(largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_visits_every_vector_and_each_block_every_tenth_of_them() {
        for count in (250..600).chain([2_500, 15_000, 30_030, 500_000]) {
            let mut draw = Draw::new(count);
            let mut visits: Vec<_> = (0..count).map(|_| draw.next()).collect();
            for block in visits.chunks_exact(ROW_VECTORS) {
                let has = |tenth| block.iter().any(|at| at * 10 / count == tenth);
                assert!((0..10).all(has), "{count}");
            }
            visits.sort_unstable();
            assert!(visits.into_iter().eq(0..count), "{count}");
        }
    }
}
