//! `--format`, `-o` and `--force`.

use std::path::PathBuf;

use clap::Arg;
use clap::builder::PossibleValue;
use trawl_store::output::{Destination, Format, Place};

use super::arguments::one_of;

/// Those of one subcommand, each with its help. Other names for one follow its own, after spaces.
pub(super) type Formats = &'static [(&'static str, Format, &'static str)];

/// Those of a subcommand that writes findings.
pub(super) const OF_FINDINGS: Formats = &[
    ("text", Format::Text, "As for a post on the forum"),
    ("json", Format::Json, "One object to a line"),
    ("svg", Format::Svg, "One picture, with a board for each finding"),
    ("png", Format::Png, "The same as PNG, for a forum"),
    ("html", Format::Html, "One page that works offline, with each finding drawn beside its argument"),
];

fn parser(formats: Formats) -> impl clap::builder::TypedValueParser<Value = Format> {
    one_of(formats.iter().map(|&(names, format, help)| {
        let (name, aliases) = names.split_once(' ').unwrap_or((names, ""));
        let value = PossibleValue::new(name).aliases(aliases.split_whitespace());
        (if help.is_empty() { value } else { value.help(help) }, format)
    }))
}

/// Gives `--format` a subcommand's own choices.
pub(super) fn formats(formats: Formats) -> impl FnOnce(Arg) -> Arg {
    move |arg| arg.value_parser(parser(formats))
}

#[derive(clap::Args)]
pub(super) struct ForceArg {
    /// Write the output even if that gives up a table that is worth keeping, a search's finds or another job's saved work
    #[arg(long)]
    pub force: bool,
}

impl ForceArg {
    /// What `-o` names.
    pub fn to(&self, output: Option<PathBuf>) -> Destination {
        Destination { place: output.map_or(Place::Standard, Place::from), format: None, force: self.force }
    }
}

#[derive(clap::Args)]
pub(super) struct FormatArg {
    /// The form of the result [default: chosen by the ending of the file after -o, or else text]
    #[arg(long, value_parser = parser(&[]))]
    pub format: Option<Format>,
}

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    #[command(flatten)]
    format: FormatArg,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,
}

impl OutputArgs {
    pub fn get(self) -> Destination {
        Destination { format: self.format.format, ..self.force.to(self.output) }
    }
}
