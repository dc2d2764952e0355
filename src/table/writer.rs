//! Writing rows to Parquet.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::{Column, schema};

/// The rows of a full row group: enough to compress well, and few enough for readers to share out.
pub(super) const GROUP_ROWS: usize = 1 << 17;

/// What a row group may hold in memory, however long its texts.
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn properties() -> WriterProperties {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_max_row_group_row_count(Some(GROUP_ROWS))
        // A page index would stay in memory until the file is closed.
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_column_encoding("line".into(), Encoding::DELTA_BINARY_PACKED);
    for unrepeated in ["line", "puzzle", "solution", "extra", "evidence"] {
        properties = properties.set_column_dictionary_enabled(unrepeated.into(), false);
    }
    properties.build()
}

/// Shows a full disk as that, and not as an "external" error.
pub(super) fn plain(error: ParquetError) -> anyhow::Error {
    match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(error) => (*error).into(),
            Err(cause) => anyhow::Error::from_boxed(cause),
        },
        other => other.into(),
    }
}

pub(super) fn arrow_writer<W: io::Write + Send>(file: W, schema: SchemaRef) -> Result<ArrowWriter<W>> {
    let options = ArrowWriterOptions::new().with_properties(properties()).with_skip_arrow_metadata(true);
    ArrowWriter::try_new_with_options(file, schema, options).map_err(plain)
}

pub(super) fn write<W: io::Write + Send>(writer: &mut ArrowWriter<W>, batch: &RecordBatch) -> Result<()> {
    writer.write(batch).map_err(plain)?;
    if writer.memory_size() > GROUP_BYTES { writer.flush().map_err(plain) } else { Ok(()) }
}

/// Writes a segment: a run of a table's rows, which [`join`](super::join) later puts together.
pub(crate) struct Writer<R> {
    columns: Vec<Column<R>>,
    schema: SchemaRef,
    writer: ArrowWriter<File>,
    waiting: Vec<R>,
    waiting_bytes: usize,
    rows: usize,
}

impl<R> Writer<R> {
    pub fn create(path: &Path, columns: Vec<Column<R>>) -> Result<Self> {
        let schema = schema(&columns);
        let writer = arrow_writer(File::create(path)?, schema.clone())?;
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
        write(&mut self.writer, &RecordBatch::try_new(self.schema.clone(), arrays)?)
    }

    /// Returns the file, whole but not yet synced.
    pub fn finish(mut self) -> Result<File> {
        self.encode()?;
        self.writer.into_inner().map_err(plain)
    }
}
