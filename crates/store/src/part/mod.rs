//! Reading one Parquet file, a row group at a time, with its checksums checked.

pub mod checksums;
mod mended;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arrow_array::{BooleanArray, RecordBatch};
use arrow_schema::SchemaRef;
use bytes::{Buf, Bytes};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder, RowSelection,
};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use trawl_work::parallel;

use self::checksums::Checksums;
pub use self::mended::Mending;
use crate::names::not_opened;

/// The key in the footer whose value says, as JSON, how a table of ours was made.
pub const KEY: &str = "trawl";

/// The key whose value is the whole minutes of work that made the file.
pub(crate) const MINUTES: &str = "trawl.minutes";

/// The newest format of that JSON that this program reads, and the one that it writes.
pub const FORMAT: u64 = 1;

/// How a file begins. After the name comes a page's header, or in a file without rows the footer.
pub(crate) const PARQUET: &[u8] = b"PAR1\x15";

/// The bytes after the footer: its length, and `PAR1`.
pub(crate) const TAIL: usize = 8;

/// The most rows of a batch. Other programs' row groups may hold more text than one array can.
const BATCH_ROWS: usize = 1 << 17;

#[derive(Clone, Debug)]
pub struct Part {
    pub path: PathBuf,
    /// Its bytes, if it came from a pipe, an archive or memory, and so has no path but in name.
    copy: Option<Contents>,
    pub checksums: Checksums,
    footer: ArrowReaderMetadata,
    mending: Mending,
}

/// Whether it is a file that begins as Parquet does.
pub fn is_parquet(path: &Path) -> bool {
    let mut head = [0; 5];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    is_read && head == PARQUET
}

#[derive(Clone, Debug)]
enum Contents {
    File(Arc<File>),
    Memory(Bytes),
}

impl Contents {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| not_opened(path, error));
        Ok(Self::File(file.with_context(|| path.display().to_string())?.into()))
    }

    fn size(&self) -> Result<u64> {
        Ok(match self {
            Self::File(file) => file.metadata()?.len(),
            Self::Memory(bytes) => bytes.len() as u64,
        })
    }

    /// So many bytes from that place on. A damaged footer may ask for far more than there are.
    fn read_at(&self, start: u64, length: u64) -> Result<Bytes> {
        ensure!(start.saturating_add(length) <= self.size()?, "it ends too soon");
        let mut file: &File = match self {
            Self::File(file) => file,
            Self::Memory(bytes) => return Ok(bytes.slice(start as usize..(start + length) as usize)),
        };
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// The parquet crate panics on some damaged bytes.
fn guard<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    parallel::catch(step).map_err(|panic| anyhow!(panic))?
}

fn read_footer(file: &Contents) -> Option<(Bytes, ArrowReaderMetadata)> {
    let end = file.size().ok()?.checked_sub(TAIL as u64)?;
    let tail = file.read_at(end, TAIL as u64).ok()?;
    let length = u32::from_le_bytes(tail.strip_suffix(b"PAR1")?.try_into().ok()?).into();
    let bytes = file.read_at(end.checked_sub(length)?, length).ok()?;
    // The Parquet types decide, whatever Arrow types a program that rewrote the file prefers.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let parse = || {
        Ok(ArrowReaderMetadata::try_new(Arc::new(ParquetMetaDataReader::decode_metadata(&bytes)?), options)?)
    };
    let footer = guard(parse).ok()?;
    let mut groups = footer.metadata().row_groups().iter();
    let rows = groups.try_fold(0u64, |rows, group| rows.checked_add(group.num_rows().try_into().ok()?))?;
    (rows.try_into() == Ok(footer.metadata().file_metadata().num_rows())).then_some((bytes, footer))
}

fn entry<'a>(footer: &'a ArrowReaderMetadata, key: &str) -> Option<&'a str> {
    let entries = footer.metadata().file_metadata().key_value_metadata()?;
    entries.iter().find(|entry| entry.key == key)?.value.as_deref()
}

