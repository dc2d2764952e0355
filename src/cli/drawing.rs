//! Gathers boards into one SVG, PNG or page.

use std::io::{self, Seek, Write};

use anyhow::{Context, Result, ensure};
use askama::Template;
use tempfile::SpooledTempFile;
use trawl_render::pictures::{Entry, Pictures, page_ends};
use trawl_render::png::{self, png};
use trawl_render::svg::{self, Group, Sheet};

use super::output::Output;

/// The formats of a subcommand that writes findings.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// As for a post on the forum
    Text,
    /// One object to a line
    Json,
    /// One picture, with a board for each finding
    Svg,
    /// The same as PNG, for a forum
    Png,
    /// One page that works offline, with each finding drawn beside its argument
    Html,
}

impl Format {
    pub fn medium(self) -> Option<Medium> {
        match self {
            Self::Text | Self::Json => None,
            Self::Svg => Some(Medium::Svg),
            Self::Png => Some(Medium::Png),
            Self::Html => Some(Medium::Html),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Svg,
    Png,
    Html,
}

/// One position's boards, drawn.
pub(super) enum Part {
    Boards(Group),
    Section(Entry, String),
}

impl Medium {
    pub fn draw(self, pictures: &Pictures<'_>) -> Result<Part> {
        Ok(match self {
            Self::Html => Part::Section(pictures.entry(), pictures.render()?),
            Self::Svg | Self::Png => Part::Boards(pictures.group()),
        })
    }
}

/// A page's sections wait for its contents, and beyond so many bytes they do so in a temporary file.
const IN_MEMORY: usize = 32 << 20;

pub(super) struct Drawing {
    medium: Medium,
    groups: Vec<Group>,
    boards: usize,
    contents: Vec<Entry>,
    sections: SpooledTempFile,
}

impl Drawing {
    pub fn new(medium: Medium, output: &Output) -> Result<Self> {
        ensure!(
            medium != Medium::Png || !output.is_terminal(),
            super::Usage("a PNG is not for a terminal: name a file with -o".into())
        );
        Ok(Self {
            medium,
            groups: Vec::new(),
            boards: 0,
            contents: Vec::new(),
            sections: SpooledTempFile::new(IN_MEMORY),
        })
    }

    pub fn medium(&self) -> Medium {
        self.medium
    }

    pub fn add(&mut self, part: Part) -> Result<()> {
        match part {
            Part::Boards(group) => {
                let most = if self.medium == Medium::Png { png::MOST_BOARDS } else { svg::MOST_BOARDS };
                self.boards += group.len();
                ensure!(
                    self.boards <= most,
                    "more than {most} boards for one picture: ask for fewer, or choose another format"
                );
                self.groups.push(group);
            }
            Part::Section(entry, section) => {
                self.contents.push(entry);
                writeln!(self.sections, "{section}").context("cannot write to a temporary file")?;
            }
        }
        Ok(())
    }

    /// `title` is that of a page.
    pub fn write(mut self, title: &str, output: &mut Output) -> Result<()> {
        match self.medium {
            Medium::Svg => writeln!(output, "{}", Sheet(&self.groups))?,
            Medium::Png => output.write_all(&png(&Sheet(&self.groups).to_string())?)?,
            Medium::Html => {
                let [opening, closing] = page_ends(title, &self.contents)?;
                output.write_all(opening.as_bytes())?;
                self.sections.rewind()?;
                io::copy(&mut self.sections, output)?;
                output.write_all(closing.as_bytes())?;
            }
        }
        Ok(())
    }
}
