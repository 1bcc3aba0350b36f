use rand::seq::IndexedRandom;
use sparse_autoencoder::Examples;
use sparse_autoencoder::Optimizer;
use sparse_autoencoder::kernel::Shard;
use sparse_autoencoder::model::{Decoder, Penalties, Shape};
use sparse_autoencoder::random::{Stream, generator};
use sparse_autoencoder::trainer::{Event, KlTrainer, Progress, Trainer};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::reference::{DEFAULTS, EXERCISE, classic_result, patches, start};

struct Run {
    trainer: KlTrainer,
    shard: Shard,
    cost: f64,
}

impl Run {
    fn new(shape: Shape, penalties: Penalties, optimizer: Optimizer, x: &[f32]) -> Self {
        let examples = Examples::new(shape.visible, x.to_vec()).unwrap();
        Self {
            trainer: KlTrainer::new(shape, penalties, optimizer, 1, &examples).unwrap(),
            shard: Shard::new(shape, x),
            cost: f64::INFINITY,
        }
    }

    fn from_start(index: usize, optimizer: Optimizer) -> Self {
        let mut run = Self::new(EXERCISE, DEFAULTS, optimizer, &patches(10_000));
        run.trainer.restart(Some(start(index)), &[]).unwrap();
        run
    }

    /// Trains until the cost is at most `target`, the run ends, or the evaluations are spent.
    fn train(&mut self, evaluations: u32, target: f64) -> f64 {
        for _ in 0..evaluations {
            let Progress::Point(point) = self.trainer.advance(&mut self.shard).unwrap() else {
                continue;
            };
            let cost = point.cost.total;
            assert!(cost.is_finite());
            assert!(
                point.event != Event::Step || cost <= self.cost,
                "a step went uphill"
            );
            self.cost = cost;
            if cost <= target {
                break;
            }
        }
        self.cost
    }

    fn collapsed_units(&self) -> usize {
        self.trainer
            .latest()
            .unwrap()
            .1
            .collapsed()
            .into_iter()
            .filter(|&collapsed| collapsed)
            .count()
    }
}

#[test]
fn reaches_the_classic_result_within_a_hundred_evaluations() {
    for index in 0..5 {
        let target = classic_result(index);
        let cost = Run::from_start(index, Optimizer::Preconditioned).train(100, target);
        assert!(cost <= target, "start {index} is at {cost}");
    }
}

#[test]
fn plain_lbfgs_reaches_the_classic_result_before_it_stops() {
    for index in 0..5 {
        let target = classic_result(index);
        let cost = Run::from_start(index, Optimizer::Classic).train(1500, target);
        assert!(cost <= target, "start {index} is at {cost}");
    }
}

#[test]
fn converges_with_every_unit_alive() {
    let mut run = Run::from_start(0, Optimizer::Preconditioned);
    assert!(run.train(1000, 0.0) <= classic_result(0));
    assert!(run.trainer.stop_reason().is_some());
    assert_eq!(run.collapsed_units(), 0);
}

#[test]
fn gradient_descent_does_not_mistake_the_plateau_for_the_end() {
    let mut run = Run::new(EXERCISE, DEFAULTS, Optimizer::Descent, &patches(1000));
    let on_the_plateau = run.train(1000, 0.0);
    assert_eq!(run.trainer.stop_reason(), None);
    assert!(run.train(1000, 0.0) < on_the_plateau);
}

#[test]
fn collapsed_units_come_back() {
    for optimizer in [Optimizer::Preconditioned, Optimizer::Classic] {
        let mut run = Run::from_start(0, optimizer);
        run.train(60, 0.0);
        run.trainer
            .set_penalties(Penalties {
                lambda: 0.01,
                ..DEFAULTS
            })
            .unwrap();
        assert!((run.train(500, 0.0) - 0.492).abs() < 1e-3);
        assert_eq!(run.collapsed_units(), 25);
        assert!(run.trainer.stop_reason().is_some());

        run.trainer.set_penalties(DEFAULTS).unwrap();
        assert!(run.train(500, 0.43) <= 0.43, "{optimizer:?}");
    }
}

