//! How large columns are, and the operations on frames that ask for room first.

use std::ops::{Deref, Range};

use anyhow::Result;
use polars::prelude::*;
use polars_arrow::array::{Array, ListArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::types::NativeType;

use super::{Room, fits};
use crate::frame;
use crate::value::{self, Value};

/// The bytes that a batch should have at most, and its rows.
const BATCH: usize = 64 << 20;
const BATCH_ROWS: usize = 1 << 18;

/// The bytes of a text in a column. Its characters lie elsewhere, and copies of it share them.
const VIEW: usize = 16;

fn as_list(array: &dyn Array) -> Option<&ListArray<i64>> {
    array.as_any().downcast_ref()
}

fn as_texts(array: &dyn Array) -> Option<&Utf8ViewArray> {
    array.as_any().downcast_ref()
}

/// The places of the items of these rows.
fn items(lists: &ListArray<i64>, rows: Range<usize>) -> Range<usize> {
    lists.offsets().as_slice()[rows.start] as usize..lists.offsets().as_slice()[rows.end] as usize
}

/// A piece of memory that a column keeps alive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    address: usize,
    pub bytes: usize,
}

pub(super) fn blocks(column: &Series, found: &mut dyn FnMut(Block)) {
    fn block<T>(values: &[T]) -> Block {
        Block { address: values.as_ptr().addr(), bytes: size_of_val(values) }
    }
    fn numbers<T: NativeType>(array: &dyn Array) -> Option<Block> {
        array.as_any().downcast_ref::<PrimitiveArray<T>>().map(|numbers| block(numbers.values()))
    }
    for mut array in column.chunks().iter().map(|array| &**array) {
        while let Some(lists) = as_list(array) {
            found(block(lists.offsets().as_slice()));
            array = &**lists.values();
        }
        let Some(texts) = as_texts(array) else {
            let flags = Block { address: std::ptr::from_ref(array).addr(), bytes: array.len() / 4 };
            found(numbers::<i64>(array).or(numbers::<f64>(array)).or(numbers::<i32>(array)).unwrap_or(flags));
            continue;
        };
        found(block(texts.views()));
        for Block { address, bytes } in texts.data_buffers().iter().map(|characters| block(characters)) {
            // polars doubles each block's size up to 16 MB, whether it comes to be filled or not.
            found(Block { address, bytes: bytes.next_power_of_two().min(bytes.max(16 << 20)) });
        }
    }
}

fn weight_of(array: &dyn Array, rows: Range<usize>) -> usize {
    Value::BYTES * rows.len()
        + match (as_list(array), as_texts(array)) {
            (Some(lists), _) => weight_of(&**lists.values(), items(lists, rows)),
            (_, Some(texts)) => texts.views()[rows].iter().map(|view| view.length as usize).sum(),
            _ => 0,
        }
}

/// The bytes of all its values, once each has a copy of its own.
pub(crate) fn weight(column: &Series) -> usize {
    column.chunks().iter().map(|array| weight_of(&**array, 0..array.len())).sum()
}

/// The bytes of the largest of them.
pub(crate) fn heaviest(column: &Series) -> usize {
    let of_chunk = |array: &dyn Array| match (as_list(array), as_texts(array)) {
        (Some(_), _) => (0..array.len()).map(|row| weight_of(array, row..row + 1)).max(),
        (_, Some(texts)) => texts.views().iter().map(|view| Value::BYTES + view.length as usize).max(),
        _ => None,
    };
    column.chunks().iter().filter_map(|array| of_chunk(&**array)).max().unwrap_or(Value::BYTES)
}

/// The bytes of so many values in a column, without the items of lists.
pub(crate) fn flat(kind: &DataType, count: usize) -> usize {
    match kind {
        DataType::Boolean => count / 4,
        DataType::Int32 => count * 4,
        DataType::Int64 | DataType::Float64 => count * 8,
        _ => count * VIEW,
    }
}

/// The most bytes that it takes to copy so many different rows of the column.
fn copy_of(column: &Series, count: usize) -> usize {
    match column.dtype().is_list() {
        true => column.chunks().iter().map(|array| innermost(&**array).2 * VIEW).sum(),
        false => flat(column.dtype(), count),
    }
}

/// The array within all its lists, how many of those values it uses, and how many it has at all levels.
fn innermost(mut array: &dyn Array) -> (&dyn Array, usize, usize) {
    let (mut rows, mut all) = (0..array.len(), array.len());
    while let Some(lists) = as_list(array) {
        (array, rows) = (&**lists.values(), items(lists, rows));
        all += rows.len();
    }
    (array, rows.len(), all)
}

/// How many rows of these columns make a batch, whichever rows they are.
pub(crate) fn batch_rows<'a>(columns: impl IntoIterator<Item = &'a Series>) -> usize {
    let of_row = |column: &Series| if column.dtype().is_list() { heaviest(column) } else { VIEW };
    (BATCH / columns.into_iter().map(of_row).sum::<usize>().max(1)).clamp(1, BATCH_ROWS)
}

