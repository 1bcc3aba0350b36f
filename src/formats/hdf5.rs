//! HDF5: MATLAB's `save -v7.3`, and the top-level datasets of a plain .h5 file.

use hdf5_pure::{DType, Dataset, Datatype, DatatypeByteOrder, File, FilterId, FormatError, Layout};

use super::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text,
    array::Numbers,
    binary::{Element, Endian},
    budget::Budget,
    stream::Stream,
};

pub(super) fn read(bytes: Vec<u8>, budget: &mut Budget) -> Result<Arrays> {
    let mut found = match bytes.starts_with(b"MATLAB") {
        true => Arrays::from_matlab(),
        false => Arrays::default(),
    };
    let file = File::from_bytes(bytes)?;
    for (name, dataset) in file.root().iter_datasets()? {
        if let Some(cause) = obstacle(&dataset) {
            return Err(Error::Invalid(format!(
                "its dataset {name:?} {cause}, which cannot be read here, so convert it in Python with numpy.save(\"data.npy\", h5py.File(path)[{name:?}][:].astype(\"float32\"))"
            )));
        }
        read_dataset(&mut found, name, &dataset, budget)?;
    }
    if found.arrays.is_empty() && is_from_octave(file.as_bytes()) {
        return Err(Error::Unsupported(
            "this is Octave's own kind of HDF5, so save it again with save -v7",
        ));
    }
    // In MATLAB's files groups are structs and cells, which a workspace is full of.
    if found.order == Order::Rows {
        let note =
            |group| format!("its group {group:?} was not read, only the datasets at the top");
        found
            .notes
            .extend(file.root().groups()?.into_iter().take(1).map(note));
    }
    Ok(found)
}

/// `save -hdf5` puts each variable in a group with this attribute, so the file would seem empty.
fn is_from_octave(bytes: &[u8]) -> bool {
    const MARK: &[u8] = b"OCTAVE_NEW_FORMAT";
    bytes.windows(MARK.len()).any(|window| window == MARK)
}

/// What keeps the library from reading a sound matrix. Passing over it would leave the file's
/// lesser arrays to be taken for the data.
fn obstacle(dataset: &Dataset) -> Option<String> {
    use FilterId::{Deflate, Fletcher32, Lzf, ScaleOffset, Shuffle};
    let is_odd_float = match dataset.datatype().ok()? {
        float @ Datatype::FloatingPoint(_) => {
            ![4, 8].contains(&float.type_size()) && raw_element(&float).is_none()
        }
        Datatype::FixedPoint(_) | Datatype::Enumeration { .. } | Datatype::BitField(_) => false,
        _ => return None,
    };
    let mut filters = dataset.filters().ok()?.into_iter();
    let filter =
        filters.find(|one| ![Deflate, Fletcher32, Lzf, ScaleOffset, Shuffle].contains(one));
    Some(match (filter, dataset.layout()) {
        _ if is_odd_float && dataset.shape().ok()?.len() > 1 => {
            "holds floats other than float16, float32 and float64".into()
        }
        (Some(FilterId::Szip), _) => "is compressed with szip".into(),
        (Some(other), _) => format!("is compressed with filter {}", other.get()),
        (_, Ok(Layout::Virtual)) => "is virtual".into(),
        (_, Err(hdf5_pure::Error::Format(FormatError::InvalidLayoutVersion(5)))) => {
            "is compressed in the layout of HDF5 2.0 (libver=\"latest\")".into()
        }
        _ => return None,
    })
}

/// The types that the library gives only as bytes: float16, and the booleans of h5py and PyTables.
fn raw_element(datatype: &Datatype) -> Option<(Element, Endian)> {
    const HALF_EXPONENT_BITS: u8 = 5;
    match (datatype, datatype.type_size()) {
        (Datatype::FloatingPoint(float), 2)
            if float.layout().exponent_size() == HALF_EXPONENT_BITS =>
        {
            let is_big = float.byte_order() == DatatypeByteOrder::BigEndian;
            Some((
                Element::F16,
                if is_big { Endian::Big } else { Endian::Little },
            ))
        }
        (Datatype::Enumeration { members, .. }, 1) => {
            let names = members.iter().map(|member| member.name.as_str());
            names
                .eq(["FALSE", "TRUE"])
                .then_some((Element::U8, Endian::Little))
        }
        (Datatype::BitField(_), 1) => Some((Element::U8, Endian::Little)),
        _ => None,
    }
}

fn read_dataset(
    found: &mut Arrays,
    name: String,
    dataset: &Dataset,
    budget: &mut Budget,
) -> Result<()> {
    use DType::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let dtype = dataset.dtype()?;
    let raw = raw_element(&dataset.datatype()?);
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
                    numbers: Element::F64.decode(
                        &mut Stream::of(&dataset.read_raw()?),
                        1,
                        Endian::Little,
                    )?,
                    precision: Precision::Double,
                });
            }
            return Ok(());
        }
        _ => match raw {
            Some((element, _)) => element.precision(),
            None => return Ok(()),
        },
    };
    let attributes = dataset.attrs()?;
    // Such a dataset holds an empty array's shape, or an object's place in a table.
    if attributes.contains_key("MATLAB_empty") || attributes.contains_key("MATLAB_object_decode") {
        return Ok(());
    }
    let mut shape = lengths(dataset.shape()?);
    // h5py.Empty has a type but no value, and the shape of a single number.
    if shape.is_empty() && dataset.read_raw()?.is_empty() {
        return Ok(());
    }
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
    let numbers = match (raw, dtype) {
        (Some((element, endian)), _) => {
            element.decode(&mut Stream::of(&dataset.read_raw()?), count, endian)?
        }
        (_, U8) => Numbers::Bytes(exactly(count, dataset.read_u8()?)?),
        (_, F32 | I8 | I16 | U16) => Numbers::Singles(exactly(count, dataset.read_f32()?)?),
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
    fn from(error: hdf5_pure::Error) -> Self {
        use hdf5_pure::Error::Format;
        Self::Unsupported(match error {
            Format(FormatError::TruncatedFile { .. }) => return Self::Incomplete,
            Format(FormatError::InvalidLayoutVersion(1 | 2)) => {
                "this HDF5 or MAT v7.3 file is in a layout from before 2008, so save it again with save -v7"
            }
            Format(FormatError::UnsupportedExternalStorage) => {
                "this HDF5 file keeps its numbers in other files, so save them with numpy.save"
            }
            _ => {
                "this HDF5 or MAT v7.3 file is damaged or holds something that cannot be read here, so save its data again with numpy.save or save -v7"
            }
        })
    }
}
