//! Writing rows to Parquet.

use std::io::Write;

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::file::metadata::KeyValue;

use super::encoding::GROUP_ROWS;
use super::{Column, FileWriter, schema};
use crate::part::KEY;

/// Writes a segment: a run of a table's rows, which a [`Joiner`](super::Joiner) later puts together.
pub struct Writer<R, W> {
    columns: Vec<Column<R>>,
    schema: SchemaRef,
    writer: FileWriter<W>,
    waiting: Vec<R>,
    waiting_bytes: usize,
    rows: usize,
}

impl<R, W: Write> Writer<R, W> {
    pub fn new(output: W, columns: Vec<Column<R>>) -> Result<Self> {
        let schema = schema(&columns);
        let writer = FileWriter::new(output, schema.clone())?;
        Ok(Self { columns, schema, writer, waiting: Vec::new(), waiting_bytes: 0, rows: 0 })
    }

    /// Adds a row that holds about so many bytes of text.
    pub fn push(&mut self, row: R, bytes: usize) -> Result<()> {
        self.waiting.push(row);
        self.waiting_bytes += bytes;
        self.rows += 1;
        if self.waiting.len() == 1024 || self.waiting_bytes > 1 << 20 { self.encode() } else { Ok(()) }
    }

    /// Whether the rows fill a row group.
    pub fn is_full(&self) -> bool {
        self.rows >= GROUP_ROWS
    }

    fn encode(&mut self) -> Result<()> {
        let arrays = self.columns.iter().map(|column| column.values(&self.waiting)).collect();
        self.waiting.clear();
        self.waiting_bytes = 0;
        self.writer.write(&RecordBatch::try_new(self.schema.clone(), arrays)?)
    }

    /// Returns the output, whole. It has the description in its footer.
    pub fn finish(mut self, description: Option<String>) -> Result<W> {
        self.encode()?;
        self.writer.into_output(description.map(|json| KeyValue::new(KEY.into(), json)).into_iter().collect())
    }
}
