//! MNIST's format: two zero bytes, a type, a count of axes, their lengths, then the numbers.

use super::{
    Arrays, Error, Order, Result, StoredArray,
    binary::{Element, Endian},
    budget::Budget,
    stream::Stream,
};

fn header(bytes: &[u8]) -> Option<(Element, u8)> {
    let &[0, 0, code, axes @ 1..=4, ..] = bytes else {
        return None;
    };
    let element = match code {
        0x08 => Element::U8,
        0x09 => Element::I8,
        0x0b => Element::I16,
        0x0c => Element::I32,
        0x0d => Element::F32,
        0x0e => Element::F64,
        _ => return None,
    };
    Some((element, axes))
}

pub(super) fn recognises(bytes: &[u8]) -> bool {
    header(bytes).is_some()
}

pub(super) fn read(stream: &mut Stream, budget: &mut Budget) -> Result<Arrays> {
    let (element, axes) = header(&stream.next_bytes(4)?).ok_or(Error::Unknown)?;
    let shape = Endian::Big.read(stream, axes.into(), |word| {
        u32::from_le_bytes(word) as usize
    })?;
    let array = StoredArray {
        name: String::new(),
        numbers: element.decode(stream, budget.array(&shape)?, Endian::Big)?,
        shape,
        layout: Order::Rows,
        precision: element.precision(),
    };
    Ok(Arrays {
        arrays: vec![array],
        ..Arrays::default()
    })
}
