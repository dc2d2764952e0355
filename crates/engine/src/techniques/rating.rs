//! A number on Sudoku Explainer's scale.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A rating from 0.0 to 20.0, in whole tenths. It is read and displayed as `7.2`, and in JSON is a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub u8);

/// A text that is no rating.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rating: give a number from 0.0 to 20.0 with one decimal at most")]
pub struct BadRating(String);

impl Rating {
    /// 20.0, which is above every step.
    pub const MAX: Self = Self(200);

    /// From aligned pairs and chains on, a step cannot be followed without the pencil marks.
    pub const HARD: Self = Self(62);

    /// 72 for 7.2.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The number that `7.2` is read as.
    pub fn value(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn plus(self, tenths: usize) -> Self {
        Self(self.0 + tenths as u8)
    }

    pub fn nearest(value: f64) -> Self {
        Self((value * 10.0 + 0.5) as u8)
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.0 / 10, self.0 % 10))
    }
}

impl FromStr for Rating {
    type Err = BadRating;

    fn from_str(text: &str) -> Result<Self, BadRating> {
        let value = text.parse::<f64>().ok().filter(|value| (0.0..=20.0).contains(value));
        let exact = |value: f64| Some(Self::nearest(value)).filter(|rating| rating.value() == value);
        value.and_then(exact).ok_or_else(|| BadRating(text.to_owned()))
    }
}

impl Serialize for Rating {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.value())
    }
}

impl<'de> Deserialize<'de> for Rating {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?.to_string().parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rating_is_read_back_and_nothing_else_is_read() {
        for rating in (0..=200).map(Rating) {
            assert_eq!(rating.to_string().parse(), Ok(rating));
        }
        assert_eq!("9".parse(), Ok(Rating(90)));
        for text in ["", "hard", "-1", "20.1", "7.25", "NaN", "inf"] {
            assert!(text.parse::<Rating>().is_err(), "{text}");
        }
    }
}
