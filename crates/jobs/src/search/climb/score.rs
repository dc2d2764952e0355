//! The value of `--maximize` for one puzzle.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The bits of a real, in a form that sorts as the real does and comes back unchanged from JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::search) struct Score(i64);

/// A negative real's bits sort backwards. Turning them round twice gives them back.
fn in_order(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Score {
    /// What is not a number has no score. Adding zero makes -0 equal to 0.
    pub(super) fn new(value: f64) -> Option<Self> {
        (!value.is_nan()).then(|| Self(in_order((value + 0.0).to_bits().cast_signed())))
    }

    pub fn value(self) -> f64 {
        f64::from_bits(in_order(self.0).cast_unsigned())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&trawl_analysis::report::rounded(self.value()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_sort_and_print_as_their_values_do() {
        let values = [f64::NEG_INFINITY, -100.0, -21.0, -0.0, 0.1 + 0.2, 11.4, 500.0, f64::INFINITY];
        let scores = values.map(|value| Score::new(value).unwrap());
        assert!(scores.is_sorted_by(|one, other| one < other));
        assert_eq!(scores.map(Score::value), values);
        assert_eq!(
            scores.map(|own| own.to_string()),
            ["-inf", "-100", "-21", "0", "0.3", "11.4", "500", "inf"]
        );
        assert_eq!((Score::new(-0.0), Score::new(f64::NAN)), (Score::new(0.0), None));
    }
}
