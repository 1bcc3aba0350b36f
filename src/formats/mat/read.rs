use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::{HEADER_BYTES, VERSION, class, tag};
use crate::formats::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text,
    binary::{Element, Endian, take},
    budget::Budget,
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

pub fn read(mut bytes: &[u8], budget: &mut Budget) -> Result<Arrays> {
    let header = take(&mut bytes, HEADER_BYTES)?;
    let mut reader = Reader {
        endian: endian(header).ok_or_else(|| Error::damaged("its header is not valid"))?,
        budget,
        found: Arrays::from_matlab(),
    };
    while !bytes.is_empty() {
        match reader.element(&mut bytes)? {
            (tag::MATRIX, body) => reader.variable(body)?,
            (tag::COMPRESSED, packed) => reader.compressed_variable(packed)?,
            _ => return Err(Error::damaged("it holds something that is not a variable")),
        }
    }
    Ok(reader.found)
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
    /// Takes an element off the front of `bytes`, and gives its type and its data.
    fn element<'a>(&self, bytes: &mut &'a [u8]) -> Result<(u32, &'a [u8])> {
        let first = self.endian.take_word(bytes)?;
        // Up to four bytes of data may share eight with their tag.
        if first >> 16 != 0 {
            let data = take(bytes, 4)?.get(..(first >> 16) as usize);
            return Ok((
                first & 0xffff,
                data.ok_or_else(|| Error::damaged("a tag is not valid"))?,
            ));
        }
        let length = self.endian.take_word(bytes)? as usize;
        let data = take(bytes, length)?;
        if first != tag::COMPRESSED {
            let padding = length.next_multiple_of(8) - length;
            *bytes = bytes.get(padding..).unwrap_or_default();
        }
        Ok((first, data))
    }

    /// Takes the first element of a variable, which gives its class.
    fn kind(&self, body: &mut &[u8]) -> Result<Option<Kind>> {
        if body.is_empty() {
            return Ok(None);
        }
        let flags = self.endian.take_word(&mut self.element(body)?.1)?;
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
    fn compressed_variable(&mut self, packed: &[u8]) -> Result<()> {
        const TAG_BYTES: usize = 8;
        const CLASS_BYTES: u64 = 16;
        let mut stream = ZlibDecoder::new(packed);
        let mut head = [0; TAG_BYTES];
        stream.read_exact(&mut head)?;
        let length = u64::from(self.endian.take_word(&mut &head[4..])?);
        let mut body = Vec::new();
        stream.by_ref().take(CLASS_BYTES).read_to_end(&mut body)?;
        if self.kind(&mut &body[..])?.is_none() {
            return Ok(());
        }
        body.reserve_exact(self.budget.unpack(length)?);
        // This allows a little more than is left, so that the stream ends and its checksum is tested.
        stream.take(length).read_to_end(&mut body)?;
        self.variable(&body)
    }

    fn variable(&mut self, mut body: &[u8]) -> Result<()> {
        let Some(kind) = self.kind(&mut body)? else {
            return Ok(());
        };
        let sides = self.element(&mut body)?.1;
        let shape = self
            .endian
            .map(sides, |word| u32::from_le_bytes(word) as usize);
        let name = String::from_utf8_lossy(self.element(&mut body)?.1).into_owned();
        // MATLAB keeps the insides of objects and function handles in a variable with no name.
        if name.is_empty() {
            return Ok(());
        }
        let (stored_as, data) = self.element(&mut body)?;
        let precision = match kind {
            Kind::Numbers(precision) => precision,
            Kind::Complex if shape == [1, 1] => Precision::Double,
            Kind::Complex => return Ok(()),
            Kind::Text => {
                let value = match stored_as {
                    tag::UINT16 | tag::UTF16 => {
                        String::from_utf16_lossy(&self.endian.map(data, u16::from_le_bytes))
                    }
                    _ => String::from_utf8_lossy(data).into_owned(),
                };
                self.found.texts.push(Text { name, value });
                return Ok(());
            }
        };
        // Doubles that are all small and whole are stored in a narrower type.
        let element = element_type(stored_as)?;
        let count = self.budget.array(&shape)?;
        if data.len() != count * element.size() {
            return Err(Error::damaged(
                "a variable does not have the size that it states",
            ));
        }
        self.found.arrays.push(StoredArray {
            name,
            shape,
            layout: Order::Columns,
            numbers: element.decode(data, count, self.endian)?,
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
