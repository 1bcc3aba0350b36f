//! The folder for SAELens and sparsify. tests/node/files-export.test.ts checks its numbers in NumPy.

use safetensors::SafeTensors;
use sparse_autoencoder::run::SaeFile;
use sparse_autoencoder::{
    Examples, Model, Order, SavedRun, Scaling, Settings, Source, Sparsity, Tile, prepare,
};

/// A 2 → 3 model with θ = 1, 2, 3, …, for bytes.
fn run(sparsity: Sparsity) -> SavedRun {
    let settings = Settings {
        sparsity,
        hidden: 3,
        k: 7,
        ..Settings::default()
    };
    let examples = Examples::new(2, vec![0.0, 255.0, 9.0, 17.0]).unwrap();
    let source = Source::examples(examples, Scaling::Bytes, Tile::guess(2, Order::Rows));
    let data = prepare(&source, &settings).unwrap();
    SavedRun {
        model: Model::new(settings.shape(2), (1..=17).map(f64::from).collect()).unwrap(),
        settings,
        tile: data.tile,
        preparation: data.preparation,
        history: Vec::new(),
        fingerprint: None,
        provenance: None,
    }
}

fn tensor(file: &SaeFile, name: &str) -> (Vec<usize>, Vec<f32>) {
    let view = SafeTensors::deserialize(&file.bytes)
        .unwrap()
        .tensor(name)
        .unwrap();
    let values = view
        .data()
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes);
    (view.shape().into(), values.collect())
}

#[test]
fn a_top_k_model_has_its_weights_in_each_library_s_layout() {
    let folder = run(Sparsity::Topk).to_sae().unwrap();
    let file = |name| folder.files.iter().find(|file| file.name == name).unwrap();
    let (saelens, sparsify) = (file("sae_weights.safetensors"), file("sae.safetensors"));

    assert_eq!(folder.note, None);
    assert_eq!(
        tensor(saelens, "W_enc"),
        (vec![2, 3], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
    );
    assert_eq!(
        tensor(sparsify, "encoder.weight"),
        (vec![3, 2], vec![1.0, 4.0, 2.0, 5.0, 3.0, 6.0])
    );
    assert_eq!(
        tensor(sparsify, "b_dec"),
        (vec![2], vec![16.0 * 255.0, 17.0 * 255.0])
    );
}

#[test]
fn an_l1_model_has_no_file_for_sparsify() {
    let folder = run(Sparsity::L1).to_sae().unwrap();
    let names = Vec::from_iter(folder.files.into_iter().map(|file| file.name));
    assert_eq!(folder.note, None);
    assert_eq!(names, ["cfg.json", "sae_weights.safetensors"]);
}

#[test]
fn a_kl_model_is_refused() {
    let refusal = run(Sparsity::Kl).to_sae().unwrap_err().to_string();
    assert!(refusal.contains("only a top-k or L1 model"), "{refusal}");
}
