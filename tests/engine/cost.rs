use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sparse_autoencoder::kernel::{self, Shard};
use sparse_autoencoder::model::cost::evaluate;
use sparse_autoencoder::model::gradient_check::{GradientOutcome, check_gradient, compare};
use sparse_autoencoder::model::{Cost, Decoder, Penalties, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::reference::{Case, DEFAULTS, EXERCISE, cases, patches, relative_error, widen};

fn by_kernel(shape: Shape, penalties: Penalties, theta: &[f64], x: &[f32]) -> (Cost, Vec<f64>) {
    let (_, cost, gradient) = kernel::evaluate(&mut Shard::new(shape, x), penalties, theta);
    (cost, gradient)
}

fn assert_matches(case: &Case, cost: Cost, gradient: &[f64], tolerance: f64) {
    for (what, error) in [
        ("cost", relative_error(&[cost.total], &[case.cost])),
        (
            "squared error",
            relative_error(&[cost.reconstruction], &[case.reconstruction]),
        ),
        ("decay", relative_error(&[cost.decay], &[case.decay])),
        (
            "sparsity",
            relative_error(&[cost.sparsity], &[case.sparsity]),
        ),
        ("gradient", relative_error(gradient, &case.gradient)),
    ] {
        assert!(
            error < tolerance,
            "{}: {what} is off by {error:e}",
            case.name
        );
    }
}

fn columns(shape: Shape, values: &[f64]) -> ndarray::ArrayView2<'_, f64> {
    let rows = (values.len() / shape.visible, shape.visible);
    ndarray::ArrayView2::from_shape(rows, values)
        .unwrap()
        .reversed_axes()
}

#[test]
fn readable_cost_matches_the_reference() {
    assert_eq!(cases().len(), 7);
    for case in cases() {
        let result = evaluate(
            case.shape,
            case.penalties,
            &case.theta,
            columns(case.shape, &case.data),
        );
        assert_matches(&case, result.cost, &result.gradient, 1e-10);
    }
}

#[test]
fn kernel_matches_the_reference() {
    for case in cases() {
        let x: Vec<f32> = case.data.iter().map(|&value| value as f32).collect();
        let (cost, gradient) = by_kernel(case.shape, case.penalties, &case.theta, &x);
        assert_matches(&case, cost, &gradient, 1e-5);
    }
}

#[test]
fn gradient_check_passes_at_a_random_start() {
    let x = widen(&patches(10));
    let check = check_gradient(
        EXERCISE,
        DEFAULTS,
        &EXERCISE.initial_theta(1),
        columns(EXERCISE, &x),
    );
    assert_eq!(check.coordinates.len(), 3289);
    assert!(
        check.difference > 0.0 && check.difference < 1e-9,
        "{}",
        check.difference
    );
}

#[test]
fn gradient_check_fails_a_gradient_without_its_weight_decay() {
    let shape = Shape::new(64, 4, Decoder::Sigmoid);
    let x = widen(&patches(10));
    let x = columns(shape, &x);
    let no_decay = Penalties {
        lambda: 0.0,
        ..DEFAULTS
    };
    let theta = shape.initial_theta(1);
    let outcome = |penalties| {
        let gradient = evaluate(shape, penalties, &theta, x).gradient;
        compare(shape, DEFAULTS, &theta, x, &gradient).outcome
    };
    assert_eq!(outcome(DEFAULTS), GradientOutcome::Passed);
    assert_eq!(outcome(no_decay), GradientOutcome::Failed);
}

#[test]
fn gradient_check_samples_every_block_of_a_large_model() {
    let shape = Shape::new(640, 200, Decoder::Linear);
    let x = widen(&patches(100));
    let check = check_gradient(shape, DEFAULTS, &shape.initial_theta(1), columns(shape, &x));
    assert!(check.coordinates.len() < 1000);
    for block in [
        0..128_000,
        128_000..256_000,
        256_000..256_200,
        256_200..256_840,
    ] {
        assert!(check.coordinates.iter().any(|index| block.contains(index)));
    }
    assert!(check.difference < 1e-8, "{}", check.difference);
}

