//! Text whose lines all end in LF, since the CSV reader counts no other line ends.

use std::io::{self, Read};

pub struct LineEnds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> LineEnds<R> {
    pub fn new(text: R) -> Self {
        Self {
            text,
            follows_return: false,
        }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        if length == 0 || !self.follows_return && !buffer[..length].contains(&b'\r') {
            return Ok(length);
        }
        let mut kept = 0;
        for at in 0..length {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.follows_return && byte == b'\n'));
            self.follows_return = byte == b'\r';
        }
        // No bytes would mean the end.
        if kept == 0 {
            self.read(buffer)
        } else {
            Ok(kept)
        }
    }
}
