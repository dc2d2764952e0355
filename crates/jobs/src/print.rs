//! Puzzles or blank grids, laid out as a PDF.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use trawl_engine::grid::{Candidates, Digits, Position, Puzzle};
use trawl_engine::record::{Content, Record};
use trawl_engine::solve::unique;
use trawl_render::pdf::{GRIDS_ON_A_PAGE, Grid, Paper, sheets};
use trawl_render::title::title;
use trawl_store::input::Inputs;
use trawl_store::output::{Destination, Format, Output};
use trawl_work::{Observer, usage};

use crate::Puzzles;
use crate::checks::within;

/// The file is made in memory, and nobody means to print a whole database.
pub const PAGES: RangeInclusive<u64> = 1..=5000;

#[derive(Clone, Copy, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Marks {
    /// Leave the cells empty
    None,
    /// The digits 1 to 9, to cross out
    All,
    /// The digits that no given in the cell's row, column or box rules out
    Candidates,
}

pub struct Request {
    pub puzzles: Puzzles,
    /// So many pages of blank grids are printed in place of any puzzles.
    pub blank: Option<usize>,
    pub paper: Paper,
    /// Without them, only pencil marks of the input are printed.
    pub marks: Option<Marks>,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    within("blank", request.blank, PAGES)?;
    let inputs = request.puzzles.open(observer)?;
    let output = Output::new(&request.output, &[Format::Pdf], &inputs.paths())?;
    ensure!(!output.is_terminal(), usage("a PDF is not for the terminal: name a file with `-o`"));
    let grids = match request.blank {
        Some(pages) => {
            let empty = grid(
                String::new(),
                None,
                &Position::new(&Puzzle::EMPTY),
                request.marks.unwrap_or(Marks::None),
            );
            vec![empty; GRIDS_ON_A_PAGE * pages]
        }
        None => read(inputs, request.marks, observer)?,
    };
    output.write(sheets(&grids, request.paper)?)
}

fn read(inputs: Inputs, marks: Option<Marks>, observer: &Observer) -> Result<Vec<Grid>> {
    let limit = GRIDS_ON_A_PAGE * *PAGES.end() as usize;
    let records: Vec<Record> = inputs.records().take(limit + 1).collect::<Result<_, _>>()?;
    if let Some(record) = records.get(limit) {
        bail!("{}: more puzzles than fit on {} pages; print a part of them", record.place(), PAGES.end());
    }
    records.iter().zip(1..).map(|(record, number)| of_record(record, number, marks, observer)).collect()
}

fn of_record(record: &Record, number: usize, marks: Option<Marks>, observer: &Observer) -> Result<Grid> {
    let caption = format!("{number}. {}", title(record).unwrap_or_default());
    Ok(match &record.content {
        Content::Puzzle(puzzle) => {
            if let Err(fault) = unique(puzzle) {
                observer.note(format!("{}: {fault}; it is printed as it stands", record.place()).into());
            }
            grid(caption, Some(*puzzle), &Position::new(puzzle), marks.unwrap_or(Marks::None))
        }
        Content::Position { position, givens } => {
            grid(caption, *givens, position, marks.unwrap_or(Marks::Candidates))
        }
        Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
    })
}

fn grid(caption: String, givens: Option<Puzzle>, position: &Position, marks: Marks) -> Grid {
    let marks = match marks {
        Marks::None => Candidates::default(),
        Marks::All => Candidates::product(Digits::ALL, position.open()),
        Marks::Candidates => position.candidates(),
    };
    Grid { caption, givens: givens.unwrap_or(Puzzle::EMPTY), placed: position.placed(), marks }
}
