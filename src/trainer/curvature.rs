use ndarray::{Array1, Array2, Axis, Zip};

use super::axes::PrincipalAxes;
use super::sample::Sample;
use super::tune;
use crate::model::cost::{forward, inside_unit_interval, logit, sigmoid_slope};
use crate::model::{Decoder, Penalties, Shape};
use crate::optimize::Preconditioner;

pub struct Curvature {
    shape: Shape,
    centres: Array2<f32>,
    unit_slopes: Array1<f32>,
    unit_gains: Array1<f32>,
    unit_dampings: Array1<f32>,
    b1: Array1<f32>,
    w2: Array2<f32>,
    rho_hat: Array1<f32>,
    code_axes: PrincipalAxes,
    pixel_gains: Array1<f32>,
    pixel_dampings: Array1<f32>,
    b2: Array1<f32>,
    axes: std::rc::Rc<PrincipalAxes>,
}

fn t(name: &str, d: f64) -> f32 {
    tune(name, d) as f32
}

impl Curvature {
    pub fn estimate(
        shape: Shape,
        p: Penalties,
        theta: &[f64],
        gradient: &[f64],
        rho_hat: &[f64],
        sample: &Sample,
    ) -> Self {
        let theta: Vec<f32> = theta.iter().map(|&v| v as f32).collect();
        let gradient: Vec<f32> = gradient.iter().map(|&v| v as f32).collect();
        let (w, g) = (shape.split(&theta), shape.split(&gradient));
        let (v, h) = (shape.visible, shape.hidden);
        let layers = forward(shape, &theta, sample.x.view());
        let n = sample.x.ncols() as f32;
        let lambda = p.lambda as f32;
        let mut pixel_gains = match shape.decoder {
            Decoder::Sigmoid => {
                layers
                    .a3
                    .mapv(|a| sigmoid_slope(a).powi(2))
                    .sum_axis(Axis(1))
                    / n
            }
            Decoder::Linear => Array1::ones(v),
        };
        let mg = pixel_gains.mean().unwrap();
        pixel_gains += t("PG", 0.0) * mg;
        let slopes = layers.a2.mapv(sigmoid_slope);
        let m1 = slopes.sum_axis(Axis(1)) / n + 1e-15;
        let m2 = slopes.pow2().sum_axis(Axis(1)) / n;
        let reach = pixel_gains.dot(&w.w2.pow2());
        let unit_gains = &reach * &m2 * t("UG", 1.0);
        let xc = &sample.x - &sample.mean.view().insert_axis(Axis(1));
        let total_var = xc.pow2().sum() / n;
        let mut centres = match t("CENTRE", 2.0) as i32 {
            0 => Array2::zeros((h, v)),
            1 => slopes.dot(&xc.t()) / n / m1.view().insert_axis(Axis(1)),
            _ => {
                let zc = &layers.z2 - &layers.z2.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
                let k =
                    (&zc * &slopes).sum_axis(Axis(1)) / (zc.pow2().sum_axis(Axis(1)) + 1e-12) / &m1;
                zc.dot(&xc.t()) / n * k.insert_axis(Axis(1))
            }
        };
        centres += &sample.mean;
        let rho_hat32: Array1<f32> = rho_hat.iter().map(|&q| q as f32).collect();
        let a_mean = layers.a2.sum_axis(Axis(1)) / n;
        let couple = t("COUPLE", 1.0);
        let b1 = Array1::from_shape_fn(h, |j| {
            let q = inside_unit_interval(rho_hat[j]);
            let gap = logit(q) - logit(p.rho);
            let secant = if gap.abs() < 1e-3 {
                q * (1.0 - q)
            } else {
                (q - p.rho) / gap
            };
            let a = a_mean[j];
            let follow = (m1[j] / (a * (1.0 - a) + 1e-15)).clamp(0.05, 1.0);
            (p.beta * secant) as f32 * follow * follow * t("KL", 1.0)
                + reach[j] * (m2[j] - couple * m1[j] * m1[j]).max(0.0)
        });
        let ac = &layers.a2 - &a_mean.view().insert_axis(Axis(1));
        let code_var = ac.pow2().sum() / n;
        let gw1 = &g.w1 - &(&centres * &g.b1.insert_axis(Axis(1)));
        let gw2 = &g.w2 - &(&rho_hat32.view().insert_axis(Axis(0)) * &g.b2.insert_axis(Axis(1)));
        let n1 = gw1.pow2().sum_axis(Axis(1)).sqrt();
        let n2 = gw2.pow2().sum_axis(Axis(1)).sqrt();
        let floor1 = unit_gains.mean().unwrap() * total_var / v as f32;
        let floor2 = mg * code_var / h as f32;
        let unit_dampings = (&n1 + n1.mean().unwrap()) * t("G1", 0.1) * total_var.sqrt()
            + lambda * t("L1", 1.0)
            + floor1 * t("F1", 0.1)
            + 1e-12;
        let pixel_dampings = (&n2 + n2.mean().unwrap()) * t("G2", 0.1)
            + lambda * t("L2", 1.0)
            + floor2 * t("F2", 0.1)
            + 1e-12;
        let b1 = &b1 + &(g.b1.abs() * t("GB", 0.1)) + &unit_dampings / total_var * t("BD", 1.0);
        let b2 = &pixel_gains * t("B2", 1.0) + g.b2.abs() * t("GB2", 0.3) + &pixel_dampings;
        Self {
            shape,
            centres,
            unit_slopes: m1 * couple,
            unit_gains,
            unit_dampings,
            b1,
            w2: w.w2.to_owned(),
            rho_hat: rho_hat32,
            code_axes: PrincipalAxes::of(ac.view(), t("CAXES", 256.0) as usize),
            pixel_gains: pixel_gains * t("DG", 1.0),
            pixel_dampings,
            b2,
            axes: sample.axes().clone(),
        }
    }
}

impl Preconditioner for Curvature {
    fn apply(&self, vector: &mut [f64]) {
        let narrow: Vec<f32> = vector.iter().map(|&v| v as f32).collect();
        let g = self.shape.split(&narrow);
        let gw1 = &g.w1 - &(&self.centres * &g.b1.insert_axis(Axis(1)));
        let gw2 = &g.w2 - &(&self.rho_hat.view().insert_axis(Axis(0)) * &g.b2.insert_axis(Axis(1)));
        let gb1 = &g.b1 - &(g.b2.dot(&self.w2) * &self.unit_slopes);
        let w1 = self.axes.solve(
            gw1.view(),
            self.unit_gains.view(),
            self.unit_dampings.view(),
        );
        let w2 = self.code_axes.solve(
            gw2.view(),
            self.pixel_gains.view(),
            self.pixel_dampings.view(),
        );
        let b1 = gb1 / &self.b1;
        let b2 = &g.b2 / &self.b2 - self.w2.dot(&(&b1 * &self.unit_slopes)) - w2.dot(&self.rho_hat);
        let b1 = b1 - (&w1 * &self.centres).sum_axis(Axis(1));
        let mut out = self.shape.split_mut(vector);
        Zip::from(&mut out.w1)
            .and(&w1)
            .for_each(|o, &v| *o = v.into());
        Zip::from(&mut out.w2)
            .and(&w2)
            .for_each(|o, &v| *o = v.into());
        Zip::from(&mut out.b1)
            .and(&b1)
            .for_each(|o, &v| *o = v.into());
        Zip::from(&mut out.b2)
            .and(&b2)
            .for_each(|o, &v| *o = v.into());
    }
}
