//! Whether a JPEG is whole. Its decoder fills what is missing with grey and does not say so.

const END_OF_IMAGE: u8 = 0xd9;

/// Walks the segments, since a thumbnail has an end marker too and phones append data after ours.
pub(super) fn is_cut_short(mut bytes: &[u8]) -> bool {
    while let Some(at) = bytes.iter().position(|&byte| byte == 0xff) {
        bytes = &bytes[at + 1..];
        match *bytes {
            [END_OF_IMAGE, ..] => return false,
            // A stuffed byte, padding, or a marker with no segment after it.
            [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
            [_, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                bytes = bytes.get(1 + length..).unwrap_or_default();
            }
            _ => break,
        }
    }
    true
}
