//! Why right code may still learn no edges. None of this changes a verdict.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView2, Axis, s};

use super::Note;
use super::rounding::norm;
use crate::model::{Decoder, Penalties};

/// Statistics of fewer patches than this depend on the draw.
const ENOUGH_PATCHES: usize = 50;

pub fn patch_notes(x: ArrayView2<f64>, decoder: Decoder, settings: Option<Penalties>) -> Vec<Note> {
    let mut notes = Vec::from_iter(repeats(x));
    if decoder == Decoder::Linear {
        return notes;
    }
    notes.extend(range(x));
    // The rest holds for square patches of photographs, not for digits on a blank background.
    let side = x.nrows().isqrt();
    let blank = x.iter().filter(|&&value| value == 0.0).count();
    if side >= 6 && side * side == x.nrows() && 2 * blank < x.len() {
        let means = x.mean_axis(Axis(0)).expect("a patch has pixels");
        let centred = &x - &means;
        notes.extend(mean_left_in(means.to_vec(), &centred));
        notes.extend(not_whitened(&centred, side));
        notes.extend(settings.and_then(outside_band));
    }
    notes
}

fn repeats(x: ArrayView2<f64>) -> Option<Note> {
    let bits = |column: ndarray::ArrayView1<f64>| column.mapv(f64::to_bits).to_vec();
    let distinct = x
        .columns()
        .into_iter()
        .map(bits)
        .collect::<HashSet<_>>()
        .len();
    let count = x.ncols();
    (10 * distinct < 9 * count).then(|| {
        Note::new(
            "patches-repeated",
            format!("Patches are repeated: there are {count}, and the number of different ones is {distinct}. Draw a new image and place for each."),
        )
    })
}

fn range(x: ArrayView2<f64>) -> Option<Note> {
    let low = x.fold(f64::INFINITY, |low, &value| low.min(value));
    let high = x.fold(low, |high, &value| high.max(value));
    (low < 0.0 || high > 1.0).then(|| {
        Note::new(
            "patches-out-of-range",
            format!("The patches run from {low:.2} to {high:.2}, but a sigmoid output stays between 0 and 1. The exercise's normalizeData maps them to [0.1, 0.9]."),
        )
    })
}

/// Clipping moves the mean of a few patches, so this looks at the typical one.
fn mean_left_in(mut means: Vec<f64>, centred: &Array2<f64>) -> Option<Note> {
    let median = |values: &mut [f64]| {
        *values
            .select_nth_unstable_by(values.len() / 2, f64::total_cmp)
            .1
    };
    let middle = median(&mut means);
    let mut offsets: Vec<_> = means.iter().map(|mean| (mean - middle).abs()).collect();
    let contrast = norm(centred) / (centred.len() as f64).sqrt();
    let threshold = if means.len() < ENOUGH_PATCHES {
        0.2
    } else {
        0.02
    };
    (median(&mut offsets) > threshold * contrast).then(|| {
        Note::new(
            "patches-mean-left-in",
            "The patches differ in mean brightness, so units will be spent on that. Subtract each patch's own mean.",
        )
    })
}

/// Pixels two apart are alike in a photograph, and unrelated or opposed once it is whitened.
fn not_whitened(centred: &Array2<f64>, side: usize) -> Option<Note> {
    let mut product = 0.0;
    for line in centred.axis_chunks_iter(Axis(0), side) {
        product += (&line.slice(s![2.., ..]) * &line.slice(s![..-2, ..])).sum();
    }
    let correlation = product / norm(centred).powi(2) * side as f64 / (side - 2) as f64;
    (centred.ncols() >= ENOUGH_PATCHES && correlation > 0.13).then(|| {
        Note::new(
            "patches-not-whitened",
            format!("The patches do not look whitened: pixels two apart have a correlation of {correlation:.2}. Cut them from IMAGES.mat, or whiten the images first."),
        )
    })
}

fn outside_band(
    Penalties {
        lambda, beta, rho, ..
    }: Penalties,
) -> Option<Note> {
    let ratio = lambda / rho;
    let text = if beta == 0.0 {
        "With β = 0 nothing asks for sparsity, and the filters stay noise.".into()
    } else if ratio > 0.02 {
        format!(
            "λ/ρ is {ratio:.3}. Edges form near 0.01; above about 0.02 the weights collapse to zero."
        )
    } else if ratio < 0.002 {
        format!("λ/ρ is {ratio:.4}. Edges form near 0.01; far below it the filters stay noise.")
    } else {
        return None;
    };
    Some(Note::new("settings-outside-band", text))
}
