//! The formats of all outputs, and the endings that name them.

use std::path::Path;

use anyhow::{Result, ensure};
use trawl_work::usage;

/// Each job writes some of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    /// Puzzles, one to a line.
    List,
    Csv,
    Json,
    Markdown,
    /// A table for the forum.
    Bbcode,
    /// A whole post for the forum.
    Post,
    Toml,
    Svg,
    Png,
    Html,
    Pdf,
    Parquet,
}

/// The endings by which other programs choose how to open a file.
const KNOWN: &[&str] = &[
    "csv", "gif", "gz", "htm", "html", "jpeg", "jpg", "json", "md", "parquet", "pdf", "png", "svg", "tsv",
    "txt", "webp", "xlsx", "zip", "zst",
];

/// A file's ending, in lower case.
pub fn ending(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_lowercase())
}

impl Format {
    /// The others are for programs, and keep every character of a value.
    pub(super) fn is_for_people(self) -> bool {
        !matches!(self, Self::Csv | Self::Json | Self::Toml | Self::Png | Self::Pdf | Self::Parquet)
    }

    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Text => &["txt"],
            Self::List => &["txt", "csv", "tsv"],
            Self::Csv => &["csv"],
            Self::Json => &["json"],
            Self::Markdown => &["md"],
            Self::Bbcode => &[],
            Self::Post => &["bbcode"],
            Self::Toml => &["toml"],
            Self::Svg => &["svg"],
            Self::Png => &["png"],
            Self::Html => &["html", "htm"],
            Self::Pdf => &["pdf"],
            Self::Parquet => &["parquet"],
        }
    }

    /// Fails if the name promises a format that is none of these. An unknown ending promises nothing,
    /// and gets the first.
    pub(super) fn of_name(path: &Path, formats: &[Self]) -> Result<Self> {
        let ending = ending(path).unwrap_or_default();
        let named = formats.iter().find(|format| format.endings().contains(&&*ending));
        let own: Vec<_> = formats.iter().flat_map(|format| format.endings()).copied().collect();
        let (name, own) = (path.display(), own.join(", ."));
        ensure!(
            named.is_some() || !KNOWN.contains(&&*ending),
            usage(format!("{name}: this subcommand writes no .{ending} file, only .{own}"))
        );
        Ok(*named.unwrap_or(&formats[0]))
    }
}
