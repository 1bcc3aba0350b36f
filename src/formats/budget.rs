//! Holding a file to the [`super::limits`] before any memory is taken.

use super::error::{Error, Result};
use super::limits::{MAX_NUMBERS, MAX_PIXELS, MAX_UNPACKED_BYTES};

/// NumPy's own limit.
const MAX_AXES: usize = 64;

/// Gives the number of pixels, if a picture may have that many.
pub(super) fn require_pixels(width: u32, height: u32) -> Result<u64> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::damaged("it has no pixels")),
        pixels if pixels > MAX_PIXELS as u64 => Err(Error::TooManyPixels(width, height)),
        pixels => Ok(pixels),
    }
}

/// What a file has used so far. A reader charges it before it allocates.
#[derive(Default)]
pub(super) struct Budget {
    unpacked: usize,
    numbers: usize,
}

impl Budget {
    pub fn unpack(&mut self, bytes: u64) -> Result<usize> {
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > MAX_UNPACKED_BYTES {
            return Err(Error::UnpacksTooLarge);
        }
        Ok(bytes)
    }

    /// Charges for an array of this shape, and gives its length.
    pub fn array(&mut self, shape: &[usize]) -> Result<usize> {
        if shape.len() > MAX_AXES {
            return Err(Error::damaged("an array has too many axes"));
        }
        // An axis of length 0 must not hide absurd others, which would overflow the strides.
        let extent = (shape.iter()).fold(1_usize, |all, &side| all.saturating_mul(side.max(1)));
        self.numbers = self.numbers.saturating_add(extent);
        if self.numbers > MAX_NUMBERS {
            return Err(Error::TooManyNumbers);
        }
        Ok(shape.iter().product())
    }
}