#[test]
fn a_change_of_settings_is_first_evaluated_at_the_same_theta() {
    let mut run = Run::new(
        EXERCISE,
        Penalties {
            beta: 0.0,
            ..DEFAULTS
        },
        Optimizer::Preconditioned,
        &patches(1000),
    );
    run.train(30, 0.0);
    let (theta, iteration) = (run.trainer.model().theta, run.trainer.iteration());
    run.trainer.set_penalties(DEFAULTS).unwrap();
    run.trainer.advance(&mut run.shard).unwrap();
    let (point, _) = run.trainer.latest().unwrap();
    assert_eq!(point.event, Event::Change);
    assert!(point.cost.sparsity > 10.0);
    assert_eq!(
        (run.trainer.model().theta, run.trainer.iteration()),
        (theta, iteration)
    );
}

#[test]
fn recovers_from_any_jumps_of_the_sliders() {
    let x = patches(1500);
    let plain = Run::new(EXERCISE, DEFAULTS, Optimizer::Classic, &x).train(400, 0.0);
    let mut run = Run::new(EXERCISE, DEFAULTS, Optimizer::Preconditioned, &x);
    let mut random = generator(5, Stream::TestProblem);
    for round in 0..25 {
        for _ in 0..3 {
            run.trainer
                .set_penalties(Penalties::kl(
                    *[0.0, 1e-6, 1e-4, 0.1].choose(&mut random).unwrap(),
                    *[0.0, 3.0, 30.0].choose(&mut random).unwrap(),
                    *[0.001, 0.01, 0.5].choose(&mut random).unwrap(),
                ))
                .unwrap();
            run.train(*[1, 2, 10, 80].choose(&mut random).unwrap(), 0.0);
        }
        run.trainer.set_penalties(DEFAULTS).unwrap();
        let cost = run.train(200, plain * 1.02);
        assert!(cost <= plain * 1.02, "round {round} is stuck at {cost}");
    }
}

#[test]
fn preconditioning_keeps_up_at_the_extremes_and_on_other_data() {
    let x = patches(600);
    let centred: Vec<f32> = x.iter().map(|value| (value - 0.5) * 30.0).collect();
    let dark: Vec<f32> = x.iter().map(|value| value * 0.05).collect();
    let problems = [
        (EXERCISE, &x),
        (EXERCISE, &dark),
        (
            Shape {
                hidden: 90,
                ..EXERCISE
            },
            &x,
        ),
        (Shape::new(128, 12, Decoder::Linear), &centred),
    ];
    for (shape, x) in problems {
        for (lambda, beta, rho) in [
            (0.0, 0.0, 0.1),
            (0.0, 30.0, 0.001),
            (1e-5, 30.0, 0.5),
            (0.1, 3.0, 0.01),
        ] {
            let penalties = Penalties::kl(lambda, beta, rho);
            let target = Run::new(shape, penalties, Optimizer::Classic, x).train(400, 0.0) * 1.005;
            let cost = Run::new(shape, penalties, Optimizer::Preconditioned, x).train(200, target);
            assert!(
                cost <= target,
                "{shape:?} {penalties:?}: {cost} against {target}"
            );
        }
    }
}

#[test]
fn examples_that_are_all_alike_are_learnt() {
    for x in [vec![0.3; 64 * 50], patches(1)] {
        let cost = Run::new(EXERCISE, DEFAULTS, Optimizer::Preconditioned, &x).train(200, 1e-5);
        assert!(cost <= 1e-5, "{cost}");
    }
}

#[test]
fn a_seed_fixes_a_run_and_a_restart_repeats_it() {
    let mut run = Run::new(EXERCISE, DEFAULTS, Optimizer::Preconditioned, &patches(500));
    run.train(30, 0.0);
    let first = run.trainer.model().theta;
    run.trainer.restart(None, &[]).unwrap();
    run.train(30, 0.0);
    assert_eq!(run.trainer.model().theta, first);
}
