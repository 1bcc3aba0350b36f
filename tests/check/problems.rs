//! Problems for a learner to solve.

use ndarray::{Array2, s};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sparse_autoencoder::check::test_problem;
use sparse_autoencoder::formats::read_variables;

use crate::learner::Problem;

/// Random weights and biases within ±`reach`, with the exercise's settings.
pub fn random(seed: u64, (visible, hidden, count): (usize, usize, usize), reach: f64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let entries = 2 * visible * hidden + visible + hidden;
    Problem {
        theta: (0..entries)
            .map(|_| random.random_range(-reach..reach))
            .collect(),
        x: Array2::from_shape_simple_fn((visible, count), || random.random_range(0.1..0.9)),
        hidden,
        lambda: 1e-4,
        rho: 0.01,
        beta: 3.0,
    }
}

/// The exercise itself at its random start, on the first `count` patches.
pub fn exercise(count: usize) -> Problem {
    let matrix = |bytes: &[u8]| -> Array2<f64> {
        read_variables(bytes)
            .unwrap()
            .remove(0)
            .values
            .into_dimensionality()
            .unwrap()
    };
    let patches = matrix(include_bytes!("../fixtures/reference/patches.npy"));
    Problem {
        theta: matrix(include_bytes!("../fixtures/reference/starts.npy"))
            .row(0)
            .to_vec(),
        x: patches.slice(s![.., ..count]).to_owned(),
        hidden: 25,
        lambda: 1e-4,
        rho: 0.01,
        beta: 3.0,
    }
}

/// The problem that the checker offers.
pub fn offered() -> Problem {
    let variables = test_problem();
    let get = |name| &variables.iter().find(|v| v.name == name).unwrap().values;
    Problem {
        theta: get("theta").iter().copied().collect(),
        x: get("patches").clone().into_dimensionality().unwrap(),
        hidden: get("hiddenSize").sum() as usize,
        lambda: get("lambda").sum(),
        rho: get("sparsityParam").sum(),
        beta: get("beta").sum(),
    }
}
