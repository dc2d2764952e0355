//! Arguments that several subcommands share. Each is taken in with `#[command(flatten)]`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};
use trawl_engine::patterns::{Defined, Definition, Family};
use trawl_store::input::Inputs;
use trawl_store::output::ending;
use trawl_store::table::{self, Kind, Table};

use super::{Usage, progress};

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Files, archives, folders or tables of puzzles, or a puzzle itself. With `-` or nothing, standard input is read
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// If an input is a table, take only the rows that meet this SQL condition. @FILE reads the condition from a file
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, value_parser = sql)]
    pub rows: Option<String>,

    /// Do not map files into memory. This is safer if another program may cut them short
    #[arg(long)]
    pub no_mmap: bool,
}

impl InputArgs {
    pub fn of(files: Vec<PathBuf>) -> Self {
        Self { files, rows: None, no_mmap: false }
    }

    /// The reader's notes go to standard error.
    pub fn open(&self) -> Result<Inputs> {
        if self.files.is_empty() && io::stdin().is_terminal() {
            return Err(Usage("name a file or a puzzle, or `-` to type puzzles in".into()).into());
        }
        let standard_input = [PathBuf::from("-")];
        self.open_others(
            if self.files.is_empty() { &standard_input } else { &self.files[..] },
            self.rows.as_deref(),
        )
    }

    /// Opens these files in the same way.
    pub fn open_others(&self, files: &[PathBuf], condition: Option<&str>) -> Result<Inputs> {
        let mut inputs =
            Inputs::list(files, true, table::parts_of)?.mmap(!self.no_mmap).on_note(progress::say);
        condition.iter().try_for_each(|condition| pick(&mut inputs, condition))?;
        Ok(inputs)
    }
}

#[cfg(feature = "analysis")]
fn pick(inputs: &mut Inputs, condition: &str) -> Result<()> {
    let paths: Vec<_> = inputs.tables().map(|table| table.path.clone()).collect();
    ensure!(
        !paths.is_empty(),
        Usage("a condition picks rows of a table, and no input is one: `trawl scan` makes it".into())
    );
    let (picked, mut start) = (trawl_analysis::picked(&paths, condition, progress::say)?, 0);
    ensure!(
        picked.len() == inputs.tables().map(|table| table.height()).sum::<usize>(),
        "a table was changed while it was being read"
    );
    if picked.count_set_bits() == 0 {
        progress::say("no row meets the condition");
    }
    for table in inputs.tables() {
        table.picked = Some(picked.slice(start, table.height()));
        start += table.height();
    }
    Ok(())
}

#[cfg(not(feature = "analysis"))]
fn pick(_: &mut Inputs, _: &str) -> Result<()> {
    Err(Usage("a condition needs SQL, and this trawl was built without the feature `analysis`".into()).into())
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
    one_of(T::VARIANTS.iter().map(|&variant| {
        let value = PossibleValue::new(variant.into()).aliases(variant.get_serializations());
        (variant.get_documentation().into_iter().fold(value, PossibleValue::help), variant)
    }))
}

pub(super) fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("give a number of seconds above 0")
}

/// SQL as it is typed, or after `@` the name of a file that has it: a shell passes on only so much.
pub(super) fn sql(argument: &str) -> Result<String, String> {
    let Some(name) = argument.strip_prefix('@') else { return Ok(argument.into()) };
    let file = std::fs::File::open(name).map_err(|error| format!("{name}: {error}"))?;
    let text = trawl_store::input::Text::new(name, io::BufReader::new(file)).and_then(|text| text.whole(16));
    text.map(|text| text.trim().into()).map_err(|error| error.to_string())
}

/// The formats of a subcommand that draws nothing and makes no table.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// One object to a line
    Json,
}

#[derive(clap::Args)]
pub(super) struct ThreadArgs {
    /// How many threads do the work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn get(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.unwrap_or_else(trawl_work::parallel::cores)
    }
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
    /// In the order of `Family::DEFAULT`, however they were named.
    pub fn get(&self) -> Vec<Family> {
        let wanted = |family: &Family| self.only.is_empty() || self.only.contains(family);
        Family::DEFAULT
            .iter()
            .copied()
            .filter(|family| wanted(family) && !self.skip.contains(family))
            .collect()
    }
}

#[derive(clap::Args)]
pub(super) struct PatternArgs {
    /// Also look for the patterns in this file, or those that this table was scanned with. `trawl patterns --help` shows how to write one
    #[arg(long, value_name = "FILE.toml")]
    patterns: Vec<PathBuf>,
}

impl PatternArgs {
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// `output` is about to be written, and so may be none of the files.
    pub fn read(&self, output: Option<&Path>) -> Result<Defined> {
        refuse_among(&self.patterns, output)?;
        Ok(Defined::new(definitions(&self.patterns)?))
    }
}

/// The patterns that the tables among the paths were scanned with, and then those of the pattern files.
pub(super) fn definitions(paths: &[PathBuf]) -> Result<Vec<Definition>> {
    let (tables, files): (Vec<_>, Vec<_>) =
        paths.iter().cloned().partition(|path| ending(path).as_deref() == Some("parquet"));
    let mut all = Vec::new();
    for path in tables {
        let metadata = Table::open(&path, Kind::Puzzles)?.metadata;
        let defined = metadata.defined().with_context(|| path.display().to_string())?;
        ensure!(!defined.names().is_empty(), "{}: the table carries no patterns of a file", path.display());
        all.extend(defined.names().iter().flat_map(|named| named.definitions.clone()));
    }
    all.extend(trawl_store::input::read_patterns(&files)?);
    Ok(all)
}

/// Fails if the output is one of the files.
pub(super) fn refuse_among(files: &[PathBuf], output: Option<&Path>) -> Result<()> {
    let Some(output) = output.filter(|output| output.is_file()) else { return Ok(()) };
    let is_output = |file: &PathBuf| file.is_file() && same_file::is_same_file(file, output).unwrap_or(false);
    ensure!(!files.iter().any(is_output), "{}: the output is also an input", output.display());
    Ok(())
}
