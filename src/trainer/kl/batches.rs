//! How a [`KlTrainer`] begins its mini-batches, makes points of them, and hands over to L-BFGS.

use super::minibatch::{Minibatch, Outcome, Schedule};
use super::settling::Settling;
use super::{HistoryPoint, KlTrainer, State, Trainer};
use crate::kernel::{BatchSums, Shard};
use crate::model::Cost;
use crate::settings::Optimizer;

impl KlTrainer {
    /// Parts of the next batch for so many other threads, if it is about to begin and gains by that.
    /// [`Batch::evaluate_part`](crate::kernel::Batch::evaluate_part) gives a part's sums.
    pub fn give_out_parts(&mut self, shard: &Shard, helpers: usize) -> Vec<Vec<f32>> {
        match (&mut self.batches, self.state) {
            (Some(batches), State::Batches) => batches.give_out(shard, self.penalties.rho, helpers),
            _ => Vec::new(),
        }
    }

    /// Takes their sums, unless a change of the run has made them needless.
    pub fn take_back_parts(&mut self, sums: Vec<BatchSums>) {
        let is_wanted = |batches: &&mut Minibatch| batches.awaits_parts(self.penalties.rho);
        if let Some(batches) = self.batches.as_mut().filter(is_wanted) {
            batches.take_back(sums, &mut self.evaluations);
        }
    }

    /// Does a block's worth of the work on mini-batches. `shard` holds all the examples.
    pub fn work_on_batch(&mut self, shard: &Shard) -> Option<HistoryPoint> {
        let batches = self.batches.as_mut().expect("`ask` wanted a batch");
        let passes = &mut self.evaluations;
        if matches!(self.state, State::Batches) {
            match batches.advance(shard, self.penalties, &self.sample, passes) {
                Outcome::Working => return None,
                Outcome::Moved => {}
                Outcome::Finished => {
                    self.end_batches();
                    return None;
                }
            }
        } else {
            batches.add_block(shard, passes);
        }

        let theta = batches.theta();
        let known = self.evaluated.as_ref().filter(|_| !batches.has_moved());
        if let Some((_, measurement)) = known.filter(|(at, _)| at == self.lbfgs.position()) {
            return Some(self.arrive(measurement.clone()));
        }
        let measurement = batches.estimate();
        if !(measurement.cost(self.shape, self.penalties, &theta).total).is_finite() {
            self.go_on();
            return None;
        }
        if batches.has_moved() {
            self.begin_at(theta, self.state);
        }
        Some(self.record(measurement, true))
    }

    /// Fits mini-batches into the passes that are left, beside the evaluations before and after.
    pub(super) fn plan(&mut self) {
        let is_wanted = self.optimizer == Optimizer::Minibatch;
        let passes = self.passes_left() - 1.0 - f64::from(self.starts_with_evaluation());
        let schedule = Schedule::new(self.count, passes).filter(|_| is_wanted);
        self.settling = is_wanted.then(Settling::default);
        self.batches = schedule.map(|schedule| match self.batches.take() {
            Some(batches) => batches.rescheduled(schedule),
            None => Minibatch::new(self.shape, self.count, self.lbfgs.position(), schedule),
        });
    }

    /// A trained model's cost must be known, so that mini-batches cannot leave it worse off.
    pub(super) fn starts_with_evaluation(&self) -> bool {
        matches!(self.state, State::Starting { after, .. } if after.is_some() || !self.is_fresh())
    }

    fn end_batches(&mut self) {
        let batches = self.batches.take().expect("they were under way");
        self.begin_at(batches.theta(), State::Batched);
    }

    /// Goes back to the θ from before the mini-batches, if that has less than their `cost`.
    pub(super) fn return_if_worse(&mut self, cost: Cost) -> Option<HistoryPoint> {
        let has_ended = matches!(self.state, State::Batched);
        let (theta, earlier) = self.evaluated.take_if(|(theta, earlier)| {
            let earlier = || earlier.cost(self.shape, self.penalties, theta).total;
            has_ended && (cost.total.is_nan() || earlier() < cost.total)
        })?;
        self.begin_at(theta, State::Returned);
        Some(self.arrive(earlier))
    }
}