impl Part {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, &Contents::open(path)?).with_context(|| path.display().to_string())
    }

    /// Of a temporary file, which one thread at a time may read.
    pub(crate) fn of_copy(name: &str, copy: File) -> Result<Self> {
        Self::holding(name, Contents::File(copy.into()))
    }

    pub fn of_bytes(name: &str, bytes: Bytes) -> Result<Self> {
        Self::holding(name, Contents::Memory(bytes))
    }

    fn holding(name: &str, copy: Contents) -> Result<Self> {
        let part = Self::new(name.as_ref(), &copy).with_context(|| name.to_owned())?;
        Ok(Self { copy: Some(copy), ..part })
    }

    fn new(path: &Path, file: &Contents) -> Result<Self> {
        let (bytes, footer) = read_footer(file)
            .context("not a Parquet file, or a damaged one; tables are made by `trawl scan`")?;
        // A newer format may have other checksums, so its number is read first.
        let json = entry(&footer, KEY).and_then(|text| serde_json::from_str::<serde_json::Value>(text).ok());
        if let Some(format) = json.and_then(|json| json["format"].as_u64()).filter(|&format| format > FORMAT)
        {
            bail!("its format version is {format}, and this trawl reads up to {FORMAT}: upgrade trawl");
        }
        let checksums = Checksums::read(&bytes, footer.metadata())?;
        Ok(Self { path: path.into(), copy: None, checksums, footer, mending: Mending::default() })
    }

    /// The value of [`KEY`]. None if the file has lost it, or never had it.
    pub fn description(&self) -> Option<&str> {
        entry(&self.footer, KEY)
    }

    /// The whole minutes of work that made it, if it says so and no other program has saved it since.
    pub fn minutes(&self) -> Option<u64> {
        entry(&self.footer, MINUTES).filter(|_| matches!(self.checksums, Checksums::Of(_)))?.parse().ok()
    }

    /// Has the files of a table read with these changes from now on.
    pub fn mend_all(parts: &mut [Arc<Self>], change: impl Fn(&mut Mending)) {
        parts.iter_mut().for_each(|part| change(&mut Arc::make_mut(part).mending));
    }

    pub fn schema(&self) -> &SchemaRef {
        self.footer.schema()
    }

    pub fn has(&self, column: &str) -> bool {
        self.schema().fields().iter().any(|field| field.name() == column)
            && !self.mending.hidden.contains(column)
    }

    /// How many rows each row group has.
    pub fn groups(&self) -> impl Iterator<Item = usize> {
        self.footer.metadata().row_groups().iter().map(|group| group.num_rows() as usize)
    }

    pub fn rows_of(&self, group: usize) -> usize {
        self.footer.metadata().row_group(group).num_rows() as usize
    }

    /// Whether it is as `trawl` wrote it. Some of format 1 name only the library as their writer.
    pub fn is_original(&self) -> bool {
        let writer = self.footer.metadata().file_metadata().created_by().unwrap_or_default();
        let is_first = self.checksums == Checksums::None && writer.starts_with("parquet-rs");
        self.description().is_some() && (is_first || matches!(self.checksums, Checksums::Of(_)))
    }

    /// Checks every column against its checksum.
    pub fn verify(&self) -> Result<()> {
        (0..self.groups().count()).try_for_each(|group| self.chunks(group, |_| true).map(drop))
    }

    fn checked<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        guard(step).with_context(|| format!("{}: the table is damaged", self.path.display()))
    }

    /// Those of these columns that the file has, of a row group's rows or of the chosen among them.
    pub fn read(
        &self,
        group: usize,
        columns: &[&str],
        chosen: Option<BooleanArray>,
    ) -> Result<Vec<RecordBatch>> {
        self.batches(group, columns, chosen, BATCH_ROWS)?.collect()
    }

    /// The same, decoded so many rows at a time.
    pub fn batches(
        &self,
        group: usize,
        columns: &[&str],
        chosen: Option<BooleanArray>,
        size: usize,
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + use<'_>> {
        let roots = columns
            .iter()
            .filter(|name| self.has(name))
            .filter_map(|name| self.schema().fields().iter().position(|field| field.name() == name));
        let mask = ProjectionMask::roots(self.footer.parquet_schema(), roots);
        let chunks = self.chunks(group, |leaf| mask.leaf_included(leaf))?;
        let all = self.rows_of(group);
        let mut left = chosen.as_ref().map_or(all, BooleanArray::true_count);
        let mut reader = self.checked(|| {
            let mut reader = ParquetRecordBatchReaderBuilder::new_with_metadata(chunks, self.footer.clone())
                .with_row_groups(vec![group])
                .with_projection(mask)
                .with_batch_size(size);
            if let Some(chosen) = chosen {
                reader = reader.with_row_selection(RowSelection::from_filters(&[chosen]));
            }
            Ok(reader.build()?)
        })?;
        Ok(std::iter::from_fn(move || {
            let wanted = Some(std::mem::take(&mut left)).filter(|&wanted| wanted > 0)?;
            Some(self.checked(|| {
                let batch = reader.next().context("rows are missing")??;
                left = wanted.checked_sub(batch.num_rows()).context("there are too many rows")?;
                self.mending.apply(batch)
            }))
        }))
    }

    /// One column of a row group as it is encoded, unless that may differ from what is read. Of a struct,
    /// it is the first field.
    pub fn chunk(&self, group: usize, column: &str) -> Option<&ColumnChunkMetaData> {
        let mut chunks = self.footer.metadata().row_group(group).columns().iter();
        chunks
            .find(|chunk| chunk.column_path().parts()[0] == column)
            .filter(|chunk| self.mending.leaves(chunk))
    }

    /// The bytes of one of its [`chunk`](Self::chunk)s.
    pub(crate) fn encoded(&self, group: usize, chunk: &ColumnChunkMetaData) -> Result<Chunks> {
        self.chunks(group, |leaf| std::ptr::eq(self.footer.metadata().row_group(group).column(leaf), chunk))
    }

    fn chunks(&self, group: usize, is_wanted: impl Fn(usize) -> bool) -> Result<Chunks> {
        let file = self.copy.clone().map_or_else(|| Contents::open(&self.path), Ok)?;
        let stored = self.footer.metadata().row_group(group);
        let read = |(leaf, chunk): (usize, &ColumnChunkMetaData)| {
            // `byte_range` would panic.
            let places =
                [chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()), chunk.compressed_size()];
            ensure!(places.iter().all(|&place| place >= 0), "a column lies before the start of the file");
            let (start, length) = chunk.byte_range();
            let bytes = file.read_at(start, length)?;
            if let Checksums::Of(checksums) = &self.checksums {
                ensure!(
                    crc32fast::hash(&bytes) == checksums[group * stored.num_columns() + leaf],
                    "the column `{}` fails its checksum in row group {}",
                    chunk.column_path().parts()[0],
                    group + 1
                );
            }
            Ok((start, bytes))
        };
        let wanted = stored.columns().iter().enumerate().filter(|(leaf, _)| is_wanted(*leaf));
        self.checked(|| wanted.map(read).collect::<Result<_>>().map(Chunks))
    }
}

/// Column chunks, each with its place in the file. The decoder sees no byte that was not checked.
pub struct Chunks(Vec<(u64, Bytes)>);

impl Chunks {
    fn from(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        let rest = |(own, bytes): &(u64, Bytes)| {
            let offset = usize::try_from(start.checked_sub(*own)?).ok()?;
            (offset.checked_add(length)? <= bytes.len()).then(|| bytes.slice(offset..))
        };
        self.0.iter().find_map(rest).ok_or_else(|| ParquetError::EOF("a page runs past its column".into()))
    }
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.0.iter().map(|(start, bytes)| start + bytes.len() as u64).max().unwrap_or(0)
    }
}

impl ChunkReader for Chunks {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(self.from(start, 1)?.reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        Ok(self.from(start, length)?.slice(..length))
    }
}
