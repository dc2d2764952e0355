//! Tables of results, and the forms that they are written in.

mod cell;
pub(super) mod escape;
mod writer;

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
pub(super) use trawl_render::percent::percent;
use trawl_store::output::Format;

pub(super) use self::cell::Cell;
pub(super) use self::writer::RowWriter;

/// A small table, held whole.
#[derive(Default, Serialize)]
pub struct Sheet {
    pub(super) title: String,
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<Cell<'static>>>,
    pub(super) notes: Vec<String>,
}

impl Sheet {
    pub(super) fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Whether a column is set flush right.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number())
    }

    /// The column that names the rows.
    pub(super) fn label_column(&self) -> usize {
        (0..self.header.len()).find(|&column| !self.is_numeric(column)).unwrap_or(0)
    }

    fn write(&self, format: Format, output: &mut dyn Write) -> Result<()> {
        if !self.title.is_empty() {
            match format {
                Format::Markdown => writeln!(output, "**{}**\n", escape::markdown(&self.title))?,
                Format::Bbcode => writeln!(output, "[b]{}[/b]", escape::bbcode(&self.title))?,
                _ => writeln!(output, "{}\n", escape::line(&self.title))?,
            }
        }
        if !self.header.is_empty() {
            let mut writer = RowWriter::new(format, self.header.clone(), output);
            self.rows.iter().try_for_each(|row| writer.row(row))?;
            writer.finish()?;
        }
        for note in &self.notes {
            match format {
                Format::Markdown => writeln!(output, "\n{}", escape::markdown(note))?,
                Format::Bbcode => writeln!(output, "{}", escape::bbcode(note))?,
                _ => writeln!(output, "\n{}", escape::line(note))?,
            }
        }
        Ok(())
    }
}

/// A result that is laid out one way for people and another for programs.
pub trait Answer: Serialize {
    /// For people.
    fn sheets(&self) -> Vec<Sheet>;

    /// For CSV: one table without title or notes, its numbers unrounded.
    fn long(&self) -> Sheet;

    fn write(&self, format: Format, output: &mut dyn Write) -> Result<()> {
        match format {
            Format::Csv => self.long().write(format, output)?,
            Format::Json => writeln!(output, "{}", serde_json::to_string_pretty(self)?)?,
            _ => {
                for (index, sheet) in self.sheets().iter().enumerate() {
                    output.write_all(if index > 0 { b"\n" } else { b"" })?;
                    sheet.write(format, output)?;
                }
            }
        }
        Ok(())
    }
}