/// Hands the rows on in runs that are small enough to be copied, with every text written out.
pub(crate) fn in_batches(rows: DataFrame, take: &mut dyn FnMut(DataFrame) -> Result<()>) -> Result<()> {
    let (bytes, height) = (rows.materialized_column_iter().map(weight).sum::<usize>(), rows.height());
    if bytes <= BATCH || height == 1 {
        let _room = Room::new(4 * bytes)?;
        return take(rows);
    }
    let step = height.div_ceil(bytes.div_ceil(BATCH));
    (0..height)
        .step_by(step)
        .try_for_each(|start| in_batches(frame::slice(&rows, start..height.min(start + step))?, take))
}

/// A column of lists, taken apart.
pub(crate) struct Lists {
    lists: ListArray<i64>,
    pub items: Series,
}

impl Lists {
    pub fn new(column: &Series) -> Result<Self> {
        let column = in_one_piece(column.clone())?;
        Ok(Self { lists: column.list()?.downcast_as_array().clone(), items: column.list()?.get_inner() })
    }

    /// Where the items of a row are, unless it is null.
    pub fn places(&self, row: usize) -> Option<Range<usize>> {
        self.lists.is_valid(row).then(|| items(&self.lists, row..row + 1))
    }
}

/// The values at these places, which may repeat. Null gives null.
pub(crate) fn take_values(column: &Series, rows: &IdxCa) -> Result<Series> {
    // polars may first copy a column into one piece.
    let copied = if column.n_chunks() > 1 { column.len() } else { 0 };
    let mut room = Room::new(flat(column.dtype(), rows.len() + copied))?;
    if rows.null_count() == rows.len() {
        return Ok(Series::full_null(column.name().clone(), rows.len(), column.dtype()));
    } else if !column.dtype().is_list() {
        return Ok(column.take(rows)?);
    }
    let lists = Lists::new(column)?;
    let places = || rows.iter().map(|row| lists.places(row? as usize));
    let lengths: Vec<_> = places().map(|places| Some(places?.len())).collect();
    let count = lengths.iter().flatten().sum();
    fits(count * size_of::<IdxSize>() + flat(lists.items.dtype(), count))?;
    super::rows("the items of these lists would make", count)?;
    room.grow(count * size_of::<IdxSize>() + rows.len() * 8)?;
    let mut items = Vec::with_capacity(count);
    places().flatten().for_each(|places| items.extend(places.start as IdxSize..places.end as IdxSize));
    let items = take_values(&lists.items, &frame::indices(items))?;
    Ok(value::lists(&items, &lengths)?.with_name(column.name().clone()))
}

/// The same of every column.
pub(crate) fn take(frame: &DataFrame, rows: &IdxCa) -> Result<Held> {
    let (columns, room) = kept(frame.materialized_column_iter().map(|column| take_values(column, rows)))?;
    Ok(Held {
        rows: DataFrame::new(rows.len(), columns.into_iter().map(Column::from).collect())?,
        _room: room,
    })
}

/// The rows for which the mask is true.
pub(crate) fn filter(frame: &DataFrame, mask: &BooleanChunked) -> Result<Held> {
    fits(frame.materialized_column_iter().map(|column| copy_of(column, mask.num_trues())).sum())?;
    Held::new(frame::filter(frame, mask)?)
}

pub(crate) fn in_one_piece(column: Series) -> Result<Series> {
    if column.n_chunks() > 1 {
        let (mut texts, mut buffers) = (0, 0);
        for (array, count, _) in column.chunks().iter().map(|array| innermost(&**array)) {
            texts += count;
            buffers += as_texts(array).map_or(0, |texts| texts.data_buffers().len());
        }
        // polars copies the characters too, if there are fewer texts than blocks of them.
        let is_sparse = buffers >= texts;
        fits(if is_sparse { weight(&column) } else { copy_of(&column, column.len()) })?;
    }
    Ok(column.rechunk())
}

/// The values, or the one value so many times.
pub(crate) fn spread(values: Series, height: usize) -> Result<Series> {
    if values.len() == height {
        Ok(values)
    } else if values.dtype().is_list() || values.dtype().is_string() {
        let _room = Room::new(height * size_of::<IdxSize>())?;
        take_values(&values, &frame::indices(vec![0; height]))
    } else {
        fits(flat(values.dtype(), height)).map(|()| values.new_from_index(0, height))
    }
}

/// The columns, of which each is counted before the next is made.
pub(crate) fn kept(columns: impl IntoIterator<Item = Result<Series>>) -> Result<(Vec<Series>, Room)> {
    let (mut all, mut room) = (Vec::new(), Room::default());
    for column in columns {
        let column = column?;
        room.keep(&column)?;
        all.push(column);
    }
    Ok((all, room))
}

/// Rows that count as held.
pub(crate) struct Held {
    rows: DataFrame,
    _room: Room,
}

impl Held {
    pub fn new(rows: DataFrame) -> Result<Self> {
        Ok(Self { _room: Room::of(rows.materialized_column_iter())?, rows })
    }

    /// For whoever takes them next.
    pub fn release(self) -> DataFrame {
        self.rows
    }
}

impl Deref for Held {
    type Target = DataFrame;

    fn deref(&self) -> &DataFrame {
        &self.rows
    }
}
