//! A gzip wrapper round any other format, as on MNIST's files and Octave's `save -zip`.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::{Contents, Result, budget::Budget, limits::MAX_UNPACKED_BYTES, stream::Stream};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";
/// Deflate packs no more bytes than this into one.
const HIGHEST_RATIO: usize = 1032;

/// Lets `read` have what is inside.
pub(super) fn unpack(
    bytes: &[u8],
    budget: &mut Budget,
    read: impl FnOnce(&mut Stream, &mut Budget) -> Result<Contents>,
) -> Result<Contents> {
    // The size in the trailer wraps at 4 GiB and is noise in a file cut short, so it is a hint.
    let stated = bytes.last_chunk().map_or(0, |&end| u32::from_le_bytes(end));
    let possible = bytes.len().saturating_mul(HIGHEST_RATIO);
    let expected = (stated as usize).min(possible).min(MAX_UNPACKED_BYTES);
    let limit = MAX_UNPACKED_BYTES as u64 + 1;
    let mut unpacked = MultiGzDecoder::new(bytes).take(limit);
    let mut stream = Stream::new(&mut unpacked, expected);
    let contents = read(&mut stream, budget);
    // Only its end tells whether it was sound.
    stream.skip(usize::MAX)?;
    drop(stream);
    budget.unpack(limit - unpacked.limit())?;
    contents
}
