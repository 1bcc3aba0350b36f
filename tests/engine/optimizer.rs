use sparse_autoencoder::optimize::{Identity, Lbfgs, Options, Outcome, Preconditioner, StopReason};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const EXACT: Options = Options {
    corrections: 10,
    gradient_tolerance: 1e-8,
    progress_tolerance: 0.0,
    noise: 1e-16,
};

struct Run {
    position: Vec<f64>,
    reason: StopReason,
    evaluations: usize,
}

fn minimise(
    function: impl Fn(&[f64]) -> (f64, Vec<f64>),
    start: &[f64],
    options: Options,
    preconditioner: &dyn Preconditioner,
) -> Run {
    let mut optimizer = Lbfgs::new(start.to_vec(), options);
    let (mut evaluations, mut lowest) = (0, f64::INFINITY);
    while let Some(point) = optimizer.ask(preconditioner) {
        let (cost, gradient) = function(point);
        evaluations += 1;
        assert!(evaluations < 50_000, "it does not end");
        if optimizer.tell(cost, gradient) != Outcome::Rejected {
            assert!(cost <= lowest, "a step went uphill");
            lowest = cost;
        }
    }
    Run {
        position: optimizer.position().to_vec(),
        reason: optimizer.stop_reason().unwrap(),
        evaluations,
    }
}

fn assert_near_ones(run: &Run, tolerance: f64) {
    assert!(
        run.position.iter().all(|x| (x - 1.0).abs() < tolerance),
        "{:?}",
        run.position
    );
}

fn rosenbrock(point: &[f64]) -> (f64, Vec<f64>) {
    let (x, valley) = (point[0], point[1] - point[0] * point[0]);
    let cost = (1.0 - x).powi(2) + 100.0 * valley * valley;
    (
        cost,
        vec![-2.0 * (1.0 - x) - 400.0 * x * valley, 200.0 * valley],
    )
}

/// Curvatures from 1 to a million.
fn stiffness(index: usize) -> f64 {
    10_f64.powf(index as f64 * 6.0 / 19.0)
}

fn stiff_quadratic(point: &[f64]) -> (f64, Vec<f64>) {
    let gradient: Vec<f64> = point
        .iter()
        .enumerate()
        .map(|(i, x)| stiffness(i) * (x - 1.0))
        .collect();
    (
        gradient
            .iter()
            .zip(point)
            .map(|(slope, x)| slope * (x - 1.0) / 2.0)
            .sum(),
        gradient,
    )
}

struct Scaling(fn(usize) -> f64);

impl Preconditioner for Scaling {
    fn apply(&self, vector: &mut [f64]) {
        for (index, value) in vector.iter_mut().enumerate() {
            *value *= self.0(index);
        }
    }
}

#[test]
fn solves_rosenbrock() {
    let run = minimise(rosenbrock, &[-1.2, 1.0], EXACT, &Identity);
    assert_near_ones(&run, 1e-7);
    assert_eq!(run.reason, StopReason::FlatGradient);
    assert!(run.evaluations < 70, "{}", run.evaluations);
}

#[test]
fn solves_an_ill_conditioned_quadratic() {
    let run = minimise(
        stiff_quadratic,
        &[0.0; 20],
        Options {
            corrections: 100,
            ..EXACT
        },
        &Identity,
    );
    assert_near_ones(&run, 1e-7);
    assert_eq!(run.reason, StopReason::FlatGradient);
}

#[test]
fn the_exact_inverse_hessian_takes_one_step() {
    let run = minimise(
        stiff_quadratic,
        &[0.0; 20],
        EXACT,
        &Scaling(|i| 1.0 / stiffness(i)),
    );
    assert_near_ones(&run, 1e-12);
    assert_eq!(run.evaluations, 2);
}

#[test]
fn falls_back_to_the_gradient_when_the_preconditioner_fails() {
    let bowl = |point: &[f64]| stiff_quadratic(&point[..3]);
    for broken in [Scaling(|_| -1.0), Scaling(|_| f64::NAN)] {
        assert_near_ones(&minimise(bowl, &[0.0; 3], EXACT, &broken), 1e-7);
    }
}

#[test]
fn without_corrections_it_is_slow_gradient_descent() {
    let options = Options {
        corrections: 0,
        gradient_tolerance: 1e-3,
        ..EXACT
    };
    let run = minimise(rosenbrock, &[-1.2, 1.0], options, &Identity);
    assert_near_ones(&run, 1e-2);
    assert!(run.evaluations > 500, "{}", run.evaluations);
}

#[test]
fn steps_back_from_nan() {
    // x − ln x has its minimum at 1 and no value below 0.
    let function = |point: &[f64]| (point[0] - point[0].ln(), vec![1.0 - 1.0 / point[0]]);
    assert_near_ones(&minimise(function, &[500.0], EXACT, &Identity), 1e-6);
}

#[test]
fn names_the_other_ends() {
    let at_nan = minimise(|_| (f64::NAN, vec![0.0]), &[0.0], EXACT, &Identity);
    assert_eq!(at_nan.reason, StopReason::NotFinite);

    let rounded = |point: &[f64]| {
        let (cost, gradient) = rosenbrock(point);
        (f64::from((cost + 1.0) as f32), gradient)
    };
    let noisy = minimise(
        rounded,
        &[-1.2, 1.0],
        Options {
            gradient_tolerance: 0.0,
            noise: 1e-7,
            ..EXACT
        },
        &Identity,
    );
    assert_eq!(noisy.reason, StopReason::PrecisionLimit);
    assert_near_ones(&noisy, 1e-2);

    let crawling = Options {
        corrections: 0,
        progress_tolerance: 0.5,
        ..EXACT
    };
    assert_eq!(
        minimise(rosenbrock, &[-1.2, 1.0], crawling, &Identity).reason,
        StopReason::NoProgress
    );
}
