//! Numbers as binary formats store them.

use std::io::Read;

use half::f16;

use super::stream::Stream;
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

    /// The next `count` numbers.
    pub fn decode(self, from: &mut Stream, count: usize, endian: Endian) -> Result<Numbers> {
        use Numbers::{Bytes, Doubles, Singles};
        Ok(match self {
            Self::U8 => Bytes(from.next_bytes(count)?),
            Self::I8 => Singles(endian.read(from, count, |b| i8::from_le_bytes(b).into())?),
            Self::U16 => Singles(endian.read(from, count, |b| u16::from_le_bytes(b).into())?),
            Self::I16 => Singles(endian.read(from, count, |b| i16::from_le_bytes(b).into())?),
            Self::F16 => Singles(endian.read(from, count, |b| f16::from_le_bytes(b).into())?),
            Self::F32 => Singles(endian.read(from, count, f32::from_le_bytes)?),
            Self::U32 => Doubles(endian.read(from, count, |b| u32::from_le_bytes(b).into())?),
            Self::I32 => Doubles(endian.read(from, count, |b| i32::from_le_bytes(b).into())?),
            Self::U64 => Doubles(endian.read(from, count, |b| u64::from_le_bytes(b) as f64)?),
            Self::I64 => Doubles(endian.read(from, count, |b| i64::from_le_bytes(b) as f64)?),
            Self::F64 => Doubles(endian.read(from, count, f64::from_le_bytes)?),
        })
    }
}

impl Endian {
    /// Converts each group of `N` bytes, which `convert` is given least significant first.
    pub fn map<const N: usize, T>(self, bytes: &[u8], convert: impl Fn([u8; N]) -> T) -> Vec<T> {
        let groups = bytes.as_chunks::<N>().0.iter();
        groups.map(|&group| convert(self.little(group))).collect()
    }

    /// The same for the next `count` groups of a stream.
    pub fn read<const N: usize, T>(
        self,
        from: &mut Stream,
        count: usize,
        convert: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        const AT_ONCE: usize = 4096;
        let mut values = Vec::with_capacity(count.min(from.expected_bytes / N));
        let mut groups = vec![[0; N]; count.min(AT_ONCE)];
        while values.len() < count {
            groups.truncate(count - values.len());
            from.read_exact(groups.as_flattened_mut())?;
            if self == Self::Big {
                groups.iter_mut().for_each(|group| group.reverse());
            }
            values.extend(groups.iter().map(|&group| convert(group)));
        }
        Ok(values)
    }

    pub fn read_word(self, from: &mut Stream) -> Result<u32> {
        Ok(self.read(from, 1, u32::from_le_bytes)?[0])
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
