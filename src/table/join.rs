//! Joining segments into one Parquet file.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arrow_array::{RecordBatch, new_null_array};
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;
use parquet::column::writer::ColumnCloseResult;

use super::Metadata;
use super::writer::{GROUP_ROWS, arrow_writer, plain, write};

fn open(segment: &Path) -> Result<Reader<File>> {
    let open = || anyhow::Ok(Reader::try_new(File::open(segment)?)?);
    open().with_context(|| format!("cannot read {}", segment.display()))
}

/// Writes the segments' rows as one table. A column that a segment lacks is null there.
pub(crate) fn join(
    segments: &[PathBuf],
    schema: SchemaRef,
    metadata: &Metadata,
    file: impl Write + Send,
) -> Result<()> {
    let (mut rows, mut alike) = (0, true);
    for segment in segments {
        let reader = open(segment)?;
        rows += reader.metadata().file_metadata().num_rows() as usize;
        alike &= reader.schema().fields() == schema.fields();
    }
    let mut writer = arrow_writer(file, schema.clone())?;
    writer.append_key_value_metadata(metadata.entry()?);
    // A slow scan saves few rows at a time. Encoding them again costs it nothing to speak of, and
    // spares readers thousands of tiny row groups. A fast scan's row groups are copied as they are.
    if !alike || rows < segments.len().saturating_sub(1) * GROUP_ROWS / 8 {
        for segment in segments {
            for batch in open(segment)?.with_batch_size(256).build()? {
                write(&mut writer, &widen(&batch?, &schema)?)?;
            }
        }
        return writer.close().map(drop).map_err(plain);
    }
    let (mut writer, _) = writer.into_serialized_writer().map_err(plain)?;
    for segment in segments {
        let file = File::open(segment)?;
        for group in open(segment)?.metadata().row_groups() {
            let mut copy = writer.next_row_group().map_err(plain)?;
            for column in group.columns() {
                let chunk = ColumnCloseResult {
                    bytes_written: column.compressed_size() as u64,
                    rows_written: group.num_rows() as u64,
                    metadata: column.clone(),
                    bloom_filter: None,
                    column_index: None,
                    offset_index: None,
                };
                copy.append_column(&file, chunk).map_err(plain)?;
            }
            copy.close().map_err(plain)?;
        }
    }
    writer.close().map(drop).map_err(plain)
}

fn widen(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    let arrays = schema.fields().iter().map(|field| match batch.column_by_name(field.name()) {
        Some(array) => array.clone(),
        None => new_null_array(field.data_type(), batch.num_rows()),
    });
    Ok(RecordBatch::try_new(schema.clone(), arrays.collect())?)
}
