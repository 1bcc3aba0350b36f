//! Index and label columns, which are not pixels.

use std::cell::LazyCell;

use ndarray::{ArrayView2, ArrayViewD};

use super::Labels;
use crate::data::range::Range;
use crate::data::square;

const HEADINGS: [&str; 12] = [
    "label",
    "labels",
    "class",
    "target",
    "y",
    "digit",
    "category",
    "id",
    "index",
    "idx",
    "row",
    "unnamed: 0",
];
/// At one end: an index, an id and a label, say.
const MOST_COLUMNS: usize = 3;
/// Whole pixels reach higher than this, and the classes of the usual sets do not.
const MOST_CLASSES: f32 = 100.0;
/// Fewer rows than this may count up by chance.
const FEWEST_INDEXED_ROWS: usize = 4;

/// Whether a lone vector looks like the labels of some other file.
pub(super) fn are_labels(values: ArrayViewD<f32>) -> bool {
    values.len() > 1 && Range::of(values).is_whole
}

/// Whether a table's header shows that its columns are pixels, and so that its rows are examples.
pub(super) fn names_pixels(headings: &[String]) -> bool {
    headings.iter().any(|heading| heading.starts_with("pix"))
}

/// How many values at each end of an example are not pixels.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Margins {
    pub before: usize,
    pub after: usize,
}

impl Margins {
    /// `examples` has one in each row. `headings` is empty, or names its columns.
    pub fn find(examples: ArrayView2<f32>, headings: &[String]) -> Self {
        let width = examples.ncols();
        if width < 2 {
            return Self::default();
        }
        let range = |at| Range::of(examples.column(at));
        // The middle of a picture is where its pixels are least likely to be blank.
        let middle = examples.slice(ndarray::s![.., width / 4..width - width / 4]);
        let pixels = LazyCell::new(|| Range::of(middle));
        let is_surely_extra = |&at: &usize| {
            let column = examples.column(at);
            let is_named = headings
                .get(at)
                .is_some_and(|heading| HEADINGS.contains(&heading.as_str()));
            let is_index = column.len() >= FEWEST_INDEXED_ROWS
                && column
                    .iter()
                    .zip(column[0] as usize % 2..)
                    .all(|(&value, next)| value == next as f32);
            let stands_out = || {
                range(at).is_whole && range(at).high > 1.0 && !pixels.is_whole && pixels.is_unit()
            };
            is_named || is_index || stands_out()
        };
        let most = MOST_COLUMNS.min((width - 1) / 2);
        let mut margins = Self {
            before: (0..width).take(most).take_while(is_surely_extra).count(),
            after: (0..width)
                .rev()
                .take(most)
                .take_while(is_surely_extra)
                .count(),
        };
        // One value more than a square picture has: see whether either end could be its class.
        let left = width - margins.total();
        if square(left).is_none() && square(left - 1).is_some() {
            let is_class = |at| {
                let range = range(at);
                range.is_whole && !range.is_flat() && range.low >= -1.0 && range.high < MOST_CLASSES
            };
            match (
                is_class(margins.before),
                is_class(width - 1 - margins.after),
            ) {
                (true, false) => margins.before += 1,
                (false, true) => margins.after += 1,
                // A corner pixel is mostly blank, and a label is not.
                (true, true) => {
                    let blanks = |at| {
                        examples
                            .column(at)
                            .iter()
                            .filter(|&&value| value == 0.0)
                            .count()
                    };
                    match blanks(margins.before) <= blanks(width - 1 - margins.after) {
                        true => margins.before += 1,
                        false => margins.after += 1,
                    }
                }
                (false, false) => {}
            }
        }
        margins
    }

    pub fn total(self) -> usize {
        self.before + self.after
    }

    pub fn ends(self) -> Labels {
        match (self.before > 0, self.after > 0) {
            (false, false) => Labels::None,
            (true, false) => Labels::First,
            (false, true) => Labels::Last,
            (true, true) => Labels::Both,
        }
    }

    /// At each of the chosen ends, as many values as were found there, or else one.
    pub fn at(self, ends: Labels) -> Self {
        Self {
            before: self.before.max(1) * usize::from(matches!(ends, Labels::First | Labels::Both)),
            after: self.after.max(1) * usize::from(matches!(ends, Labels::Last | Labels::Both)),
        }
    }
}
