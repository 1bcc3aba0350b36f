//! Which of a table's columns hold its numbers, and in what order.

/// What has been seen in one column.
#[derive(Clone, Default)]
pub struct Column {
    pub heading: String,
    pub has_numbers: bool,
    pub has_words: bool,
    /// The first cell that is not a number: its line, and its text.
    pub flaw: Option<(usize, String)>,
}

impl Column {
    /// A spare separator, or the margin beside a table in a spreadsheet.
    fn is_blank(&self) -> bool {
        let starts_empty = self.flaw.as_ref().is_some_and(|(_, cell)| cell.is_empty());
        starts_empty && !self.has_numbers && !self.has_words && self.heading.is_empty()
    }

    pub fn is_text(&self) -> bool {
        self.has_words && !self.has_numbers
    }
}

/// The columns that must hold numbers, in the order of their headings if those are numbered.
pub fn numeric_columns(columns: &[Column]) -> Vec<usize> {
    let start = columns
        .iter()
        .position(|column| !column.is_blank())
        .unwrap_or(0);
    let end = columns
        .iter()
        .rposition(|column| !column.is_blank())
        .map_or(0, |last| last + 1);
    let mut kept: Vec<usize> = (start..end).filter(|&at| !columns[at].is_text()).collect();
    let heading = |at: usize| columns[at].heading.as_str();
    // pandas and R write the row's index under an empty heading.
    if matches!(kept[..], [first, second, ..] if heading(first).is_empty() && !heading(second).is_empty())
    {
        kept.remove(0);
    }
    let Some((stem, _)) = kept
        .get(kept.len() / 2)
        .and_then(|&at| numbered(heading(at)))
    else {
        return kept;
    };
    let rank = |at| {
        numbered(heading(at))
            .filter(|(other, _)| *other == stem)
            .map(|(_, rank)| rank)
    };
    let mut sorted: Vec<usize> = kept
        .iter()
        .copied()
        .filter(|&at| rank(at).is_some())
        .collect();
    sorted.sort_by_key(|&at| rank(at));
    for (place, at) in kept
        .iter_mut()
        .filter(|at| rank(**at).is_some())
        .zip(sorted)
    {
        *place = at;
    }
    kept
}

/// Splits `pixel12` into `pixel` and 12.
fn numbered(heading: &str) -> Option<(&str, u32)> {
    let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem, heading[stem.len()..].parse().ok()?))
}
