//! The costly columns, which a table has only if `--with` asks. This is the one list of them.

use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::entry::{Entry, Heading, Job, Shortcut, Type, Value};
use super::patterns;
use crate::braids::{self, BraidRating};
use crate::grid::Position;
use crate::patterns::Family;
use crate::rate::{Ladder, Limits, Outcome, Ratings, Start};
use crate::solve::{self, GaveUp};
use crate::techniques::Group;

/// A name that `--with` takes. Their columns come in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Extra {
    /// `minlex`: the puzzle's standard form, as `trawl canonical` gives it
    Minlex,
    /// `expanded`: the minlex of the position after singles, which close relatives share
    Expanded,
    /// `solution_minlex`: the morph whose solution sorts first, so that relatives lie on one grid
    #[strum(to_string = "solution-minlex", serialize = "solution_minlex")]
    SolutionMinlex,
    /// `minimal`: whether every clue is needed
    Minimal,
    /// `te_depth`: the depth of trial and error that solves the puzzle
    #[strum(to_string = "te-depth", serialize = "te_depth")]
    TeDepth,
    /// `b_rating`, `bxb`, `bxbb`: Berthier's ratings by braids, for depths 1, 2 and 3
    Braids,
    /// `own_er`, `own_ep`, `own_ed`: the ratings on Sudoku Explainer's scale
    Rating,
    /// `exotic_er`: the rating when exocets and the other patterns may be used as techniques
    #[strum(to_string = "exotic-rating", serialize = "exotic_rating")]
    ExoticRating,
    /// `floors_1` to `floors_4`: how many candidates can be removed by logic within one to four digits
    Floors,
    /// The columns of `floors`, and `floors_5` for five digits
    #[strum(to_string = "floors-5", serialize = "floors_5")]
    #[serde(rename = "floors-5")]
    Floors5,
    /// `impossible_pattern`, `impossible_guardians`, `cyclic_tridagon`: sets of cells that three digits cannot fill
    Impossible,
    /// `position`: the pencil marks that were searched, as 729 characters
    Position,
    /// `short_exocet`, `wide_exocet`, `grouped_exocet`: bases of two or five digits, and groups as targets
    #[strum(to_string = "more-exocets", serialize = "more_exocets")]
    MoreExocets,
}

impl Extra {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it adds, for the help.
    pub fn about(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }

    /// The costly detectors that fill its columns, if any do.
    pub fn family(self) -> Option<Family> {
        Family::costly().find(|family| family.name() == self.name())
    }

    pub fn entry(self) -> Entry {
        match self {
            Self::Floors => patterns::floors(Family::Floors, 1..=4),
            Self::Floors5 => patterns::floors(Family::Floors5, 5..=5),
            Self::Impossible => patterns::impossible(),
            Self::MoreExocets => patterns::family(Family::MoreExocets),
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
            Self::Minimal => single("minimal", 2, Type::Flag, "every clue is needed", |job| {
                solve::is_minimal(job.unique).into()
            }),
            Self::TeDepth => {
                let about = "the depth of trial and error that solves the puzzle";
                single("te_depth", 2, Type::Count, about, |job| {
                    solve::te_depth_until(job.unique, job.control).into()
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
                    let rating =
                        BraidRating::new(&Position::new(job.unique.puzzle()), job.unique.solution(), limits);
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
        values[0] = value(job.unique.puzzle(), job.unique.solution());
        Ok(())
    });
    Entry { shortcut: Some(value), ..entry }
}

fn rate(job: &Job<'_>, more: &[Group]) -> Result<Option<Ratings>, String> {
    match Ladder::explainer()
        .with(more)
        .rate(&Start::new(job.unique), Limits { control: job.control.clone(), ..Limits::default() })
    {
        Outcome::TimedOut => Err(GaveUp::Time.to_string()),
        outcome => Ok(outcome.rated()),
    }
}
