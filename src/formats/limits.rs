//! How much one file may hold. All of MNIST as doubles (440 MB) fits, and so does a phone's
//! 108-megapixel photograph.

pub const MAX_FILE_BYTES: usize = 512 << 20;
pub const MAX_UNPACKED_BYTES: usize = 512 << 20;
pub const MAX_NUMBERS: usize = 100_000_000;
pub const MAX_PIXELS: usize = 120_000_000;
