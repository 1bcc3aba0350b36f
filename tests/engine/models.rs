//! What holds for every model: each test runs on KL, top-k and L1.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sparse_autoencoder::model::gradient_check::GradientOutcome;
use sparse_autoencoder::model::{Block, cost, dictionary};
#[cfg(feature = "files")]
use sparse_autoencoder::run::ModelFormat;
use sparse_autoencoder::{
    Dataset, Decoder, Event, Examples, Model, Order, Penalties, ResumeOptions, Scaling, Settings,
    Shape, Source, Sparsity, Tile, Training, prepare,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::reference::{DEFAULTS, Solved, patches, relative_error, solved, widen};

const MODELS: [Sparsity; 3] = [Sparsity::Kl, Sparsity::Topk, Sparsity::L1];

#[test]
fn both_versions_give_the_reference_cost_and_gradient() {
    let all = solved();
    assert!(
        MODELS
            .iter()
            .all(|&kind| all.iter().any(|case| case.model.sparsity == kind))
    );
    for Solved {
        name,
        model,
        examples,
        penalties,
        cost,
        gradient,
    } in all
    {
        // KL's reference examples are rounded to f32 on their way in.
        let readable = if model.sparsity.is_kl() { 1e-6 } else { 1e-12 };
        for (result, tolerance) in [
            (model.exact_cost(&examples, penalties), readable),
            (model.cost(&examples, penalties), 2e-5),
        ] {
            let (ours, slopes) = result.unwrap();
            let terms = [ours.total, ours.reconstruction, ours.decay, ours.sparsity];
            let expected = [cost.total, cost.reconstruction, cost.decay, cost.sparsity];
            assert!(relative_error(&terms, &expected) < tolerance, "{name}");
            assert!(relative_error(&slopes, &gradient) < tolerance, "{name}");
        }
    }
}

#[test]
fn the_readable_gradient_agrees_with_finite_differences() {
    for case in solved()
        .into_iter()
        .filter(|case| case.model.theta.len() < 1000)
    {
        let check = case
            .model
            .check_gradient(&case.examples, case.penalties)
            .unwrap();
        assert!(
            check.difference < 1e-5,
            "{}: {}",
            case.name,
            check.difference
        );
        assert_ne!(check.outcome, GradientOutcome::Failed, "{}", case.name);
    }
}

fn problem() -> impl Strategy<Value = (Model, Vec<f32>)> {
    (
        0..3_usize,
        1..70_usize,
        1..90_usize,
        1..12_usize,
        2..120_usize,
    )
        .prop_flat_map(|(kind, visible, hidden, k, count)| {
            let shape = [
                Shape::new(visible, hidden, Decoder::Sigmoid),
                Shape::dictionary(visible, hidden, Some(k)),
                Shape::dictionary(visible, hidden, None),
            ][kind];
            let theta = prop::collection::vec(-0.7..0.7, shape.parameter_count());
            (
                theta.prop_map(move |theta| Model::new(shape, theta).unwrap()),
                prop::collection::vec(0.0..1.0_f32, visible * count),
            )
        })
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_kernel_matches_the_readable_code_at_any_size((model, x) in problem()) {
        let (shape, wide) = (model.shape(), widen(&x));
        let examples = Examples::new(shape.visible, x).unwrap();
        let penalties = Penalties { l1: Some(0.3), ..DEFAULTS };
        let (fast, slopes) = model.cost(&examples, penalties).unwrap();
        let (exact, gradient) = model.exact_cost(&examples, penalties).unwrap();
        prop_assert!(relative_error(&[fast.total], &[exact.total]) < 1e-5);
        for block in Block::ALL.map(|block| block.range(shape)) {
            prop_assert!(relative_error(&slopes[block.clone()], &gradient[block]) < 3e-5);
        }

        let rows = ndarray::ArrayView2::from_shape((examples.count, shape.visible), &wide).unwrap();
        let layers = match shape.sparsity {
            Sparsity::Kl => cost::forward(shape, &model.theta, rows.t()),
            _ => dictionary::forward(shape, &model.theta, rows.t()),
        };
        let ours = [model.encode(&examples), model.reconstruct(&examples)].map(Result::unwrap);
        for (ours, layer) in ours.iter().zip([layers.a2, layers.a3]) {
            let by_example = Vec::from_iter(layer.t().iter().copied());
            prop_assert!(relative_error(&widen(&ours.values.all()), &by_example) < 1e-5);
        }
    }
}

fn source() -> Source {
    let examples = Examples::new(64, patches(2000)).unwrap();
    Source::examples(examples, Scaling::Unit, Tile::new(8, 8, 1, Order::Columns))
}

fn setups() -> impl Iterator<Item = (Settings, Dataset)> {
    MODELS.into_iter().map(|sparsity| {
        let settings = Settings {
            sparsity,
            ..Settings::default()
        };
        (settings, prepare(&source(), &settings).unwrap())
    })
}

#[test]
fn a_run_ends_on_its_models_true_cost_and_beats_pca() {
    for (settings, data) in setups() {
        let mut training = Training::new(&data, &settings).unwrap();
        let points: Vec<_> = training.by_ref().map(Result::unwrap).collect();
        let (model, last) = (training.model(), points[points.len() - 1]);
        let (cost, _) = model.exact_cost(&data.examples, last.penalties).unwrap();
        assert!(!last.estimate && (last.cost.total / cost.total - 1.0).abs() < 1e-4);
        assert!(points.is_sorted_by(|one, next| one.evaluations < next.evaluations));

        // Two principal axes leave 0.84 of these patches unexplained.
        let measures = model.measures(&data.examples, 0).unwrap();
        assert!(measures.unexplained < 0.75, "{measures:?}");
        assert!(measures.active < 3.0 && measures.dead == 0, "{measures:?}");
    }
}

#[test]
fn a_budget_is_kept_and_a_run_that_is_broken_off_ends_on_an_exact_point() {
    for (settings, data) in setups() {
        for budget in [0, 1, 2, 5] {
            let training = Training::new(&data, &settings)
                .unwrap()
                .with_max_evaluations(budget);
            let last = training.last().unwrap().unwrap();
            assert!(!last.estimate && last.evaluations <= f64::from(budget.max(1)));
        }
        let mut training = Training::new(&data, &settings).unwrap();
        assert_eq!(training.by_ref().take(4).flatten().count(), 4);
        let run = training.into_run();
        let (cost, _) = run
            .model
            .exact_cost(&data.examples, settings.penalties())
            .unwrap();
        assert!((run.history[3].cost.total / cost.total - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_saved_run_goes_on_where_it_was_and_a_slider_acts_on_it() {
    for (settings, data) in setups() {
        let run = sparse_autoencoder::train(&data, &settings).unwrap();
        #[cfg(feature = "files")]
        for format in [ModelFormat::Npz, ModelFormat::Mat] {
            let bytes = run.to_bytes(format).unwrap();
            assert_eq!(
                sparse_autoencoder::SavedRun::from_bytes(&bytes).unwrap(),
                run
            );
        }
        let resumed = run.resume(&source(), ResumeOptions::default()).unwrap();
        assert_eq!(resumed.is_own_data, Some(true));
        let mut training = Training::resume(&run, &resumed).unwrap();
        let (first, end) = (
            training.next().unwrap().unwrap(),
            run.history[run.history.len() - 1],
        );
        assert_eq!(
            (first.event, first.iteration),
            (Event::Start, end.iteration)
        );

        let denser = Penalties {
            k: Some(8),
            l1: Some(0.1),
            ..Penalties::kl(1e-4, 3.0, 0.1)
        };
        training.set_penalties(denser).unwrap();
        assert_eq!(training.next().unwrap().unwrap().event, Event::Change);
        training.by_ref().for_each(|point| assert!(point.is_ok()));
        let [before, after] =
            [run.model, training.model()].map(|model| model.measures(&data.examples, 0).unwrap());
        assert!(
            after.unexplained < before.unexplained - 0.1,
            "{:?}",
            settings.sparsity
        );
    }
}
