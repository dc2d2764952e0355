//! Gathers boards into one SVG, PNG or page.

use std::io::{self, Seek, Write};

use anyhow::{Context, Result, ensure};
use tempfile::SpooledTempFile;
use trawl_render::pictures::{Entry, Pictures, page_ends};
use trawl_render::png::{self, png};
use trawl_render::svg::{self, Group, Sheet};
use trawl_store::output::{Draft, Format, Output};
use trawl_work::usage;

/// Those of a job that writes findings.
pub(crate) const FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Svg, Format::Png, Format::Html];

/// A page's sections wait for its contents, and beyond so many bytes they do so in a temporary file.
const IN_MEMORY: usize = 32 << 20;

/// One position's boards.
pub(crate) enum Drawn {
    Boards(Group),
    Section(Entry, String),
}

impl Drawn {
    pub fn new(pictures: &Pictures<'_>, format: Format) -> Self {
        match format {
            Format::Html => Self::Section(pictures.entry(), pictures.to_string()),
            _ => Self::Boards(pictures.group()),
        }
    }
}

pub(crate) struct Drawing {
    format: Format,
    groups: Vec<Group>,
    boards: usize,
    contents: Vec<Entry>,
    sections: SpooledTempFile,
}

impl Drawing {
    /// `None` if the output's format has no pictures.
    pub fn of(output: &Output) -> Result<Option<Self>> {
        let format = output.format;
        ensure!(
            format != Format::Png || !output.is_terminal(),
            usage("a PNG is not for a terminal: name a file with -o")
        );
        let sections = SpooledTempFile::new(IN_MEMORY);
        let drawing = Self { format, groups: Vec::new(), boards: 0, contents: Vec::new(), sections };
        Ok(matches!(format, Format::Svg | Format::Png | Format::Html).then_some(drawing))
    }

    pub fn add(&mut self, drawn: Drawn) -> Result<()> {
        match drawn {
            Drawn::Boards(group) => {
                let most = if self.format == Format::Png { png::MOST_BOARDS } else { svg::MOST_BOARDS };
                self.boards += group.len();
                ensure!(
                    self.boards <= most,
                    "more than {most} boards for one picture: ask for fewer, or choose another format"
                );
                self.groups.push(group);
            }
            Drawn::Section(entry, section) => {
                self.contents.push(entry);
                writeln!(self.sections, "{section}").context("cannot write to a temporary file")?;
            }
        }
        Ok(())
    }

    /// `title` is that of a page.
    pub fn write(mut self, title: &str, draft: &mut Draft) -> Result<()> {
        match self.format {
            Format::Svg => writeln!(draft, "{}", Sheet(&self.groups))?,
            Format::Png => draft.write_all(&png(&Sheet(&self.groups).to_string())?)?,
            _ => {
                let [opening, closing] = page_ends(title, &self.contents)?;
                draft.write_all(opening.as_bytes())?;
                self.sections.rewind()?;
                io::copy(&mut self.sections, draft)?;
                draft.write_all(closing.as_bytes())?;
            }
        }
        Ok(())
    }
}
