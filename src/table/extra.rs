//! The costly columns, which a table has only if `--with` asks. This is the one list of them.

use super::{Column, Row};
use crate::grid::Puzzle;
use crate::rate::{Ladder, Limits, Ratings, Start};
use crate::solve::{self, Unique};
use crate::techniques::Family;

/// A group of columns that are worked out together. The cheapest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Extra {
    /// `minlex`: the least string among the puzzle's morphs
    Minlex,
    /// `expanded`: the minlex of the position after singles, which close relatives share
    Expanded,
    /// `minimal`: whether every clue is needed
    Minimal,
    /// `te_depth`: the depth of trial and error that solves the puzzle
    #[value(alias = "te_depth")]
    TeDepth,
    /// `own_er`, `own_ep`, `own_ed`: the ratings on Sudoku Explainer's scale
    Rating,
    /// `exotic_er`: ER with the patterns as techniques
    #[value(alias = "exotic_rating")]
    ExoticRating,
}

/// The values of the groups that have been worked out.
#[derive(Default)]
pub(crate) struct Extras {
    minlex: Option<Puzzle>,
    expanded: Option<Puzzle>,
    minimal: Option<bool>,
    te_depth: Option<usize>,
    rating: Option<Ratings>,
    exotic_rating: Option<Ratings>,
}

impl Extras {
    pub fn add(&mut self, extra: Extra, unique: &Unique) {
        let rate = |more| Ladder::explainer().with(more).rate(&Start::new(unique), Limits::default()).rated();
        match extra {
            Extra::Minlex => self.minlex = Some(unique.puzzle().minlex()),
            Extra::Expanded => self.expanded = solve::singles(unique.puzzle()).ok().map(|full| full.minlex()),
            Extra::Minimal => self.minimal = Some(solve::is_minimal(unique)),
            Extra::TeDepth => self.te_depth = Some(solve::te_depth(unique)),
            Extra::Rating => self.rating = rate(&[]),
            Extra::ExoticRating => self.exotic_rating = rate(Family::EXOTIC),
        }
    }
}

impl Extra {
    pub fn columns(self) -> Vec<Column<Row>> {
        fn of(row: &Row) -> Option<&Extras> {
            Some(&row.analysis.as_ref().ok()?.extras)
        }
        match self {
            Self::Minlex => vec![Column::grid("minlex", |row| of(row)?.minlex)],
            Self::Expanded => vec![Column::grid("expanded", |row| of(row)?.expanded)],
            Self::Minimal => vec![Column::flag("minimal", |row| of(row)?.minimal)],
            Self::TeDepth => vec![Column::count("te_depth", |row| of(row)?.te_depth)],
            Self::Rating => vec![
                Column::rating("own_er", |row| Some(of(row)?.rating?.er.value())),
                Column::rating("own_ep", |row| Some(of(row)?.rating?.ep.value())),
                Column::rating("own_ed", |row| Some(of(row)?.rating?.ed.value())),
            ],
            Self::ExoticRating => {
                vec![Column::rating("exotic_er", |row| Some(of(row)?.exotic_rating?.er.value()))]
            }
        }
    }
}