#[test]
fn a_start_has_the_exercises_weights_and_zero_biases() {
    let theta = EXERCISE.initial_theta(7);
    let bound = (6.0_f64 / 90.0).sqrt();
    let (weights, biases) = theta.split_at(3200);
    assert!(weights.iter().all(|weight| weight.abs() <= bound));
    assert!(weights.iter().any(|&weight| weight > 0.99 * bound));
    assert!(weights.iter().any(|&weight| weight < -0.99 * bound));
    assert_eq!(biases, [0.0; 89]);
    assert_eq!(theta, EXERCISE.initial_theta(7));
    assert_ne!(theta, EXERCISE.initial_theta(8));
}

#[test]
fn saturated_units_give_finite_numbers() {
    let x = patches(20);
    let mut theta = EXERCISE.initial_theta(1);
    (theta[3200], theta[3201], theta[3230], theta[3231]) = (800.0, -800.0, 800.0, -800.0);
    for beta in [0.0, 3.0] {
        let penalties = Penalties { beta, ..DEFAULTS };
        let exact = evaluate(EXERCISE, penalties, &theta, columns(EXERCISE, &widen(&x)));
        for (cost, gradient) in [
            (exact.cost, exact.gradient),
            by_kernel(EXERCISE, penalties, &theta, &x),
        ] {
            assert!(cost.total.is_finite() && gradient.iter().all(|slope| slope.is_finite()));
        }
    }
}

fn problem() -> impl Strategy<Value = (Shape, Penalties, Vec<f64>, Vec<f32>)> {
    (1..40_usize, 1..24_usize, 2..600_usize, any::<bool>()).prop_flat_map(
        |(visible, hidden, count, linear)| {
            let decoder = if linear {
                Decoder::Linear
            } else {
                Decoder::Sigmoid
            };
            let shape = Shape::new(visible, hidden, decoder);
            let penalties = (0.0..0.1, 0.0..30.0, 0.001..0.5)
                .prop_map(|(lambda, beta, rho)| Penalties::kl(lambda, beta, rho));
            let theta = prop::collection::vec(-0.7..0.7, shape.parameter_count());
            (
                Just(shape),
                penalties,
                theta,
                prop::collection::vec(0.0..1.0_f32, visible * count),
            )
        },
    )
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn kernel_matches_ndarray_at_any_size((shape, penalties, theta, x) in problem()) {
        let exact = evaluate(shape, penalties, &theta, columns(shape, &widen(&x)));
        let mut shard = Shard::new(shape, &x);
        let (_, cost, gradient) = kernel::evaluate(&mut shard, penalties, &theta);
        prop_assert!(relative_error(&[cost.total], &[exact.cost.total]) < 1e-5);
        // The sparsity term dwarfs the decoder's blocks, so each is compared on its own.
        let (v, h) = (shape.visible, shape.hidden);
        for block in [0..v * h, v * h..2 * v * h, 2 * v * h..2 * v * h + h, 2 * v * h + h..theta.len()] {
            prop_assert!(relative_error(&gradient[block.clone()], &exact.gradient[block]) < 1e-5);
        }
        for (ours, layer) in [(shard.activations(), exact.layers.a2), (shard.reconstructions(), exact.layers.a3)] {
            let by_example: Vec<f64> = layer.t().iter().copied().collect();
            prop_assert!(relative_error(&widen(&ours), &by_example) < 1e-5);
        }
    }

    #[test]
    fn shards_add_up_to_the_whole((shape, penalties, theta, x) in problem(), cut: prop::sample::Index) {
        let cut = 1 + cut.index(x.len() / shape.visible - 1);
        let (first, second) = x.split_at(cut * shape.visible);
        let mut shards = [Shard::new(shape, first), Shard::new(shape, second)];
        let [first, second] = shards.each_mut().map(|shard| {
            shard.load(&theta);
            shard.encode(0..shard.block_count());
            shard.activity().clone()
        });
        let activity = first.merge(second);
        let [first, second] = shards.each_mut().map(|shard| {
            shard.begin_backpropagation(&activity.sparsity_slopes(penalties));
            shard.backpropagate(0..shard.block_count());
            shard.sums()
        });
        let (cost, gradient) = first.merge(second).finish(shape, penalties, &theta, &activity);

        let exact = evaluate(shape, penalties, &theta, columns(shape, &widen(&x)));
        prop_assert!(relative_error(&[cost.total], &[exact.cost.total]) < 1e-5);
        prop_assert!(relative_error(&gradient, &exact.gradient) < 1e-5);
    }
}
