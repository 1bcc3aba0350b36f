use rand::seq::IndexedRandom;
use sparse_autoencoder::kernel::{self, Batch, BatchSums, Shard};
use sparse_autoencoder::model::cost::evaluate;
use sparse_autoencoder::optimize::StopReason;
use sparse_autoencoder::random::{Stream, generator};
use sparse_autoencoder::trainer::{KlTrainer, Progress, Trainer, Work};
use sparse_autoencoder::{Decoder, Event, Examples, HistoryPoint, Optimizer, Penalties, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::reference::{DEFAULTS, EXERCISE, classic_result, patches, start};

struct Run {
    trainer: KlTrainer,
    shard: Shard,
    x: Vec<f64>,
    points: Vec<HistoryPoint>,
}

impl Run {
    fn with(shape: Shape, penalties: Penalties, optimizer: Optimizer, x: &[f32]) -> Self {
        let examples = Examples::new(shape.visible, x.to_vec()).unwrap();
        Self {
            trainer: KlTrainer::new(shape, penalties, optimizer, 1, &examples).unwrap(),
            shard: Shard::new(shape, x),
            x: x.iter().map(|&value| value.into()).collect(),
            points: Vec::new(),
        }
    }

    fn new(x: &[f32]) -> Self {
        Self::with(EXERCISE, DEFAULTS, Optimizer::Minibatch, x)
    }

    /// To the end, or until so many more passes have been made. Gives the last point.
    fn train(&mut self, passes: f64) -> HistoryPoint {
        let end = self.trainer.evaluations() + passes;
        while self.trainer.evaluations() < end {
            match self.trainer.advance(&mut self.shard).unwrap() {
                Progress::Point(point) => self.points.push(point),
                Progress::Working => {}
                Progress::Stopped(_) => break,
            }
        }
        *self.points.last().unwrap()
    }

    fn finish(&mut self) -> HistoryPoint {
        self.train(f64::INFINITY)
    }

    /// By the readable formulas, in double precision.
    fn true_cost(&self) -> f64 {
        let (shape, theta) = (self.trainer.shape(), self.trainer.model().theta);
        let x =
            ndarray::ArrayView2::from_shape((self.x.len() / shape.visible, shape.visible), &self.x);
        evaluate(shape, self.trainer.penalties(), &theta, x.unwrap().t())
            .cost
            .total
    }

    fn collapsed_units(&self) -> usize {
        let collapsed = self.trainer.latest().unwrap().1.collapsed();
        collapsed.into_iter().filter(|&is| is).count()
    }
}

#[test]
fn most_starts_reach_the_classic_result_in_eight_passes() {
    let x = patches(10_000);
    let reaches = |&index: &usize| {
        let mut run = Run::new(&x);
        run.trainer.restart(Some(start(index)), &[]).unwrap();
        run.trainer.set_budget(8);
        let end = run.finish();
        assert_eq!((end.evaluations, end.estimate), (8.0, false));
        assert!(end.cost.total <= 1.003 * classic_result(index));
        end.cost.total <= classic_result(index)
    };
    assert!((0..5).filter(reaches).count() >= 3);
}

#[test]
fn any_budget_is_kept_and_ends_on_an_exact_cost() {
    for count in [999, 1000, 1233] {
        let x = patches(count);
        for budget in [0, 1, 2, 3, 7, 13, 14, 15, 17] {
            let mut run = Run::new(&x);
            run.trainer.set_budget(budget);
            let end = run.finish();
            assert_eq!(run.trainer.stop_reason(), Some(StopReason::MaxEvaluations));
            assert_eq!(run.trainer.evaluations(), f64::from(budget.max(1)));
            assert!(!end.estimate && (end.cost.total / run.true_cost() - 1.0).abs() < 1e-5);
            assert!((run.points).is_sorted_by(|one, next| one.evaluations < next.evaluations));
            let has_batches = run.points.iter().any(|point| point.estimate);
            assert_eq!(has_batches, count >= 1000 && budget >= 2);
        }
    }
}

#[test]
fn it_settles_early_and_can_go_on() {
    let mut run = Run::new(&patches(10_000));
    run.trainer.restart(Some(start(0)), &[]).unwrap();
    let settled = run.finish();
    assert_eq!(run.trainer.stop_reason(), Some(StopReason::Settled));
    assert!(settled.cost.total <= classic_result(0) && settled.evaluations < 60.0);

    run.trainer.go_on();
    let converged = run.finish();
    assert_eq!(run.trainer.stop_reason(), Some(StopReason::NoProgress));
    assert!((0.998..1.0).contains(&(converged.cost.total / settled.cost.total)));
}

#[test]
fn estimates_lie_near_the_cost() {
    let mut run = Run::new(&patches(10_000));
    run.train(1.0);
    for _ in 0..10 {
        let point = run.train(1.0);
        assert!(point.estimate && (point.cost.total / run.true_cost() - 1.0).abs() < 0.12);
    }
}

#[test]
fn a_file_that_is_sorted_trains_as_well() {
    let x = patches(10_000);
    let mut sorted: Vec<_> = x.chunks(64).collect();
    sorted.sort_by(|one, other| (one[0] - one[63]).total_cmp(&(other[0] - other[63])));
    let mut run = Run::new(&sorted.concat());
    run.trainer.set_budget(8);
    assert!(run.finish().cost.total <= 1.005 * classic_result(0));
}

#[test]
fn a_trained_model_is_never_left_worse_off() {
    let x = patches(2000);
    let mut trained = Run::with(EXERCISE, DEFAULTS, Optimizer::Preconditioned, &x);
    let (minimum, theta) = (trained.finish().cost, trained.trainer.model().theta);
    let mut run = Run::new(&x);
    run.trainer
        .restart(Some(theta.clone()), &trained.points)
        .unwrap();
    run.trainer.set_budget(4);
    assert_eq!(run.finish().cost, minimum);
    assert!(run.points.iter().any(|point| point.estimate));
    assert_eq!(run.trainer.model().theta, theta);
}

#[test]
fn a_run_that_is_taken_up_again_repeats_no_stage_that_it_has_left_behind() {
    let x = patches(2000);
    for (passes, has_batches_left) in [(5.0, true), (20.0, false)] {
        let mut earlier = Run::new(&x);
        earlier.train(passes);
        let mut run = Run::new(&x);
        let theta = earlier.trainer.model().theta;
        run.trainer.restart(Some(theta), &earlier.points).unwrap();
        run.trainer.set_budget(6);
        assert!(run.finish().cost.total < earlier.true_cost());
        assert_eq!(
            run.points.iter().any(|point| point.estimate),
            has_batches_left
        );
    }
}

#[test]
fn revived_units_get_their_chance_with_few_batches_or_none() {
    for count in [900, 1000] {
        let x = patches(count);
        let mild = Penalties {
            lambda: 1.5e-4,
            ..DEFAULTS
        };
        let ends = [Optimizer::Preconditioned, Optimizer::Minibatch].map(|optimizer| {
            let mut run = Run::with(
                EXERCISE,
                Penalties {
                    lambda: 0.01,
                    ..DEFAULTS
                },
                optimizer,
                &x,
            );
            run.finish();
            assert_eq!(run.collapsed_units(), 25);
            run.trainer.set_penalties(mild).unwrap();
            run.finish().cost.total
        });
        assert!(ends[1] <= 1.01 * ends[0], "{count}: {ends:?}");
    }
}

#[test]
fn a_slider_is_answered_at_once_and_followed_within_three_passes() {
    let x = patches(10_000);
    let moved = Penalties {
        rho: 0.03,
        ..DEFAULTS
    };
    let minimum = Run::with(EXERCISE, moved, Optimizer::Preconditioned, &x).train(150.0);
    let mut run = Run::new(&x);
    let before = run.finish();
    run.trainer.set_penalties(moved).unwrap();
    let answer = run.train(0.01);
    assert_eq!((answer.event, answer.estimate), (Event::Change, false));
    assert_eq!(answer.evaluations, before.evaluations + 0.02);
    assert!((answer.cost.total / run.true_cost() - 1.0).abs() < 1e-5);
    run.train(2.98);
    assert!(run.true_cost() <= 1.015 * minimum.cost.total);
}

#[test]
fn recovers_from_collapse_and_from_any_jumps_of_the_sliders() {
    let x = patches(3000);
    let plain = Run::with(EXERCISE, DEFAULTS, Optimizer::Classic, &x).train(400.0);
    let mut run = Run::new(&x);
    let harsh = Penalties {
        lambda: 0.01,
        ..DEFAULTS
    };
    run.trainer.set_penalties(harsh).unwrap();
    run.finish();
    assert_eq!(run.collapsed_units(), 25);

    let mut random = generator(5, Stream::TestProblem);
    for round in 0..25 {
        run.trainer.set_penalties(DEFAULTS).unwrap();
        let cost = run.train(60.0).cost.total;
        assert!(cost <= 1.02 * plain.cost.total, "round {round}: {cost}");
        for _ in 0..3 {
            let penalties = Penalties::kl(
                *[0.0, 1e-6, 1e-4, 0.1].choose(&mut random).unwrap(),
                *[0.0, 3.0, 30.0].choose(&mut random).unwrap(),
                *[0.001, 0.01, 0.5].choose(&mut random).unwrap(),
            );
            run.trainer.set_penalties(penalties).unwrap();
            run.train(*[0.01, 0.5, 4.0, 20.0].choose(&mut random).unwrap());
        }
    }
    assert!(run.points.iter().all(|point| point.cost.total.is_finite()));
    assert!((run.points).is_sorted_by(|one, next| one.evaluations < next.evaluations));
}

#[test]
fn units_that_do_the_same_job_do_not_overshoot() {
    let x: Vec<_> = patches(2000).iter().map(|x| 8.0 * (x - 0.5)).collect();
    let shape = Shape::new(64, 100, Decoder::Linear);
    let dense = Penalties::kl(3e-3, 0.0, 0.1);
    let mut run = Run::with(shape, dense, Optimizer::Minibatch, &x);
    run.train(3.0);
    let squares: f64 = run.x.iter().map(|x| x * x).sum();
    let cost_of_silence = squares / (2.0 * 2000.0);
    assert!(
        run.points[1..]
            .iter()
            .all(|point| point.cost.total < cost_of_silence)
    );
}

#[test]
fn examples_that_are_all_alike_or_huge_give_no_nan() {
    assert!(Run::new(&vec![0.3; 64 * 1000]).train(200.0).cost.total <= 1e-5);

    let mut run = Run::new(&vec![1e30; 64 * 1000]);
    let error = loop {
        match run.trainer.advance(&mut run.shard) {
            Ok(progress) => assert_eq!(progress, Progress::Working),
            Err(error) => break error,
        }
    };
    assert!(error.to_string().starts_with("The cost overflows"));
}

#[test]
fn helpers_change_a_run_only_by_rounding() {
    let (shape, x) = (Shape::new(126, 241, Decoder::Sigmoid), patches(3150));
    let dense = Penalties {
        rho: 0.1,
        ..DEFAULTS
    };
    let ends = [0, 1, 2].map(|helpers| {
        let Run {
            mut trainer, shard, ..
        } = Run::with(shape, dense, Optimizer::Minibatch, &x);
        let (mut helper, mut sums, mut part_count) = (Batch::new(shape), Vec::new(), 0);
        loop {
            match trainer.ask().unwrap() {
                Work::Parts => trainer.take_back_parts(std::mem::take(&mut sums)),
                Work::Batch => {
                    for part in trainer.give_out_parts(&shard, helpers) {
                        sums.push(BatchSums::read(shape, &helper.evaluate_part(&part)));
                        part_count += 1;
                    }
                    trainer.work_on_batch(&shard);
                }
                Work::Evaluate(theta) => break (ndarray::arr1(theta), part_count),
                Work::Stop(_) => unreachable!(),
            }
        }
    });
    for (theta, part_count) in &ends[1..] {
        assert!(*part_count > 0);
        assert!((theta - &ends[0].0).pow2().sum() < 1e-8 * theta.pow2().sum());
    }
}

#[test]
fn a_shard_evaluates_its_share_alone() {
    let examples = Examples::new(64, patches(500)).unwrap();
    let mut part = Shard::of(EXERCISE, &examples, 233).unwrap();
    let mut whole = Shard::new(EXERCISE, &patches(233));
    assert_eq!(
        kernel::evaluate(&mut part, DEFAULTS, &start(0)),
        kernel::evaluate(&mut whole, DEFAULTS, &start(0))
    );
}
