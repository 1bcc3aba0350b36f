//! Preparing data, afresh or for a saved run.

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Result, from_js, to_js};
use crate::data::{self, Picture, Preparation, PrepareOptions, patches, picture, progress};
use crate::run::{ResumeOptions, Resumed};
use crate::settings::NamedSettings;
use crate::{Dataset, Examples, SavedRun, Settings, Source};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ report(share: number): void }")]
    pub type Listener;

    #[wasm_bindgen(method)]
    fn report(this: &Listener, share: f64);
}

fn watched<T>(listener: Listener, work: impl FnOnce() -> T) -> T {
    progress::watch(move |share| listener.report(share), work)
}

#[wasm_bindgen(js_name = decodeScene)]
pub fn decode_scene(name: &str, jpeg: &[u8]) -> Result<Ts<Picture>> {
    let damaged = |_| JsError::new("The download of the scenes was damaged: try again.");
    let planes = picture::decode_scene(jpeg).map_err(damaged)?;
    to_js(&Picture::from_planes(name, planes, false))
}

#[wasm_bindgen]
pub fn prepare(
    source: Ts<Source>,
    settings: Ts<Settings>,
    options: Ts<PrepareOptions>,
    listener: Listener,
) -> Result<Ts<Dataset>> {
    let (source, settings, options) = (from_js(source)?, from_js(settings)?, from_js(options)?);
    to_js(&watched(listener, || {
        data::prepare_with(&source, &settings, options)
    })?)
}

#[wasm_bindgen(js_name = settingsFor)]
pub fn settings_for(source: Ts<Source>, settings: Ts<Settings>) -> Result<Ts<Settings>> {
    to_js(&from_js(settings)?.for_source(&from_js(source)?))
}

#[wasm_bindgen(js_name = preparePicture)]
pub fn prepare_picture(
    picture: Ts<Picture>,
    settings: Ts<Settings>,
    spectrum: bool,
) -> Result<Ts<Picture>> {
    let (picture, settings) = (from_js(picture)?, from_js(settings)?);
    to_js(&data::prepare_picture(&picture, &settings, spectrum)?)
}

#[wasm_bindgen(js_name = applyPreparation)]
pub fn apply_preparation(
    examples: Ts<Examples>,
    preparation: Ts<Preparation>,
) -> Result<Ts<Examples>> {
    to_js(&from_js(preparation)?.apply(&from_js(examples)?)?)
}

#[derive(Serialize, Tsify)]
pub struct Grid {
    /// Row by row.
    patches: Examples,
    columns: usize,
}

#[wasm_bindgen(js_name = cutGrid)]
pub fn cut_grid(picture: Ts<Picture>, side: usize, stride: usize) -> Result<Ts<Grid>> {
    let (patches, columns) = patches::cut_grid(&from_js(picture)?, side, stride)?;
    to_js(&Grid { patches, columns })
}

#[wasm_bindgen]
pub fn resume(
    run: Ts<SavedRun>,
    source: Ts<Source>,
    options: Ts<ResumeOptions>,
    listener: Listener,
) -> Result<Ts<Resumed>> {
    let (run, source, options) = (from_js(run)?, from_js(source)?, from_js(options)?);
    to_js(&watched(listener, || run.resume(&source, options))?)
}

#[wasm_bindgen]
pub fn fits(run: Ts<SavedRun>, visible: Option<usize>) -> Result<bool> {
    Ok(from_js(run)?.fits(visible))
}

#[wasm_bindgen]
pub fn migrate(run: Ts<SavedRun>, version: u32) -> Result<Ts<SavedRun>> {
    to_js(&from_value::<SavedRun<NamedSettings>>(run.into())?.migrate(version)?)
}
