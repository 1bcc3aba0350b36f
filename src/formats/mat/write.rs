use super::{HEADER_BYTES, VERSION, class, tag};
use crate::formats::{Order, Precision, Text, Variable, array::room_for};

/// A number becomes 1×1 and a vector a column. Whole numbers become doubles, as MATLAB expects.
pub fn write(variables: &[Variable], texts: &[Text]) -> Vec<u8> {
    let title = "MATLAB 5.0 MAT-file, written by sparse-autoencoder";
    let mut file = format!("{title:width$}", width = HEADER_BYTES - 4).into_bytes();
    file.reserve(room_for(variables));
    file.extend(VERSION.to_le_bytes());
    file.extend(b"IM");
    for Text { name, value } in texts {
        let data: Vec<u8> = value.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let body = body(name, class::CHAR, &[1, data.len() / 2], tag::UINT16, &data);
        push_element(&mut file, tag::MATRIX, &body);
    }
    for variable in variables {
        let mut shape = variable.values.shape().to_vec();
        shape.resize(shape.len().max(2), 1);
        let (class, stored_as, data) = match variable.precision {
            Precision::Single => {
                let data = variable.to_bytes(Order::Columns, |value| (value as f32).to_le_bytes());
                (class::SINGLE, tag::SINGLE, data)
            }
            Precision::Integer | Precision::Double => {
                let data = variable.to_bytes(Order::Columns, f64::to_le_bytes);
                (class::DOUBLE, tag::DOUBLE, data)
            }
        };
        let body = body(&variable.name, class, &shape, stored_as, &data);
        push_element(&mut file, tag::MATRIX, &body);
    }
    file
}

fn body(name: &str, class: u32, shape: &[usize], stored_as: u32, data: &[u8]) -> Vec<u8> {
    let sides: Vec<u8> = shape
        .iter()
        .flat_map(|&side| (side as u32).to_le_bytes())
        .collect();
    let mut body = Vec::new();
    push_element(&mut body, tag::UINT32, &u64::from(class).to_le_bytes());
    push_element(&mut body, tag::INT32, &sides);
    push_element(&mut body, tag::INT8, name.as_bytes());
    push_element(&mut body, stored_as, data);
    body
}

fn push_element(bytes: &mut Vec<u8>, tag: u32, data: &[u8]) {
    bytes.reserve(data.len() + 16);
    bytes.extend(tag.to_le_bytes());
    bytes.extend((data.len() as u32).to_le_bytes());
    bytes.extend(data);
    bytes.resize(bytes.len().next_multiple_of(8), 0);
}
