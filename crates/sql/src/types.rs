//! The types of SQL's values.

use std::fmt;

use polars::prelude::DataType;

/// The most decimal places that are kept exactly. A number with more is a real.
pub(super) const PLACES: u8 = 9;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// Of a bare `NULL`, which passes for any type.
    Null,
    Flag,
    Whole,
    /// Exact, with so many places, and held as a whole number of the last place. `10.5` is one.
    Decimal(u8),
    /// A real that is rounded to 32 bits after every step.
    Single,
    Real,
    Text,
    /// Dates and times are held as ISO text, which sorts as they do.
    Date,
    Timestamp,
    List(Box<Type>),
}

impl Type {
    pub fn of(stored: &DataType) -> Self {
        match stored {
            DataType::Boolean => Self::Flag,
            DataType::Float64 => Self::Real,
            DataType::String => Self::Text,
            DataType::List(item) => Self::of(item).list(),
            _ => Self::Whole,
        }
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// What polars holds it as.
    pub fn stored(&self) -> DataType {
        match self {
            Self::Null | Self::Flag => DataType::Boolean,
            Self::Whole | Self::Decimal(_) => DataType::Int64,
            Self::Single | Self::Real => DataType::Float64,
            Self::Text | Self::Date | Self::Timestamp => DataType::String,
            Self::List(item) => DataType::List(Box::new(item.stored())),
        }
    }

    /// The places of an exact number. A flag counts as 0 or 1.
    pub fn places(&self) -> Option<u8> {
        match self {
            Self::Null | Self::Flag | Self::Whole => Some(0),
            Self::Decimal(places) => Some(*places),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        self.places().is_some() || matches!(self, Self::Single | Self::Real)
    }

    /// The type that values of both can be compared in, or stand together in.
    pub fn common(&self, other: &Self) -> Option<Self> {
        let either = |kind: Self| (*self == kind || *other == kind).then_some(kind);
        match (self, other) {
            (Self::Null, kind) | (kind, Self::Null) => Some(kind.clone()),
            _ if self == other => Some(self.clone()),
            (Self::List(one), Self::List(other)) => one.common(other).map(Self::list),
            (Self::Date, Self::Timestamp) | (Self::Timestamp, Self::Date) => Some(Self::Timestamp),
            _ if !self.is_number() || !other.is_number() => None,
            (Self::Flag, Self::Whole) | (Self::Whole, Self::Flag) => Some(Self::Whole),
            _ => either(Self::Real)
                .or(either(Self::Single))
                .or(self.places().max(other.places()).map(Self::Decimal)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Flag => "a flag",
            Self::Whole => "a whole number",
            Self::Decimal(_) | Self::Single | Self::Real => "a number",
            Self::Text => "text",
            Self::Date => "a date",
            Self::Timestamp => "a timestamp",
            Self::List(_) => "a list",
        })
    }
}
