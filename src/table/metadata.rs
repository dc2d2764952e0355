//! What a table's file says of how it was made.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use parquet::file::metadata::{FileMetaData, KeyValue};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::input::Fingerprint;

/// The key in the Parquet footer whose value is the [`Metadata`] as JSON.
const KEY: &str = "trawl";

/// The newest format that this program reads, and the one that it writes.
const FORMAT: u64 = 1;

/// What a table has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Puzzles,
    Findings,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Puzzles => "puzzles",
            Self::Findings => "findings",
        })
    }
}

/// One of `count` equal, consecutive shares of the input's records, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Its share of so many records.
    pub fn of(self, records: u64) -> Range<u64> {
        let end = |index: u32| (u128::from(records) * u128::from(index) / u128::from(self.count)) as u64;
        end(self.index - 1)..end(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("a shard is I/N with I from 1 to N, such as 3/8")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metadata {
    pub format: u64,
    pub table: Kind,
    /// The program's.
    pub version: String,
    /// Those that decide what the rows hold, by name.
    pub options: Map<String, Value>,
    pub shard: Option<Shard>,
    pub inputs: Vec<Fingerprint>,
}

impl Metadata {
    pub fn new(options: Map<String, Value>, shard: Option<Shard>, inputs: Vec<Fingerprint>) -> Self {
        let version = env!("CARGO_PKG_VERSION").into();
        Self { format: FORMAT, table: Kind::Puzzles, version, options, shard, inputs }
    }

    pub(super) fn entry(&self) -> Result<KeyValue> {
        Ok(KeyValue::new(KEY.into(), serde_json::to_string(self)?))
    }

    pub(super) fn read(file: &FileMetaData) -> Result<Self> {
        const DAMAGED: &str = "its metadata is damaged";
        let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == KEY);
        let Some(text) = entry.and_then(|entry| entry.value.as_deref()) else {
            bail!("a Parquet file, but not a table made by `trawl scan`");
        };
        let json: Value = serde_json::from_str(text).context(DAMAGED)?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            bail!("its format version is {format}, and this trawl reads up to {FORMAT}: upgrade trawl");
        }
        serde_json::from_value(json).context(DAMAGED)
    }

    /// Why rows made as `other` says can't be put with these. The shard is not compared.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.version != other.version {
            return Some(format!("another version of trawl ({}, not {})", other.version, self.version));
        }
        let mut names = self.options.keys().chain(other.options.keys());
        if let Some(name) = names.find(|&name| self.options.get(name) != other.options.get(name)) {
            let [own, other] = [self, other].map(|table| table.options.get(name).unwrap_or(&Value::Null));
            return Some(format!("other options ({name}: {other}, not {own})"));
        }
        Some(match self.inputs.iter().zip(&other.inputs).find(|(own, other)| own != other) {
            Some((own, other)) if own.name == other.name => format!("other input ({} has changed)", own.name),
            Some((own, other)) => format!("other input ({}, not {})", other.name, own.name),
            None if self.inputs.len() == other.inputs.len() => return None,
            None => format!("other input ({} files, not {})", other.inputs.len(), self.inputs.len()),
        })
    }
}
