//! From text to rows of cells, and from a cell to a number.

use std::io::Read;

use csv::{ErrorKind, ReaderBuilder, StringRecord};

use super::line_ends::LineEnds;
use crate::formats::{Error, Result, stream::Stream};

/// On a tie the earlier wins: "1, 2" is split at the comma.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
/// Enough to get past titles and headers.
const ROWS_TO_SAMPLE: usize = 40;
const BYTES_TO_SAMPLE: usize = 1 << 20;

/// Walks over the rows that hold something.
pub struct Rows<'a> {
    separator: u8,
    reader: csv::Reader<Box<dyn Read + 'a>>,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    /// Splits at the separator that gives the most numbers.
    pub fn new(text: &'a mut Stream) -> Result<Self> {
        let sample = text.peek(BYTES_TO_SAMPLE)?;
        let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| {
            let mut rows = Rows::with_separator(&sample[..], separator);
            let counts = std::iter::from_fn(|| rows.advance().ok()?.then(|| rows.number_count()));
            counts.take(ROWS_TO_SAMPLE).sum::<usize>()
        });
        Ok(Self::with_separator(
            text,
            best.expect("there are separators"),
        ))
    }

    fn with_separator(text: impl Read + 'a, separator: u8) -> Self {
        let lines: Box<dyn Read> = Box::new(LineEnds::new(text).chain(&b"\n"[..]));
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(lines);
        Self {
            separator,
            reader,
            record: StringRecord::new(),
        }
    }

    /// Goes to the next row that is not blank or a code fence. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        while self.read_record()? {
            let first = self.cells().find(|cell| !cell.is_empty());
            if first.is_some_and(|cell| !cell.starts_with("```")) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read_record(&mut self) -> Result<bool> {
        let mut bytes = std::mem::take(&mut self.record).into_byte_record();
        let read = self.reader.read_byte_record(&mut bytes);
        self.record = StringRecord::from_byte_record_lossy(bytes);
        read.map_err(|error| match error.into_kind() {
            ErrorKind::Io(cause) => cause.into(),
            _ => Error::damaged("its rows cannot be told apart"),
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.record.iter().map(|cell| cell.trim().trim_matches('"'));
        // Spaces pad columns as well as part them.
        cells.filter(|cell| self.separator != b' ' || !cell.is_empty())
    }

    /// Appends `width` values: those of the cells that are plain numbers, as nearly all in a large
    /// table are, and NaN for those that need a closer look.
    pub fn append_plain(&self, width: usize, values: &mut Vec<f32>) {
        let (cells, end) = (self.record.as_byte_record(), values.len() + width);
        let is_padded = self.separator == b' ' && cells.iter().any(<[u8]>::is_empty);
        if cells.len() == width && !is_padded {
            values.extend(cells.iter().map(plain_number));
        }
        values.resize(end, f32::NAN);
    }

    /// NaN counts, or a first row of missing values would pass for a header.
    pub fn number_count(&self) -> usize {
        self.cells().filter_map(parse).count()
    }

    /// The row as column headings, which differ in neither case nor NumPy's `# `.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        self.cells()
            .map(|cell| cell.trim_start_matches("# ").to_lowercase())
    }

    /// A line that opens with `#` alone, as NumPy writes them. `#DIV/0!` is a cell.
    pub fn is_comment(&self) -> bool {
        let first = self.cells().next().unwrap_or_default();
        first.starts_with("# ") || first == "#" && self.separator == b' '
    }

    /// The number of the row's first line, as an editor shows it.
    pub fn line(&self) -> usize {
        let inside = self.record.as_slice().matches('\n').count();
        (self.reader.position().line() as usize - 1 - inside).max(1)
    }
}

/// NaN unless it is a number and nothing else.
fn plain_number(cell: &[u8]) -> f32 {
    // Most large tables hold pixels, and a whole number is several times as quick to read.
    let digits = cell.iter().map(|byte| byte.wrapping_sub(b'0'));
    if (1..=3).contains(&cell.len()) && digits.clone().all(|digit| digit <= 9) {
        return digits
            .fold(0, |whole, digit| 10 * whole + u16::from(digit))
            .into();
    }
    let text = str::from_utf8(cell.trim_ascii()).unwrap_or_default();
    text.parse().unwrap_or(f64::NAN) as f32
}

/// With a decimal point or a decimal comma.
pub fn parse(cell: &str) -> Option<f64> {
    match cell.contains(',') {
        true => cell.replacen(',', ".", 1).parse().ok(),
        false => cell.parse().ok(),
    }
}

/// A number that can be trained on.
pub fn number(cell: &str) -> Option<f32> {
    Some(parse(cell)? as f32).filter(|value| value.is_finite())
}

/// Whether a number's comma could as well part thousands, as in 1,234 but not 0,234 or 1,23.
pub fn may_group_thousands(cell: &str) -> bool {
    cell.trim_start_matches('-')
        .split_once(',')
        .is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
}
