//! Numbers as binary formats store them.

use super::{Error, Precision, Result, array::Numbers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Endian {
    Little,
    Big,
}

/// The type of one stored number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn precision(self) -> Precision {
        match self {
            Self::F64 => Precision::Double,
            Self::F32 | Self::F16 => Precision::Single,
            _ => Precision::Integer,
        }
    }

    /// The first `count` numbers in `bytes`.
    pub fn decode(self, bytes: &[u8], count: usize, endian: Endian) -> Result<Numbers> {
        use Numbers::{Bytes, Doubles, Singles};
        let bytes = bytes.get(..count * self.size()).ok_or(Error::Incomplete)?;
        Ok(match self {
            Self::U8 => Bytes(bytes.to_vec()),
            Self::I8 => Singles(endian.map(bytes, |b| i8::from_le_bytes(b).into())),
            Self::U16 => Singles(endian.map(bytes, |b| u16::from_le_bytes(b).into())),
            Self::I16 => Singles(endian.map(bytes, |b| i16::from_le_bytes(b).into())),
            Self::F16 => Singles(endian.map(bytes, |b| half::f16::from_le_bytes(b).into())),
            Self::F32 => Singles(endian.map(bytes, f32::from_le_bytes)),
            Self::U32 => Doubles(endian.map(bytes, |b| u32::from_le_bytes(b).into())),
            Self::I32 => Doubles(endian.map(bytes, |b| i32::from_le_bytes(b).into())),
            Self::U64 => Doubles(endian.map(bytes, |b| u64::from_le_bytes(b) as f64)),
            Self::I64 => Doubles(endian.map(bytes, |b| i64::from_le_bytes(b) as f64)),
            Self::F64 => Doubles(endian.map(bytes, f64::from_le_bytes)),
        })
    }
}

impl Endian {
    /// Converts each group of `N` bytes, which `convert` is given least significant first.
    pub fn map<const N: usize, T>(self, bytes: &[u8], convert: impl Fn([u8; N]) -> T) -> Vec<T> {
        let groups = bytes.as_chunks::<N>().0.iter();
        groups.map(|&group| convert(self.little(group))).collect()
    }

    /// Takes a 32-bit word off the front of `bytes`.
    pub fn take_word(self, bytes: &mut &[u8]) -> Result<u32> {
        let (&word, rest) = bytes.split_first_chunk().ok_or(Error::Incomplete)?;
        *bytes = rest;
        Ok(u32::from_le_bytes(self.little(word)))
    }

    fn little<const N: usize>(self, mut group: [u8; N]) -> [u8; N] {
        if self == Self::Big {
            group.reverse();
        }
        group
    }
}

/// Takes `length` bytes off the front of `bytes`.
pub(super) fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes.split_off(..length).ok_or(Error::Incomplete)
}
