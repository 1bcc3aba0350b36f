//! A search for a step that meets the strong Wolfe conditions, one evaluation at a time
//! (Nocedal and Wright, *Numerical Optimization*, algorithms 3.5 and 3.6).

/// c₁: the share of the predicted decrease that a step must deliver.
const DECREASE: f64 = 1e-4;
/// c₂: the share of the starting slope that may remain after a step.
const CURVATURE: f64 = 0.9;
const MAX_TRIALS: u32 = 25;
const MAX_GROWTH: f64 = 10.0;
/// A trial stays this share of the bracket away from its ends, so that the bracket shrinks.
const MARGIN: f64 = 0.1;

/// The function along the line, at one step length.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub step: f64,
    pub cost: f64,
    pub slope: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accept,
    Try(f64),
    /// No step lowers the cost by more than its rounding error.
    GiveUp,
}

pub struct LineSearch {
    origin: Sample,
    /// The lowest sample with a sufficient decrease.
    best: Sample,
    /// With `best`, it encloses an acceptable step.
    far_end: Option<Sample>,
    /// Differences in cost below this are rounding error.
    noise: f64,
    trials: u32,
    /// The search has gone back to `best`, to take it for want of better.
    settling: bool,
}

impl LineSearch {
    /// `slope` is the derivative along the line at step 0, and is negative.
    pub fn new(cost: f64, slope: f64, noise: f64) -> Self {
        let origin = Sample {
            step: 0.0,
            cost,
            slope,
        };
        Self {
            origin,
            best: origin,
            far_end: None,
            noise,
            trials: 0,
            settling: false,
        }
    }

    pub fn judge(&mut self, trial: Sample) -> Verdict {
        self.trials += 1;
        let finite = trial.cost.is_finite() && trial.slope.is_finite();
        let decreases =
            finite && trial.cost <= self.origin.cost + DECREASE * trial.step * self.origin.slope;
        if self.settling {
            return if decreases {
                Verdict::Accept
            } else {
                Verdict::GiveUp
            };
        }

        let previous = self.best;
        if !decreases || trial.cost >= previous.cost {
            self.far_end = Some(trial);
        } else if trial.slope.abs() <= -CURVATURE * self.origin.slope {
            return Verdict::Accept;
        } else {
            if trial.slope * (trial.step - previous.step) > 0.0 {
                self.far_end = Some(previous);
            }
            self.best = trial;
        }

        if self.trials >= MAX_TRIALS {
            return self.settle();
        }
        let Some(far_end) = self.far_end else {
            let guess = cubic_minimum(previous, trial).filter(|&step| step > trial.step);
            return Verdict::Try(
                guess
                    .unwrap_or(f64::INFINITY)
                    .clamp(2.0 * trial.step, MAX_GROWTH * trial.step),
            );
        };
        let width = far_end.step - self.best.step;
        if (width * self.origin.slope).abs() <= self.noise {
            return self.settle();
        }
        let share = cubic_minimum(self.best, far_end)
            .map_or(MARGIN, |step| (step - self.best.step) / width);
        Verdict::Try(self.best.step + width * share.clamp(MARGIN, 1.0 - MARGIN))
    }

    fn settle(&mut self) -> Verdict {
        self.settling = true;
        if self.best.step > 0.0 {
            Verdict::Try(self.best.step)
        } else {
            Verdict::GiveUp
        }
    }
}

/// The minimum of the cubic through both samples, if it has one (their equation 3.59).
fn cubic_minimum(a: Sample, b: Sample) -> Option<f64> {
    let d1 = a.slope + b.slope - 3.0 * (a.cost - b.cost) / (a.step - b.step);
    let d2 = (d1 * d1 - a.slope * b.slope)
        .sqrt()
        .copysign(b.step - a.step);
    let step = b.step - (b.step - a.step) * (b.slope + d2 - d1) / (b.slope - a.slope + 2.0 * d2);
    // A negative square root or a zero denominator ends up here too.
    step.is_finite().then_some(step)
}
