//! A gzip wrapper round any other format, as on MNIST's files and Octave's `save -zip`.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::{Result, budget::Budget, limits::MAX_UNPACKED_BYTES};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

pub(super) fn unpack(bytes: &[u8], budget: &mut Budget) -> Result<Vec<u8>> {
    // The size in the trailer wraps at 4 GiB and is noise in a file cut short, so measure it.
    let mut measured = MultiGzDecoder::new(bytes).take(MAX_UNPACKED_BYTES as u64 + 1);
    let size = budget.unpack(io::copy(&mut measured, &mut io::sink())?)?;
    let mut unpacked = vec![0; size];
    MultiGzDecoder::new(bytes).read_exact(&mut unpacked)?;
    Ok(unpacked)
}
