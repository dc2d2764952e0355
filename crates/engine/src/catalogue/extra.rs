//! The costly columns, which a table has only if `--with` asks.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::entry::{Entry, Heading, Job, Shortcut, Type, Value};
use super::{patterns, scales};
use crate::braids::{self, BraidRating};
use crate::patterns::{Defined, Family, Sought};
use crate::rate::{Ladder, Limits, Outcome, Ratings};
use crate::solve::{self, GaveUp};
use crate::techniques::Group;

/// The number of the first row of a row's kin group, and the number of its rows.
pub const KIN_COLUMNS: [&str; 2] = ["kin_group", "kin_size"];

/// A name that `--with` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Minlex,
    Expanded,
    SolutionMinlex,
    Minimal,
    TeDepth,
    Braids,
    Whips,
    Levels,
    GLevels,
    CyclicLevels,
    FileLevels,
    Rating,
    ExoticRating,
    Position,
    Kin,
    /// One of [`Family::costly`].
    Family(Family),
}

impl Extra {
    /// Those of Berthier's scales.
    pub const OF_CHAINS: [Self; 6] =
        [Self::Braids, Self::Whips, Self::Levels, Self::GLevels, Self::CyclicLevels, Self::FileLevels];

    /// In the order of their columns.
    pub fn all() -> impl Iterator<Item = Self> {
        let first = [Self::Minlex, Self::Expanded, Self::SolutionMinlex, Self::Minimal, Self::TeDepth];
        let ratings = [Self::Braids, Self::Rating, Self::ExoticRating];
        let (before, after): (Vec<_>, _) = Family::costly().partition(|&family| family < Family::MoreExocets);
        let [before, after] = [before, after].map(|families| families.into_iter().map(Self::Family));
        first
            .into_iter()
            .chain(ratings)
            .chain(before)
            .chain([Self::Position])
            .chain(after)
            .chain(Self::OF_CHAINS[1..].iter().copied())
            .chain([Self::Kin])
    }

