//! A count with its denominator, and Wilson's interval for it.

use serde::Serialize;

#[derive(Clone, Serialize)]
pub(crate) struct Share {
    pub name: String,
    /// None where no row was searched, which is not the same as 0.
    pub count: Option<u64>,
    /// The rows in which every flag concerned is true or false.
    pub of: u64,
    pub share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

impl Share {
    pub fn new(name: String, count: u64, of: u64, confidence: Option<f64>) -> Self {
        let count = (of > 0).then_some(count);
        let share = count.map(|count| count as f64 / of as f64);
        let interval = share.zip(confidence).map(|(share, confidence)| wilson(share, of as f64, confidence));
        Self { name, count, of, share, interval }
    }
}

/// The true shares from which this one lies within z standard errors.
fn wilson(share: f64, of: f64, confidence: f64) -> [f64; 2] {
    let z = normal_quantile(confidence / 200.0);
    let weight = z * z / of;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let reach = z * ((share * (1.0 - share) + weight / 4.0) / of).sqrt() / (1.0 + weight);
    [if share == 0.0 { 0.0 } else { centre - reach }, if share == 1.0 { 1.0 } else { centre + reach }]
}

/// The z with this area under the normal curve between 0 and z, by Newton's method. The area is the
/// density times z + z^3/3 + z^5/(3*5) + ..., and is concave, so the steps rise to the answer.
fn normal_quantile(area: f64) -> f64 {
    (0..40).fold(0.0, |z: f64, _| {
        let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
        let terms =
            (0..100).scan(z, |term, n| Some(std::mem::replace(term, *term * z * z / f64::from(2 * n + 3))));
        z + area / density - terms.sum::<f64>()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_tables() {
        for (confidence, z) in [(50.0, 0.674_489_750), (95.0, 1.959_963_985), (99.99, 3.890_591_886)] {
            assert!((normal_quantile(confidence / 200.0) - z).abs() < 1e-8, "{confidence}");
        }
    }

    #[test]
    fn the_ends_of_an_interval_lie_z_standard_errors_away() {
        for end in wilson(121.0 / 142.0, 142.0, 95.0) {
            let errors = (121.0 / 142.0 - end).abs() / (end * (1.0 - end) / 142.0).sqrt();
            assert!((errors - 1.959_963_985).abs() < 1e-8);
        }
        assert_eq!((wilson(0.0, 142.0, 95.0)[0], wilson(1.0, 142.0, 95.0)[1]), (0.0, 1.0));
    }
}
