//! One entry: some columns, and the work that fills them.

use std::cell::OnceCell;

use sha2::{Digest, Sha256};

use super::versions;
use crate::Control;
use crate::grid::{Position, Puzzle};
use crate::patterns::{Context, Family, Finding, Sum, Survey, survey};
use crate::rate::{Solvable, Start};
use crate::record::is_rating;
use crate::solve::Unique;
use crate::techniques::Rating;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Flag,
    Count,
    Rating,
    /// 81 characters.
    Grid,
    Text,
}

/// A column without its values.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    pub kind: Type,
    /// What it means, in a few words.
    pub about: String,
}

impl Heading {
    pub fn new(name: impl Into<String>, kind: Type, about: impl Into<String>) -> Self {
        Self { name: name.into(), kind, about: about.into() }
    }
}

/// What one puzzle has in one column.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Flag(bool),
    Count(usize),
    Rating(Rating),
    Grid(Box<Puzzle>),
    Text(Box<str>),
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<Rating> for Value {
    fn from(rating: Rating) -> Self {
        if is_rating(rating.value()) { Self::Rating(rating) } else { Self::Null }
    }
}

impl From<Puzzle> for Value {
    fn from(grid: Puzzle) -> Self {
        Self::Grid(Box::new(grid))
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Puzzle(&'a Unique),
    Marks(&'a Start),
}

/// One puzzle or some pencil marks, with all that the entries share.
pub struct Job<'a> {
    origin: Origin<'a>,
    /// The position searched for patterns, which `--after` may have taken past basics.
    pub context: Context<'a>,
    /// When long work is to be given up.
    pub control: &'a Control,
    surveys: [OnceCell<Survey>; Family::COUNT],
}

impl<'a> Job<'a> {
    pub fn new(unique: &'a Unique, position: &'a Position, control: &'a Control) -> Self {
        Self {
            origin: Origin::Puzzle(unique),
            context: Context::later(unique, position).until(control),
            control,
            surveys: Default::default(),
        }
    }

    pub fn of(solvable: &'a Solvable, position: &'a Position, control: &'a Control) -> Self {
        let origin = match solvable {
            Solvable::Puzzle(unique) => Origin::Puzzle(unique),
            Solvable::Marks(start) => Origin::Marks(start),
        };
        Self {
            origin,
            context: solvable.context(position).until(control),
            control,
            surveys: Default::default(),
        }
    }

    /// `None` for pencil marks without givens.
    pub(super) fn unique(&self) -> Option<&'a Unique> {
        match self.origin {
            Origin::Puzzle(unique) => Some(unique),
            Origin::Marks(start) => start.unique.as_ref(),
        }
    }

    /// What is rated: the givens with nothing done yet, or the pencil marks as they stand.
    pub(super) fn start(&self) -> Start {
        match self.origin {
            Origin::Puzzle(unique) => Start::new(unique),
            Origin::Marks(start) => start.clone(),
        }
    }

    /// Takes the flags and counts of these families from all their findings, which spares a search.
    pub fn learn(&self, families: &[Family], findings: &[Finding]) {
        let mut sum = Sum::default();
        findings.iter().for_each(|finding| sum.add(finding));
        for &family in families {
            self.surveys[family as usize].get_or_init(|| sum.survey([family]));
        }
    }

    pub(super) fn survey(&self, family: Family) -> &Survey {
        self.surveys[family as usize].get_or_init(|| survey(&self.context, &[family]))
    }
}

/// Sets a value for each of the entry's columns, which start as null. An error says why some are
/// left so, and becomes the row's `message`.
type Work = Box<dyn Fn(&Job<'_>, &mut [Value]) -> Result<(), String> + Send + Sync>;

/// Columns that are worked out together.
pub struct Entry {
    pub name: String,
    pub columns: Vec<Heading>,
    /// Roughly how many times as long as solving a hard puzzle. A search tries the cheap first.
    pub cost: u32,
    /// Two tables' columns of one name mean the same if this is the same.
    pub hash: String,
    /// That of its definition, which the hash covers.
    pub version: u32,
    /// Whether its values depend on a pattern file.
    pub is_defined: bool,
    /// Whether its values depend on the other rows, so that no puzzle has them by itself.
    pub is_of_table: bool,
    /// `None` if the scan leaves its columns null.
    pub(super) work: Option<Work>,
    /// Gives its one column from the givens and the solution, which spares a stored row the basics.
    pub(super) shortcut: Option<Shortcut>,
}

pub(super) type Shortcut = fn(&Puzzle, &Puzzle) -> Value;

impl Entry {
    pub(super) fn new(
        name: &str,
        cost: u32,
        columns: Vec<Heading>,
        work: impl Fn(&Job<'_>, &mut [Value]) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        let entry = Self {
            name: name.into(),
            columns,
            cost,
            hash: String::new(),
            version: versions::of(name),
            is_defined: false,
            is_of_table: false,
            work: Some(Box::new(work)),
            shortcut: None,
        };
        entry.defined_as("")
    }

    /// With the text of a definition that is not built in.
    pub(super) fn defined_as(self, definition: &str) -> Self {
        let names: Vec<_> = self.columns.iter().map(|column| column.name.as_str()).collect();
        // Tables that have no versions have the hashes of the first.
        let version = if self.version == 1 { String::new() } else { format!("\nversion {}", self.version) };
        let hash = Sha256::digest(format!("{}\n{definition}{version}", names.join(" ")));
        Self { hash: hex::encode(&hash[..8]), is_defined: !definition.is_empty(), ..self }
    }

    pub(super) fn skipped_unless(self, is_run: bool) -> Self {
        Self { work: self.work.filter(|_| is_run), ..self }
    }

    pub fn is_skipped(&self) -> bool {
        self.work.is_none()
    }
}
