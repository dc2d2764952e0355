//! What a table's file says of how it was made.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result};
use parquet::file::metadata::KeyValue;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trawl_engine::catalogue::{Catalogue, Entry, Extra};
use trawl_engine::patterns::{Defined, Written};
use trawl_engine::techniques::Rating;

use crate::input::Fingerprint;
use crate::part::{FORMAT, KEY};

const DAMAGED: &str = "its metadata is damaged";

/// What a table has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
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
pub struct Shard {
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

/// An entry of the catalogue, as a table remembers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub hash: String,
    /// That of its definition.
    #[serde(default = "first_version")]
    pub version: u32,
    /// Whether the scan left its columns null.
    pub skipped: bool,
    /// What each column means, by name.
    pub columns: BTreeMap<String, String>,
}

fn first_version() -> u32 {
    1
}

/// One scan that made a table from others, or changed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// The program's.
    pub version: String,
    /// The files of the tables that it began with.
    pub tables: Vec<Fingerprint>,
    /// The condition that picked their rows.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// Whether some rows of their scans may be left out, by that condition or before.
    pub picked: bool,
    /// The names of the inputs that it added.
    pub inputs: Vec<String>,
    /// How many of their puzzles it left out as morphs of old ones, if it looked.
    pub known: Option<u64>,
    /// The columns that it worked out for old rows.
    pub columns: Vec<String>,
    /// The lists that it made lasting, by the names of their columns.
    pub attached: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metadata {
    pub format: u64,
    pub table: Kind,
    /// The program's.
    pub version: String,
    /// Those that decide what the rows hold, by name.
    pub options: Map<String, Value>,
    pub shard: Option<Shard>,
    pub inputs: Vec<Fingerprint>,
    /// A table of format 1 may have none.
    #[serde(default)]
    pub catalogue: Vec<Listed>,
    /// Those of the scan's pattern files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patterns: Vec<Written>,
    /// How it has grown from other tables, the latest step last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

impl Metadata {
    pub fn new(options: Map<String, Value>, shard: Option<Shard>, inputs: Vec<Fingerprint>) -> Self {
        let version = env!("CARGO_PKG_VERSION").into();
        Self {
            format: FORMAT,
            table: Kind::Puzzles,
            version,
            options,
            shard,
            inputs,
            catalogue: Vec::new(),
            patterns: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// With a record of the columns that this catalogue makes.
    pub fn listing(self, catalogue: &Catalogue) -> Self {
        let listed = catalogue.entries().iter().map(|entry| Listed {
            name: entry.name.clone(),
            hash: entry.hash.clone(),
            version: entry.version,
            skipped: entry.is_skipped(),
            columns: entry.columns.iter().map(|column| (column.name.clone(), column.about.clone())).collect(),
        });
        let patterns = catalogue.detectors().defined.written().cloned().collect();
        Self { catalogue: listed.collect(), patterns, ..self }
    }

    /// The detectors of the default scan, and those that this one added.
    pub fn detectors(&self) -> Result<trawl_engine::patterns::Detectors> {
        use trawl_engine::patterns::{Detectors, Family};
        let is_listed = |family: &Family| self.catalogue.iter().any(|entry| entry.name == family.name());
        let families = Family::ALL
            .iter()
            .copied()
            .filter(|family| Family::DEFAULT.contains(family) || is_listed(family));
        Ok(Detectors { families: families.collect(), defined: self.defined()? })
    }

    /// The catalogue of the scan that made the table.
    pub fn scanned_with(&self) -> Result<Catalogue> {
        let names = |key: &str| {
            self.options.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
        };
        let unknown = |name: &str| {
            format!("it has the columns of `{name}`, which this trawl does not know: upgrade trawl")
        };
        let families = names("families").map(|name| name.parse().ok().with_context(|| unknown(name)));
        let with = names("with").map(|name| name.parse::<Extra>().ok().with_context(|| unknown(name)));
        let (families, with) = (families.collect::<Result<Vec<_>>>()?, with.collect::<Result<Vec<_>>>()?);
        Ok(Catalogue::new(&families, &with, self.defined()?))
    }

    /// Those of the entries of [`scanned_with`](Self::scanned_with) whose definitions have been corrected since.
    pub fn outdated<'a>(&self, catalogue: &'a Catalogue) -> impl Iterator<Item = &'a Entry> {
        catalogue.entries().iter().filter(|entry| {
            let listed = self.catalogue.iter().find(|listed| listed.name == entry.name);
            let is_older = |listed: &Listed| listed.hash != entry.hash && listed.version <= entry.version;
            !entry.is_skipped() && listed.map_or(entry.version > first_version(), is_older)
        })
    }

    /// Whether its rows are the finds of one search.
    pub fn is_of_search(&self) -> bool {
        self.options.contains_key("search")
    }

    /// The scan's `--after`.
    pub fn after(&self) -> Option<Rating> {
        self.options.get("after")?.to_string().parse().ok()
    }

    /// The patterns that the scan read from files.
    pub fn defined(&self) -> Result<Defined> {
        Defined::of_written(&self.patterns).map_err(anyhow::Error::msg).context(DAMAGED)
    }

    pub(super) fn entry(&self) -> Result<KeyValue> {
        Ok(KeyValue::new(KEY.into(), serde_json::to_string(self)?))
    }

    pub fn read(json: &str) -> Result<Self> {
        serde_json::from_str(json).context(DAMAGED)
    }

    /// Why rows made as `other` says can't be put with these. The shard is not compared.
    pub fn difference(&self, other: &Self) -> Option<String> {
        self.other_method(other).or_else(|| self.other_inputs(other))
    }

    pub fn other_inputs(&self, other: &Self) -> Option<String> {
        other_files(&self.inputs, &other.inputs)
    }

    /// Why the last steps of the two did not begin with the same tables.
    pub fn other_tables(&self, other: &Self) -> Option<String> {
        let [own, other] = [self, other].map(|table| table.steps.last().map_or(&[][..], |step| &step.tables));
        other_files(own, other)
    }

    /// The same, whatever the inputs.
    pub fn other_method(&self, other: &Self) -> Option<String> {
        if self.version != other.version {
            return Some(format!("another version of trawl ({}, not {})", other.version, self.version));
        }
        let mut names = self.options.keys().chain(other.options.keys());
        if let Some(name) = names.find(|&name| self.options.get(name) != other.options.get(name)) {
            let [own, other] = [self, other].map(|table| table.options.get(name).unwrap_or(&Value::Null));
            return Some(format!("other options ({name}: {other}, not {own})"));
        }
        let [own, others] = [self, other].map(|table| {
            table.catalogue.iter().map(|entry| (&entry.name, &entry.hash)).collect::<BTreeMap<_, _>>()
        });
        if let Some(name) = own.keys().chain(others.keys()).find(|&name| own.get(name) != others.get(name)) {
            return Some(match (own.contains_key(name), others.contains_key(name)) {
                (true, true) => format!("another definition of {name}"),
                (true, false) => format!("other columns (without {name})"),
                (false, _) => format!("other columns (with {name})"),
            });
        }
        if self.catalogue.iter().zip(&other.catalogue).any(|(own, other)| own.name != other.name) {
            return Some("the patterns in another order".into());
        }
        let conditions = [self, other]
            .map(|table| table.steps.iter().flat_map(|step| &step.condition).collect::<Vec<_>>());
        let none = Step::default();
        let [own, other] = [self, other].map(|table| table.steps.last().unwrap_or(&none));
        let options = [
            ("--where", !conditions[0].iter().eq(&conditions[1])),
            ("--skip-known", own.known.is_some() != other.known.is_some()),
            ("--attach", own.attached != other.attached),
        ];
        options.into_iter().find(|(_, differs)| *differs).map(|(name, _)| format!("other options ({name})"))
    }
}

fn other_files(own: &[Fingerprint], others: &[Fingerprint]) -> Option<String> {
    Some(match own.iter().zip(others).find(|(own, other)| own != other) {
        Some((own, other)) if own.name == other.name => format!("other input ({} has changed)", own.name),
        Some((own, other)) => format!("other input ({}, not {})", other.name, own.name),
        None if own.len() == others.len() => return None,
        None => format!("other input ({} files, not {})", others.len(), own.len()),
    })
}
