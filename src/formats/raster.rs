//! What the picture formats are read into.

pub use image::metadata::Orientation;

use super::error::{Error, Result};

#[derive(Debug)]
pub enum Samples {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Floats(Vec<f32>),
}

/// A picture at full size, as its file stored it.
#[derive(Debug)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// Grey, grey and alpha, RGB or RGBA: 1 to 4.
    pub channels: usize,
    /// Row by row, with the channels of a pixel together.
    pub samples: Samples,
    /// What turns it upright.
    pub orientation: Orientation,
    /// Whether this is only the first page of a TIFF.
    pub has_more_pages: bool,
}

impl Raster {
    /// From pixels as a canvas holds them.
    pub fn from_rgba(rgba: Vec<u8>, width: usize, height: usize) -> Result<Self> {
        require_rgba(&rgba, width, height)?;
        Ok(Self {
            width,
            height,
            channels: 4,
            samples: Samples::Bytes(rgba),
            orientation: Orientation::NoTransforms,
            has_more_pages: false,
        })
    }
}

pub(super) fn require_rgba(rgba: &[u8], width: usize, height: usize) -> Result<()> {
    let length = rgba.len();
    match length > 0 && length == width.saturating_mul(height).saturating_mul(4) {
        true => Ok(()),
        false => Err(Error::Invalid(format!(
            "{length} bytes are not {width}×{height} pixels"
        ))),
    }
}
