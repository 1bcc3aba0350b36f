//! File formats, one to a file. [`read`] recognises them by content, and checks [`limits`] before
//! it allocates. What the numbers mean is left to [`crate::intake`].

mod array;
mod binary;
mod error;
mod gzip;
#[cfg(feature = "all-formats")]
mod hdf5;
mod idx;
mod jpeg;
pub mod limits;
pub mod mat;
pub mod npy;
pub mod npz;
mod octave;
pub mod picture;
#[cfg(feature = "all-formats")]
mod rare_tiff;
mod recognise;
mod table;

pub use array::{Arrays, Order, Precision, StoredArray, Text, Variable};
pub use error::{Error, Result};
use limits::{Budget, MAX_FILE_BYTES};
use picture::Raster;
use recognise::{Format, recognise};

#[derive(Debug)]
pub enum Contents {
    Picture(Raster),
    Arrays(Arrays),
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::FileTooLarge);
    }
    read_within(bytes, 0, &mut Budget::default())
}

/// The numeric arrays of a file in any array format. One that has no names gives a single array,
/// whose name is empty.
pub fn read_variables(bytes: &[u8]) -> Result<Vec<Variable>> {
    match read(bytes)? {
        Contents::Arrays(found) => Ok(found.arrays.iter().map(StoredArray::to_variable).collect()),
        Contents::Picture(_) => Err(Error::Unsupported(
            "this is a picture, not a file of arrays",
        )),
    }
}

/// Some servers gzip a .gz file again. More layers than that are a file that unpacks to itself.
const MAX_GZIP_LAYERS: usize = 2;

fn read_within(bytes: &[u8], gzip_layers: usize, budget: &mut Budget) -> Result<Contents> {
    let arrays = match recognise(bytes)? {
        Format::Gzip if gzip_layers == MAX_GZIP_LAYERS => {
            Err(Error::damaged("it is gzipped over and over"))
        }
        Format::Gzip => return read_within(&gzip::unpack(bytes, budget)?, gzip_layers + 1, budget),
        Format::Picture(format) => {
            return picture::read(bytes, format, budget).map(Contents::Picture);
        }
        Format::Npy => npy::read(bytes, budget),
        Format::Npz => npz::read(bytes, budget),
        Format::Mat => mat::read(bytes, budget),
        #[cfg(feature = "all-formats")]
        Format::Hdf5 => hdf5::read(bytes, budget),
        #[cfg(not(feature = "all-formats"))]
        Format::Hdf5 => Err(Error::ReaderAbsent("MAT v7.3 and HDF5")),
        Format::Idx => idx::read(bytes, budget),
        Format::Octave => octave::read(bytes, budget),
        Format::Table => table::read(bytes, budget),
    };
    arrays.map(Contents::Arrays)
}
