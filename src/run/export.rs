//! The folder that SAELens and sparsify load. docs/data-and-formats.md describes it.

use serde::{Serialize, Serializer};
use serde_json::json;
use tsify::Tsify;

use super::SavedRun;
use crate::error::{Result, ensure};
use crate::formats::{safetensors, zip};
use crate::{Model, Sparsity};

const CONFIG: &str = "cfg.json";
const SAELENS_WEIGHTS: &str = "sae_weights.safetensors";
/// sparsify has no L1 model, so only a top-k model has this file.
const SPARSIFY_WEIGHTS: &str = "sae.safetensors";
/// Every name that an export may have.
pub const SAE_FILES: [&str; 3] = [CONFIG, SAELENS_WEIGHTS, SPARSIFY_WEIGHTS];
/// Without a version from 6 on, SAELens reads the configuration by its older rules.
const SAELENS_VERSION: &str = "6.18.0";

const NOT_RAW: &str = "The exported model acts on prepared patches, not on raw pixels: their \
    preparation cannot be folded into its weights.";

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct SaeFolder {
    pub files: Vec<SaeFile>,
    /// Says so if the model does not act on raw vectors.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SaeFile {
    pub name: String,
    #[serde(serialize_with = "as_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct SaeZip {
    #[serde(serialize_with = "as_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
    /// As in [`SaeFolder`].
    pub note: Option<String>,
}

fn as_bytes<S: Serializer>(bytes: &[u8], to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_bytes(bytes)
}

impl SavedRun {
    /// The model for raw vectors, wherever its preparation can be folded into the weights.
    pub fn to_sae(&self) -> Result<SaeFolder> {
        ensure!(
            self.model.sparsity != Sparsity::Kl,
            "SAELens and sparsify have no sigmoid units, so only a top-k or L1 model can be exported."
        );
        let on_raw = self.model.on_raw(&self.preparation)?;
        Ok(SaeFolder {
            files: files_of(on_raw.as_ref().unwrap_or(&self.model))?,
            note: on_raw.is_none().then(|| NOT_RAW.into()),
        })
    }
}

fn files_of(model: &Model) -> Result<Vec<SaeFile>> {
    let theta = model.parameters()?;
    let (w1, b1) = (theta.w1.into_dyn(), theta.b1.into_dyn());
    let decoder = [
        ("W_dec", theta.w2.reversed_axes().into_dyn()),
        ("b_dec", theta.b2.into_dyn()),
    ];
    let weights = |name: &str, encoder: [_; 2]| SaeFile {
        name: name.into(),
        bytes: safetensors::write(encoder.into_iter().chain(decoder.clone())),
    };

    let mut config = json!({
        "architecture": "standard",
        "d_in": model.visible,
        "d_sae": model.hidden,
        "num_latents": model.hidden,
        "dtype": "float32",
        "apply_b_dec_to_input": true,
        "normalize_activations": "none",
        "metadata": { "sae_lens_version": SAELENS_VERSION, "exported_by": env!("CARGO_PKG_NAME") },
    });
    let encoder = [("W_enc", w1.t()), ("b_enc", b1.view())];
    let mut files = vec![weights(SAELENS_WEIGHTS, encoder)];
    if let Some(k) = model.k {
        config["architecture"] = "topk".into();
        // PyTorch refuses to take more values than there are.
        config["k"] = k.min(model.hidden).into();
        let encoder = [("encoder.weight", w1.view()), ("encoder.bias", b1.view())];
        files.push(weights(SPARSIFY_WEIGHTS, encoder));
    }
    let config = SaeFile {
        name: CONFIG.into(),
        bytes: format!("{config:#}\n").into(),
    };
    files.insert(0, config);
    Ok(files)
}

impl SaeFolder {
    pub fn into_zip(self) -> SaeZip {
        const ROOM_FOR_NAME: usize = 256;
        let room = self
            .files
            .iter()
            .map(|file| file.bytes.len() + ROOM_FOR_NAME)
            .sum();
        let members = self.files.into_iter().map(|file| (file.name, file.bytes));
        SaeZip {
            bytes: zip::write(members, room),
            note: self.note,
        }
    }
}
