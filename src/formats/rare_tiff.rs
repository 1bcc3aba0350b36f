//! TIFFs as microscopes and ImageJ save them: with a palette, or grey in floats or in signed or
//! 32-bit integers. The `image` crate has no pixel type for these, so they go to the decoder
//! beneath it.

use std::io::Cursor;

use tiff::{
    ColorType, TiffError,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{
    Error, Result,
    budget::{Budget, require_pixels},
    limits::MAX_UNPACKED_BYTES,
    raster::{Orientation, Raster, Samples},
};

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

/// The directory entry "photometric interpretation, one short: palette", in either byte order, with
/// the place in it of the value's low byte.
const PALETTE_ENTRIES: [(&[u8], usize); 2] = [
    (b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8),
    (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9),
];
const BLACK_IS_ZERO: u8 = 1;
const PALETTE_COLOURS: usize = 256;

fn open(bytes: &[u8]) -> Option<Tiff<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_UNPACKED_BYTES;
    limits.intermediate_buffer_size = MAX_UNPACKED_BYTES;
    Some(Decoder::new(Cursor::new(bytes)).ok()?.with_limits(limits))
}

pub(super) fn has_more_pages(bytes: &[u8]) -> bool {
    open(bytes).is_some_and(|tiff| tiff.more_images())
}

/// None for any other kind of TIFF.
pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Option<Raster>> {
    let relabelled = palette_as_grey(bytes);
    let Some(mut tiff) = open(relabelled.as_deref().unwrap_or(bytes)) else {
        return Ok(None);
    };
    let (channels, bytes_per_pixel) = match (tiff.colortype(), relabelled.is_some()) {
        (Ok(ColorType::Gray(8)), true) => (3, 3),
        (Ok(ColorType::Gray(bits @ (16 | 32 | 64))), false) => (1, u64::from(bits / 8)),
        _ => return Ok(None),
    };
    let (width, height) = tiff.dimensions()?;
    let pixels = require_pixels(width, height)?;
    budget.unpack(pixels * bytes_per_pixel)?;
    let samples = match tiff.read_image()? {
        DecodingResult::U8(indices) if indices.len() as u64 == pixels => {
            Samples::Bytes(look_up(&indices, &tiff.get_tag_u16_vec(Tag::ColorMap)?)?)
        }
        grey => match to_floats(grey) {
            Some(floats) if floats.len() as u64 == pixels => Samples::Floats(floats),
            _ => return Ok(None),
        },
    };
    Ok(Some(Raster {
        width: width as usize,
        height: height as usize,
        channels,
        samples,
        orientation: Orientation::NoTransforms,
        has_more_pages: tiff.more_images(),
    }))
}

/// The decoder refuses a palette's indices, but unpacks them from a copy that calls them grey.
fn palette_as_grey(bytes: &[u8]) -> Option<Vec<u8>> {
    const ENTRY_BYTES: usize = 12;
    let mut tiff = open(bytes)?;
    // A directory opens with the count of its entries, in two bytes.
    let start = usize::try_from(tiff.ifd_pointer()?.0).ok()? + 2;
    let entries = bytes.get(start..)?.chunks(ENTRY_BYTES);
    let (entry, low_byte) = PALETTE_ENTRIES[usize::from(bytes.starts_with(b"MM"))];
    let index = entries
        .take(tiff.image_ifd().directory().len())
        .position(|other| other.starts_with(entry))?;
    let mut copy = bytes.to_vec();
    copy[start + index * ENTRY_BYTES + low_byte] = BLACK_IS_ZERO;
    Some(copy)
}

/// A palette holds all its reds, then its greens, then its blues, each in 16 bits.
fn look_up(indices: &[u8], palette: &[u16]) -> Result<Vec<u8>> {
    let ([red, green, blue], []) = palette.as_chunks::<PALETTE_COLOURS>() else {
        return Err(Error::damaged("its palette has the wrong size"));
    };
    let colour = |&index: &u8| [red, green, blue].map(|all| (all[usize::from(index)] >> 8) as u8);
    Ok(indices.iter().flat_map(colour).collect())
}

fn to_floats(samples: DecodingResult) -> Option<Vec<f32>> {
    Some(match samples {
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => samples.iter().map(|&value| value as f32).collect(),
        DecodingResult::I16(samples) => samples.iter().map(|&value| value.into()).collect(),
        DecodingResult::I32(samples) => samples.iter().map(|&value| value as f32).collect(),
        DecodingResult::U32(samples) => samples.iter().map(|&value| value as f32).collect(),
        _ => return None,
    })
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            error => Self::damaged(error),
        }
    }
}
