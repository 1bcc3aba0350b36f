//! What is saved beside a model, and so comes back with it, but is no data.

use super::file::{FileContents, Hints};
use crate::data::{Fingerprint, Source};
use crate::error::error;
use crate::formats::{Arrays, Raster, Samples};
use crate::run::HISTORY_COLUMNS;

/// Takes a model's filters out of the data, and its training matrix if its own files are all there.
/// It gives the reasons.
pub(super) fn leave_out(files: &mut [FileContents], hints: &Hints) -> Vec<String> {
    let is_there = |sum: &u32| files.iter().any(|file| file.checksum == *sum);
    let has_own = (hints.provenance.as_ref()).is_some_and(|own| own.files.iter().all(is_there));
    let is_matrix = |source: &Source| match (source, hints.fingerprint) {
        (Source::Examples { examples, .. }, Some(own)) => own.matches(Fingerprint::of(examples)),
        _ => false,
    };
    let mut reasons = Vec::new();
    for file in files
        .iter_mut()
        .filter(|file| hints.knowing(file.checksum).is_none())
    {
        let tiles = file.mosaic.zip(hints.hidden);
        let why = if tiles.is_some_and(|(mosaic, hidden)| shows_filters(mosaic, hidden)) {
            error!("it is a picture of the model's filters")
        } else if has_own
            && file
                .part
                .as_ref()
                .is_some_and(|part| is_matrix(&part.source))
        {
            error!("it is the model's training matrix, whose own files are here")
        } else {
            continue;
        };
        (file.photograph, file.part) = (None, None);
        reasons.push(why.about(&file.name).0);
    }
    reasons
}

/// Its last column holds words, which a table leaves out.
pub(super) fn is_history(file: &Arrays) -> bool {
    let numeric = HISTORY_COLUMNS.trim_end_matches(",event");
    file.headings.join(",") == numeric
}

/// The columns and rows of tiles, if white lines cut the picture into several.
pub(super) fn mosaic_of(raster: &Raster) -> Option<[usize; 2]> {
    let (width, height, channels) = (raster.width, raster.height, raster.channels);
    let Samples::Bytes(samples) = &raster.samples else {
        return None;
    };
    let is_white = |x: usize, y: usize| {
        let pixel = &samples[(y * width + x) * channels..][..channels];
        pixel.iter().all(|&sample| sample == u8::MAX)
    };
    let columns = tiles((0..width).map(|x| (0..height).all(|y| is_white(x, y))))?;
    let rows = tiles((0..height).map(|y| (0..width).all(|x| is_white(x, y))))?;
    (columns * rows > 1).then_some([columns, rows])
}

/// The number of stretches between gaps, if they are all alike and have no margin.
fn tiles(is_gap: impl Iterator<Item = bool>) -> Option<usize> {
    let is_gap = Vec::from_iter(is_gap);
    let stretches = Vec::from_iter(is_gap.chunk_by(|one, next| one == next));
    let is_regular = stretches.windows(3).all(|three| three[0] == three[2]);
    let has_margin = *is_gap.first()? || *is_gap.last()?;
    (is_regular && !has_margin).then_some(stretches.len().div_ceil(2))
}

/// Whether a mosaic has a tile for each unit, and no row to spare.
fn shows_filters([columns, rows]: [usize; 2], hidden: usize) -> bool {
    hidden.div_ceil(columns) == rows && columns.abs_diff(rows) <= 1
}
