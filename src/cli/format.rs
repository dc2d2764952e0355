//! `--format` and `-o`: without the first, the second's ending picks the format.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use trawl_store::input::Inputs;
use trawl_store::output::{check_ending, ending};

use super::output::Output;

/// The endings that name a format, each with that format's name.
const ENDINGS: &[(&str, &str)] = &[
    ("txt", "text"),
    ("csv", "csv"),
    ("json", "json"),
    ("md", "markdown"),
    ("toml", "toml"),
    ("svg", "svg"),
    ("png", "png"),
    ("html", "html"),
    ("htm", "html"),
];

#[derive(clap::Args)]
pub(super) struct OutputArgs<Format: ValueEnum + Send + Sync + 'static> {
    /// The form of the result [default: chosen by the ending of the file after -o, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl<Format: ValueEnum + Copy + Send + Sync + 'static> OutputArgs<Format> {
    /// The output, which is none of the inputs.
    pub fn create(&self, inputs: &Inputs) -> Result<Output> {
        self.output.iter().try_for_each(|path| inputs.refuse_output(path))?;
        Output::create(self.output.as_deref())
    }

    pub fn format(&self) -> Result<Option<Format>> {
        chosen(self.format, self.output.as_deref(), &endings())
    }
}

/// The endings that name one of these formats.
pub(super) fn endings<Format: ValueEnum>() -> Vec<(&'static str, Format)> {
    ENDINGS.iter().filter_map(|&(ending, name)| Some((ending, Format::from_str(name, false).ok()?))).collect()
}

/// The format asked for, or else the one that the output's name has among these `endings`.
pub(super) fn chosen<Format: Copy>(
    asked: Option<Format>,
    path: Option<&Path>,
    endings: &[(&str, Format)],
) -> Result<Option<Format>> {
    let Some(path) = path.filter(|_| asked.is_none()) else { return Ok(asked) };
    check_ending(path, &endings.iter().map(|&(own, _)| own).collect::<Vec<_>>())?;
    Ok(ending(path).and_then(|ending| Some(endings.iter().find(|(own, _)| *own == ending)?.1)))
}
