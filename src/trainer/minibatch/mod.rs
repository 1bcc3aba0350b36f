//! The mini-batch part of a run, a block of examples at a time so that it can be interrupted.

mod descent;
mod schedule;

use std::collections::VecDeque;

use self::descent::Descent;
pub use self::schedule::Schedule;
use self::schedule::{ENCODING_SHARE, Step};
use super::sample::Sample;
use crate::kernel::{Activity, Batch, Measurement, Shard};
use crate::model::{Penalties, Shape};

/// The curve gets a point after the first step that brings this many blocks since the last.
const BLOCKS_PER_POINT: usize = 5;
/// The cost there is estimated from this many of the latest blocks, or from a larger batch.
const BLOCKS_PER_ESTIMATE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Working,
    /// θ has moved far enough for a point of the curve.
    Moved,
    Finished,
}

pub struct Minibatch {
    count: usize,
    schedule: Schedule,
    descent: Descent,
    batch: Batch,
    /// The examples of the schedule's steps so far.
    seen: usize,
    /// Of the batch under way, if that has any blocks yet.
    activity: Option<Activity>,
    latest: VecDeque<Measurement>,
    blocks_since_point: usize,
    has_moved: bool,
}

impl Minibatch {
    /// For a shard that holds `count` examples.
    pub fn new(shape: Shape, count: usize, theta: &[f64], schedule: Schedule) -> Self {
        Self {
            count,
            schedule,
            descent: Descent::new(shape, theta),
            batch: Batch::new(shape, count),
            seen: 0,
            activity: None,
            latest: VecDeque::new(),
            blocks_since_point: 0,
            has_moved: false,
        }
    }

    /// Starts on a new schedule from the present θ, with all that has been learnt of it.
    pub fn rescheduled(self, schedule: Schedule) -> Self {
        Self {
            schedule,
            seen: 0,
            activity: None,
            ..self
        }
    }

    /// Goes on from another θ.
    pub fn move_to(&mut self, shape: Shape, theta: &[f64]) {
        self.seen += self.activity.take().map_or(0, |dropped| dropped.examples);
        (self.descent, self.has_moved) = (Descent::new(shape, theta), true);
        self.latest.clear();
    }

    /// Whether θ is no longer the one that it was given.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn theta(&self) -> Vec<f64> {
        self.descent.theta()
    }

    /// The sums over the latest blocks.
    pub fn estimate(&self) -> Measurement {
        let sums = self.latest.iter().cloned().reduce(Measurement::merge);
        sums.expect("a block has been measured")
    }

    /// Takes a step if a batch is complete, and else adds a block to it. `passes` counts the work.
    pub fn advance(
        &mut self,
        shard: &Shard,
        penalties: Penalties,
        sample: &Sample,
        passes: &mut f64,
    ) -> Outcome {
        let Some(Step { blocks, rate }) = self.schedule.step(self.seen, penalties.rho) else {
            return self.settle(shard, penalties, passes);
        };
        let is_complete = |batch: &mut Activity| batch.examples >= blocks * Batch::BLOCK;
        let Some(activity) = self.activity.take_if(is_complete) else {
            self.add_block(shard, passes);
            return Outcome::Working;
        };
        (self.descent).step(&self.batch, &activity, penalties, rate, sample);
        self.seen += activity.examples;
        self.has_moved = true;
        self.blocks_since_point += blocks;
        if self.blocks_since_point < BLOCKS_PER_POINT {
            return Outcome::Working;
        }
        self.blocks_since_point = 0;
        Outcome::Moved
    }

    /// Measures θ as it is, on a block that the next step will use.
    pub fn add_block(&mut self, shard: &Shard, passes: &mut f64) {
        self.begin();
        let measurement = self.batch.evaluate(shard);
        self.gather(measurement.activity.clone());
        self.latest.push_back(measurement);
        let batch = self.activity.as_ref().map_or(0, |batch| batch.examples);
        let kept = BLOCKS_PER_ESTIMATE.max(batch / Batch::BLOCK);
        self.latest.drain(..self.latest.len().saturating_sub(kept));
        *passes += Batch::BLOCK as f64 / self.count as f64;
    }

    /// Steering by batches leaves each ρ̂ a little off, which a pass of the encoder alone mends.
    fn settle(&mut self, shard: &Shard, penalties: Penalties, passes: &mut f64) -> Outcome {
        let is_complete = |all: &mut Activity| all.examples + Batch::BLOCK > self.count;
        if let Some(activity) = self.activity.take_if(is_complete) {
            self.descent.settle(&self.batch, &activity, penalties);
            return Outcome::Finished;
        }
        self.begin();
        let activity = self.batch.encode(shard);
        self.gather(activity);
        *passes += ENCODING_SHARE * Batch::BLOCK as f64 / self.count as f64;
        Outcome::Working
    }

    fn begin(&mut self) {
        if self.activity.is_none() {
            self.descent.begin(&mut self.batch);
        }
    }

    fn gather(&mut self, block: Activity) {
        self.activity = self
            .activity
            .take()
            .into_iter()
            .chain([block])
            .reduce(Activity::merge);
    }
}
