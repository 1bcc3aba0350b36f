//! CSV, TSV and columns parted by spaces, as people and spreadsheets save them: with titles,
//! headers, footers, blank rows, decimal commas and columns of text.

mod cells;
mod columns;
mod line_ends;

use cells::{Rows, may_group_thousands, number, parse};
use columns::{Column, numeric_columns};

use super::limits::MAX_NUMBERS;
use super::stream::Stream;
use super::{Arrays, Error, Order, Precision, Result, StoredArray, array::Numbers, budget::Budget};
use crate::text::first_not_finite;

/// How much of a cell a message quotes.
const QUOTED_CHARACTERS: usize = 24;
/// Room for a table with an example in each column.
const MAX_COLUMNS: usize = 1_000_000;

pub(super) fn read(text: &mut Stream, budget: &mut Budget) -> Result<Arrays> {
    // A number and its separator take two bytes. Spare room is never touched, and growing would copy.
    let most_values = (text.expected_bytes / 2).min(MAX_NUMBERS);
    let mut rows = Rows::new(text)?;
    let mut table = Table::start(&mut rows)?;
    table.values.reserve_exact(most_values);
    // The first of the lines without numbers that no row of numbers has followed yet.
    let mut footer = None;
    loop {
        let has_numbers = rows.cells().any(|cell| parse(cell).is_some());
        match footer {
            _ if rows.is_comment() || !has_numbers && table.is_header(&rows) => {}
            _ if !has_numbers => footer = footer.or(Some(rows.line())),
            Some(line) => {
                return Err(Error::Invalid(format!(
                    "line {line} holds no numbers, but lies between rows that do"
                )));
            }
            None => {
                budget.array(&[table.columns.len()])?;
                table.push_row(&rows)?;
            }
        }
        if !rows.advance()? {
            break;
        }
    }
    let mut found = table.finish()?;
    (found.notes).extend(footer.map(|line| format!("the text from line {line} on was left out")));
    Ok(found)
}

#[derive(Default)]
struct Table {
    columns: Vec<Column>,
    /// Every cell, row by row, with 0 for one that is not a number.
    values: Vec<f32>,
    /// The first number with a comma: its line, and its text.
    comma: Option<(usize, String)>,
    has_sure_decimal_comma: bool,
}

impl Table {
    /// Passes over titles and headers, and leaves `rows` at the first row of numbers.
    fn start(rows: &mut Rows) -> Result<Self> {
        let mut headings: Vec<String> = Vec::new();
        while rows.advance()? {
            let width = rows.cells().count();
            if width > MAX_COLUMNS {
                return Err(Error::Invalid(format!(
                    "it has more than the limit of {MAX_COLUMNS} columns"
                )));
            }
            let filled = rows.cells().filter(|cell| !cell.is_empty()).count();
            if 2 * rows.number_count() > filled && !rows.is_comment() && !counts_columns(rows) {
                let mut columns = vec![Column::default(); width];
                if headings.len() == width {
                    for (column, heading) in columns.iter_mut().zip(headings) {
                        column.heading = heading;
                    }
                }
                return Ok(Self {
                    columns,
                    ..Self::default()
                });
            }
            headings = rows.headings().collect();
        }
        Err(Error::Invalid("this text holds no rows of numbers".into()))
    }

    /// Files that were joined end to end repeat their header.
    fn is_header(&self, rows: &Rows) -> bool {
        let headings = self.columns.iter().map(|column| column.heading.as_str());
        rows.headings().eq(headings)
    }

