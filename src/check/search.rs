//! Finds the smallest set of mistakes that reproduces a learner's numbers.

use super::draft::Draft;
use super::mistakes::{Mistake, Way};

/// Larger sets than this are millions, unless each mistake is tried in its commonest ways only.
const MAX_MADE_IN_ANY_WAY: usize = 4;
const COMMONEST_WAYS: usize = 2;

/// A mistake, by its place in the table, and the way in which it was made.
pub type Made<'a> = (usize, &'a Way);

/// The sets of mistakes that `fits`, among those with the fewest mistakes, and at most `most`.
pub fn fitting_sets<'a>(
    table: &[(usize, &'a [Way])],
    start: Draft,
    most: usize,
    fits: impl Fn(&Draft) -> bool,
) -> Vec<Vec<Made<'a>>> {
    let mut found: Vec<Vec<Made>> = Vec::new();
    let mut table = table.to_vec();
    for count in 0..=most {
        if count > MAX_MADE_IN_ANY_WAY {
            for (_, ways) in &mut table {
                *ways = &ways[..ways.len().min(COMMONEST_WAYS)];
            }
        }
        for_each_draft(&table, start, count, &mut Vec::new(), &mut |draft, made| {
            if fits(draft) && !found.iter().any(|set| ids(set) == ids(made)) {
                found.push(made.to_vec());
            }
        });
        if !found.is_empty() {
            break;
        }
    }
    found
}

/// Visits every draft that `count` more mistakes of the table make of this one.
fn for_each_draft<'a>(
    table: &[(usize, &'a [Way])],
    draft: Draft,
    count: usize,
    made: &mut Vec<Made<'a>>,
    visit: &mut impl FnMut(&Draft, &[Made<'a>]),
) {
    if count == 0 {
        return visit(&draft, made);
    }
    for (position, &(index, ways)) in table.iter().enumerate() {
        for way in ways {
            let mut next = draft;
            (way.make)(&mut next);
            if next != draft {
                made.push((index, way));
                for_each_draft(&table[position + 1..], next, count - 1, made, visit);
                made.pop();
            }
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
