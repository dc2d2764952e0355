//! A `--where` condition on rows that are in no file yet.

use anyhow::{Result, bail};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use arrow_schema::DataType as Arrow;
use polars::prelude::*;

use super::condition::Condition;
use crate::table;

pub(crate) struct RowFilter<R> {
    condition: Condition,
    /// Those that the condition mentions.
    columns: Vec<table::Column<R>>,
}

impl<R> RowFilter<R> {
    /// Fails unless `text` is an SQL condition on these columns.
    pub fn new(text: &str, mut columns: Vec<table::Column<R>>) -> Result<Self> {
        let condition = Condition::new(text, frame(&columns, &[])?.schema())?;
        let mentioned = condition.columns();
        columns.retain(|column| mentioned.contains(&column.name));
        Ok(Self { condition, columns })
    }

    /// The names of the columns that the condition mentions.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The condition's value in each row, by SQL's logic: `None` where nulls leave it open.
    /// A call has a fixed cost, so give it hundreds of rows at a time.
    pub fn test(&self, rows: &[R]) -> Result<Vec<Option<bool>>> {
        self.condition.values(frame(&self.columns, rows)?)
    }
}

fn frame<R>(columns: &[table::Column<R>], rows: &[R]) -> Result<DataFrame> {
    let convert = |column: &table::Column<R>| {
        let values = column.values(rows);
        let converted = match values.data_type() {
            Arrow::Boolean => BooleanChunked::from_iter(values.as_boolean()).into_column(),
            Arrow::Int32 => Int32Chunked::from_iter(values.as_primitive::<Int32Type>()).into_column(),
            Arrow::Int64 => Int64Chunked::from_iter(values.as_primitive::<Int64Type>()).into_column(),
            Arrow::Float64 => Float64Chunked::from_iter(values.as_primitive::<Float64Type>()).into_column(),
            Arrow::Utf8 => StringChunked::from_iter(values.as_string::<i32>()).into_column(),
            other => bail!("the column `{}` holds {other}, which no condition can test", column.name),
        };
        Ok(converted.with_name(column.name.as_str().into()))
    };
    Ok(DataFrame::new(rows.len(), columns.iter().map(convert).collect::<Result<_>>()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Row = (usize, Option<bool>);

    fn filter(text: &str) -> Result<RowFilter<Row>> {
        let clues = table::Column::count("clues", |row: &Row| Some(row.0));
        let author = table::Column::text("author", |_| Some("tarek"));
        RowFilter::new(text, vec![clues, author, table::Column::flag("exocet", |row: &Row| row.1)])
    }

    #[test]
    fn null_leaves_the_answer_open_unless_the_rest_decides() {
        let rows = [(21, Some(true)), (21, Some(false)), (21, None), (25, None)];
        let both = filter("exocet AND clues < 23").unwrap();
        assert!(both.columns().eq(["clues", "exocet"]));
        assert_eq!(both.test(&rows).unwrap(), [Some(true), Some(false), None, Some(false)]);
        assert_eq!(both.test(&[]).unwrap(), []);
        assert_eq!(filter("true").unwrap().test(&rows).unwrap(), [Some(true); 4]);
        assert_eq!(filter("author = 'tarek'").unwrap().test(&rows).unwrap(), [Some(true); 4]);
        assert!(format!("{:#}", filter("clue < 23").err().unwrap()).contains("did you mean `clues`?"));
    }
}
