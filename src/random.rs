//! Seeded random numbers.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// ChaCha's output is fixed across crate versions, unlike `StdRng`'s, so links keep their runs.
pub type Generator = ChaCha8Rng;

/// Each use of a seed has a stream of its own, so that one use never shifts another.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Weights,
    Patches,
    HeldOutPatches,
    Revival,
    GradientCheck,
    PrincipalAxes,
    TestProblem,
    Fingerprint,
    Examples,
    Planted,
}

pub fn generator(seed: u32, stream: Stream) -> Generator {
    let mut generator = Generator::seed_from_u64(seed.into());
    generator.set_stream(stream as u64);
    generator
}

/// Every direction is equally likely: the values are normal, by Box and Muller's method.
pub fn unit_vector(length: usize, random: &mut Generator) -> Vec<f32> {
    let normal = |_| {
        let (radius, angle) = (1.0 - random.random::<f32>(), TAU * random.random::<f32>());
        (-2.0 * radius.ln()).sqrt() * angle.cos()
    };
    let values = Vec::from_iter((0..length).map(normal));
    let norm = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    values
        .iter()
        .map(|value| value / norm.max(f32::MIN_POSITIVE))
        .collect()
}
