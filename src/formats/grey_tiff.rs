//! Grey TIFFs of floats or of signed or 32-bit integers, as microscopes and ImageJ save them. The
//! `image` crate has no pixel type for these, but the decoder beneath it reads them.

use std::io::Cursor;

use tiff::{
    ColorType, TiffError,
    decoder::{Decoder, DecodingResult, Limits},
};

use super::{
    Error, Result,
    limits::{Budget, MAX_UNPACKED_BYTES, require_pixels},
    picture::{Orientation, Raster, Samples},
};

/// None for any other kind of TIFF.
pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Option<Raster>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_UNPACKED_BYTES;
    limits.intermediate_buffer_size = MAX_UNPACKED_BYTES;
    let Ok(mut decoder) = Decoder::new(Cursor::new(bytes)).map(|new| new.with_limits(limits))
    else {
        return Ok(None);
    };
    let Ok(ColorType::Gray(bits @ (16 | 32 | 64))) = decoder.colortype() else {
        return Ok(None);
    };
    let (width, height) = decoder.dimensions()?;
    let pixels = require_pixels(width, height)?;
    budget.unpack(pixels * u64::from(bits / 8))?;
    let samples: Vec<f32> = match decoder.read_image()? {
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => samples.iter().map(|&value| value as f32).collect(),
        DecodingResult::I16(samples) => samples.iter().map(|&value| value.into()).collect(),
        DecodingResult::I32(samples) => samples.iter().map(|&value| value as f32).collect(),
        DecodingResult::U32(samples) => samples.iter().map(|&value| value as f32).collect(),
        _ => return Ok(None),
    };
    Ok((samples.len() as u64 == pixels).then_some(Raster {
        width: width as usize,
        height: height as usize,
        channels: 1,
        samples: Samples::Floats(samples),
        orientation: Orientation::NoTransforms,
    }))
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            error => Self::damaged(error),
        }
    }
}
