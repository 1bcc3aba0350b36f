//! When L-BFGS, after the mini-batches, no longer gains enough to be seen in the filters.

/// It has settled when the last quarter of its iterations, and at least this many…
const FEWEST_ITERATIONS: usize = 6;
/// …lowered the cost by less than this share. A run that has had to go far is on a long slope, so
/// the stretch that is judged grows with it.
const LEAST_GAIN: f64 = 3e-4;

#[derive(Default)]
pub struct Settling {
    costs: Vec<f64>,
}

impl Settling {
    pub fn add(&mut self, cost: f64) {
        self.costs.push(cost);
    }

    pub fn has_settled(&self) -> bool {
        let mut latest = self.costs.iter().rev();
        let iterations = FEWEST_ITERATIONS.max(self.costs.len() / 4);
        (latest.next().zip(latest.nth(iterations - 1)))
            .is_some_and(|(now, earlier)| earlier - now <= LEAST_GAIN * now)
    }
}
