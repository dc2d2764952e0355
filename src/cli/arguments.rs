//! Arguments that several subcommands share. Each is taken in with `#[command(flatten)]`.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};
use trawl_engine::catalogue::Extra;
use trawl_engine::patterns::Family;
use trawl_jobs::{Puzzles, Sql, THREADS};
use trawl_store::input::{Encoding, Input, Reading};
use trawl_work::usage;

use super::wildcards;

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Files, archives, folders or tables of puzzles, or a puzzle itself. With `-` or nothing, standard input is read
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// If an input is a table, take only the rows that meet this SQL condition. @FILE reads the condition from a file
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub rows: Option<Sql>,

    #[command(flatten)]
    pub encoding: EncodingArg,

    /// Read files, and do not map them into memory
    #[arg(long)]
    pub no_mmap: bool,
}

#[derive(clap::Args)]
pub(super) struct EncodingArg {
    /// The encoding of text files that have no byte order mark, such as windows-1252, cp1251 or utf-16le [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl EncodingArg {
    pub fn get(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }
}

pub(super) fn inputs(files: Vec<PathBuf>) -> Vec<Input> {
    wildcards::expand(files).into_iter().map(Input::Path).collect()
}

impl InputArgs {
    pub fn get(mut self) -> Result<Puzzles> {
        if self.files.is_empty() {
            ensure!(!io::stdin().is_terminal(), usage("name a file or a puzzle, or `-` to type puzzles in"));
            self.files.push("-".into());
        }
        Ok(self.named())
    }

    /// Without standard input in place of no file.
    pub fn named(self) -> Puzzles {
        Puzzles { reading: self.reading(), inputs: inputs(self.files), condition: self.rows }
    }

    /// Other puzzles, which are read in the same way.
    pub fn others(&self, files: Vec<PathBuf>, condition: Option<Sql>) -> Puzzles {
        Puzzles { inputs: inputs(files), condition, reading: self.reading() }
    }

    fn reading(&self) -> Reading {
        Reading { no_mmap: self.no_mmap, encoding: self.encoding.get(), strict: false }
    }
}

/// Takes a number within a job's limits.
pub(super) fn count(limits: RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(limits)
}

/// Takes what `--with` does.
pub(super) fn extra() -> impl TypedValueParser<Value = Extra> {
    one_of(Extra::all().map(|extra| (with_underscores(extra.name()).help(extra.about()), extra)))
}

/// A name that may be written with `_` for `-`.
pub(super) fn with_underscores(name: &'static str) -> PossibleValue {
    PossibleValue::new(name).alias(&*name.replace('-', "_").leak())
}

/// Takes any of a list of choices, each with its names and its help.
pub(super) fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(value, _)| value.clone())).map(move |name| {
        choices.iter().find(|(value, _)| value.matches(&name, true)).expect("clap has checked it").1.clone()
    })
}

/// Takes a variant by its names. Its doc comment is its help.
pub(super) fn variant<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Into<&'static str> + Copy + Send + Sync,
{
    variant_if(|_| true)
}

/// The same for some of the variants.
pub(super) fn variant_if<T>(is_taken: fn(T) -> bool) -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Into<&'static str> + Copy + Send + Sync,
{
    one_of(T::VARIANTS.iter().filter(move |&&variant| is_taken(variant)).map(|&variant| {
        let value = PossibleValue::new(variant.into()).aliases(variant.get_serializations());
        (variant.get_documentation().into_iter().fold(value, PossibleValue::help), variant)
    }))
}

#[derive(clap::Args)]
pub(super) struct ThreadArgs {
    /// How many threads do the work [default: one for each core]
    #[arg(id = "threads", long = "threads", value_name = "N", value_parser = count(THREADS))]
    pub count: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct FamilyArgs {
    /// Look only for these families of patterns
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = family())]
    only: Vec<Family>,

    /// Do not look for these families of patterns. Their columns are left null
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = family())]
    skip: Vec<Family>,
}

fn family() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::DEFAULT.iter().map(|family| family.name()))
        .try_map(|name| name.parse::<Family>())
}

impl FamilyArgs {
    pub fn get(&self) -> Vec<Family> {
        trawl_jobs::scan::families(&self.only, &self.skip)
    }
}

#[derive(clap::Args)]
pub(super) struct PatternArgs {
    /// Also look for the patterns in this file, or those that this table was scanned with. `trawl patterns --help` shows how to write one
    #[arg(long, value_name = "FILE.toml")]
    patterns: Vec<PathBuf>,
}

impl PatternArgs {
    pub fn get(self) -> Vec<Input> {
        inputs(self.patterns)
    }
}
