//! The checksums in a table's footer: a CRC-32 of each column chunk, and one of the footer itself.

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem;
use parquet::file::metadata::{KeyValue, ParquetMetaData};
use serde::{Deserialize, Serialize};

const KEY: &str = "trawl.checksums";

/// How a footer that we wrote begins to name its writer. Other programs may copy our keys into a
/// file of theirs, where the checksums mean nothing, but they all put their own name here.
pub(crate) const WRITER: &str = "trawl version ";

/// What the footer's checksum follows, and what stands in its place while it is worked out.
const BEFORE_FOOTER: &[u8] = b"\"footer\":\"";
const BLANK: &str = "00000000";

/// Each checksum is eight hexadecimal digits.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// Row group by row group, and in each column by column.
    chunks: String,
    footer: String,
}

/// The last entry of a footer, which [`sign`] completes.
pub fn entry(chunks: &[u32]) -> Result<KeyValue> {
    let chunks = chunks.iter().map(|checksum| format!("{checksum:08x}")).collect();
    Ok(KeyValue::new(KEY.into(), serde_json::to_string(&Entry { chunks, footer: BLANK.into() })?))
}

/// The footer's bytes before its own checksum, the checksum, and the bytes after it.
fn split(footer: &[u8]) -> Option<[&[u8]; 3]> {
    let (before, rest) = footer.split_at(memmem::rfind(footer, BEFORE_FOOTER)? + BEFORE_FOOTER.len());
    let (digits, after) = rest.split_at_checked(BLANK.len())?;
    Some([before, digits, after])
}

fn of_footer([before, _, after]: [&[u8]; 3]) -> String {
    format!("{:08x}", crc32fast::hash(&[before, BLANK.as_bytes(), after].concat()))
}

pub fn sign(footer: &mut [u8]) -> Result<()> {
    let parts = split(footer).context("the footer has no room for its checksum")?;
    let (place, checksum) = (parts[0].len(), of_footer(parts));
    footer[place..][..BLANK.len()].copy_from_slice(checksum.as_bytes());
    Ok(())
}

/// What a footer promises of its file.
#[derive(Clone, Debug, PartialEq)]
pub enum Checksums {
    Of(Vec<u32>),
    /// The file is older than checksums, or not ours.
    None,
    /// Another program has written the file anew, and kept our keys.
    Outdated,
}

impl Checksums {
    /// Fails if the footer is ours and has changed. Damage can hide either the checksum or the
    /// writer's name from the parser, so both are looked for in the bytes too.
    pub fn read(footer: &[u8], parsed: &ParquetMetaData) -> Result<Self> {
        const CHANGED: &str = "the table is damaged: its footer fails its checksum";
        let file = parsed.file_metadata();
        let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == KEY);
        if split(footer).is_none_or(|parts| parts[1] != of_footer(parts).as_bytes()) {
            let is_named = |[_, _, after]: [&[u8]; 3]| {
                memmem::find(after.get(..32).unwrap_or(after), WRITER.as_bytes()).is_some()
            };
            let is_ours = file.created_by().is_some_and(|name| name.starts_with(WRITER));
            ensure!(!is_ours && !split(footer).is_some_and(is_named), CHANGED);
            return Ok(if entry.is_some() { Self::Outdated } else { Self::None });
        }
        let Some(text) = entry.and_then(|entry| entry.value.as_deref()) else { bail!(CHANGED) };
        let chunks = serde_json::from_str::<Entry>(text).context(CHANGED)?.chunks;
        let number = |digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let chunks: Option<Vec<_>> = chunks.as_bytes().chunks(BLANK.len()).map(number).collect();
        let count = parsed.num_row_groups() * file.schema_descr().num_columns();
        chunks.filter(|chunks| chunks.len() == count).map(Self::Of).context(CHANGED)
    }
}
