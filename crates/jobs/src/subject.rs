//! One record as the jobs that look at puzzles one by one take it.

use anyhow::{Context as _, Result, bail};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::Context;
use trawl_engine::rate::{Solvable, Start};
use trawl_engine::solve;
use trawl_render::title::heading;
use trawl_store::input::{Content, Record};

/// A puzzle with exactly one solution, or pencil marks as they stand.
pub(crate) enum Subject {
    Solvable(Box<Solvable>),
    /// Pencil marks with several solutions.
    Ambiguous(Box<Position>),
}

impl Subject {
    /// An error names the record's place, and says what is wrong with it.
    pub fn new(record: &Record) -> Result<Self> {
        let subject = match &record.content {
            Content::Puzzle(puzzle) => Self::Solvable(Box::new(Solvable::Puzzle(
                solve::unique(puzzle).with_context(|| record.place())?,
            ))),
            Content::Position { position, givens } => match Start::of_position(position, givens.as_ref()) {
                Ok(start) => Self::Solvable(Box::new(Solvable::Marks(start))),
                Err(_) => Self::Ambiguous(position.clone()),
            },
            Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
        };
        subject.context().with_context(|| record.place())?;
        Ok(subject)
    }

    pub fn context(&self) -> Result<Context<'_>> {
        match self {
            Self::Solvable(solvable) => Ok(solvable.context(solvable.position())),
            Self::Ambiguous(position) => {
                Context::of_position(position).context("the position has no solution")
            }
        }
    }

    pub fn solvable(&self) -> Option<&Solvable> {
        if let Self::Solvable(solvable) = self { Some(solvable) } else { None }
    }

    /// `None` for pencil marks.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        if let Solvable::Puzzle(unique) = self.solvable()? { Some(unique.puzzle()) } else { None }
    }

    /// The line that opens its text: the puzzle, and what its file calls it.
    pub fn heading(&self, record: &Record) -> String {
        let named = [&record.fields.label, &record.fields.author].into_iter().flatten().map(String::as_str);
        let name: String = named.collect::<Vec<_>>().join(", ").chars().filter(|c| !c.is_control()).collect();
        let puzzle = heading(self.puzzle(), &record.place());
        if name.is_empty() { puzzle } else { format!("{puzzle}  # {name}") }
    }
}

/// Where its path begins. An error about the number of solutions holds a [`solve::NotUnique`].
pub(crate) fn start(record: &Record) -> Result<Start> {
    let start = match &record.content {
        Content::Puzzle(puzzle) => solve::unique(puzzle).map(|unique| Start::new(&unique)),
        Content::Position { position, givens } => Start::of_position(position, givens.as_ref()),
        Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
    };
    start.with_context(|| record.place())
}
