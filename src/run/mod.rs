//! A run as it is saved, in a model file or by a browser, and going on from it.

#[cfg(feature = "files")]
mod export;
#[cfg(feature = "files")]
mod file;
mod pixel_order;
mod resume;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[cfg(feature = "files")]
pub use export::{SAE_FILES, SaeFile, SaeFolder, SaeZip};
#[cfg(feature = "files")]
pub use file::{HISTORY_COLUMNS, ModelFormat};
pub use resume::{ResumeOptions, Resumed};

use crate::data::{Fingerprint, Preparation, Provenance, Tile};
use crate::error::{Result, ensure};
use crate::settings::{self, NamedSettings, Setting};
use crate::{HistoryPoint, Model, Settings};

/// Version 2 added `fingerprint` and `provenance`, and draws a sample of ready-made examples.
/// Version 3 added top-k and L1.
pub const FORMAT_VERSION: u32 = 3;

/// A model with all that is needed to use it or go on, except its examples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(type_params = "S = Settings")]
pub struct SavedRun<S = Settings> {
    pub model: Model,
    pub settings: S,
    pub tile: Tile,
    pub preparation: Preparation,
    pub history: Vec<HistoryPoint>,
    /// Of the prepared examples that the model was last trained on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// How the files of those examples were read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

impl SavedRun<NamedSettings> {
    /// From a run as format `version` saved it to today's. Every saved run comes in through here.
    pub fn migrate(self, version: u32) -> Result<SavedRun> {
        check_version(version)?;
        let settings = fill_in(self.settings, version, settings::table());
        let is_of_images = self.preparation.spectrum;
        Ok(SavedRun {
            settings: Settings::from_named(settings)?,
            model: self.model,
            tile: self.tile,
            preparation: Preparation {
                leading: self.preparation.leading || (version == 1 && !is_of_images),
                ..self.preparation
            },
            history: self.history,
            fingerprint: self.fingerprint,
            provenance: self.provenance,
        })
    }
}

fn check_version(version: u32) -> Result<()> {
    ensure!(version > 0, "there is no such format version");
    ensure!(
        version <= FORMAT_VERSION,
        "this model has format version {version} and this release reads up to {FORMAT_VERSION}, so open it in a newer one"
    );
    Ok(())
}

/// Gives a run the values that it had for the settings that came after it.
fn fill_in(mut named: NamedSettings, version: u32, table: Vec<Setting>) -> NamedSettings {
    for Setting { name, added, .. } in table {
        if let Some((_, formerly)) = added.filter(|&(since, _)| version < since) {
            named.insert(name.into(), formerly);
        }
    }
    named
}
