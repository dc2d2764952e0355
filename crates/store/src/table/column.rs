//! A column: a name, a type, and how to get its value from a row.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array};
use arrow_schema::{Field, Schema, SchemaRef};
use trawl_engine::grid::Puzzle;

type Values<R> = Box<dyn Fn(&[R]) -> ArrayRef + Send + Sync>;

/// A column of a table whose rows are `R`. `None` is null.
pub struct Column<R> {
    pub name: String,
    values: Values<R>,
}

impl<R> Column<R> {
    pub fn new(name: &str, values: impl Fn(&[R]) -> ArrayRef + Send + Sync + 'static) -> Self {
        Self { name: name.into(), values: Box::new(values) }
    }

    pub fn text(name: &str, get: impl Fn(&R) -> Option<&str> + Send + Sync + 'static) -> Self {
        Self::new(name, move |rows| {
            let mut texts = StringBuilder::with_capacity(rows.len(), 0);
            texts.extend(rows.iter().map(&get));
            Arc::new(texts.finish())
        })
    }

    /// 81 characters, with `.` for an empty cell.
    pub fn grid(name: &str, get: impl Fn(&R) -> Option<Puzzle> + Send + Sync + 'static) -> Self {
        Self::new(name, move |rows| {
            let mut texts = StringBuilder::with_capacity(rows.len(), 81 * rows.len());
            for bytes in rows.iter().map(|row| get(row).map(|grid| grid.to_bytes())) {
                texts.append_option(bytes.as_ref().and_then(|bytes| str::from_utf8(bytes).ok()));
            }
            Arc::new(texts.finish())
        })
    }

    /// Signed and 32 bits wide, so that users' sums and differences do not wrap.
    pub fn count(name: &str, get: impl Fn(&R) -> Option<usize> + Send + Sync + 'static) -> Self {
        let count = move |row: &R| get(row).and_then(|count| i32::try_from(count).ok());
        Self::new(name, move |rows| Arc::new(rows.iter().map(&count).collect::<Int32Array>()))
    }

    /// A line or sequence number, which may pass 32 bits.
    pub fn number(name: &str, get: impl Fn(&R) -> Option<i64> + Send + Sync + 'static) -> Self {
        Self::new(name, move |rows| Arc::new(rows.iter().map(&get).collect::<Int64Array>()))
    }

    pub fn rating(name: &str, get: impl Fn(&R) -> Option<f64> + Send + Sync + 'static) -> Self {
        Self::new(name, move |rows| Arc::new(rows.iter().map(&get).collect::<Float64Array>()))
    }

    pub fn flag(name: &str, get: impl Fn(&R) -> Option<bool> + Send + Sync + 'static) -> Self {
        Self::new(name, move |rows| Arc::new(rows.iter().map(&get).collect::<BooleanArray>()))
    }

    pub fn values(&self, rows: &[R]) -> ArrayRef {
        (self.values)(rows)
    }
}

pub fn schema<R>(columns: &[Column<R>]) -> SchemaRef {
    let field = |column: &Column<R>| Field::new(&column.name, column.values(&[]).data_type().clone(), true);
    Arc::new(Schema::new(columns.iter().map(field).collect::<Vec<_>>()))
}