    fn facts(self) -> (&'static str, &'static str) {
        match self {
            Self::Minlex => ("minlex", "`minlex`: the puzzle's standard form, as `trawl canonical` gives it"),
            Self::Expanded => (
                "expanded",
                "`expanded`: the minlex of the position after singles, which close relatives share",
            ),
            Self::SolutionMinlex => (
                "solution-minlex",
                "`solution_minlex`: the morph whose solution sorts first, so that relatives lie on one grid",
            ),
            Self::Minimal => ("minimal", "`minimal`: whether every clue is needed"),
            Self::TeDepth => ("te-depth", "`te_depth`: the depth of trial and error that solves the puzzle"),
            Self::Braids => {
                ("braids", "`b_rating`, `bxb`, `bxbb`: Berthier's ratings by braids, for depths 1, 2 and 3")
            }
            Self::Whips => (
                "whips",
                "`w_rating`, `gw_rating`, `gb_rating`: Berthier's ratings by whips, g-whips and g-braids",
            ),
            Self::Levels => (
                "levels",
                "`tridagon_level`, `impossible_level`: Berthier's levels by whips on the guardians of tridagons, and of eleven's 630 too; null if over 8",
            ),
            Self::GLevels => (
                "g-levels",
                "`tridagon_g_level`, `impossible_g_level`: the levels when whips may have groups",
            ),
            Self::CyclicLevels => (
                "cyclic-levels",
                "`tridagon_cyclic_level`, `impossible_cyclic_level`: the levels with cyclic tridagons too",
            ),
            Self::FileLevels => (
                "file-levels",
                "`tridagon_file_level`, `impossible_file_level`: the levels with the impossible patterns of --patterns too",
            ),
            Self::Rating => {
                ("rating", "`own_er`, `own_ep`, `own_ed`: the ratings on Sudoku Explainer's scale")
            }
            Self::ExoticRating => (
                "exotic-rating",
                "`exotic_er`: the rating when exocets and the other patterns may be used as techniques",
            ),
            Self::Position => {
                ("position", "`position`: the pencil marks that were searched, as 729 characters")
            }
            Self::Kin => (
                "kin",
                "`kin_group`, `kin_size`: the first row of the puzzle's group of close relatives in the table, and how many rows the group has",
            ),
            Self::Family(family) => (family.name(), family.adds()),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What it adds, for the help.
    pub fn about(self) -> &'static str {
        self.facts().1
    }

    /// The costly detectors that fill its columns, if any do.
    pub fn family(self) -> Option<Family> {
        if let Self::Family(family) = self { Some(family) } else { None }
    }

    /// Whether it adds a column of this name.
    pub fn adds(self, column: &str) -> bool {
        self.entry(&Defined::default()).columns.iter().any(|own| own.name == column)
    }

    pub(super) fn entry(self, defined: &Defined) -> Entry {
        match self {
            Self::Whips => scales::whips(self.name()),
            Self::Levels => scales::levels(self.name(), false, Sought::default()),
            Self::GLevels => scales::levels(self.name(), true, Sought::default()),
            Self::CyclicLevels => {
                scales::levels(self.name(), false, Sought { cyclic: true, ..Sought::default() })
            }
            Self::FileLevels => scales::levels(
                self.name(),
                false,
                Sought { defined: Some(defined.clone()), ..Sought::default() },
            ),
            Self::Family(Family::Floors) => patterns::floors(Family::Floors, 1..=4),
            Self::Family(Family::Floors5) => patterns::floors(Family::Floors5, 5..=5),
            Self::Family(Family::Impossible) => patterns::impossible(),
            Self::Family(family) => patterns::family(family),
            Self::Minlex => form("minlex", "the least string among the puzzle's morphs", |puzzle, _| {
                puzzle.minlex().into()
            }),
            Self::Expanded => form("expanded", "the minlex of the position after singles", |puzzle, _| {
                solve::singles(puzzle).ok().map(|full| full.minlex()).into()
            }),
            Self::SolutionMinlex => {
                form("solution_minlex", "the morph whose solution is least", |puzzle, solution| {
                    puzzle.solution_minlex(solution).into()
                })
            }
            Self::Position => {
                single("position", 1, Type::Text, "the pencil marks that were searched", |job| {
                    Value::Text(job.context.position().to_string().into())
                })
            }
            Self::Kin => {
                let about = ["the number of the first row of its kin group", "the rows of its kin group"];
                let heading = |(name, about)| Heading::new(name, Type::Count, about);
                let columns = KIN_COLUMNS.into_iter().zip(about).map(heading).collect();
                Entry { is_of_table: true, ..Entry::new("kin", 5, columns, |_, _| Ok(())) }
            }
            Self::Minimal => single("minimal", 2, Type::Flag, "every clue is needed", |job| {
                job.unique().map(solve::is_minimal).into()
            }),
            Self::TeDepth => {
                let about = "the depth of trial and error that solves the puzzle";
                single("te_depth", 2, Type::Count, about, |job| {
                    let start = job.start();
                    solve::te_depth_of(start.position(), start.solution(), job.control).into()
                })
            }
            Self::Braids => {
                let about = [
                    "the length of braids that solves the puzzle",
                    "the length of braids that solves it under one assumption",
                    "the length of braids that solves it under two nested assumptions",
                ];
                let heading = |(name, about)| Heading::new(name, Type::Count, about);
                let columns = braids::COLUMNS.into_iter().zip(about).map(heading).collect();
                Entry::new("braids", 80, columns, |job, values| {
                    let limits = braids::Limits { control: job.control.clone(), ..braids::Limits::default() };
                    let start = job.start();
                    let rating = BraidRating::new(start.position(), start.solution(), limits);
                    values.clone_from_slice(&rating.on_scales().map(Value::from));
                    rating.length.map(drop).map_err(|cause| cause.to_string())
                })
            }
            Self::Rating => {
                let columns = vec![
                    Heading::new("own_er", Type::Rating, "the rating of the hardest step"),
                    Heading::new("own_ep", Type::Rating, "the hardest step up to the first placement"),
                    Heading::new("own_ed", Type::Rating, "the rating of the first step"),
                ];
                Entry::new("rating", 500, columns, |job, values| {
                    if let Some(Ratings { er, ep, ed, .. }) = rate(job, &[])? {
                        values.clone_from_slice(&[er, ep, ed].map(Value::from));
                    }
                    Ok(())
                })
            }
            Self::ExoticRating => {
                let column = Heading::new("exotic_er", Type::Rating, "ER with the patterns as techniques");
                Entry::new("exotic_rating", 1000, vec![column], |job, values| {
                    values[0] = rate(job, Group::EXOTIC)?.map(|ratings| ratings.er).into();
                    Ok(())
                })
            }
        }
    }
}

impl FromStr for Extra {
    type Err = strum::ParseError;

    /// Takes `_` for `-`.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::all().find(|extra| extra.name() == name.replace('_', "-")).ok_or(Self::Err::VariantNotFound)
    }
}

impl Serialize for Extra {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// An entry of one column, which has its name.
fn single(name: &str, cost: u32, kind: Type, about: &str, value: fn(&Job<'_>) -> Value) -> Entry {
    Entry::new(name, cost, vec![Heading::new(name, kind, about)], move |job, values| {
        values[0] = value(job);
        Ok(())
    })
}

/// An entry of one grid.
fn form(name: &str, about: &str, value: Shortcut) -> Entry {
    let entry = Entry::new(name, 1, vec![Heading::new(name, Type::Grid, about)], move |job, values| {
        values[0] = job.unique().map(|unique| value(unique.puzzle(), unique.solution())).into();
        Ok(())
    });
    Entry { shortcut: Some(value), ..entry }
}

fn rate(job: &Job<'_>, more: &[Group]) -> Result<Option<Ratings>, String> {
    match Ladder::explainer()
        .with(more)
        .rate(&job.start(), Limits { control: job.control.clone(), ..Limits::default() })
    {
        Outcome::TimedOut => Err(GaveUp::Time.to_string()),
        outcome => Ok(outcome.rated()),
    }
}
