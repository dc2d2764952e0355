//! One record as the subcommands that look at puzzles one by one take it.

use anyhow::{Context as _, Result, bail};

use crate::grid::{Position, Puzzle};
use crate::input::{Content, Record};
use crate::patterns::Context;
use crate::solve::{self, Unique};

/// A puzzle with exactly one solution, or pencil marks as they stand.
pub(super) enum Subject {
    Puzzle(Box<Unique>),
    Position(Box<Position>),
}

impl Subject {
    /// An error names the record's place, and says what is wrong with it.
    pub fn new(record: &Record) -> Result<Self> {
        let subject = match &record.content {
            Content::Puzzle(puzzle) => {
                Self::Puzzle(Box::new(solve::unique(puzzle).with_context(|| record.place())?))
            }
            Content::Position { position, .. } => Self::Position(position.clone()),
            Content::Unreadable(cause) => bail!("{}: {cause}", record.place()),
        };
        subject.context().with_context(|| record.place())?;
        Ok(subject)
    }

    pub fn context(&self) -> Result<Context<'_>> {
        match self {
            Self::Puzzle(unique) => Ok(Context::new(unique)),
            Self::Position(position) => {
                Context::of_position(position).context("the position has no solution")
            }
        }
    }

    pub fn puzzle(&self) -> Option<&Puzzle> {
        match self {
            Self::Puzzle(unique) => Some(unique.puzzle()),
            Self::Position(_) => None,
        }
    }

    /// The line that opens its text: the puzzle, and what its file calls it.
    pub fn heading(&self, record: &Record) -> String {
        let named = [&record.fields.label, &record.fields.author].into_iter().flatten().map(String::as_str);
        let name: String = named.collect::<Vec<_>>().join(", ").chars().filter(|c| !c.is_control()).collect();
        let puzzle =
            self.puzzle().map_or_else(|| format!("The position at {}", record.place()), Puzzle::to_string);
        if name.is_empty() { puzzle } else { format!("{puzzle}  # {name}") }
    }
}

/// Counts the records that could not be used, so that one bad line does not cost the rest.
#[derive(Default)]
pub(super) struct Failures {
    first: Option<anyhow::Error>,
    failed: u64,
    seen: u64,
}

impl Failures {
    /// The value, or `None` once the error has been noted.
    pub fn sift<T>(&mut self, result: Result<T>) -> Option<T> {
        self.seen += 1;
        self.failed += u64::from(result.is_err());
        // The first error waits for a second record: if it is alone, it is the program's last word.
        if let Some(error) = self.first.take() {
            super::progress::say(&format!("{error:#}"));
        }
        match result {
            Ok(value) => return Some(value),
            Err(error) if self.seen == 1 => self.first = Some(error),
            Err(error) => super::progress::say(&format!("{error:#}")),
        }
        None
    }

    pub fn any_used(&self) -> bool {
        self.seen > self.failed
    }

    pub fn finish(self) -> Result<()> {
        match self.first {
            Some(error) => Err(error),
            None if self.failed > 0 => bail!("{} of {} puzzles were left out", self.failed, self.seen),
            None => Ok(()),
        }
    }
}
