//! Notes on patches and settings, from a real photograph.

use ndarray::{Array2, ShapeBuilder};
use sparse_autoencoder::check::{Verdict, check};
use sparse_autoencoder::data::normalise::{Spread, normalise};
use sparse_autoencoder::data::patches::{cut, draw_places};
use sparse_autoencoder::data::picture::{decode_scene, with_channels};
use sparse_autoencoder::random::{Stream, generator};

use crate::learner::{Learner, Problem};
use crate::{note_ids, problems};

const COUNT: usize = 300;

fn notes_on(problem: Problem) -> Vec<&'static str> {
    let report = check(&Learner::default().workspace(&problem)).unwrap();
    assert_eq!(report.verdict, Verdict::Right);
    note_ids(&report)
}

fn notes_on_patches(x: Array2<f64>) -> Vec<&'static str> {
    notes_on(Problem {
        x,
        ..problems::exercise(COUNT)
    })
}

fn unwhitened_patches(normalised: bool) -> Array2<f64> {
    let scene = with_channels(
        decode_scene(include_bytes!("../../data/scenes/otters.jpg")).unwrap(),
        1,
    );
    let places = draw_places(&[(512, 512)], 8, COUNT, &mut generator(1, Stream::Patches)).unwrap();
    let mut values = vec![0.0; 64 * COUNT];
    for (place, example) in places.into_iter().zip(values.chunks_mut(64)) {
        cut(scene.view(), place, 8, example);
    }
    if normalised {
        let mut spread = Spread::default();
        spread.add(&values, 64);
        normalise(&mut values, 64, spread.clip().unwrap());
    }
    Array2::from_shape_vec((64, COUNT).f(), values)
        .unwrap()
        .mapv(f64::from)
}

#[test]
fn the_exercise_done_right_gets_no_note() {
    for count in [10, 50, COUNT] {
        assert_eq!(notes_on(problems::exercise(count)), [""; 0]);
    }
}

#[test]
fn each_fault_of_the_patches_gets_its_note() {
    let good = problems::exercise(COUNT).x;
    assert_eq!(notes_on_patches(&good - 0.5), ["patches-out-of-range"]);
    assert_eq!(
        notes_on_patches(good.select(ndarray::Axis(1), &[0, 1, 2].repeat(10))),
        ["patches-repeated"]
    );
    assert_eq!(
        notes_on_patches(unwhitened_patches(true)),
        ["patches-not-whitened"]
    );
    assert_eq!(
        notes_on_patches(unwhitened_patches(false)),
        ["patches-mean-left-in", "patches-not-whitened"]
    );
}

#[test]
fn settings_far_from_the_band_get_a_note() {
    for (lambda, beta) in [(1e-5, 3.0), (3e-4, 3.0), (1e-4, 0.0)] {
        assert_eq!(
            notes_on(Problem {
                lambda,
                beta,
                ..problems::exercise(10)
            }),
            ["settings-outside-band"]
        );
    }
}
