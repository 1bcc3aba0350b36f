//! The exercise's `normalizeData`, which brings examples within reach of a sigmoid output.

/// Gathers the spread of examples about their own means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    squares: f64,
    count: usize,
}

impl Spread {
    pub fn add(&mut self, examples: &[f32], visible: usize) {
        for example in examples.chunks_exact(visible) {
            let mean = mean(example);
            let deviations = example.iter().map(|&value| f64::from(value) - mean);
            self.squares += deviations.map(|d| d * d).sum::<f64>();
        }
        self.count += examples.len();
    }

    /// Three standard deviations of all values, or `None` if every example is flat.
    pub fn clip(self) -> Option<f64> {
        (self.squares > 0.0).then(|| 3.0 * (self.squares / (self.count - 1) as f64).sqrt())
    }
}

/// Subtracts each example's mean, clips at ±`clip`, and maps that range to [0.1, 0.9].
pub fn normalise(examples: &mut [f32], visible: usize, clip: f64) {
    let scale = 0.4 / clip;
    for example in examples.chunks_exact_mut(visible) {
        let mean = mean(example);
        for value in example {
            *value = (0.5 + (f64::from(*value) - mean) * scale).clamp(0.1, 0.9) as f32;
        }
    }
}

fn mean(example: &[f32]) -> f64 {
    example.iter().copied().map(f64::from).sum::<f64>() / example.len() as f64
}
