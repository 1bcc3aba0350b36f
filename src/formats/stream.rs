//! Bytes that are read once, from front to back, so that a large file is never held whole.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::{Error, Result};

/// A browser takes a millisecond or two for each piece of a file, whatever its size.
const PIECE_BYTES: usize = 4 << 20;

pub(super) struct Stream<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// What its source says that it holds. That only tells how much room to reserve.
    pub expected_bytes: usize,
}

impl<'a> Stream<'a> {
    pub fn new(reader: impl Read + 'a, expected_bytes: usize) -> Self {
        let capacity = expected_bytes.clamp(64, PIECE_BYTES);
        Self {
            reader: Box::new(BufReader::with_capacity(capacity, reader)),
            expected_bytes,
        }
    }

    pub fn of(bytes: &'a [u8]) -> Self {
        Self {
            reader: Box::new(bytes),
            expected_bytes: bytes.len(),
        }
    }

    /// The next `length` bytes, or as many as there are, which will also be read again.
    pub fn peek(&mut self, length: usize) -> Result<Vec<u8>> {
        let head = self.up_to(length)?;
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }

    pub fn next_bytes(&mut self, length: usize) -> Result<Vec<u8>> {
        let bytes = self.up_to(length)?;
        (bytes.len() == length)
            .then_some(bytes)
            .ok_or(Error::Incomplete)
    }

    /// For a format that cannot be read in order.
    pub fn rest(&mut self) -> Result<Vec<u8>> {
        self.up_to(usize::MAX)
    }

    /// Passes over `length` bytes, or as many as there are, and gives their number.
    pub fn skip(&mut self, length: usize) -> Result<usize> {
        Ok(io::copy(&mut self.take(length as u64), &mut io::sink())? as usize)
    }

    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.reader.fill_buf()?.is_empty())
    }

    /// Lets `read` have the next `length` bytes, and goes on after them.
    pub fn within(
        &mut self,
        length: usize,
        read: impl FnOnce(&mut Stream) -> Result<()>,
    ) -> Result<()> {
        let mut reader = (&mut self.reader).take(length as u64);
        let outcome = read(&mut Stream {
            reader: Box::new(&mut reader),
            expected_bytes: length.min(self.expected_bytes),
        });
        let left = reader.limit() as usize;
        match self.skip(left)? == left {
            true => outcome,
            false => Err(Error::Incomplete),
        }
    }

    fn up_to(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(self.expected_bytes));
        self.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.reader.consume(length);
    }
}
