//! One NumPy array, as `numpy.lib.format` describes it.

use super::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text, Variable,
    binary::{Element, Endian},
    budget::Budget,
    stream::Stream,
};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn read(stream: &mut Stream, budget: &mut Budget) -> Result<Arrays> {
    let mut found = Arrays::default();
    read_into(&mut found, String::new(), stream, budget)?;
    if found.arrays.is_empty() {
        return Err(Error::Unsupported(
            "the array does not hold plain real numbers, so save it again after .astype(float)",
        ));
    }
    Ok(found)
}

/// Adds the array to `found`, unless it holds objects, records, dates or complex numbers.
pub(super) fn read_into(
    found: &mut Arrays,
    name: String,
    stream: &mut Stream,
    budget: &mut Budget,
) -> Result<()> {
    let header = read_header(stream)?;
    let Some(quoted) = field(&header, "descr")?.strip_prefix(['\'', '"']) else {
        return Ok(());
    };
    let description = quoted.split(['\'', '"']).next().unwrap_or_default();
    let endian = match description.starts_with('>') {
        true => Endian::Big,
        false => Endian::Little,
    };
    let code = description.trim_start_matches(['<', '>', '|', '=']);
    let shape = shape(field(&header, "shape")?).ok_or_else(bad_header)?;
    if let Some(element) = element(code) {
        found.arrays.push(StoredArray {
            name,
            numbers: element.decode(stream, budget.array(&shape)?, endian)?,
            shape,
            layout: match field(&header, "fortran_order")?.starts_with("True") {
                true => Order::Columns,
                false => Order::Rows,
            },
            precision: element.precision(),
        });
    } else if code.starts_with('U') && shape.iter().all(|&side| side == 1) {
        let characters = endian.map(&stream.rest()?, |word| {
            char::from_u32(u32::from_le_bytes(word))
        });
        let value = characters
            .into_iter()
            .flatten()
            .filter(|&c| c != '\0')
            .collect();
        found.texts.push(Text { name, value });
    }
    Ok(())
}

fn bad_header() -> Error {
    Error::damaged("the header of a NumPy array is not valid")
}

/// The Python dictionary that describes the array.
fn read_header(stream: &mut Stream) -> Result<String> {
    let length = match stream.next_bytes(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, _]) => Endian::Little.read(stream, 1, u16::from_le_bytes)?[0].into(),
        Some([2 | 3, _]) => Endian::Little.read_word(stream)?,
        _ => return Err(bad_header()),
    };
    Ok(String::from_utf8_lossy(&stream.next_bytes(length as usize)?).into_owned())
}

/// The header from the start of `key`'s value onwards.
fn field<'a>(header: &'a str, key: &str) -> Result<&'a str> {
    let (_, rest) = header.split_once(key).ok_or_else(bad_header)?;
    Ok(rest.split_once(':').ok_or_else(bad_header)?.1.trim_start())
}

fn shape(tuple: &str) -> Option<Vec<usize>> {
    let (sides, _) = tuple.strip_prefix('(')?.split_once(')')?;
    // Python 2 wrote 64 as 64L.
    let sides = sides
        .split(',')
        .map(|side| side.trim().trim_end_matches('L'));
    sides
        .filter(|side| !side.is_empty())
        .map(|side| side.parse().ok())
        .collect()
}

fn element(code: &str) -> Option<Element> {
    Some(match code {
        "u1" | "b1" => Element::U8,
        "i1" => Element::I8,
        "u2" => Element::U16,
        "i2" => Element::I16,
        "u4" => Element::U32,
        "i4" => Element::I32,
        "u8" => Element::U64,
        "i8" => Element::I64,
        "f2" => Element::F16,
        "f4" => Element::F32,
        "f8" => Element::F64,
        _ => return None,
    })
}

/// What goes before the values of a little-endian float32 matrix that runs column by column.
pub fn matrix_header(rows: usize, columns: usize) -> Vec<u8> {
    header("<f4", &[rows, columns], Order::Columns)
}

pub(super) fn write_variable(variable: &Variable) -> Vec<u8> {
    let order = Order::Rows;
    let (code, values) = match variable.precision {
        Precision::Integer => (
            "<i8",
            variable.to_bytes(order, |x| (x as i64).to_le_bytes()),
        ),
        Precision::Single => (
            "<f4",
            variable.to_bytes(order, |x| (x as f32).to_le_bytes()),
        ),
        Precision::Double => ("<f8", variable.to_bytes(order, f64::to_le_bytes)),
    };
    [header(code, variable.values.shape(), order), values].concat()
}

pub(super) fn write_text(text: &str) -> Vec<u8> {
    let mut bytes = header(&format!("<U{}", text.chars().count()), &[], Order::Rows);
    bytes.extend(text.chars().flat_map(|c| u32::from(c).to_le_bytes()));
    bytes
}

fn header(code: &str, shape: &[usize], layout: Order) -> Vec<u8> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let fortran = if layout == Order::Columns {
        "True"
    } else {
        "False"
    };
    let fields = format!("{{'descr': '{code}', 'fortran_order': {fortran}, 'shape': ({sides}), }}");
    // The numbers start at a multiple of 64 bytes, after a newline.
    let prefix = MAGIC.len() + 4;
    let length = (prefix + fields.len() + 1).next_multiple_of(64) - prefix;
    let padded = format!("{fields:width$}\n", width = length - 1);
    [
        MAGIC,
        &[1, 0],
        &(length as u16).to_le_bytes(),
        padded.as_bytes(),
    ]
    .concat()
}
