//! Reading and writing files. `lib/files/bindings.ts` gives the types of what passes as `JsValue`.

use js_sys::{Float32Array, Float64Array};
use ndarray::{Array3, ArrayD, ShapeBuilder};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{from_value, preserve, to_value};
use wasm_bindgen::prelude::*;

use crate::formats::picture::{self, Orientation, Raster, Samples};
use crate::formats::{
    self, Arrays, Contents, Order, Precision, StoredArray, Text, Variable, mat, npy, npz,
};
use crate::intake::{self, Decisions, Scaling, Source, Tile};

#[derive(Serialize)]
struct Image {
    width: usize,
    height: usize,
    channels: usize,
    #[serde(with = "preserve")]
    pixels: Float32Array,
}

impl From<&Array3<f32>> for Image {
    fn from(planes: &Array3<f32>) -> Self {
        let (channels, height, width) = planes.dim();
        let pixels = planes
            .as_slice()
            .expect("intake gives standard layout")
            .into();
        Self {
            width,
            height,
            channels,
            pixels,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Summary<'a> {
    #[serde(rename_all = "camelCase")]
    Photograph { image: Image, has_more_pages: bool },
    /// Not ours to read, but perhaps a browser's.
    Foreign { reason: String },
    Arrays {
        shapes: Vec<(&'a str, &'a [usize])>,
        texts: &'a [Text],
        order: Order,
        notes: &'a [String],
    },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Data {
    Images {
        images: Vec<Image>,
        whitened: bool,
        decisions: Decisions,
    },
    Examples {
        visible: usize,
        #[serde(with = "preserve")]
        values: Float32Array,
        scaling: Scaling,
        tile: Tile,
        decisions: Decisions,
    },
}

/// A file that has been parsed. Its arrays stay here until one is asked for.
#[wasm_bindgen]
pub struct OpenFile {
    #[wasm_bindgen(getter_with_clone, readonly)]
    pub summary: JsValue,
    arrays: Arrays,
}

#[wasm_bindgen]
impl OpenFile {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<OpenFile, JsError> {
        let mut arrays = Arrays::default();
        let summary = match formats::read(bytes) {
            Ok(Contents::Picture(raster)) => Summary::Photograph {
                image: (&intake::read_photograph(&raster)?).into(),
                has_more_pages: raster.has_more_pages,
            },
            Ok(Contents::Arrays(found)) => {
                arrays = found;
                Summary::Arrays {
                    shapes: arrays
                        .arrays
                        .iter()
                        .map(|array| (array.name.as_str(), array.shape()))
                        .collect(),
                    texts: &arrays.texts,
                    order: arrays.order,
                    notes: &arrays.notes,
                }
            }
            Err(
                error @ (formats::Error::ForeignPicture(_)
                | formats::Error::ReaderAbsent(_)
                | formats::Error::Unknown),
            ) => Summary::Foreign {
                reason: error.to_string(),
            },
            Err(error) => return Err(error.into()),
        };
        let summary = to_value(&summary)?;
        Ok(Self { summary, arrays })
    }

    /// Whether this is a learner's workspace, for the checker.
    #[wasm_bindgen(js_name = isWorkspace)]
    pub fn is_workspace(&self) -> bool {
        let arrays = self.arrays.arrays.iter();
        let filled = arrays.filter(|array| !array.shape().contains(&0));
        crate::check::is_workspace(&filled.map(|array| array.name.as_str()).collect::<Vec<_>>())
    }

    /// An array's values, column by column.
    pub fn values(&self, name: &str) -> Result<Vec<f64>, JsError> {
        Ok(self
            .array(name)?
            .to_variable()
            .values
            .t()
            .iter()
            .copied()
            .collect())
    }

    /// An array as images or examples.
    pub fn data(
        &self,
        name: &str,
        choices: JsValue,
        visible: &[usize],
    ) -> Result<JsValue, JsError> {
        let (source, decisions) = intake::read_array(
            &self.arrays,
            self.array(name)?,
            &from_value(choices)?,
            visible,
        )?;
        Ok(to_value(&match source {
            Source::Images { images, whitened } => Data::Images {
                images: images.iter().map(Image::from).collect(),
                whitened,
                decisions,
            },
            Source::Examples(examples) => Data::Examples {
                visible: examples.visible,
                values: examples.values[..].into(),
                scaling: examples.scaling,
                tile: examples.tile,
                decisions,
            },
        })?)
    }

    fn array(&self, name: &str) -> Result<&StoredArray, JsError> {
        self.arrays
            .named(name)
            .ok_or_else(|| JsError::new(&format!("it has no array named {name:?}")))
    }
}

/// Reduces pixels that a browser decoded, as if we had decoded them.
#[wasm_bindgen(js_name = photographFromRgba)]
pub fn photograph_from_rgba(
    rgba: Vec<u8>,
    width: usize,
    height: usize,
) -> Result<JsValue, JsError> {
    require_rgba(&rgba, width, height)?;
    let raster = Raster {
        width,
        height,
        channels: 4,
        samples: Samples::Bytes(rgba),
        orientation: Orientation::NoTransforms,
        has_more_pages: false,
    };
    Ok(to_value(&Image::from(&intake::read_photograph(&raster)?))?)
}

fn require_rgba(rgba: &[u8], width: usize, height: usize) -> Result<(), JsError> {
    if rgba.is_empty() || rgba.len() != width.saturating_mul(height).saturating_mul(4) {
        return Err(JsError::new(&format!(
            "{} bytes are not {width}×{height} pixels",
            rgba.len()
        )));
    }
    Ok(())
}

#[wasm_bindgen(js_name = writePng)]
pub fn write_png(rgba: &[u8], width: u32, height: u32) -> Result<Vec<u8>, JsError> {
    require_rgba(rgba, width as usize, height as usize)?;
    Ok(picture::write_png(rgba, width, height)?)
}

#[wasm_bindgen(js_name = npyMatrixHeader)]
pub fn npy_matrix_header(rows: usize, columns: usize) -> Vec<u8> {
    npy::matrix_header(rows, columns)
}

#[wasm_bindgen(js_name = guessTile)]
pub fn guess_tile(visible: usize, order: JsValue) -> Result<JsValue, JsError> {
    Ok(to_value(&Tile::guess(visible, from_value(order)?))?)
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    const PAGE_BYTES: f64 = 65536.0;
    core::arch::wasm32::memory_size(0) as f64 * PAGE_BYTES
}

#[derive(Deserialize)]
struct NamedArray {
    name: String,
    shape: Vec<usize>,
    /// Column by column.
    #[serde(with = "preserve")]
    values: Float64Array,
    whole: bool,
}

#[wasm_bindgen(js_name = writeVariables)]
pub fn write_variables(arrays: JsValue, texts: JsValue, as_mat: bool) -> Result<Vec<u8>, JsError> {
    let mut variables = Vec::new();
    for array in from_value::<Vec<NamedArray>>(arrays)? {
        let misfit = |_| JsError::new(&format!("{} does not fit the model's sizes", array.name));
        variables.push(Variable {
            values: ArrayD::from_shape_vec(array.shape.f(), array.values.to_vec())
                .map_err(misfit)?,
            precision: if array.whole {
                Precision::Integer
            } else {
                Precision::Double
            },
            name: array.name,
        });
    }
    let write = if as_mat {
        mat::write_with_texts
    } else {
        npz::write_with_texts
    };
    Ok(write(&variables, &from_value::<Vec<Text>>(texts)?))
}
