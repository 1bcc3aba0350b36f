//! Other projects' sample files, which may not be copied here. Without them these tests are skipped.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::path::{Path, PathBuf};

use sparse_autoencoder::formats;

use crate::refusal;

/// Each array's shape, and its values column by column.
type Arrays = BTreeMap<String, (Vec<usize>, Vec<f64>)>;

fn shared(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/formats");
    Some(path.join(folder)).filter(|path| path.exists())
}

fn files(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<(String, Vec<u8>)> {
    let names = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| (name.clone(), std::fs::read(folder.join(name)).unwrap());
    names
        .filter(|name| name.ends_with(".mat") && wanted(name))
        .map(read)
        .collect()
}

fn arrays_in(bytes: &[u8]) -> Arrays {
    let variables = formats::read_variables(bytes).unwrap();
    let entry = |formats::Variable { name, values, .. }| {
        (
            name,
            (values.shape().into(), values.t().iter().copied().collect()),
        )
    };
    variables.into_iter().map(entry).collect()
}

fn array(name: &str, shape: &[usize], values: impl IntoIterator<Item = impl Into<f64>>) -> Arrays {
    [(
        name.into(),
        (shape.into(), values.into_iter().map(Into::into).collect()),
    )]
    .into()
}

fn all<const N: usize>(arrays: [Arrays; N]) -> Arrays {
    arrays.into_iter().flatten().collect()
}

fn is_too_old(name: &str) -> bool {
    name.contains("4.2c") || name.contains("hdf5")
}

#[test]
fn scipys_files_from_four_releases_of_matlab_and_both_byte_orders() {
    let Some(folder) = shared("scipy") else {
        return;
    };
    let angles = |name| array(name, &[1, 9], (0..9).map(|at| f64::from(at) * PI / 4.0));
    let matrix = |name| array(name, &[3, 5], [1, 2, 3, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0]);
    let is_wanted = |name: &str| {
        ["endian", "_6.", "_7."]
            .iter()
            .any(|part| name.contains(part))
    };
    let files = files(&folder, |name| is_wanted(name) && !is_too_old(name));
    assert_eq!(files.len(), 16);
    for (name, bytes) in files {
        let expected = match name.split('_').next().unwrap() {
            "big" | "little" => array("floats", &[2, 2], [2, 3, 3, 4]),
            "test3dmatrix" => array("test3dmatrix", &[2, 3, 4], 1..=24),
            "testdouble" => angles("testdouble"),
            "testmatrix" => matrix("testmatrix"),
            _ => all([matrix("a"), angles("theta")]),
        };
        assert_eq!(arrays_in(&bytes), expected, "{name}");
    }
}

#[test]
fn mat_v4_and_early_hdf5_are_refused_saying_how_to_save_them_again() {
    let Some(folder) = shared("scipy") else {
        return;
    };
    let files = files(&folder, is_too_old);
    assert_eq!(files.len(), 4);
    for (name, bytes) in files {
        assert!(refusal(&bytes).to_string().contains("save -v7"), "{name}");
    }
}

#[test]
fn mat_v73() {
    let Some(folder) = shared("v73") else { return };
    let read = |name| arrays_in(&std::fs::read(folder.join(name)).unwrap());
    let expected = all([
        array("a1x2", &[1, 2], [1, 2]),
        array("a2x1", &[2, 1], [1, 2]),
        array("a2x2", &[2, 2], [1, 4, 3, 2]),
        array("a2x2x2", &[2, 2, 2], [1, 4, 3, 2, 1, 3, 2, 4]),
    ]);
    assert_eq!(read("array.mat"), expected);
    let scalars = Vec::from_iter(read("simple.mat").into_values());
    assert_eq!(scalars, vec![(vec![1, 1], vec![1.0]); 11]);
}
