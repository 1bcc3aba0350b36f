//! Finds the smallest set of mistakes that reproduces a learner's numbers.

use super::draft::Draft;
use super::mistakes::{Mistake, Way};

/// In the cost, and again in the gradient.
const MAX_MISTAKES: usize = 6;

/// A mistake, by its place in the table, and the way in which it was made.
pub type Made<'a> = (usize, &'a Way);

/// Every set of mistakes that `fits`, leaving out those that only add to one that fits already.
pub fn fitting_sets<'a>(
    table: &[(usize, &'a [Way])],
    start: Draft,
    fits: impl Fn(&Draft) -> bool,
) -> Vec<Vec<Made<'a>>> {
    let mut found = Vec::new();
    extend(table, start, &fits, &mut Vec::new(), &mut found);
    found
}

fn extend<'a>(
    table: &[(usize, &'a [Way])],
    draft: Draft,
    fits: &impl Fn(&Draft) -> bool,
    made: &mut Vec<Made<'a>>,
    found: &mut Vec<Vec<Made<'a>>>,
) {
    if fits(&draft) {
        if !found.iter().any(|set| ids(set) & !ids(made) == 0) {
            found.retain(|set| ids(made) & !ids(set) != 0);
            found.push(made.clone());
        }
        return;
    }
    if made.len() == MAX_MISTAKES {
        return;
    }
    for (position, &(index, ways)) in table.iter().enumerate() {
        for way in ways {
            let mut next = draft;
            (way.make)(&mut next);
            made.push((index, way));
            extend(&table[position + 1..], next, fits, made, found);
            made.pop();
        }
    }
}

/// One bit for each mistake of the table.
pub fn ids(made: &[Made]) -> u64 {
    made.iter().fold(0, |bits, (index, _)| bits | 1 << index)
}

/// The part of the table that `ways` picks, for [`fitting_sets`].
pub fn ways_of<'a>(
    mistakes: &'a [Mistake],
    ways: impl Fn(&'a Mistake) -> &'a [Way],
) -> Vec<(usize, &'a [Way])> {
    mistakes.iter().map(ways).enumerate().collect()
}
