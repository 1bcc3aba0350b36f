//! Reading, writing and checking files, and the tables that the build copies into TypeScript.

use std::io::{self, Read};

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Result, from_js, to_js};
use crate::check::{self, CheckReport};
use crate::formats::limits::{MAX_FILE_BYTES, MAX_PIXELS};
use crate::formats::{self, Contents, Raster, npy, picture};
use crate::intake::{
    self, BareTheta, Choices, DataReading, Decision, FileContents, Hints, Reading,
};
use crate::run::{FORMAT_VERSION, HISTORY_COLUMNS, ModelFormat, SAE_FILES, SaeFolder, SaeZip};
use crate::settings::{self, Setting};
use crate::{Examples, PresetName, SavedRun, Settings};

/// What a thread must know before it has loaded a module.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tables {
    #[tsify(type = "(Setting & SettingRange)[]")]
    settings: Vec<Setting>,
    presets: Vec<Settings>,
    decisions: Vec<Decision>,
    #[tsify(type = "(keyof HistoryPoint)[]")]
    history_columns: Vec<&'static str>,
    format_version: u32,
    sae_files: Vec<&'static str>,
    max_file_bytes: usize,
    max_pixels: usize,
    shorter_side: usize,
}

#[wasm_bindgen]
pub fn tables() -> Result<Ts<Tables>> {
    to_js(&Tables {
        settings: settings::table(),
        presets: PresetName::ALL.map(Settings::preset).into(),
        decisions: Decision::table(),
        history_columns: HISTORY_COLUMNS.split(',').collect(),
        format_version: FORMAT_VERSION,
        sae_files: SAE_FILES.into(),
        max_file_bytes: MAX_FILE_BYTES,
        max_pixels: MAX_PIXELS,
        shorter_side: intake::SHORTER_SIDE,
    })
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(
        typescript_type = "{ size: number; read(buffer: Uint8Array, position: number): number }"
    )]
    pub type OpenFile;

    #[wasm_bindgen(method, getter)]
    fn size(this: &OpenFile) -> usize;

    #[wasm_bindgen(method)]
    fn read(this: &OpenFile, buffer: &mut [u8], position: usize) -> usize;
}

/// A file, and the position that has been reached in it.
struct Cursor<'a>(&'a OpenFile, usize);

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer, self.1).min(buffer.len());
        self.1 += length;
        Ok(length)
    }
}

/// A file that has been parsed, once. `contents` or `check` takes it, and frees it.
#[wasm_bindgen]
pub struct ParsedFile(formats::File);

#[wasm_bindgen]
impl ParsedFile {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &OpenFile) -> Result<ParsedFile> {
        Ok(Self(formats::File::read(Cursor(file, 0), file.size())?))
    }

    /// Takes the pixels that a browser decoded from the file with this checksum.
    #[wasm_bindgen(js_name = fromRgba)]
    pub fn from_rgba(rgba: Vec<u8>, width: usize, height: usize, checksum: u32) -> ParsedFile {
        let contents = Raster::from_rgba(rgba, width, height).map(Contents::Picture);
        Self(formats::File { checksum, contents })
    }

    #[wasm_bindgen(getter, js_name = isWorkspace)]
    pub fn is_workspace(&self) -> bool {
        matches!(&self.0.contents, Ok(Contents::Arrays(arrays)) if check::is_for_checker(arrays))
    }

    pub fn contents(self, name: &str, hints: Ts<Hints>) -> Result<Ts<FileContents>> {
        to_js(&FileContents::read(name, &self.0, &from_js(hints)?))
    }

    pub fn check(self) -> Result<Ts<CheckReport>> {
        to_js(&check::check(&self.0.contents?.into_variables()?)?)
    }
}

#[wasm_bindgen(js_name = checkChoices)]
pub fn check_choices(choices: Ts<Choices>) -> Result<()> {
    Ok(Choices::from_words(from_value(choices.into())?).map(drop)?)
}

#[wasm_bindgen(js_name = hintsWithRun)]
pub fn hints_with_run(hints: Ts<Hints>, run: Ts<SavedRun>) -> Result<Ts<Hints>> {
    to_js(&from_js(hints)?.with_run(&from_js(run)?))
}

#[derive(Serialize, Tsify)]
pub struct SecondReading {
    hints: Hints,
    indices: Vec<usize>,
}

fn all_from_js(files: Vec<Ts<FileContents>>) -> Result<Vec<FileContents>> {
    files.into_iter().map(from_js).collect()
}

#[wasm_bindgen(js_name = secondReading)]
pub fn second_reading(files: Vec<Ts<FileContents>>, hints: Ts<Hints>) -> Result<Ts<SecondReading>> {
    let (files, hints) = (all_from_js(files)?, from_js(hints)?);
    let (indices, hints) = (hints.to_read_again(&files), hints.with_model(&files));
    to_js(&SecondReading { hints, indices })
}

#[wasm_bindgen]
pub fn combine(files: Vec<Ts<FileContents>>, hints: Ts<Hints>) -> Result<Ts<Reading>> {
    to_js(&intake::combine(all_from_js(files)?, &from_js(hints)?)?)
}

#[wasm_bindgen]
pub fn transpose(reading: Ts<DataReading>) -> Result<Ts<DataReading>> {
    to_js(&from_js(reading)?.transposed())
}

#[wasm_bindgen(js_name = describeTheta)]
pub fn describe_theta(theta: Ts<BareTheta>, visible: usize) -> Result<String> {
    Ok(from_js(theta)?.settle(&[visible], None).description)
}

#[wasm_bindgen(js_name = runFromTheta)]
pub fn run_from_theta(
    theta: Ts<BareTheta>,
    visible: usize,
    hidden: usize,
    settings: Ts<Settings>,
) -> Result<Ts<SavedRun>> {
    to_js(&from_js(theta)?.into_run(visible, hidden, from_js(settings)?)?)
}

#[wasm_bindgen(js_name = writeRun)]
pub fn write_run(run: Ts<SavedRun>, format: Ts<ModelFormat>) -> Result<Vec<u8>> {
    let format = from_js(format).map_err(|_| JsError::new("the format must be npz or mat"))?;
    Ok(from_js(run)?.to_bytes(format)?)
}

#[wasm_bindgen(js_name = writeSae)]
pub fn write_sae(run: Ts<SavedRun>) -> Result<Ts<SaeFolder>> {
    let folder = from_js(run)?.to_sae()?;
    to_js(&folder)
}

#[wasm_bindgen(js_name = writeSaeZip)]
pub fn write_sae_zip(run: Ts<SavedRun>) -> Result<Ts<SaeZip>> {
    let folder = from_js(run)?.to_sae()?;
    to_js(&folder.into_zip())
}

#[wasm_bindgen(js_name = testProblem)]
pub fn test_problem(format: Ts<ModelFormat>) -> Result<Vec<u8>> {
    Ok(from_js(format)?.write(&check::test_problem(), &[]))
}

#[wasm_bindgen(js_name = writePng)]
pub fn write_png(rgba: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    Ok(picture::write_png(rgba, width, height)?)
}

#[wasm_bindgen(js_name = npyMatrixHeader)]
pub fn npy_matrix_header(examples: Ts<Examples>) -> Result<Vec<u8>> {
    let examples = from_js(examples)?;
    examples.check_size()?;
    formats::limits::check_matrix(examples.visible, examples.count)?;
    Ok(npy::matrix_header(examples.visible, examples.count))
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    const PAGE_BYTES: f64 = 65536.0;
    core::arch::wasm32::memory_size(0) as f64 * PAGE_BYTES
}
