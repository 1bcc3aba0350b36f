//! The size of a batch, and the pace of each step: it holds while the cost falls, and then cools
//! to nothing, which removes the batches' noise from the weights.

const STEPS_PER_PASS: usize = 50;
/// The pace falls over this last share of the steps.
const COOLING: f64 = 0.7;
/// No unit is woken in this last share, since it could no longer learn.
const NO_WAKING: f64 = 0.3;
/// The cost has levelled once the last third of the steps gained less than this share of it…
const LEAST_GAIN: f64 = 0.03;
/// …beside this share of the variance, which ends a run whose cost heads for 0.
const NEGLIGIBLE: f64 = 1e-3;

/// The examples in a batch. It does not depend on the threads, so neither does the run.
pub fn batch_size(examples: usize) -> usize {
    (examples / STEPS_PER_PASS).clamp(16, 2048).min(examples)
}

pub struct Schedule {
    step: usize,
    /// The step at which the pace reaches 0.
    end: usize,
    /// Where it would end with no budget, once that is known.
    natural_end: Option<usize>,
    /// The cost is judged over stretches of so many steps.
    stretch: usize,
    costs: Vec<f64>,
}

impl Schedule {
    /// It ends after `most` steps, or sooner once the cost no longer falls.
    pub fn new(steps_per_pass: usize, most: usize) -> Self {
        Self {
            step: 0,
            end: most,
            natural_end: None,
            stretch: steps_per_pass.clamp(40, 100),
            costs: Vec::new(),
        }
    }

    /// Twice as long as this one was, and at most `most` steps.
    pub fn doubled(&self, most: usize) -> Self {
        let steps = 2 * self.step.max(10 * self.stretch);
        Self {
            step: 0,
            end: most.min(steps),
            natural_end: Some(steps),
            stretch: self.stretch,
            costs: Vec::new(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.step >= self.end
    }

    /// Whether it was the budget that set the end.
    pub fn is_cut_short(&self) -> bool {
        self.natural_end != Some(self.end)
    }

    pub fn pace(&self) -> f32 {
        (self.left() / COOLING).min(1.0) as f32
    }

    fn left(&self) -> f64 {
        1.0 - self.step as f64 / self.end as f64
    }

    /// Whether enough steps are left for a unit to start afresh.
    pub fn allows_waking(&self) -> bool {
        self.left() >= NO_WAKING
    }

    /// Counts a step, whose batch had this cost.
    pub fn advance(&mut self, cost: f64) {
        if self.step.is_multiple_of(self.stretch) {
            self.costs.push(0.0);
        }
        *self.costs.last_mut().expect("one was pushed") += cost / self.stretch as f64;
        self.step += 1;
        let natural_end = (self.step as f64 / (1.0 - COOLING)) as usize;
        let is_judged = self.natural_end.is_none() && self.step.is_multiple_of(self.stretch);
        if is_judged && natural_end <= self.end && self.has_levelled() {
            (self.end, self.natural_end) = (natural_end, Some(natural_end));
        }
    }

    fn has_levelled(&self) -> bool {
        let mut latest = self.costs.iter().rev();
        let stretches = (self.costs.len() / 3).max(2);
        (latest.next().zip(latest.nth(stretches - 1)))
            .is_some_and(|(now, earlier)| earlier - now <= LEAST_GAIN * now + NEGLIGIBLE)
    }
}
