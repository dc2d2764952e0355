//! One value of a result.

use std::borrow::Cow;
use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell<'a> {
    Null,
    Flag(bool),
    Whole(i64),
    Real(f64),
    /// It may be a user's, and is escaped wherever it is written.
    Text(Cow<'a, str>),
    /// A number that we have put into words.
    Figure(String),
    List(Vec<Cell<'static>>),
}

impl Cell<'_> {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned().into())
    }

    /// With its thousands apart.
    pub fn count(count: u64) -> Self {
        Self::Figure(HumanCount(count).to_string())
    }

    /// Whether it is set flush right.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Real(_) | Self::Figure(_))
    }

    pub fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Null => Cell::Null,
            Self::Flag(flag) => Cell::Flag(flag),
            Self::Whole(number) => Cell::Whole(number),
            Self::Real(number) => Cell::Real(number),
            Self::Text(text) => Cell::Text(text.into_owned().into()),
            Self::Figure(text) => Cell::Figure(text),
            Self::List(cells) => Cell::List(cells),
        }
    }
}

impl From<u64> for Cell<'_> {
    fn from(count: u64) -> Self {
        count.try_into().map_or_else(|_| Self::Figure(count.to_string()), Self::Whole)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Whole(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(text),
            Self::Figure(text) => f.write_str(text),
            Self::List(cells) => {
                let space = |index| if index > 0 { " " } else { "" };
                cells.iter().enumerate().try_for_each(|(index, cell)| write!(f, "{}{cell}", space(index)))
            }
        }
    }
}
