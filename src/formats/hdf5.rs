//! HDF5: MATLAB's `save -v7.3`, and the top-level datasets of a plain .h5 file.

use hdf5_pure::{DType, Dataset, File};

use super::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text,
    array::Numbers,
    binary::{Element, Endian},
    budget::Budget,
};

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Arrays> {
    let mut found = match bytes.starts_with(b"MATLAB") {
        true => Arrays::from_matlab(),
        false => Arrays::default(),
    };
    let file = File::from_bytes(bytes.to_vec())?;
    for (name, dataset) in file.root().iter_datasets()? {
        read_dataset(&mut found, name, &dataset, budget)?;
    }
    if found.arrays.is_empty() && is_from_octave(bytes) {
        return Err(Error::Unsupported(
            "this is Octave's own kind of HDF5, so save it again with save -v7",
        ));
    }
    Ok(found)
}

/// `save -hdf5` puts each variable in a group with this attribute, so the file would seem empty.
fn is_from_octave(bytes: &[u8]) -> bool {
    const MARK: &[u8] = b"OCTAVE_NEW_FORMAT";
    bytes.windows(MARK.len()).any(|window| window == MARK)
}

fn read_dataset(
    found: &mut Arrays,
    name: String,
    dataset: &Dataset,
    budget: &mut Budget,
) -> Result<()> {
    use DType::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let dtype = dataset.dtype()?;
    let precision = match dtype {
        F64 => Precision::Double,
        F32 => Precision::Single,
        I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 => Precision::Integer,
        DType::Compound(parts) if dataset.shape()? == [1, 1] => {
            if matches!(&parts[..], [(real, F64), (_, F64)] if real == "real") {
                found.arrays.push(StoredArray {
                    name,
                    shape: vec![1, 1],
                    layout: found.order,
                    numbers: Element::F64.decode(&dataset.read_raw()?, 1, Endian::Little)?,
                    precision: Precision::Double,
                });
            }
            return Ok(());
        }
        _ => return Ok(()),
    };
    let attributes = dataset.attrs()?;
    // Such a dataset holds an empty array's shape, or an object's place in a table.
    if attributes.contains_key("MATLAB_empty") || attributes.contains_key("MATLAB_object_decode") {
        return Ok(());
    }
    let mut shape = lengths(dataset.shape()?);
    let count = budget.array(&shape)?;
    budget.unpack(count as u64 * dataset.element_size()?)?;
    // A chunk is unpacked whole, and may be larger than its dataset.
    Budget::default().array(&lengths(dataset.chunk_shape()?.unwrap_or_default()))?;
    let class = attributes.get("MATLAB_class");
    if class.and_then(|class| class.as_str()) == Some("char") {
        let codes: Vec<u16> = dataset
            .read_f32()?
            .iter()
            .map(|&code| code as u16)
            .collect();
        let value = String::from_utf16_lossy(&codes);
        found.texts.push(Text { name, value });
        return Ok(());
    }
    let numbers = match dtype {
        U8 => Numbers::Bytes(exactly(count, dataset.read_u8()?)?),
        F32 | I8 | I16 | U16 => Numbers::Singles(exactly(count, dataset.read_f32()?)?),
        _ => Numbers::Doubles(exactly(count, dataset.read_f64()?)?),
    };
    // HDF5 runs row by row, so MATLAB lists the axes backwards.
    if found.order == Order::Columns {
        shape.reverse();
    }
    found.arrays.push(StoredArray {
        name,
        shape,
        layout: found.order,
        numbers,
        precision,
    });
    Ok(())
}

fn lengths(sides: Vec<u64>) -> Vec<usize> {
    sides
        .into_iter()
        .map(|side| usize::try_from(side).unwrap_or(usize::MAX))
        .collect()
}

fn exactly<T>(count: usize, values: Vec<T>) -> Result<Vec<T>> {
    (values.len() == count)
        .then_some(values)
        .ok_or(Error::Incomplete)
}

impl From<hdf5_pure::Error> for Error {
    fn from(_: hdf5_pure::Error) -> Self {
        Self::Unsupported(
            "this HDF5 or MAT v7.3 file is incomplete, damaged or from before 2008, so save it again with save -v7",
        )
    }
}
