//! What is particular to top-k and L1.

use sparse_autoencoder::data::{PlantedSizes, planted};
use sparse_autoencoder::kernel::dictionary::PartEvaluator;
use sparse_autoencoder::optimize::StopReason;
use sparse_autoencoder::trainer::{DictionaryTrainer, Progress, Trainer, Work};
use sparse_autoencoder::{
    Examples, HistoryPoint, Model, Order, Penalties, PresetName, Scaling, Settings, Shape, Source,
    Sparsity, Tile, Whitening, prepare, train,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::reference::{DEFAULTS, dictionary_cases, patches, relative_error, widen};

fn top(k: usize, hidden: usize, examples: &Examples) -> DictionaryTrainer {
    let shape = Shape::dictionary(examples.visible, hidden, Some(k));
    let penalties = Penalties {
        k: Some(k),
        ..DEFAULTS
    };
    DictionaryTrainer::new(shape, penalties, 1, examples).unwrap()
}

fn finish(trainer: &mut DictionaryTrainer) -> HistoryPoint {
    let mut last = None;
    loop {
        match trainer.advance().unwrap() {
            Progress::Point(point) => last = Some(point),
            Progress::Working => {}
            Progress::Stopped(_) => return last.unwrap(),
        }
    }
}

fn some_patches(count: usize) -> Examples {
    Examples::new(64, patches(count)).unwrap()
}

#[test]
fn codes_and_measures_are_those_of_the_reference() {
    for case in dictionary_cases() {
        let (model, examples) = (case.model(), case.examples());
        let ours = widen(&model.encode(&examples).unwrap().values.all());
        assert!(
            relative_error(&ours, &case.activations) < 1e-5,
            "{}",
            case.name
        );

        let (ours, expected) = (model.measures(&examples, 3).unwrap(), &case.measures);
        assert!((ours.unexplained / expected.unexplained - 1.0).abs() < 1e-5);
        assert!((ours.active - expected.active).abs() < 1e-12);
        assert_eq!((ours.dead, ours.twins), (expected.dead, expected.twins));
        for (unit, strongest) in ours.units.strongest.iter().enumerate() {
            let of = |example: usize| case.activations[example * model.hidden + unit];
            let mut on = Vec::from_iter((0..examples.count).filter(|&example| of(example) > 0.0));
            on.sort_by(|&one, &other| of(other).total_cmp(&of(one)));
            assert!(
                strongest
                    .iter()
                    .map(|strong| strong.example)
                    .eq(on.into_iter().take(3))
            );
        }
    }
}

#[test]
fn the_strongest_unit_wins_by_less_than_sixteen_bits_can_tell() {
    // Unit j's drive is 1 + j/1e6, from rows that round to the same numbers or the wrong way round.
    let (shape, count) = (Shape::dictionary(2, 40, Some(2)), 40);
    let mut theta = vec![0.0; shape.parameter_count()];
    for unit in 0..count {
        (theta[unit], theta[count + unit]) = (1.0 + unit as f64 / 1e6, (unit % 7) as f64);
    }
    let examples = Examples::new(2, vec![1.0, 0.0]).unwrap();
    let code = Model::new(shape, theta).unwrap().encode(&examples).unwrap();
    let on = Vec::from_iter((0..count).filter(|&unit| code.values.all()[unit] > 0.0));
    assert_eq!(on, [38, 39]);
}

#[test]
fn the_defaults_find_the_planted_directions() {
    for (sparsity, seed) in [(Sparsity::Topk, 2027), (Sparsity::L1, 2028)] {
        let truth = planted(seed, PlantedSizes::default()).unwrap();
        let settings = Settings {
            sparsity,
            seed,
            ..Settings::preset(PresetName::Planted)
        };
        let data = prepare(&truth.source, &settings).unwrap();
        let model = train(&data, &settings).unwrap().model;

        let decoder = model.parameters().unwrap().w2;
        let known = widen(&truth.directions.values.all());
        let cosines = ndarray::ArrayView2::from_shape((128, 64), &known)
            .unwrap()
            .dot(&decoder);
        let is_found = |row: &ndarray::ArrayView1<f64>| row.iter().any(|&cosine| cosine > 0.95);
        let found = cosines.rows().into_iter().filter(is_found).count();
        assert!(found >= 127, "{sparsity:?} found {found}");
        assert!(
            decoder
                .columns()
                .into_iter()
                .all(|unit| (unit.dot(&unit) - 1.0).abs() < 1e-5)
        );
        let counted = model
            .find_directions(&data.preparation, &truth.directions)
            .unwrap();
        assert_eq!(counted.found, found);
    }
}

#[test]
fn the_examples_centre_and_scale_make_no_difference() {
    let unexplained =
        [(0.0, 1.0), (5e3, 1e3), (0.0, 1e-9), (-1e12, 1e12)].map(|(shift, factor)| {
            let values = patches(2000).iter().map(|x| shift + factor * x).collect();
            let examples = Examples::new(64, values).unwrap();
            let mut trainer = top(2, 25, &examples);
            finish(&mut trainer);
            trainer.model().measures(&examples, 0).unwrap().unexplained
        });
    assert!(
        unexplained
            .iter()
            .all(|share| (share - unexplained[0]).abs() < 0.01),
        "{unexplained:?}"
    );
}

#[test]
fn a_handful_of_examples_trains_and_equal_ones_are_refused() {
    for (count, hidden) in [(2, 1), (3, 50), (20, 8), (100, 200)] {
        let mut trainer = top(2, hidden, &some_patches(count));
        let last = finish(&mut trainer);
        assert_eq!(trainer.stop_reason(), Some(StopReason::Settled));
        assert!(
            last.cost.total < 0.55,
            "{count} → {hidden}: {}",
            last.cost.total
        );
    }
    let same = Examples::new(2, vec![3.0; 20]).unwrap();
    let refusal = DictionaryTrainer::new(
        Shape::dictionary(2, 3, Some(1)),
        Penalties {
            k: Some(1),
            ..DEFAULTS
        },
        1,
        &same,
    );
    assert!(refusal.err().unwrap().to_string().contains("at least two"));
}

#[test]
fn units_that_a_heavy_l1_has_killed_come_back() {
    let examples = some_patches(2000);
    let weight = |l1| Penalties {
        l1: Some(l1),
        ..DEFAULTS
    };
    let shape = Shape::dictionary(64, 25, None);
    let mut trainer = DictionaryTrainer::new(shape, weight(0.5), 1, &examples).unwrap();
    let fresh = finish(&mut trainer).cost.total;
    trainer.set_penalties(weight(100.0)).unwrap();
    assert!(finish(&mut trainer).cost.reconstruction > 0.95);
    trainer.set_penalties(weight(0.5)).unwrap();
    assert!(finish(&mut trainer).cost.total < fresh + 0.01);
    assert!(!trainer.units().collapsed.contains(&true));
}

#[test]
fn more_training_never_leaves_a_model_worse() {
    let examples = some_patches(2000);
    let mut trainer = top(2, 25, &examples);
    let settled = finish(&mut trainer);
    trainer.go_on();
    let converged = finish(&mut trainer);
    assert_eq!(trainer.stop_reason(), Some(StopReason::NoProgress));
    assert!(converged.cost.total < settled.cost.total);

    trainer
        .restart(Some(trainer.model().theta), &[converged])
        .unwrap();
    trainer.set_budget(3);
    assert!(finish(&mut trainer).cost.total <= converged.cost.total + 1e-6);
}

#[test]
fn parts_on_other_threads_give_the_same_steps() {
    let sizes = PlantedSizes {
        visible: 10,
        directions: 12,
        count: 40_000,
    };
    let Source::Examples { examples, .. } = planted(1, sizes).unwrap().source else {
        panic!()
    };
    let reader = |message: Vec<f32>| {
        let mut numbers = message.into_iter();
        move |piece: &mut [f32]| piece.fill_with(|| numbers.next().unwrap())
    };
    let [alone, helped] = [0, 2].map(|helpers| {
        let (mut trainer, mut evaluator) = (top(3, 16, &examples), PartEvaluator::default());
        let (mut sums, mut given) = (Vec::new(), 0);
        while trainer.iteration() == 0 {
            if matches!(trainer.ask(), Work::Parts) {
                sums.drain(..)
                    .for_each(|sums| trainer.take_back_part(&mut reader(sums)));
            }
            for part in trainer
                .give_out_parts(helpers)
                .iter()
                .map(|part| part.pieces().concat())
            {
                sums.push(evaluator.evaluate(part.len(), &mut reader(part)).concat());
                given += 1;
            }
            trainer.advance().unwrap();
        }
        assert_eq!(given, 8 * helpers);
        trainer.model().theta
    });
    assert!(relative_error(&helped, &alone) < 1e-4);
}

#[test]
fn a_model_on_raw_examples_gives_the_same_code_and_rebuilds_them() {
    let bytes = patches(1000).iter().map(|x| (255.0 * x).round()).collect();
    let raw = Examples::new(64, bytes).unwrap();
    let source = Source::examples(
        raw.clone(),
        Scaling::Bytes,
        Tile::new(8, 8, 1, Order::Columns),
    );
    for whitening in [Whitening::None, Whitening::Zca] {
        let settings = Settings {
            sparsity: Sparsity::Topk,
            whitening,
            ..Settings::default()
        };
        let data = prepare(&source, &settings).unwrap();
        let model = train(&data, &settings).unwrap().model;
        let folded = model.on_raw(&data.preparation).unwrap().unwrap();

        let values = |examples: Examples| widen(&examples.values.all());
        let code = values(folded.encode(&raw).unwrap());
        let code = Vec::from_iter(code.iter().map(|activation| activation / 255.0));
        assert!(relative_error(&code, &values(model.encode(&data.examples).unwrap())) < 1e-4);
        let rebuilt = data
            .preparation
            .apply(&folded.reconstruct(&raw).unwrap())
            .unwrap();
        assert!(
            relative_error(
                &values(rebuilt),
                &values(model.reconstruct(&data.examples).unwrap())
            ) < 1e-4
        );
    }
}

#[test]
fn what_remains_without_a_unit_is_nearest_to_the_other_part() {
    // Two units for the two axes, and examples whose mean is 0.
    let identity = [1.0, 0.0, 0.0, 1.0];
    let theta = [&identity[..], &identity, &[0.0; 4]].concat();
    let model = Model::new(Shape::dictionary(2, 2, Some(2)), theta).unwrap();
    let examples = Examples::new(2, vec![3.0, 3.0, 2.0, 0.0, 0.0, 1.0, -5.0, -4.0]).unwrap();
    for (unit, nearest) in [(0, 2), (1, 1)] {
        let found = model.nearest_without(&examples, 0, unit, 9).unwrap();
        assert_eq!(
            (found.len(), found[0].example, found[0].cosine),
            (3, nearest, 1.0)
        );
    }
}

#[test]
fn too_large_a_model_is_refused_before_any_memory_is_taken() {
    let examples = Examples::new(4096, (0..8192).map(|at| at as f32).collect()).unwrap();
    let shape = Shape::dictionary(4096, 8192, None);
    let refusal = DictionaryTrainer::new(
        shape,
        Penalties {
            l1: Some(0.1),
            ..DEFAULTS
        },
        1,
        &examples,
    );
    assert!(
        refusal
            .err()
            .unwrap()
            .to_string()
            .contains("40 million weights")
    );
}
