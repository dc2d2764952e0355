//! Writing a Parquet file that has checksums, and that older readers can open.

use std::io::Write;
use std::mem;

use anyhow::{Context, Result, ensure};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::{KeyValue, RowGroupMetaData};
use parquet::file::writer::SerializedFileWriter;

use super::Metadata;
use super::encoding::{GROUP_BYTES, GROUP_ROWS, WIDE, properties};
use crate::part::{MINUTES, Part, TAIL, checksums};

/// The parquet crate writes into memory, and each row group is passed on from there once the
/// checksums of its chunks are known.
struct Outlet<W> {
    output: W,
    /// The bytes and the row groups passed on so far.
    bytes: u64,
    groups: usize,
    checksums: Vec<u32>,
}

impl<W: Write> Outlet<W> {
    fn new(output: W) -> Self {
        Self { output, bytes: 0, groups: 0, checksums: Vec::new() }
    }

    fn pass(&mut self, bytes: &[u8], groups: &[RowGroupMetaData]) -> Result<()> {
        for chunk in groups[self.groups..].iter().flat_map(RowGroupMetaData::columns) {
            let (start, length) = chunk.byte_range();
            self.checksums.push(crc32fast::hash(&bytes[(start - self.bytes) as usize..][..length as usize]));
        }
        (self.bytes, self.groups) = (self.bytes + bytes.len() as u64, groups.len());
        Ok(self.output.write_all(bytes)?)
    }

    fn flush(&mut self, writer: &mut SerializedFileWriter<Vec<u8>>) -> Result<()> {
        writer.flush()?;
        self.pass(&mem::take(writer.inner_mut()), writer.flushed_row_groups())
    }

    fn finish(mut self, mut writer: SerializedFileWriter<Vec<u8>>, entries: Vec<KeyValue>) -> Result<W> {
        self.flush(&mut writer)?;
        for entry in entries.into_iter().chain([checksums::entry(&self.checksums)?]) {
            writer.append_key_value_metadata(entry);
        }
        let columns = writer.schema_descr().num_columns();
        let mut bytes = writer.into_inner()?;
        let end = bytes.len() - TAIL;
        let length = u32::from_le_bytes(bytes[end..][..4].try_into()?) as usize;
        let footer = &mut bytes[end - length..end];
        use_the_older_order(footer, columns)?;
        checksums::sign(footer)?;
        self.output.write_all(&bytes)?;
        Ok(self.output)
    }
}

/// The parquet crate marks floats as sorted in IEEE 754's total order, with no way to ask otherwise,
/// and polars before 1.43 rejects a file with that mark. The statistics hold in the older order too.
fn use_the_older_order(footer: &mut [u8], columns: usize) -> Result<()> {
    // In Thrift's compact form, the footer ends with a union of empty structs for each column.
    const OF_THE_TYPE: [u8; 3] = [0x1c, 0, 0];
    const TOTAL: [u8; 3] = [0x2c, 0, 0];
    const UNEXPECTED: &str = "the footer does not end in the columns' orders";
    let start = footer.len().checked_sub(3 * columns + 1).context(UNEXPECTED)?;
    for order in footer[start..].chunks_exact_mut(3) {
        ensure!(order == OF_THE_TYPE || order == TOTAL, UNEXPECTED);
        order.copy_from_slice(&OF_THE_TYPE);
    }
    Ok(())
}

/// Takes rows and encodes them, or takes columns as another file has encoded them.
pub struct FileWriter<W> {
    schema: SchemaRef,
    writer: SerializedFileWriter<Vec<u8>>,
    factory: ArrowRowGroupWriterFactory,
    /// The row group that is being filled: an encoder for each column, and its rows so far.
    encoders: Vec<ArrowColumnWriter>,
    rows: usize,
    outlet: Outlet<W>,
}

