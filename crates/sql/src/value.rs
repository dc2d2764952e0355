//! The values of a column, one by one.

use std::borrow::Cow;
use std::cmp::Ordering;

use anyhow::Result;
use polars::prelude::*;
use polars_arrow::array::ListArray;
use polars_arrow::bitmap::Bitmap;
use polars_arrow::offset::Offsets;

use crate::limits::{self, LITTLE, Room};

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text(Cow<'a, str>),
    List(Vec<Value<'static>>),
}

/// The caller knows the column's type, and has ruled out null.
macro_rules! accessor {
    ($name:ident, $variant:ident($inner:ident) => $result:expr, $kind:ty) => {
        pub fn $name(&self) -> $kind {
            match self {
                Self::$variant($inner) => $result,
                other => unreachable!("{other:?} is not of its column's type"),
            }
        }
    };
}

impl Value<'_> {
    accessor!(flag, Flag(flag) => *flag, bool);
    accessor!(whole, Whole(number) => *number, i64);
    accessor!(real, Real(number) => *number, f64);
    accessor!(text, Text(text) => text, &str);
    accessor!(list, List(items) => items, &[Value<'static>]);

    /// What a value takes besides its characters or items, with what the allocator adds.
    pub(crate) const BYTES: usize = 40;

    /// What a copy of it takes.
    pub(crate) fn bytes(&self) -> usize {
        Self::BYTES
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Value::bytes).sum(),
                _ => 0,
            }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Flag(flag) => Value::Flag(flag),
            Self::Whole(number) => Value::Whole(number),
            Self::Real(number) => Value::Real(number),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::List(items) => Value::List(items),
        }
    }

    pub fn owned(&self) -> Value<'static> {
        self.clone().into_owned()
    }

    /// The order of values of one type. NaN comes after every number, and null after all.
    pub fn order(&self, other: &Value<'_>) -> Ordering {
        match (self, other) {
            (Self::Flag(one), Value::Flag(other)) => one.cmp(other),
            (Self::Whole(one), Value::Whole(other)) => one.cmp(other),
            (Self::Real(one), Value::Real(other)) => {
                one.partial_cmp(other).unwrap_or_else(|| one.is_nan().cmp(&other.is_nan()))
            }
            (Self::Text(one), Value::Text(other)) => one.as_ref().cmp(other.as_ref()),
            (Self::List(one), Value::List(other)) => {
                let mut orders = one.iter().zip(other).map(|(one, other)| one.order(other));
                orders.find(|order| order.is_ne()).unwrap_or(one.len().cmp(&other.len()))
            }
            _ => self.is_null().cmp(&other.is_null()),
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Whole(number)
    }
}

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&str> for Value<'_> {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned().into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

pub type Values<'a> = Box<dyn Iterator<Item = Value<'a>> + 'a>;

pub fn values(series: &Series) -> Result<Values<'_>> {
    Ok(match series.dtype() {
        DataType::Boolean => Box::new(series.bool()?.iter().map(Value::from)),
        DataType::Int32 => Box::new(series.i32()?.iter().map(|number| number.map(i64::from).into())),
        DataType::Int64 => Box::new(series.i64()?.iter().map(Value::from)),
        DataType::Float64 => Box::new(series.f64()?.iter().map(Value::from)),
        DataType::String => Box::new(
            series.str()?.iter().map(|text| text.map_or(Value::Null, |text| Value::Text(text.into()))),
        ),
        _ => {
            let lists = series.list()?;
            // Only a type can fail, so no row will. Each is read when its turn comes.
            drop(values(&Series::new_empty(PlSmallStr::EMPTY, lists.inner_dtype()))?);
            let list = move |row| {
                let items = lists.get_as_series(row)?;
                Some(Value::List(values(&items).ok()?.map(Value::into_owned).collect()))
            };
            Box::new((0..lists.len()).map(move |row| list(row).unwrap_or(Value::Null)))
        }
    })
}

/// A column of these values, which are null or of that type.
pub fn series<'a>(kind: &DataType, values: &mut dyn Iterator<Item = Result<Value<'a>>>) -> Result<Series> {
    let mut failure = None;
    let (mut room, mut owed) = (Room::default(), 0);
    // A column that is being built doubles whenever it is full.
    let mut pay = |value: &Value<'_>| {
        owed += match value {
            Value::Text(text) => limits::text(text.len()).map(|()| Value::BYTES + 2 * text.len())?,
            Value::List(_) => 2 * value.bytes(),
            _ => 2 * size_of::<i64>(),
        };
        if owed > LITTLE { room.grow(std::mem::take(&mut owed)) } else { Ok(()) }
    };
    let known = values.map_while(|value| {
        value.and_then(|value| pay(&value).map(|()| value)).map_err(|error| failure = Some(error)).ok()
    });
    let known = known.map(|value| Some(value).filter(|value| !value.is_null()));
    let series = match kind {
        DataType::Boolean => known.map(|value| Some(value?.flag())).collect::<BooleanChunked>().into_series(),
        DataType::Int64 => known.map(|value| Some(value?.whole())).collect::<Int64Chunked>().into_series(),
        DataType::Float64 => known.map(|value| Some(value?.real())).collect::<Float64Chunked>().into_series(),
        DataType::List(inner) => {
            let (mut items, mut lengths) = (Vec::new(), Vec::new());
            for list in known {
                lengths.push(list.as_ref().map(|list| list.list().len()));
                if let Some(Value::List(own)) = list {
                    items.extend(own);
                }
            }
            if let Some(failure) = failure {
                return Err(failure);
            }
            lists(&series(inner, &mut items.into_iter().map(Ok))?, &lengths)?
        }
        _ => {
            let mut texts = StringChunkedBuilder::new(PlSmallStr::EMPTY, 0);
            known.for_each(|value| texts.append_option(value.as_ref().map(Value::text)));
            texts.finish().into_series()
        }
    };
    failure.map_or(Ok(series), Err)
}

/// The items, cut into lists of these lengths.
pub fn lists(items: &Series, lengths: &[Option<usize>]) -> Result<Series> {
    let items = items.rechunk().chunks()[0].clone();
    let offsets = Offsets::<i64>::try_from_lengths(lengths.iter().map(|length| length.unwrap_or(0)))?;
    let validity: Bitmap = lengths.iter().map(Option::is_some).collect();
    let kind = ListArray::<i64>::default_datatype(items.dtype().clone());
    let lists = ListArray::try_new(kind, offsets.into(), items, Some(validity))?;
    Ok(Series::from_arrow(PlSmallStr::EMPTY, Box::new(lists))?)
}

/// The nearest real to what a 32-bit one is written as: 11.2, and not 11.199999809.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
