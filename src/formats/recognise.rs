//! Tells a file's format from its first bytes. Names lie: `.mat` covers four formats.

use image::ImageFormat;

use super::{Error, Result, gzip, idx, mat, npy, npz, octave, tiff};

pub(super) enum Format {
    Gzip,
    Npy,
    Npz,
    Mat,
    Hdf5,
    Idx,
    Octave,
    Table,
    Tiff,
    Picture(ImageFormat),
}

/// What people bring by mistake: how it starts, and what to tell them.
const MISTAKES: [(&[&[u8]], &str); 5] = [
    (
        &[b"version https://git-lfs"],
        "this is a Git LFS pointer, not the data, so fetch the real file with git lfs pull",
    ),
    (
        &[b"Octave-1-"],
        "this is Octave's own binary format, so save it again with save -v7",
    ),
    (
        &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"],
        "this is a Python pickle, so save its array with numpy.save",
    ),
    (
        &[b"\xd0\xcf\x11\xe0"],
        "this is an Office document, so save its table as CSV",
    ),
    (
        &[b"%PDF"],
        "this is a PDF, so save its pictures as JPEG or PNG",
    ),
];

/// The raw files of cameras that have a mark of their own, with its place. The others are TIFFs.
const CAMERA_MARKS: [(usize, &[u8]); 13] = [
    (6, b"HEAPCCDR"),         // Canon CRW
    (8, b"CR\x02\0"),         // Canon CR2
    (8, b"\xba\xb0\xac\xbb"), // Canon 1D
    (4, b"ftypcrx "),         // Canon CR3
    (0, b"FUJIFILMCCD-RAW"),  // Fujifilm RAF
    (0, b"\0MRM"),            // Minolta MRW
    (0, b"IIRO"),             // Olympus ORF
    (0, b"IIRS"),
    (0, b"MMOR"),
    (0, b"IIU\0"),    // Panasonic RW2
    (8, b"IIIICwaR"), // Phase One IIQ
    (8, b"MMMMRaw"),
    (0, b"FOVb"), // Sigma X3F
];

/// No format is told by more of a file than this.
pub(super) const TELLING_BYTES: usize = 1024;
const HEAD_BYTES: usize = 512;

pub(super) fn recognise(bytes: &[u8]) -> Result<Format> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let starts = |prefixes: &[&[u8]]| prefixes.iter().any(|prefix| head.starts_with(prefix));
    if let Some((_, advice)) = MISTAKES.iter().find(|(prefixes, _)| starts(prefixes)) {
        return Err(Error::Unsupported(advice));
    }
    let is_text = !head
        .iter()
        .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    Ok(match () {
        () if bytes.is_empty() => return Err(Error::Empty),
        () if starts(&[gzip::MAGIC]) => Format::Gzip,
        () if starts(&[npy::MAGIC]) => Format::Npy,
        () if starts(&[npz::MAGIC]) => Format::Npz,
        () if is_hdf5(bytes) => Format::Hdf5,
        () if idx::recognises(bytes) => Format::Idx,
        () if is_netpbm(head) => Format::Picture(ImageFormat::Pnm),
        () if starts(&[b"#"]) && octave::recognises(bytes) => Format::Octave,
        () if mat::recognises(bytes) => Format::Mat,
        () if is_text => return text_format(head),
        () if is_camera_raw(head) => return Err(Error::CameraRaw),
        () if starts(tiff::MAGICS) => Format::Tiff,
        () => return picture_format(head),
    })
}

/// MATLAB puts a header of its own before the signature.
fn is_hdf5(bytes: &[u8]) -> bool {
    const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
    const MATLAB_HEADER_BYTES: usize = 512;
    let after_header = bytes.get(MATLAB_HEADER_BYTES..).unwrap_or_default();
    bytes.starts_with(b"MATLAB 7.3 MAT-file")
        || bytes.starts_with(SIGNATURE)
        || after_header.starts_with(SIGNATURE)
}

fn is_camera_raw(head: &[u8]) -> bool {
    (CAMERA_MARKS.iter()).any(|&(at, mark)| head.get(at..at + mark.len()) == Some(mark))
}

/// A table's header may open with `P1` too, but not with a size or a comment after it.
fn is_netpbm(head: &[u8]) -> bool {
    matches!(head, [b'P', b'1'..=b'7', space, rest @ ..] if space.is_ascii_whitespace()
        && matches!(rest.trim_ascii_start(), [b'0'..=b'9' | b'#' | b'W', ..]))
}

fn text_format(head: &[u8]) -> Result<Format> {
    let text = String::from_utf8_lossy(head).to_ascii_lowercase();
    let opening = text.trim_start();
    if !opening.starts_with('<') {
        return Ok(Format::Table);
    }
    Err(
        match opening.contains("<svg") && !opening.contains("html") {
            true => Error::ForeignPicture("SVG"),
            false => Error::Unsupported("this is a web page, not the data, so the download failed"),
        },
    )
}

fn picture_format(head: &[u8]) -> Result<Format> {
    let name = match head.get(4..12) {
        Some(b"ftypavif" | b"ftypavis") => "AVIF",
        Some([b'f', b't', b'y', b'p', b'h', b'e', ..] | b"ftypmif1" | b"ftypmsf1") => "HEIC",
        Some(b"JXL \r\n\x87\n") => "JPEG XL",
        _ if head.starts_with(b"\xff\x0a") => "JPEG XL",
        _ if mat::is_version_4(head) => {
            return Err(Error::Unsupported(
                "this is a MAT v4 file, so load it in MATLAB or Octave and save it again with save -v7",
            ));
        }
        _ => {
            return image::guess_format(head)
                .map(Format::Picture)
                .map_err(|_| Error::Unknown);
        }
    };
    Err(Error::ForeignPicture(name))
}
