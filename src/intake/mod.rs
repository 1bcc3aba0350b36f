//! What a set of files holds: data, a model, or a learner's workspace.
//!
//! Files do not say what their numbers mean, so each point is a [`Decision`], taken by rule unless
//! [`Choices`] settles it. [`FileContents`] reads one file, and [`combine()`] joins them. Errors are
//! clauses that read well after a file's name.

mod array;
mod bare_theta;
mod channels;
mod combine;
mod context;
mod decision;
mod describe;
mod examples;
mod exports;
mod file;
mod images;
mod labels;
mod likeness;
mod matrix;
pub mod names;
mod packing;
mod photograph;
mod stack;

use std::path::Path;

pub use array::{Rules, read_array};
pub use bare_theta::BareTheta;
pub use combine::{DataReading, Reading, combine};
pub use decision::{Choices, Content, Decision, End, Labels, Whitened};
pub use file::{FileContents, Hints};
pub(crate) use packing::Packing;
pub use photograph::read_photograph;

use crate::error::{Result, error};
use crate::{SavedRun, Source, formats};

/// Larger images are reduced until their shorter side is this long.
pub const SHORTER_SIDE: usize = 512;
/// Pictures up to this many pixels a side are examples already.
const LARGEST_EXAMPLE_SIDE: usize = 32;

/// Reads files from disk, one at a time. `lib/files/read.ts` takes the same steps on a page.
pub fn read_files(paths: &[impl AsRef<Path>], hints: &Hints) -> Result<Reading> {
    let read = |at: usize, hints: &Hints| {
        let name = paths[at].as_ref().display().to_string();
        let parsed = formats::File::open(paths[at].as_ref())?;
        Ok(FileContents::read(&name, &parsed, hints))
    };
    let first = (0..paths.len()).map(|at| read(at, hints));
    let mut files = first.collect::<Result<Vec<_>>>()?;
    let with_model = hints.with_model(&files);
    for at in hints.to_read_again(&files) {
        files[at] = read(at, &with_model)?;
    }
    combine(files, hints)
}

fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>, hints: &Hints) -> Result<Source> {
    let reading = read_files(&Vec::from_iter(paths), hints)?;
    (reading.data.map(|data| data.source)).ok_or_else(|| error!("The files hold no data."))
}

impl Source {
    /// The photographs or arrays in some files, with every decision taken by rule.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        open(paths, &Hints::default())
    }

    /// For [`SavedRun::resume`]: reads the run's own files as they were read for it.
    pub fn open_for(
        run: &SavedRun,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        open(paths, &Hints::default().with_run(run))
    }
}