    fn push_row(&mut self, rows: &Rows) -> Result<()> {
        let (width, start) = (self.columns.len(), self.values.len());
        rows.append_plain(width, &mut self.values);
        let row = &mut self.values[start..];
        if first_not_finite(row).is_none() {
            (self.columns.iter_mut()).for_each(|column| column.has_numbers = true);
            return Ok(());
        }
        let mut cells = rows.cells();
        let mut is_short = false;
        for (column, plain) in self.columns.iter_mut().zip(row) {
            let cell = cells.next();
            if plain.is_finite() {
                column.has_numbers = true;
                continue;
            }
            is_short |= cell.is_none() && column.has_numbers;
            let cell = cell.unwrap_or_default();
            let value = number(cell);
            *plain = value.unwrap_or_default();
            let place = || (rows.line(), cell.chars().take(QUOTED_CHARACTERS).collect());
            if value.is_none() {
                // A column of NaN is missing data, not remarks.
                column.has_words |= !cell.is_empty() && parse(cell).is_none();
                column.flaw.get_or_insert_with(place);
                continue;
            }
            column.has_numbers = true;
            if !self.has_sure_decimal_comma && cell.contains(',') {
                self.comma.get_or_insert_with(place);
                self.has_sure_decimal_comma = !may_group_thousands(cell);
            }
        }
        if is_short || cells.any(|cell| !cell.is_empty()) {
            let (line, count) = (rows.line(), rows.cells().count());
            return Err(Error::Invalid(format!(
                "line {line} has a length of {count} where the rows above it have {width} values"
            )));
        }
        Ok(())
    }

    /// Refuses a table in which a number is missing or could be read two ways.
    fn check(&self, kept: &[usize]) -> Result<()> {
        let flaws = kept
            .iter()
            .filter_map(|&at| Some((self.columns[at].flaw.as_ref()?, at)));
        if let Some(((line, cell), at)) = flaws.min_by_key(|((line, _), _)| line) {
            let place = format!("line {line}, column {}", at + 1);
            return Err(Error::Invalid(match cell.is_empty() {
                true => format!("{place} is empty"),
                false => format!("{place} holds {cell:?}, which is not a usable number"),
            }));
        }
        match &self.comma {
            Some((line, cell)) if !self.has_sure_decimal_comma => Err(Error::Invalid(format!(
                "the comma of {cell:?} on line {line} may mark decimals or thousands, so save it with decimal points and no grouping"
            ))),
            _ => Ok(()),
        }
    }

    fn finish(mut self) -> Result<Arrays> {
        let kept = numeric_columns(&self.columns);
        self.check(&kept)?;
        let width = self.columns.len();
        let height = self.values.len() / width;
        // In place, since a table may take much of the memory there is.
        let mut row = Vec::with_capacity(kept.len());
        let runs = Vec::from_iter(kept.chunk_by(|one, next| one + 1 == *next));
        for at in 0..height {
            row.clear();
            for run in &runs {
                row.extend_from_slice(&self.values[at * width + run[0]..][..run.len()]);
            }
            self.values[at * kept.len()..][..kept.len()].copy_from_slice(&row);
        }
        self.values.truncate(height * kept.len());
        let text_columns = (1..)
            .zip(&self.columns)
            .filter(|(_, column)| column.is_text());
        Ok(Arrays {
            notes: text_columns
                .map(|(at, _)| format!("column {at} holds text and was left out"))
                .collect(),
            headings: kept
                .iter()
                .map(|&at| self.columns[at].heading.clone())
                .collect(),
            arrays: vec![StoredArray {
                name: String::new(),
                shape: vec![height, kept.len()],
                layout: Order::Rows,
                numbers: Numbers::Singles(self.values),
                precision: Precision::Single,
            }],
            ..Arrays::default()
        })
    }
}

/// Whether the row is a header that numbers the columns, as pandas writes: 0, 1, 2, …
fn counts_columns(rows: &Rows) -> bool {
    const FEWEST: usize = 4;
    let counts: Option<Vec<usize>> = rows
        .cells()
        .filter(|cell| number(cell).is_some())
        .map(|cell| cell.parse().ok())
        .collect();
    counts.is_some_and(|counts| {
        counts.len() >= FEWEST
            && counts[0] <= 1
            && counts
                .iter()
                .zip(counts[0]..)
                .all(|(&count, next)| count == next)
    })
}