impl<W: Write> FileWriter<W> {
    /// No column may be a struct or a map.
    pub fn new(output: W, schema: SchemaRef) -> Result<Self> {
        let options =
            ArrowWriterOptions::new().with_properties(properties(&schema)).with_skip_arrow_metadata(true);
        let (writer, factory) = ArrowWriter::try_new_with_options(Vec::new(), schema.clone(), options)?
            .into_serialized_writer()?;
        Ok(Self { schema, writer, factory, encoders: Vec::new(), rows: 0, outlet: Outlet::new(output) })
    }

    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let mut done = 0;
        while done < batch.num_rows() {
            let rows = (batch.num_rows() - done).min(GROUP_ROWS - self.rows);
            self.encode(batch.slice(done, rows).columns().iter().cloned().enumerate())?;
            (self.rows, done) = (self.rows + rows, done + rows);
            // A wide table's encoders are over the limit before they have a row.
            let size = match self.encoders.len() > WIDE {
                true => ArrowColumnWriter::get_estimated_total_bytes,
                false => ArrowColumnWriter::memory_size,
            };
            if self.rows == GROUP_ROWS || self.encoders.iter().map(size).sum::<usize>() > GROUP_BYTES {
                self.close_group()?;
            }
        }
        Ok(())
    }

    fn encode(&mut self, arrays: impl IntoIterator<Item = (usize, ArrayRef)>) -> Result<()> {
        if self.encoders.is_empty() {
            self.encoders = self.factory.create_column_writers(self.writer.flushed_row_groups().len())?;
        }
        for (column, array) in arrays {
            for leaf in compute_leaves(self.schema.field(column), &array)? {
                self.encoders[column].write(&leaf)?;
            }
        }
        Ok(())
    }

    fn close_group(&mut self) -> Result<()> {
        if mem::take(&mut self.rows) == 0 {
            return Ok(());
        }
        let mut group = self.writer.next_row_group()?;
        for encoder in mem::take(&mut self.encoders) {
            encoder.close()?.append_to_row_group(&mut group)?;
        }
        group.close()?;
        self.outlet.flush(&mut self.writer)
    }

    /// Whether the part has the column with this index, and in the very type that is written here.
    pub(super) fn can_copy(&self, part: &Part, group: usize, column: usize) -> bool {
        let chunk = part.chunk(group, self.schema.field(column).name());
        chunk.is_some_and(|chunk| *chunk.column_descr() == *self.writer.schema_descr().column(column))
    }

    /// Writes a row group of another file. The `changed` columns, which are in order, get the values
    /// of the batches. The rest are copied as they are encoded.
    pub(super) fn copy(
        &mut self,
        part: &Part,
        group: usize,
        changed: &[usize],
        batches: impl Iterator<Item = Result<Vec<ArrayRef>>>,
    ) -> Result<()> {
        self.close_group()?;
        for arrays in batches {
            self.encode(changed.iter().copied().zip(arrays?))?;
        }
        let (mut copy, mut encoders) =
            (self.writer.next_row_group()?, mem::take(&mut self.encoders).into_iter());
        for (column, field) in self.schema.fields().iter().enumerate() {
            if let Some(encoder) = encoders.next().filter(|_| changed.binary_search(&column).is_ok()) {
                encoder.close()?.append_to_row_group(&mut copy)?;
                continue;
            }
            let chunk = part.chunk(group, field.name()).context("a column is missing")?;
            let described = ColumnCloseResult {
                bytes_written: chunk.compressed_size() as u64,
                rows_written: part.rows_of(group) as u64,
                metadata: chunk.clone(),
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            copy.append_column(&part.encoded(group, chunk)?, described)?;
        }
        copy.close()?;
        self.outlet.flush(&mut self.writer)
    }

    /// Ends the file. Its footer says how it was made, and how many whole minutes that took.
    pub fn finish(self, metadata: Option<&Metadata>, minutes: Option<u64>) -> Result<()> {
        let minutes = minutes.map(|minutes| KeyValue::new(MINUTES.into(), minutes.to_string()));
        self.into_output(metadata.map(Metadata::entry).transpose()?.into_iter().chain(minutes).collect())
            .map(drop)
    }

    pub(super) fn into_output(mut self, entries: Vec<KeyValue>) -> Result<W> {
        self.close_group()?;
        self.outlet.finish(self.writer, entries)
    }
}
