//! Writing rows as they come.

use std::io::Write;

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::{Cell, Format, escape};

/// How many rows are held back to find the columns' widths. A wider value further on juts out.
const MEASURED_ROWS: usize = trawl_sql::FIRST_ROWS;

pub(crate) struct RowWriter<'a> {
    format: Format,
    header: Vec<String>,
    output: &'a mut dyn Write,
    /// The rows so far, until the header is written.
    held: Option<Vec<Vec<Cell<'static>>>>,
    /// Each column's width, and whether it is set flush right.
    layout: Vec<(usize, bool)>,
    is_first: bool,
    line: Vec<u8>,
}

impl<'a> RowWriter<'a> {
    pub fn new(format: Format, header: Vec<String>, output: &'a mut dyn Write) -> Self {
        Self {
            format,
            header,
            output,
            held: Some(Vec::new()),
            layout: Vec::new(),
            is_first: true,
            line: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: &[Cell<'_>]) -> Result<()> {
        let Some(held) = &mut self.held else { return self.write(cells) };
        held.push(cells.iter().cloned().map(Cell::into_owned).collect());
        if held.len() == MEASURED_ROWS { self.begin() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.begin()?;
        let end = match self.format {
            Format::Json if self.is_first => "[]\n",
            Format::Json => "\n]\n",
            Format::Bbcode => "[/code]\n",
            _ => "",
        };
        Ok(self.output.write_all(end.as_bytes())?)
    }

    fn begin(&mut self) -> Result<()> {
        let Some(held) = self.held.take() else { return Ok(()) };
        let header: Vec<_> = self.header.iter().map(|name| Cell::text(name)).collect();
        if !matches!(self.format, Format::Csv | Format::Json) {
            let measure = |index: usize| {
                let cells = || held.iter().chain([&header]).map(move |row| &row[index]);
                let width = cells().map(|cell| width(&self.shown(cell))).max().unwrap_or(0);
                (width.max(if self.format == Format::Markdown { 3 } else { 0 }), cells().any(Cell::is_number))
            };
            self.layout = (0..header.len()).map(measure).collect();
        }
        if self.format == Format::Bbcode {
            self.output.write_all(b"[code]\n")?;
        }
        if self.format == Format::Json {
            let key = |name| Ok(serde_json::to_string(name)? + ":");
            self.header = self.header.iter().map(key).collect::<Result<_>>()?;
        } else {
            self.write(&header)?;
        }
        if !self.layout.is_empty() {
            let rule = |&(width, right): &(usize, bool)| match right && self.format == Format::Markdown {
                true => Cell::Figure("-".repeat(width - 1) + ":"),
                false => Cell::Figure("-".repeat(width)),
            };
            self.write(&self.layout.iter().map(rule).collect::<Vec<_>>())?;
        }
        held.iter().try_for_each(|row| self.write(row))
    }

    fn shown<'c>(&self, cell: &'c Cell<'_>) -> std::borrow::Cow<'c, str> {
        match (cell, self.format) {
            (Cell::Flag(flag), _) => if *flag { "true" } else { "false" }.into(),
            (Cell::Text(text), Format::Text) => escape::line(text),
            (Cell::Text(_) | Cell::List(_), Format::Markdown) => escape::markdown(&cell.to_string()).into(),
            (Cell::Text(_) | Cell::List(_), Format::Bbcode) => escape::bbcode(&cell.to_string()).into(),
            (Cell::List(_), _) => escape::line(&cell.to_string()).into_owned().into(),
            _ => cell.to_string().into(),
        }
    }

    fn write(&mut self, cells: &[Cell<'_>]) -> Result<()> {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        match self.format {
            Format::Csv => csv(cells, &mut line)?,
            Format::Json => self.json(cells, &mut line)?,
            Format::Markdown => self.aligned(cells, ["| ", " | ", " |"], &mut line),
            _ => self.aligned(cells, ["", "  ", ""], &mut line),
        }
        self.output.write_all(&line)?;
        (self.line, self.is_first) = (line, false);
        Ok(())
    }

    fn json(&self, cells: &[Cell<'_>], line: &mut Vec<u8>) -> Result<()> {
        line.extend(if self.is_first { b"[\n{" } else { b",\n{" });
        for (index, (key, cell)) in self.header.iter().zip(cells).enumerate() {
            line.extend((index > 0).then_some(b','));
            line.extend_from_slice(key.as_bytes());
            serde_json::to_writer(&mut *line, cell)?;
        }
        line.push(b'}');
        Ok(())
    }

    fn aligned(&self, cells: &[Cell<'_>], [start, between, end]: [&str; 3], line: &mut Vec<u8>) {
        for (index, (cell, &(room, right))) in cells.iter().zip(&self.layout).enumerate() {
            let text = self.shown(cell);
            let spare = room.saturating_sub(width(&text));
            line.extend_from_slice(if index == 0 { start } else { between }.as_bytes());
            line.resize(line.len() + if right { spare } else { 0 }, b' ');
            line.extend_from_slice(text.as_bytes());
            line.resize(line.len() + if right { 0 } else { spare }, b' ');
        }
        line.extend_from_slice(end.as_bytes());
        line.truncate(line.trim_ascii_end().len());
        line.push(b'\n');
    }
}

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

fn csv(cells: &[Cell<'_>], line: &mut Vec<u8>) -> Result<()> {
    for (index, cell) in cells.iter().enumerate() {
        line.extend((index > 0).then_some(b','));
        match cell {
            Cell::Null => {}
            Cell::Text(text) => escape::csv(text, line),
            Cell::List(_) => escape::csv(&cell.to_string(), line),
            Cell::Real(number) if !number.is_finite() => write!(line, "{cell}")?,
            Cell::Figure(text) => line.extend_from_slice(text.as_bytes()),
            // JSON spells them the same, and faster than `fmt` does.
            Cell::Flag(_) | Cell::Whole(_) | Cell::Real(_) => serde_json::to_writer(&mut *line, cell)?,
        }
    }
    line.push(b'\n');
    Ok(())
}
