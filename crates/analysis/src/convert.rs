//! Between the arrays of the parquet crate and the columns of polars.

use anyhow::{Result, bail, ensure};
use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, Float64Array, Int32Array, Int64Array, ListArray,
    StringArray, types as stored,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::DataType as Stored;
use polars::prelude::*;
use polars_arrow::bitmap::Bitmap;
use trawl_sql::value::{as_written, lists};

/// What a stored type is read as, if it can be. A column of nothing but nulls has no type.
pub(super) fn kind(stored: &Stored) -> Option<DataType> {
    Some(match stored {
        Stored::Null => DataType::Null,
        Stored::Boolean => DataType::Boolean,
        Stored::Int32 => DataType::Int32,
        Stored::Float32 | Stored::Float64 | Stored::Decimal128(..) => DataType::Float64,
        Stored::Utf8 => DataType::String,
        Stored::List(item) => DataType::List(Box::new(match kind(item.data_type())? {
            DataType::Int32 => DataType::Int64,
            DataType::Null => DataType::String,
            other => other,
        })),
        _ if stored.is_integer() => DataType::Int64,
        _ => return None,
    })
}

fn bitmap(bits: &BooleanBuffer) -> Bitmap {
    Bitmap::from_u8_slice(bits.sliced().as_slice(), bits.len())
}

fn validity(array: &dyn Array) -> Option<Bitmap> {
    array.nulls().filter(|nulls| nulls.null_count() > 0).map(|nulls| bitmap(nulls.inner()))
}

fn numbers<S: ArrowPrimitiveType, T: PolarsNumericType>(
    array: &dyn Array,
    convert: impl Fn(S::Native) -> T::Native,
) -> Series
where
    ChunkedArray<T>: IntoSeries,
{
    let numbers = array.as_primitive::<S>().values().iter().map(|&number| convert(number)).collect();
    ChunkedArray::<T>::from_vec_validity(PlSmallStr::EMPTY, numbers, validity(array)).into_series()
}

/// The array as a column of the `wanted` type, which may be another type of number than its own.
pub(super) fn to_series(array: &dyn Array, wanted: &DataType) -> Result<Series> {
    let series = match array.data_type() {
        Stored::Null => return Ok(Series::full_null(PlSmallStr::EMPTY, array.len(), wanted)),
        Stored::Boolean => {
            let flags = BooleanChunked::from_bitmap(PlSmallStr::EMPTY, bitmap(array.as_boolean().values()));
            flags.with_validity(validity(array)).into_series()
        }
        Stored::Int8 => numbers::<stored::Int8Type, Int64Type>(array, Into::into),
        Stored::Int16 => numbers::<stored::Int16Type, Int64Type>(array, Into::into),
        Stored::Int32 => numbers::<stored::Int32Type, Int32Type>(array, |number| number),
        Stored::Int64 => numbers::<stored::Int64Type, Int64Type>(array, |number| number),
        Stored::UInt8 => numbers::<stored::UInt8Type, Int64Type>(array, Into::into),
        Stored::UInt16 => numbers::<stored::UInt16Type, Int64Type>(array, Into::into),
        Stored::UInt32 => numbers::<stored::UInt32Type, Int64Type>(array, Into::into),
        Stored::UInt64 => numbers::<stored::UInt64Type, UInt64Type>(array, |number| number),
        Stored::Float32 => numbers::<stored::Float32Type, Float64Type>(array, as_written),
        Stored::Float64 => numbers::<stored::Float64Type, Float64Type>(array, |number| number),
        Stored::Decimal128(_, scale) => {
            let unit = 10f64.powi((*scale).into());
            numbers::<stored::Decimal128Type, Float64Type>(array, |number| number as f64 / unit)
        }
        Stored::Utf8 => {
            // A run of equal texts is stored once: each finding repeats its puzzle and its source.
            let mut texts = polars_arrow::array::MutablePlString::with_capacity(array.len());
            let mut all = array.as_string::<i32>().iter().peekable();
            while let Some(text) = all.next() {
                match std::iter::from_fn(|| all.next_if(|next| text.is_some() && *next == text)).count() {
                    0 => texts.push(text),
                    repeats => texts.extend_constant(1 + repeats, text),
                }
            }
            StringChunked::with_chunk(PlSmallStr::EMPTY, texts.freeze()).into_series()
        }
        Stored::List(_) => {
            let array = array.as_list::<i32>();
            let (offsets, inner) = (array.value_offsets(), wanted.inner_dtype().unwrap_or(wanted));
            let (start, end) = (offsets[0] as usize, offsets[array.len()] as usize);
            let length = |row| array.is_valid(row).then(|| array.value_length(row) as usize);
            let items = to_series(&array.values().slice(start, end - start), inner)?;
            lists(&items, &(0..array.len()).map(length).collect::<Vec<_>>())?
        }
        other => bail!("it holds {other}"),
    };
    if series.dtype() == wanted {
        return Ok(series);
    }
    let converted = series.cast(wanted)?;
    ensure!(
        converted.cast(series.dtype())?.equals_missing(&series),
        "it holds numbers that are too large, or are not whole where they should be"
    );
    Ok(converted)
}

pub(super) fn to_array(series: &Series) -> Result<ArrayRef> {
    Ok(match series.dtype() {
        DataType::Boolean => Arc::new(series.bool()?.iter().collect::<BooleanArray>()),
        DataType::Int32 => Arc::new(series.i32()?.iter().collect::<Int32Array>()),
        DataType::Int64 => Arc::new(series.i64()?.iter().collect::<Int64Array>()),
        DataType::Float64 => Arc::new(series.f64()?.iter().collect::<Float64Array>()),
        DataType::String => Arc::new(series.str()?.iter().collect::<StringArray>()),
        _ => {
            let lists = series.list()?;
            let rows: Vec<_> = (0..lists.len()).map(|row| lists.get_as_series(row)).collect();
            let mut items = Series::new_empty(PlSmallStr::EMPTY, lists.inner_dtype());
            for row in rows.iter().flatten() {
                items.append(row)?;
            }
            let items = to_array(&items)?;
            let field = arrow_schema::Field::new("element", items.data_type().clone(), true);
            let offsets =
                OffsetBuffer::from_lengths(rows.iter().map(|row| row.as_ref().map_or(0, |row| row.len())));
            let nulls: NullBuffer = rows.iter().map(Option::is_some).collect();
            Arc::new(ListArray::try_new(Arc::new(field), offsets, items, Some(nulls))?)
        }
    })
}

/// The rows for which a mask is true, as the parquet crate takes them.
pub(super) fn to_selection(mask: &BooleanChunked) -> BooleanArray {
    let mask = mask.rechunk();
    let mask = mask.downcast_as_array();
    let bits = mask.validity().map_or_else(|| mask.values().clone(), |known| known & mask.values());
    let (bytes, offset, length) = bits.as_slice();
    BooleanBuffer::new(bytes.into(), offset, length).into()
}
