//! File formats, one to a file. [`read`] recognises them by content, and checks [`limits`] before
//! it allocates. What the numbers mean is left to [`crate::intake`].

mod array;
mod binary;
mod budget;
mod error;
mod gzip;
mod hdf5;
mod idx;
mod jpeg;
pub mod limits;
pub mod mat;
pub mod npy;
pub mod npz;
mod octave;
pub mod picture;
mod raster;
mod recognise;
pub mod safetensors;
mod stream;
mod table;
mod tiff;
pub mod zip;

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use xxhash_rust::xxh32::Xxh32;

use crate::data::Order;
use crate::error::error;
pub use array::{Arrays, Precision, StoredArray, Text, Variable};
use budget::Budget;
pub use error::{Error, Result};
use limits::MAX_FILE_BYTES;
pub use raster::{Orientation, Raster, Samples};
use recognise::{Format, TELLING_BYTES, recognise};
use stream::Stream;

#[derive(Debug)]
pub enum Contents {
    Picture(Raster),
    Arrays(Arrays),
}

/// A file's bytes. One past the limit is refused unread.
pub(crate) fn load(path: &Path) -> crate::Result<Vec<u8>> {
    check_size(path)?;
    std::fs::read(path).map_err(|cause| unreadable(path, &cause))
}

fn check_size(path: &Path) -> crate::Result<usize> {
    match path.metadata().map_or(0, |file| file.len()) {
        size if size <= MAX_FILE_BYTES as u64 => Ok(size as usize),
        _ => Err(crate::Error::from(Error::FileTooLarge).about(&path.display().to_string())),
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> crate::Error {
    error!("Cannot read {}: {cause}.", path.display())
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::FileTooLarge);
    }
    read_within(&mut Stream::of(bytes), 0, &mut Budget::default())
}

/// What a file holds, or why it cannot be read, and a checksum to know it again by.
pub struct File {
    pub checksum: u32,
    pub contents: Result<Contents>,
}

impl File {
    pub fn parse(bytes: &[u8]) -> Self {
        Self::read(bytes, bytes.len()).expect("memory can be read")
    }

    pub(crate) fn open(path: &Path) -> crate::Result<Self> {
        let size = check_size(path)?;
        let file = std::fs::File::open(path).and_then(|file| Self::read(file, size));
        file.map_err(|cause| unreadable(path, &cause))
    }

    /// Reads about `size` bytes, a piece at a time. Only a failure of `source` is an error here.
    pub fn read(source: impl Read, size: usize) -> io::Result<Self> {
        let mut summed = Summed {
            source: source.take(MAX_FILE_BYTES as u64 + 1),
            sum: Xxh32::new(0),
            failure: None,
        };
        let mut stream = Stream::new(&mut summed, size.min(MAX_FILE_BYTES));
        let contents = read_within(&mut stream, 0, &mut Budget::default());
        let contents = stream.skip(usize::MAX).and(contents);
        drop(stream);
        let file = Self {
            checksum: summed.sum.digest(),
            contents: match summed.source.limit() {
                0 => Err(Error::FileTooLarge),
                _ => contents,
            },
        };
        summed.failure.map_or(Ok(file), Err)
    }
}

/// Sums what passes, and keeps a failure of the disk from being taken for a damaged file.
struct Summed<R> {
    source: R,
    sum: Xxh32,
    failure: Option<io::Error>,
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match self.source.read(buffer) {
            Err(cause) if cause.kind() != io::ErrorKind::Interrupted => {
                self.failure = Some(cause);
                0
            }
            read => read?,
        };
        self.sum.update(&buffer[..length]);
        Ok(length)
    }
}

impl Contents {
    /// The numeric arrays. A format that has no names gives a single one, whose name is empty.
    pub fn into_variables(self) -> Result<Vec<Variable>> {
        match self {
            Self::Arrays(found) => Ok(found
                .arrays
                .into_iter()
                .map(StoredArray::into_variable)
                .collect()),
            Self::Picture(_) => Err(Error::Unsupported(
                "this is a picture, not a file of arrays",
            )),
        }
    }
}

pub fn read_variables(bytes: &[u8]) -> Result<Vec<Variable>> {
    read(bytes)?.into_variables()
}

/// Some servers gzip a .gz file again. More layers than that are a file that unpacks to itself.
const MAX_GZIP_LAYERS: usize = 2;

fn read_within(stream: &mut Stream, gzip_layers: usize, budget: &mut Budget) -> Result<Contents> {
    // Whatever opens with a byte order mark is text, and the readers of text take UTF-8.
    if Encoding::for_bom(&stream.peek(3)?).is_none() {
        return read_format(stream, gzip_layers, budget);
    }
    let bytes = stream.rest()?;
    let text = UTF_8.decode(&bytes).0;
    read_format(&mut Stream::of(text.as_bytes()), gzip_layers, budget)
}

fn read_format(stream: &mut Stream, gzip_layers: usize, budget: &mut Budget) -> Result<Contents> {
    let arrays = match recognise(&stream.peek(TELLING_BYTES)?)? {
        Format::Gzip if gzip_layers == MAX_GZIP_LAYERS => {
            Err(Error::damaged("it is gzipped over and over"))
        }
        Format::Gzip => {
            return gzip::unpack(&stream.rest()?, budget, |inside, budget| {
                read_within(inside, gzip_layers + 1, budget)
            });
        }
        Format::Picture(format) => {
            return picture::read(&stream.rest()?, format, budget).map(Contents::Picture);
        }
        Format::Tiff => return tiff::read(&stream.rest()?, budget).map(Contents::Picture),
        Format::Npy => npy::read(stream, budget),
        Format::Npz => npz::read(&stream.rest()?, budget),
        Format::Mat => mat::read(stream, budget),
        Format::Hdf5 => hdf5::read(stream.rest()?, budget),
        Format::Idx => idx::read(stream, budget),
        Format::Octave => octave::read(&stream.rest()?, budget),
        Format::Table => table::read(stream, budget),
    };
    arrays.map(Contents::Arrays)
}
