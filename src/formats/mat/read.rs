use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::{HEADER_BYTES, VERSION, class, tag};
use crate::formats::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text,
    binary::{Element, Endian},
    budget::Budget,
    stream::Stream,
};

const COMPLEX_FLAG: u32 = 0x0800;

fn endian(bytes: &[u8]) -> Option<Endian> {
    match *bytes.get(HEADER_BYTES - 4..HEADER_BYTES)? {
        [a, b, b'I', b'M'] if u16::from_le_bytes([a, b]) == VERSION => Some(Endian::Little),
        [a, b, b'M', b'I'] if u16::from_be_bytes([a, b]) == VERSION => Some(Endian::Big),
        _ => None,
    }
}

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"MATLAB 5.0 MAT-file") || endian(bytes).is_some()
}

/// Version 4 has no signature: it opens with a type, a shape, a complex flag and a name.
pub fn is_version_4(bytes: &[u8]) -> bool {
    let Some((head, rest)) = bytes.split_at_checked(20) else {
        return false;
    };
    [Endian::Little, Endian::Big].into_iter().any(|endian| {
        matches!(
            endian.map(head, u32::from_le_bytes)[..],
            [0..=4052, _, _, 0 | 1, length @ 2..=64] if rest.get(length as usize - 1) == Some(&0)
        )
    })
}

pub fn read(stream: &mut Stream, budget: &mut Budget) -> Result<Arrays> {
    let header = stream.next_bytes(HEADER_BYTES)?;
    let mut reader = Reader {
        endian: endian(&header).ok_or_else(|| Error::damaged("its header is not valid"))?,
        budget,
        found: Arrays::from_matlab(),
    };
    while !stream.is_at_end()? {
        let tag = reader.tag(stream)?;
        stream.within(tag.length, |body| match tag.holds {
            tag::MATRIX => match reader.kind(body)? {
                Some(kind) => reader.variable(kind, body),
                None => Ok(()),
            },
            tag::COMPRESSED => reader.compressed_variable(body),
            _ => Err(Error::damaged("it holds something that is not a variable")),
        })?;
        stream.skip(tag.padding)?;
    }
    Ok(reader.found)
}

/// What opens an element: the type of its data, their bytes, and the spare bytes after them.
struct Tag {
    holds: u32,
    length: usize,
    padding: usize,
}

/// What a variable holds, if it is something that we read.
enum Kind {
    Text,
    Numbers(Precision),
    /// Read, as its real part, only if it is a single number.
    Complex,
}

struct Reader<'a> {
    endian: Endian,
    budget: &'a mut Budget,
    found: Arrays,
}

impl Reader<'_> {
    fn tag(&self, stream: &mut Stream) -> Result<Tag> {
        let first = self.endian.read_word(stream)?;
        // Up to four bytes of data may share eight with their tag.
        let (holds, length, unit) = match first >> 16 {
            0 if first == tag::COMPRESSED => (first, self.endian.read_word(stream)?, 1),
            0 => (first, self.endian.read_word(stream)?, 8),
            length @ 1..=4 => (first & 0xffff, length, 4),
            _ => return Err(Error::damaged("a tag is not valid")),
        };
        Ok(Tag {
            holds,
            length: length as usize,
            padding: (length.wrapping_neg() % unit) as usize,
        })
    }

    /// The data of the next element, which says something about a variable and so is short.
    fn element(&self, stream: &mut Stream) -> Result<Vec<u8>> {
        const MOST_BYTES: usize = 1 << 16;
        let tag = self.tag(stream)?;
        if tag.length > MOST_BYTES {
            return Err(Error::damaged("a tag is not valid"));
        }
        let data = stream.next_bytes(tag.length)?;
        stream.skip(tag.padding).map(|_| data)
    }

    /// Reads the first element of a variable, which gives its class.
    fn kind(&self, body: &mut Stream) -> Result<Option<Kind>> {
        if body.is_at_end()? {
            return Ok(None);
        }
        let flags = (self.endian).read_word(&mut Stream::of(&self.element(body)?))?;
        Ok(match flags & 0xff {
            class::DOUBLE | class::SINGLE if flags & COMPLEX_FLAG != 0 => Some(Kind::Complex),
            _ if flags & COMPLEX_FLAG != 0 => None,
            class::CHAR => Some(Kind::Text),
            class::DOUBLE => Some(Kind::Numbers(Precision::Double)),
            class::SINGLE => Some(Kind::Numbers(Precision::Single)),
            class::INT8..=class::UINT64 => Some(Kind::Numbers(Precision::Integer)),
            _ => None,
        })
    }

    /// Unpacks only as far as the class, unless the variable is one that we read.
    fn compressed_variable(&mut self, packed: &mut Stream) -> Result<()> {
        let mut stream = Stream::new(ZlibDecoder::new(packed), 0);
        let Tag { length, .. } = self.tag(&mut stream)?;
        let kind = match length {
            0 => None,
            _ => self.kind(&mut stream)?,
        };
        let Some(kind) = kind else {
            return Ok(());
        };
        let length = self.budget.unpack(length as u64)?;
        let mut body = Stream::new(stream.take(length as u64), length);
        let outcome = self.variable(kind, &mut body);
        // That allows a little more than is left, so that the stream ends and its checksum is tested.
        body.skip(length).and(outcome)
    }

    /// Reads what follows the class.
    fn variable(&mut self, kind: Kind, body: &mut Stream) -> Result<()> {
        let sides = self.element(body)?;
        let shape = (self.endian).map(&sides, |word| u32::from_le_bytes(word) as usize);
        let name = String::from_utf8_lossy(&self.element(body)?).into_owned();
        // MATLAB keeps the insides of objects and function handles in a variable with no name.
        if name.is_empty() {
            return Ok(());
        }
        let data = self.tag(body)?;
        let precision = match kind {
            Kind::Numbers(precision) => precision,
            Kind::Complex if shape == [1, 1] => Precision::Double,
            Kind::Complex => return Ok(()),
            Kind::Text => {
                let bytes = body.next_bytes(data.length)?;
                let value = match data.holds {
                    tag::UINT16 | tag::UTF16 => {
                        String::from_utf16_lossy(&self.endian.map(&bytes, u16::from_le_bytes))
                    }
                    _ => String::from_utf8_lossy(&bytes).into_owned(),
                };
                self.found.texts.push(Text { name, value });
                return Ok(());
            }
        };
        // Doubles that are all small and whole are stored in a narrower type.
        let element = element_type(data.holds)?;
        let count = self.budget.array(&shape)?;
        if data.length != count * element.size() {
            return Err(Error::damaged(
                "a variable does not have the size that it states",
            ));
        }
        self.found.arrays.push(StoredArray {
            name,
            shape,
            layout: Order::Columns,
            numbers: element.decode(body, count, self.endian)?,
            precision,
        });
        Ok(())
    }
}

fn element_type(stored_as: u32) -> Result<Element> {
    Ok(match stored_as {
        tag::INT8 => Element::I8,
        tag::UINT8 => Element::U8,
        tag::INT16 => Element::I16,
        tag::UINT16 => Element::U16,
        tag::INT32 => Element::I32,
        tag::UINT32 => Element::U32,
        tag::SINGLE => Element::F32,
        tag::DOUBLE => Element::F64,
        tag::INT64 => Element::I64,
        tag::UINT64 => Element::U64,
        _ => return Err(Error::damaged("a variable has an unknown type of number")),
    })
}
