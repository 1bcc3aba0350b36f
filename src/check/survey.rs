//! Tries the readings of a workspace, the likeliest first, until the numbers settle on one.

use super::explanation::{Attempt, Effort, Explanation};
use super::mistakes::Mistake;
use super::reading::{Reading, Readings, SMALL_WORK};
use super::subsets::telling_subsets;
use super::workspace::Workspace;

/// The explanation that accounts for the most with the least. Earlier readings win ties.
/// `None` if the data is too large to check, and the numbers belong to no small part of it.
pub fn explain<'a>(
    workspace: &Workspace,
    readings: &Readings<'a>,
    mistakes: &'a [Mistake],
) -> Option<Explanation<'a>> {
    let attempt = |reading| Attempt {
        workspace,
        mistakes,
        reading,
        in_forward: None,
    };
    let likely = || {
        (readings.likely.iter().copied())
            .filter(Reading::is_within_limits)
            .map(attempt)
    };
    let mut found: Vec<Explanation> = Vec::new();
    for attempt in likely() {
        // A rough cost with a mistake in it outranks the unlikely readings, but not these.
        if !(found.iter()).any(|one| one.is_supported() && settles(one, &attempt.reading)) {
            add(&mut found, attempt.explain(&attempt.pass(), Effort::Quick));
        }
    }

    let other_data = readings.others.iter().copied();
    let subsets = readings.likely.iter().flat_map(|r| r.usual_subsets());
    let ways = || {
        let all = mistakes.iter().enumerate();
        all.flat_map(|(index, mistake)| {
            mistake.in_forward.iter().map(move |way| Some((index, way)))
        })
    };
    // Each of these needs a forward pass of its own, so large problems go without.
    let debugging = readings
        .likely
        .iter()
        .filter_map(|r| r.usual_subsets().next());
    let wrong_passes = likely().chain(debugging.map(attempt)).flat_map(|right| {
        let start = right.start();
        let wrong = ways().map(move |in_forward| Attempt {
            in_forward,
            ..right
        });
        wrong.filter(move |wrong| {
            let draft = wrong.start();
            draft != start && right.reading.subset(0..draft.examples as usize).work() <= SMALL_WORK
        })
    });
    let unlikely = other_data
        .chain(subsets)
        .filter(Reading::is_within_limits)
        .map(attempt);
    for attempt in unlikely.chain(wrong_passes) {
        if !found.iter().any(|one| settles(one, &attempt.reading)) {
            let explanation = attempt.explain(&attempt.pass(), Effort::Quick);
            add(&mut found, explanation.filter(Explanation::is_supported));
        }
    }

    for whole in likely() {
        if found.iter().any(|one| settles(one, &whole.reading)) {
            continue;
        }
        let pass = whole.pass();
        add(&mut found, whole.explain(&pass, Effort::Thorough));
        if found.iter().any(Explanation::is_certain) {
            continue;
        }
        for columns in telling_subsets(workspace, &whole.reading, &pass) {
            let part = attempt(whole.reading.subset(columns));
            let explanation = part.explain(&part.pass(), Effort::Thorough);
            add(&mut found, explanation.filter(Explanation::is_supported));
        }
    }
    found.into_iter().min_by_key(Explanation::rank)
}

/// A pass of the digits takes hundreds of megabytes, so only the best explanation keeps its own.
fn add<'a>(found: &mut Vec<Explanation<'a>>, new: Option<Explanation<'a>>) {
    found.extend(new);
    let best = (0..found.len()).min_by_key(|&at| found[at].rank());
    let others = (found.iter_mut().enumerate()).filter(|(at, _)| Some(*at) != best);
    others.for_each(|(_, other)| other.pass = None);
}

/// Whether `next` need not be tried. A θ can give one cost in both layouts, so a faulty gradient
/// still gets the other one.
fn settles(found: &Explanation, next: &Reading) -> bool {
    let is_faulty = found
        .in_gradient
        .as_ref()
        .is_none_or(|made| !made.is_empty());
    let may_mend = is_faulty && found.reading.differs_in_layout_only(next);
    found.is_blank() || found.is_certain() && !may_mend
}
