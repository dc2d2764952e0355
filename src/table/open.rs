//! Opening a table: one file, or a folder of the parts that shards wrote.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use parquet::file::metadata::ParquetMetaDataReader;

use super::{Kind, Metadata};

/// A table that is ours, of a format that we read, and whole.
#[derive(Debug)]
pub(crate) struct Table {
    /// Its files, in the order of the rows. All have the same columns.
    pub parts: Vec<PathBuf>,
    /// `shard` is set only where one shard's file was opened by itself.
    pub metadata: Metadata,
    pub rows: u64,
}

impl Table {
    /// In a folder, parts of the other kind of table are passed over.
    pub fn open(path: &Path, kind: Kind) -> Result<Self> {
        if path.is_dir() {
            return Self::folder(path, kind).with_context(|| path.display().to_string());
        }
        let table = Self::file(path)?;
        let own = table.metadata.table;
        ensure!(own == kind, "{}: a table of {own}, where one of {kind} is needed", path.display());
        Ok(table)
    }

    fn file(path: &Path) -> Result<Self> {
        let open = || {
            let footer = ParquetMetaDataReader::new().parse_and_finish(&File::open(path)?);
            let Ok(footer) = footer else {
                bail!("not a Parquet file, or a damaged one; tables are made by `trawl scan`");
            };
            let metadata = Metadata::read(footer.file_metadata())?;
            let rows = footer.file_metadata().num_rows().try_into()?;
            Ok(Self { parts: vec![path.into()], metadata, rows })
        };
        open().with_context(|| path.display().to_string())
    }

    fn folder(path: &Path, kind: Kind) -> Result<Self> {
        let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.ends_with(".parquet") && !name.starts_with('.')
        });
        paths.sort();
        let mut parts = paths.iter().map(|path| Self::file(path)).collect::<Result<Vec<_>>>()?;
        parts.retain(|part| part.metadata.table == kind);
        parts.sort_by_key(|part| part.metadata.shard.map(|shard| shard.index));
        let Some(first) = parts.first() else { bail!("the folder holds no table of {kind}") };
        if parts.len() > 1 || first.metadata.shard.is_some() {
            check_shards(&parts)?;
        }
        Ok(Self {
            metadata: Metadata { shard: None, ..first.metadata.clone() },
            rows: parts.iter().map(|part| part.rows).sum(),
            parts: parts.into_iter().flat_map(|part| part.parts).collect(),
        })
    }
}

/// That the parts, sorted by shard, are each shard of one scan once.
fn check_shards(parts: &[Table]) -> Result<()> {
    let name = |index: usize| parts[index].parts[0].file_name().unwrap_or_default().display();
    let shards = parts.iter().enumerate().map(|(index, part)| {
        part.metadata.shard.with_context(|| format!("{} is a whole table, not a shard's part", name(index)))
    });
    let shards = shards.collect::<Result<Vec<_>>>()?;
    let count = shards[0].count;
    for (index, shard) in shards.iter().enumerate().skip(1) {
        if let Some(difference) = parts[0].metadata.difference(&parts[index].metadata) {
            bail!("{} does not go with {}: it was made with {difference}", name(index), name(0));
        }
        ensure!(shard.count == count, "{} is shard {shard}, but {} is {}", name(index), name(0), shards[0]);
        ensure!(
            *shard != shards[index - 1],
            "shard {shard} is repeated: {}, {}",
            name(index - 1),
            name(index)
        );
    }
    let missing =
        (1..=count).filter(|index| shards.binary_search_by_key(index, |shard| shard.index).is_err());
    let mut missing: Vec<_> = missing.take(11).map(|index| format!("{index}/{count}")).collect();
    if let Some(last) = missing.get_mut(10) {
        *last = "and more".into();
    }
    match &missing[..] {
        [] => Ok(()),
        [one] => bail!("shard {one} is missing"),
        _ => bail!("shards are missing: {}", missing.join(", ")),
    }
}
