//! Which examples a mini-batch gets.

use super::lanes::{ROW_VECTORS, Row};
use super::shard::Shard;

/// Visits each vector of four examples in turn, at a stride of the golden section. Any stretch of
/// the visit is then spread evenly over the examples, even those of a file that is sorted by class.
pub struct Draw {
    count: usize,
    stride: usize,
    at: usize,
}

impl Draw {
    /// For a shard that holds at least a block of `examples`.
    pub fn new(examples: usize) -> Self {
        let count = examples / 4;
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

    /// Copies the next block into `rows`.
    pub(super) fn fill(&mut self, rows: &mut [Row], from: &Shard) {
        for lane in 0..ROW_VECTORS {
            let vector = self.next();
            let source = &from.x[vector / ROW_VECTORS * rows.len()..];
            for (row, source) in rows.iter_mut().zip(source) {
                row[lane] = source[vector % ROW_VECTORS];
            }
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
            let mut draw = Draw::new(4 * count + count % 4);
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
