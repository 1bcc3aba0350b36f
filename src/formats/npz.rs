//! A zip archive of .npy files, as `numpy.savez` and `numpy.savez_compressed` write it.

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

use super::{
    Arrays, Error, Result, Text, Variable, array::room_for, budget::Budget, npy, stream::Stream,
    zip,
};

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Arrays> {
    // The list of entries is at the end, so it is the first thing that a cut loses.
    let archive = ZipArchive::from_slice(bytes).map_err(|_| Error::Incomplete)?;
    let mut found = Arrays::default();
    let mut entries = archive.entries();
    let mut has_npy = false;
    while let Some(record) = entries.next_entry().map_err(Error::damaged)? {
        let path = record.file_path();
        let Some(name) = path.as_ref().strip_suffix(b".npy") else {
            continue;
        };
        has_npy = true;
        let size = budget.unpack(record.uncompressed_size_hint())?;
        let entry = archive
            .get_entry(record.wayfinder())
            .map_err(Error::damaged)?;
        let packed: Box<dyn Read> = match record.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => {
                return Err(Error::Unsupported(
                    "its compression is not NumPy's, so save it again with numpy.savez",
                ));
            }
        };
        let mut member = Stream::new(entry.verifying_reader(packed.take(size as u64)), size);
        let name = String::from_utf8_lossy(name).into();
        let outcome = npy::read_into(&mut found, name, &mut member, budget);
        // Only its end tells whether it was sound.
        member.skip(usize::MAX).and(outcome)?;
    }
    if !has_npy {
        return Err(Error::Unsupported(
            "this zip archive holds no NumPy arrays, so unpack it or, if it is a spreadsheet, save it as CSV",
        ));
    }
    Ok(found)
}

pub fn write(variables: &[Variable], texts: &[Text]) -> Vec<u8> {
    let texts = texts
        .iter()
        .map(|text| (&text.name, npy::write_text(&text.value)));
    let arrays = variables
        .iter()
        .map(|array| (&array.name, npy::write_variable(array)));
    let members = texts.chain(arrays);
    let members = members.map(|(name, bytes)| (format!("{name}.npy"), bytes));
    zip::write(members, room_for(variables))
}
