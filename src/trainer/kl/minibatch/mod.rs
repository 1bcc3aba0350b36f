//! The mini-batch part of a run, a block of examples at a time so that it can be interrupted.

mod descent;
mod schedule;

use std::collections::VecDeque;

use self::descent::Descent;
pub use self::schedule::Schedule;
use self::schedule::{ENCODING_SHARE, Step};
use super::sample::Sample;
use crate::kernel::{Batch, BatchSums, Draw, Measurement, Shard};
use crate::model::{Penalties, Shape};

/// The curve gets a point after the first step that brings this many blocks since the last.
const BLOCKS_PER_POINT: usize = 4;
/// The cost there is estimated from the latest batches that have this many blocks together.
const BLOCKS_PER_ESTIMATE: usize = 10;
/// Blocks × v × h, from which a part of a batch takes longer than its way to a helper and back.
const LEAST_PART: usize = 30_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Working,
    /// θ has moved far enough for a point of the curve.
    Moved,
    Finished,
}

pub struct Minibatch {
    shape: Shape,
    count: usize,
    schedule: Schedule,
    descent: Descent,
    draw: Draw,
    batch: Batch,
    under_way: UnderWay,
    /// The examples of the schedule's steps so far.
    seen: usize,
    latest: VecDeque<Measurement>,
    blocks_since_point: usize,
    has_moved: bool,
}

/// The blocks of the batch so far.
#[derive(Default)]
struct UnderWay {
    own: usize,
    given_out: usize,
    /// The sums of the latter, once they are back.
    returned: Vec<BatchSums>,
}

impl Minibatch {
    /// For a shard that holds `count` examples.
    pub fn new(shape: Shape, count: usize, theta: &[f64], schedule: Schedule) -> Self {
        Self {
            shape,
            count,
            schedule,
            descent: Descent::new(shape, theta),
            draw: Draw::new(count),
            batch: Batch::new(shape),
            under_way: UnderWay::default(),
            seen: 0,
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
            under_way: UnderWay::default(),
            blocks_since_point: 0,
            ..self
        }
    }

    /// Goes on from the θ that recovery has made.
    pub fn move_to(&mut self, theta: &[f64]) {
        self.seen += std::mem::take(&mut self.under_way).own * Batch::BLOCK;
        (self.descent, self.has_moved) = (Descent::new(self.shape, theta), true);
        self.latest.clear();
        self.schedule.start_at_full_rate();
    }

    /// Whether θ is no longer the one that it was given.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn theta(&self) -> Vec<f64> {
        self.descent.theta()
    }

    /// The sums over the latest batches.
    pub fn estimate(&self) -> Measurement {
        let begun = (self.under_way.own > 0).then(|| self.batch.measurement());
        let sums = (self.latest.iter().cloned().chain(begun)).reduce(Measurement::merge);
        sums.expect("a block has been measured")
    }

    /// At the start of a batch, gives a part of it to each of the `helpers` that it is worth.
    /// The blocks are the same with any number of them, and this thread keeps the last.
    pub fn give_out(&mut self, shard: &Shard, rho: f64, helpers: usize) -> Vec<Vec<f32>> {
        let is_at_start = self.under_way.own + self.under_way.given_out == 0;
        let step = self.schedule.step(self.seen, rho).filter(|_| is_at_start);
        let blocks = step.map_or(0, |step| step.blocks);
        let least = LEAST_PART.div_ceil(self.shape.visible * self.shape.hidden);
        let threads = (blocks / least).min(helpers + 1);
        let parts = (1..threads).map(|helper| {
            let blocks = (blocks + helper - 1) / threads;
            self.under_way.given_out += blocks;
            let (theta, slopes) = (self.descent.parameters(), self.descent.sparsity_slopes());
            (self.batch).write_part((&theta, slopes), blocks, &mut self.draw, shard)
        });
        parts.collect()
    }

    /// Whether the batch lacks only the parts that were given out.
    pub fn awaits_parts(&self, rho: f64) -> bool {
        let UnderWay {
            own,
            given_out,
            ref returned,
        } = self.under_way;
        let is_whole = |step: Step| own + given_out >= step.blocks;
        given_out > 0
            && returned.is_empty()
            && self.schedule.step(self.seen, rho).is_some_and(is_whole)
    }

    /// Takes the sums of all those parts.
    pub fn take_back(&mut self, sums: Vec<BatchSums>, passes: &mut f64) {
        *passes += self.share_of_pass(self.under_way.given_out);
        self.under_way.returned = sums;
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
        if self.under_way.own + self.under_way.given_out < blocks {
            self.add_block(shard, passes);
            return Outcome::Working;
        }
        let returned = std::mem::take(&mut self.under_way).returned;
        let sums = returned
            .into_iter()
            .fold(self.batch.sums(), BatchSums::merge);
        (self.descent).step(&sums, self.batch.examples(), penalties, rate, sample);
        self.seen += blocks * Batch::BLOCK;
        self.has_moved = true;
        self.latest.push_back(sums.measurement);
        let kept = BLOCKS_PER_ESTIMATE.div_ceil(blocks);
        self.latest.drain(..self.latest.len().saturating_sub(kept));
        self.blocks_since_point += blocks;
        if self.blocks_since_point < BLOCKS_PER_POINT {
            return Outcome::Working;
        }
        self.blocks_since_point = 0;
        Outcome::Moved
    }

    /// Measures θ as it is, on a block that the next step will use.
    pub fn add_block(&mut self, shard: &Shard, passes: &mut f64) {
        self.draw_block(shard);
        self.batch.evaluate();
        *passes += self.share_of_pass(1);
    }

    /// Steering by batches leaves each ρ̂ a little off, which a pass of the encoder alone mends.
    fn settle(&mut self, shard: &Shard, penalties: Penalties, passes: &mut f64) -> Outcome {
        if self.under_way.own == self.count / Batch::BLOCK {
            self.descent.settle(&self.batch.sums(), penalties);
            return Outcome::Finished;
        }
        self.draw_block(shard);
        self.batch.encode();
        *passes += ENCODING_SHARE * self.share_of_pass(1);
        Outcome::Working
    }

    fn draw_block(&mut self, shard: &Shard) {
        if self.under_way.own == 0 {
            (self.batch).begin(&self.descent.parameters(), self.descent.sparsity_slopes());
        }
        self.under_way.own += 1;
        self.batch.draw(&mut self.draw, shard);
    }

    fn share_of_pass(&self, blocks: usize) -> f64 {
        (blocks * Batch::BLOCK) as f64 / self.count as f64
    }
}
