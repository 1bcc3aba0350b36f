//! Top-k and L1, formula by formula. They differ only in what keeps the code sparse.
//!
//! Examples are the columns of x. Training uses a faster twin, which is tested against this file.

use ndarray::{Array2, ArrayView2, Axis};

use super::cost::{Cost, Layers, column};
use super::parameters::{Parameters, Shape};
use super::product::times;

pub fn forward(shape: Shape, theta: &[f64], x: ArrayView2<f64>) -> Layers<f64> {
    let Parameters { w1, w2, b1, b2 } = shape.split(theta);
    let z2 = times(w1, (&x - &column(b2)).view()) + column(b1);
    let a2 = keep_largest(z2.mapv(|z| z.max(0.0)), shape.most_active());
    let z3 = times(w2, a2.view()) + column(b2);
    let a3 = z3.clone();
    Layers { z2, a2, z3, a3 }
}

/// Zeroes all but the `k` largest of each column. Of equal ones, the earlier units stay.
fn keep_largest(mut a2: Array2<f64>, k: usize) -> Array2<f64> {
    for mut code in a2.columns_mut() {
        let mut units = Vec::from_iter(0..code.len());
        units.sort_by(|&one, &other| code[other].total_cmp(&code[one]));
        units[k..].iter().for_each(|&unit| code[unit] = 0.0);
    }
    a2
}

/// The cost, which is free of the examples' scale.
#[derive(Clone, Copy, Debug)]
pub struct Loss {
    /// The weight of Σ a2. It is 0 for top-k.
    pub l1: f64,
    /// s², the mean of ‖x − mean‖² over all the examples.
    pub variance: f64,
}

impl Loss {
    /// From the means, over the examples, of ‖a3 − x‖² and of Σ a2.
    pub fn cost(self, squared_error: f64, activation: f64) -> Cost {
        let sparsity = self.l1 * activation / self.variance.sqrt();
        Cost::new(squared_error / self.variance, 0.0, sparsity)
    }

    pub fn cost_of(self, layers: &Layers<f64>, x: ArrayView2<f64>) -> Cost {
        let m = x.ncols() as f64;
        self.cost((&layers.a3 - &x).pow2().sum() / m, layers.a2.sum() / m)
    }

    /// The cost on `x`, and its gradient.
    pub fn evaluate(self, shape: Shape, theta: &[f64], x: ArrayView2<f64>) -> (Cost, Vec<f64>) {
        let Parameters { w1, w2, b2, .. } = shape.split(theta);
        let m = x.ncols() as f64;
        let layers = forward(shape, theta, x);
        let Layers { a2, a3, .. } = &layers;

        let delta3 = (a3 - &x) * (2.0 / self.variance / m);
        let push = self.l1 / self.variance.sqrt() / m;
        let is_on = a2.mapv(|a| f64::from(a > 0.0));
        let delta2 = (times(w2.t(), delta3.view()) + push) * is_on;

        let mut gradient = vec![0.0; theta.len()];
        let mut grad = shape.split_mut(&mut gradient);
        (grad.w1).assign(&times(delta2.view(), (&x - &column(b2)).t()));
        grad.w2.assign(&times(delta3.view(), a2.t()));
        grad.b1.assign(&delta2.sum_axis(Axis(1)));
        // b2 is added to the output, and taken from the input.
        (grad.b2).assign(&(delta3.sum_axis(Axis(1)) - w1.t().dot(&grad.b1)));
        (self.cost_of(&layers, x), gradient)
    }
}
