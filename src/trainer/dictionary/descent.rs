//! The steps of a dictionary: a batch is drawn, summed here or on other threads, and stepped on.

use std::ops::Range;

use super::adam::Adam;
use super::held::{Held, Shuffle};
use super::seeding;
use crate::kernel::dictionary::{BLOCK, Kernel, Part, Reader, Tally, Task, Weights, add_sums};

/// The weights travel with each part, which pays only over this many examples.
pub const SMALLEST_PART: usize = 256;
/// A slope that rests on fewer examples than this is mostly noise, and gets a shorter step.
const FEW_EXAMPLES: f32 = 5.0;
/// A unit is woken after so many examples for each unit there is, if it was on for none of them…
const PATIENCE: usize = 12;
/// …and after at least so many, unless there are fewer.
const LEAST_PATIENCE: usize = 1000;

pub struct Descent {
    pub weights: Weights,
    pub shuffle: Shuffle,
    kernel: Kernel,
    sums: Weights,
    adam: Adam,
    /// For each unit, how many examples have passed since it was last on.
    idle: Vec<usize>,
    batch: Option<Batch>,
}

struct Batch {
    examples: Vec<usize>,
    task: Task,
    /// Those that this thread has yet to take.
    own: Range<usize>,
    tally: Tally,
}

impl Descent {
    pub fn new(weights: Weights, held: &Held, shuffle: Shuffle) -> Self {
        Self {
            kernel: Kernel::default(),
            sums: Weights::zeros(weights.visible, weights.hidden),
            adam: Adam::new(&weights, held.usual_length),
            idle: vec![0; weights.hidden],
            batch: None,
            weights,
            shuffle,
        }
    }

    /// Drops the batch under way, and the slopes so far, for a change of the cost.
    pub fn abandon(&mut self) {
        self.adam.forget_all();
        if self.batch.take().is_some() {
            self.sums.values.fill(Default::default());
        }
    }

    pub fn is_busy(&self) -> bool {
        self.batch.is_some()
    }

    /// Begins a batch of these examples, and gives parts of it for at most so many `helpers`.
    pub fn begin<'a>(
        &'a mut self,
        held: &'a Held,
        examples: Vec<usize>,
        task: Task,
        helpers: usize,
    ) -> Vec<Part<'a>> {
        let threads = (examples.len() / SMALLEST_PART).clamp(1, helpers + 1);
        let batch = self.batch.insert(Batch {
            own: 0..examples.len().div_ceil(threads),
            tally: Tally::zeros(self.weights.hidden),
            examples,
            task,
        });
        let part = |numbers: &[usize]| Part::new(&self.weights, task, held.get(numbers.to_vec()));
        let others = batch.examples.chunks(batch.own.end).skip(1);
        others.map(part).collect()
    }

    pub fn awaits_parts(&self) -> bool {
        let is_waiting = |batch: &Batch| batch.tally.examples < batch.examples.len();
        (self.batch.as_ref()).is_some_and(|batch| batch.own.is_empty() && is_waiting(batch))
    }

    pub fn take_back(&mut self, read: Reader) {
        let batch = self.batch.as_mut().expect("a part was given out");
        add_sums(
            read,
            &mut batch.tally,
            batch.task.l1.map(|_| &mut self.sums),
        );
    }

    /// Sums a block of the batch. Gives the batch's tally once it is complete.
    pub fn work(&mut self, held: &Held) -> Option<Tally> {
        let batch = self.batch.as_mut().expect("a batch has begun");
        if batch.own.start == 0 {
            self.kernel.load(&self.weights, batch.task.k);
        }
        let x = held.get((batch.own.by_ref().take(BLOCK)).map(|at| batch.examples[at]));
        let backward = batch.task.l1.map(|l1| (l1, &mut self.sums));
        (self.kernel).evaluate(&self.weights, &x, &mut batch.tally, backward);
        let is_complete = |batch: &mut Batch| batch.tally.examples == batch.examples.len();
        self.batch.take_if(is_complete).map(|batch| batch.tally)
    }

    pub fn step(&mut self, held: &Held, tally: &Tally, l1: f32, pace: f32, may_wake: bool) {
        for (idle, &total) in self.idle.iter_mut().zip(&tally.totals) {
            *idle = if total > 0.0 {
                0
            } else {
                idle.saturating_add(tally.examples)
            };
        }
        let per_unit = tally.active as f32 / self.idle.len() as f32;
        let pace = pace * (per_unit / (per_unit + FEW_EXAMPLES)).sqrt();
        if may_wake {
            self.wake(held);
        }
        (self.adam).step(&mut self.weights, &mut self.sums, &tally.totals, l1, pace);
    }

    /// Whether each unit has been off for as many examples as there are.
    pub fn dead(&self, held: &Held) -> Vec<bool> {
        self.idle.iter().map(|&idle| idle >= held.count).collect()
    }

    fn wake(&mut self, held: &Held) {
        let patience = (PATIENCE * self.idle.len())
            .max(LEAST_PATIENCE)
            .min(held.count);
        let dead = (0..self.idle.len()).filter(|&unit| self.idle[unit] >= patience);
        let dead = Vec::from_iter(dead.take(self.idle.len().div_ceil(16)));
        for units in dead.chunks(BLOCK / 4) {
            let x = held.get(self.shuffle.by_ref().take(BLOCK));
            seeding::wake(&mut self.weights, &mut self.kernel, units, &x);
            for &unit in units {
                self.adam.forget(unit);
                self.idle[unit] = 0;
            }
        }
    }
}
