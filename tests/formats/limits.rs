//! Small files that claim to hold more than the limits allow.

use sparse_autoencoder::formats::{self, Error, limits::MAX_FILE_BYTES};

use crate::{fixture, gzip, idx, refusal};

#[test]
fn an_array_is_refused_by_its_stated_shape() {
    let octave = b"# name: a\n# type: matrix\n# rows: 99999\n# columns: 99999\n 1\n";
    let npy = formats::npy::matrix_header(usize::MAX, 2);
    let hidden_by_zero = idx(&[0, u32::MAX, u32::MAX, u32::MAX], &[]);
    for bytes in [
        &idx(&[200_000, 28, 28], &[]),
        &hidden_by_zero,
        &npy,
        &octave.to_vec(),
    ] {
        assert_eq!(refusal(bytes), Error::TooManyNumbers);
    }
}

#[test]
fn a_picture_is_refused_by_its_stated_size() {
    assert_eq!(
        refusal(b"P5 20000 6001 255\n"),
        Error::TooManyPixels(20000, 6001)
    );
    assert_eq!(refusal(b"P6 10000 10000 65535\n"), Error::UnpacksTooLarge);
}

#[test]
fn what_unpacks_too_far_is_refused() {
    assert_eq!(
        refusal(&gzip(&vec![0; 1 << 20]).repeat(513)),
        Error::UnpacksTooLarge
    );

    let mut npz = fixture("formats/types.npz");
    let directory = npz
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    npz[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(refusal(&npz), Error::UnpacksTooLarge);

    let layers = (0..3).fold(fixture("formats/matrix.npy"), |bytes, _| gzip(&bytes));
    assert!(matches!(refusal(&layers), Error::Damaged(_)));
}

#[test]
fn a_large_file_is_refused_unread() {
    assert_eq!(refusal(&vec![0; MAX_FILE_BYTES + 1]), Error::FileTooLarge);
}
