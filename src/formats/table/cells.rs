//! From text to rows of cells, and from a cell to a number.

use csv::{ReaderBuilder, StringRecord};

use crate::formats::{Error, Result};

/// On a tie the earlier wins: "1, 2" is split at the comma.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
/// Enough to get past titles and headers.
const ROWS_TO_SAMPLE: usize = 40;
const BYTES_TO_SAMPLE: usize = 1 << 20;

/// Walks over the rows that hold something.
pub struct Rows<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    /// Splits at the separator that gives the most numbers.
    pub fn new(text: &'a str) -> Self {
        let end = (0..=BYTES_TO_SAMPLE.min(text.len())).rfind(|&end| text.is_char_boundary(end));
        let sample = &text[..end.unwrap_or(0)];
        let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| {
            let mut rows = Rows::with_separator(sample, separator);
            let counts = std::iter::from_fn(|| rows.advance().ok()?.then(|| rows.number_count()));
            counts.take(ROWS_TO_SAMPLE).sum::<usize>()
        });
        Self::with_separator(text, best.expect("there are separators"))
    }

    fn with_separator(text: &'a str, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self {
            text,
            separator,
            reader,
            record: StringRecord::new(),
        }
    }

    /// Goes to the next row that is not blank or a code fence. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        while self
            .reader
            .read_record(&mut self.record)
            .map_err(Error::damaged)?
        {
            let first = self.cells().find(|cell| !cell.is_empty());
            if first.is_some_and(|cell| !cell.starts_with("```")) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.record.iter().map(|cell| cell.trim().trim_matches('"'));
        // Spaces pad columns as well as part them.
        cells.filter(|cell| self.separator != b' ' || !cell.is_empty())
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

    /// Where the row starts, for [`Rows::line_at`].
    pub fn offset(&self) -> usize {
        self.record
            .position()
            .map_or(0, |place| place.byte() as usize)
    }

    /// The line number that an editor shows, whatever the line ends are.
    pub fn line_at(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let blank = bytes[offset..]
            .iter()
            .take_while(|byte| b"\r\n".contains(byte));
        let ends_line = |&at: &usize| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        1 + (0..offset + blank.count()).filter(ends_line).count()
    }
}

/// With a decimal point or a decimal comma.
pub fn parse(cell: &str) -> Option<f64> {
    cell.parse()
        .or_else(|_| cell.replacen(',', ".", 1).parse())
        .ok()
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
