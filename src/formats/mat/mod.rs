//! MATLAB's level 5 format, which `save -v6` and `save -v7`, Octave and SciPy write.
//!
//! After a 128-byte header, a file is a row of tagged elements. A variable is a `MATRIX` element,
//! perhaps inside a `COMPRESSED` one, which holds elements for its class, shape, name and numbers.
//! See MathWorks, "MAT-File Format".

mod read;
mod write;

pub(super) use read::{is_version_4, read, recognises};
pub use write::write;

const HEADER_BYTES: usize = 128;
const VERSION: u16 = 0x0100;

/// The types of elements.
mod tag {
    pub const INT8: u32 = 1;
    pub const UINT8: u32 = 2;
    pub const INT16: u32 = 3;
    pub const UINT16: u32 = 4;
    pub const INT32: u32 = 5;
    pub const UINT32: u32 = 6;
    pub const SINGLE: u32 = 7;
    pub const DOUBLE: u32 = 9;
    pub const INT64: u32 = 12;
    pub const UINT64: u32 = 13;
    pub const MATRIX: u32 = 14;
    pub const COMPRESSED: u32 = 15;
    pub const UTF16: u32 = 17;
}

/// The classes of variables.
mod class {
    pub const CHAR: u32 = 4;
    pub const DOUBLE: u32 = 6;
    pub const SINGLE: u32 = 7;
    pub const INT8: u32 = 8;
    pub const UINT64: u32 = 15;
}
