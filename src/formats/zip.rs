//! Writing a zip archive, with no compression: its members are floats, which would hardly shrink.

use std::io::Write;

use rawzip::ZipArchiveWriter;

/// `members` are names and contents, and `room` is about their size in all.
pub fn write(members: impl Iterator<Item = (String, Vec<u8>)>, room: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(room);
    write_into(&mut bytes, members).expect("writing to memory cannot fail");
    bytes
}

fn write_into(
    bytes: &mut Vec<u8>,
    members: impl Iterator<Item = (String, Vec<u8>)>,
) -> Result<(), rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(bytes);
    for (name, member) in members {
        let (mut entry, config) = archive.new_file(name.as_str()).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&member)?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish().map(drop)
}
