//! Right answers are never faulted, sets of mistakes are explained, and nothing else is.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use sparse_autoencoder::check::{Verdict, check};

use crate::learner::{COST_MISTAKES, GRADIENT_MISTAKES, Learner, Problem};
use crate::problems;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

fn styles() -> impl Strategy<Value = Learner> {
    any::<[bool; 4]>().prop_map(|[by_rows, examples_in_rows, linear, single]| Learner {
        by_rows,
        examples_in_rows,
        linear,
        single,
        ..Learner::default()
    })
}

fn any_problem() -> impl Strategy<Value = Problem> {
    let sizes = (2..40_usize, 1..12_usize, 1..80_usize);
    let settings = (
        prop_oneof![Just(0.0), 1e-6..0.1],
        0.001..0.5,
        prop_oneof![Just(0.0), 0.0..30.0],
    );
    (any::<u64>(), sizes, 0.01..1.0, settings).prop_map(
        |(seed, sizes, reach, (lambda, rho, beta))| Problem {
            lambda,
            rho,
            beta,
            ..problems::random(seed, sizes, reach)
        },
    )
}

fn all_mistakes() -> Vec<&'static str> {
    [&GRADIENT_MISTAKES[..], &["no-beta-in-cost"]].concat()
}

/// Up to three mistakes, each in the cost, the gradient or both, where it can be.
fn drafts() -> impl Strategy<Value = Learner> {
    (
        subsequence(all_mistakes(), 1..=3),
        [0..3, 0..3, 0..3],
        styles(),
    )
        .prop_map(|(ids, places, style)| {
            let mut learner = Learner {
                linear: false,
                ..style
            };
            for (id, place) in ids.into_iter().zip(places) {
                let (cost, gradient) =
                    (COST_MISTAKES.contains(&id), GRADIENT_MISTAKES.contains(&id));
                learner
                    .in_cost
                    .extend((cost && (place != 0 || !gradient)).then_some(id));
                learner
                    .in_gradient
                    .extend((gradient && (place != 1 || !cost)).then_some(id));
            }
            learner
        })
}

/// A missing term, or another meaning of ρ̂, leaves no trace of some other mistakes.
fn visible(made: &[&'static str]) -> Vec<&'static str> {
    let in_sparsity = [
        "no-beta-in-delta",
        "no-beta-in-cost",
        "sparsity-outside-slope",
        "log10",
        "rho-summed",
        "kl-per-example",
    ];
    let hidden = |id: &&str| {
        (made.contains(&"no-sparsity") && in_sparsity.contains(id))
            || (made.contains(&"no-decay") && ["bias-decay", "decay-no-half"].contains(id))
            || (made.contains(&"kl-per-example") && *id == "rho-summed")
    };
    made.iter().copied().filter(|id| !hidden(id)).collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn right_answers_are_never_faulted(problem in any_problem(), learner in styles()) {
        let report = check(&learner.workspace(&problem)).unwrap();
        prop_assert_eq!(report.verdict, Verdict::Right);
        prop_assert!(report.cost.right && report.blocks.iter().all(|block| block.right));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn sets_of_mistakes_are_named_and_placed_on_the_test_problem(learner in drafts()) {
        let report = check(&learner.workspace(&problems::offered())).unwrap();
        let mut in_cost = visible(&learner.in_cost);
        in_cost.retain(|&id| id != "flipped-sign" || !learner.in_cost.contains(&"no-sparsity"));
        let (found_in_cost, found_in_gradient): (Vec<_>, Vec<_>) = (
            report.findings.iter().filter(|f| f.in_cost.is_some()).map(|f| f.id).collect(),
            report.findings.iter().filter(|f| f.in_gradient.is_some()).map(|f| f.id).collect(),
        );
        prop_assert_eq!(found_in_cost, in_cost);
        prop_assert_eq!(found_in_gradient, visible(&learner.in_gradient));
        prop_assert!(report.unexplained.is_empty());
    }

    #[test]
    fn sets_of_mistakes_are_explained_on_any_problem(problem in any_problem(), learner in drafts()) {
        let (cost, _) = learner.answer(&problem);
        // At β = 0 a learner's NaN comes from 0·NaN, in a term that we leave out.
        prop_assume!(problem.beta > 0.0 || cost.is_finite());
        let report = check(&learner.workspace(&problem)).unwrap();
        prop_assert!(report.unexplained.is_empty(), "{:?}", report.unexplained);
        prop_assert!(report.mistakes.len() <= 3);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn an_unknown_fault_is_placed_but_not_named(block in 0..4_usize, change in 0.01..0.5, learner in styles()) {
        let mut workspace = learner.workspace(&problems::offered());
        let gradient = &mut workspace.last_mut().unwrap().values;
        let entry = &mut gradient[[[7, 77, 122, 130][block], 0]];
        *entry = f64::from((*entry + change) as f32);
        let report = check(&workspace).unwrap();
        prop_assert_eq!(report.verdict, Verdict::Wrong);
        prop_assert_eq!(report.unexplained, [["W1", "W2", "b1", "b2"][block]]);
        prop_assert!(report.mistakes.is_empty());
    }
}

#[test]
fn the_test_problem_hides_no_mistake_even_in_single_precision() {
    for single in [false, true] {
        let right = Learner {
            single,
            ..Learner::default()
        };
        let report = check(&right.workspace(&problems::offered())).unwrap();
        assert!(report.undetectable.is_empty(), "{:?}", report.undetectable);
        for id in all_mistakes() {
            let learner = Learner {
                single,
                ..Learner::making(&[id])
            };
            assert_eq!(
                check(&learner.workspace(&problems::offered()))
                    .unwrap()
                    .mistakes,
                [id]
            );
        }
    }
}
