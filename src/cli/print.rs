//! `trawl print`

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use trawl_engine::grid::{Candidates, Digits, Position, Puzzle};
use trawl_engine::solve::unique;
use trawl_render::pdf::{GRIDS_ON_A_PAGE, Grid, Paper, sheets};
use trawl_render::title::title;
use trawl_store::input::{Content, Record};
use trawl_store::output::check_ending;

use super::Usage;
use super::arguments::{InputArgs, variant};
use super::output::Output;
use super::progress::say;

/// The file is made in memory, and nobody means to print a whole database.
const PAGE_LIMIT: u16 = 5000;

/// Lay puzzles or blank grids out as a PDF, six to a page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT.pdf")]
    output: Option<PathBuf>,

    /// The size of a page
    #[arg(long, ignore_case = true, default_value = "a4", value_parser = variant::<Paper>())]
    paper: Paper,

    /// Print tiny digits in the empty cells [default: none, unless the input has pencil marks]
    #[arg(long, value_enum)]
    marks: Option<Marks>,

    /// Print this many pages of blank grids, and read nothing
    #[arg(long, value_name = "PAGES", conflicts_with = "files", num_args = 0..=1, default_missing_value = "1", value_parser = clap::value_parser!(u16).range(1..=i64::from(PAGE_LIMIT)))]
    blank: Option<u16>,
}

const EXAMPLES: &str = "\
Examples:
  trawl print puzzles.txt -o puzzles.pdf
  trawl print puzzles.txt --marks candidates --paper letter -o puzzles.pdf
  trawl print --marks all -o blank.pdf";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Marks {
    /// Leave the cells empty
    None,
    /// The digits 1 to 9, to cross out
    All,
    /// The digits that no given in the cell's row, column or box rules out
    Candidates,
}

pub(super) fn run(args: Args) -> Result<()> {
    let path = args.output.as_deref().filter(|&path| path != "-");
    if path.is_none() && io::stdout().is_terminal() {
        return Err(Usage("a PDF is not for the terminal: name a file with `-o`".into()).into());
    }
    let mut output = Output::create(path)?;
    let grids = match args.blank {
        Some(pages) => blank(pages, args.marks),
        None if is_given_nothing(&args.input)? => {
            say("no puzzle was given, so the grids are blank");
            blank(1, args.marks)
        }
        None => read(&args, path)?,
    };
    path.iter().try_for_each(|path| check_ending(path, &["pdf"]))?;
    output.write_all(&sheets(&grids, args.paper)?)?;
    output.finish()
}

fn is_given_nothing(input: &InputArgs) -> Result<bool> {
    let is_empty =
        || io::stdin().lock().fill_buf().map(<[u8]>::is_empty).context("cannot read standard input");
    Ok(input.files.is_empty() && (io::stdin().is_terminal() || is_empty()?))
}

fn blank(pages: u16, marks: Option<Marks>) -> Vec<Grid> {
    let empty = grid(String::new(), None, &Position::new(&Puzzle::EMPTY), marks.unwrap_or(Marks::None));
    vec![empty; GRIDS_ON_A_PAGE * usize::from(pages)]
}

fn read(args: &Args, output: Option<&Path>) -> Result<Vec<Grid>> {
    let inputs = args.input.open()?;
    output.map_or(Ok(()), |path| inputs.refuse_output(path))?;
    let limit = GRIDS_ON_A_PAGE * usize::from(PAGE_LIMIT);
    let records: Vec<Record> = inputs.records().take(limit + 1).collect::<Result<_, _>>()?;
    if let Some(record) = records.get(limit) {
        bail!("{}: more puzzles than fit on {PAGE_LIMIT} pages; print a part of them", record.place());
    }
    records.iter().zip(1..).map(|(record, number)| of_record(record, number, args.marks)).collect()
}

fn of_record(record: &Record, number: usize, marks: Option<Marks>) -> Result<Grid> {
    let caption = format!("{number}. {}", title(record).unwrap_or_default());
    Ok(match &record.content {
        Content::Puzzle(puzzle) => {
            if let Err(fault) = unique(puzzle) {
                say(&format!("{}: {fault}; it is printed as it stands", record.place()));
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
