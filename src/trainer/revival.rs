//! Brings collapsed units back.
//!
//! At zero weights the gradient vanishes, so a collapsed unit would stay so under any settings.

use ndarray::ArrayView1;

use crate::kernel::Activity;
use crate::model::cost::logit;
use crate::model::{Penalties, Shape};
use crate::random::Generator;

/// Whether the new settings may allow a unit that the old ones did not.
pub fn may_help(old: Penalties, new: Penalties) -> bool {
    new.lambda < old.lambda || new.beta < old.beta || new.rho != old.rho
}

/// Gives each collapsed unit fresh weights, and biases that keep the mean reconstruction in place.
pub fn revive(
    shape: Shape,
    theta: &mut [f64],
    activity: &Activity,
    rho: f64,
    mean_example: ArrayView1<f32>,
    random: &mut Generator,
) {
    let mut theta = shape.split_mut(theta);
    let mean_example = mean_example.mapv(f64::from);
    for (j, (collapsed, rho_hat)) in activity
        .collapsed()
        .into_iter()
        .zip(activity.rho_hat())
        .enumerate()
    {
        if collapsed {
            theta.b2.scaled_add(rho_hat, &theta.w2.column(j));
            theta
                .w1
                .row_mut(j)
                .mapv_inplace(|_| shape.random_weight(random));
            theta
                .w2
                .column_mut(j)
                .mapv_inplace(|_| shape.random_weight(random));
            theta.b1[j] = logit(rho) - theta.w1.row(j).dot(&mean_example);
            theta.b2.scaled_add(-rho, &theta.w2.column(j));
        }
    }
}
