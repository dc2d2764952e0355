//! How often each flag occurs, alone and with others.

mod choice;
mod layout;
mod share;

use anyhow::{Result, ensure};
use serde::Serialize;
use trawl_work::usage;

use self::choice::Choice;
pub(super) use self::share::Share;
use super::groups::{self, Combinations, Split};
use super::{By, Tables};

/// Every pair of flags is a pass over all the combinations.
pub(super) const MATRIX_FLAGS: usize = 200;

/// The most shares of one answer, which is held in memory.
const SHARES: usize = 3_000_000;

#[derive(Default)]
pub struct Options {
    /// As `--flags` has them. With none, every flag and the usual overlaps are counted.
    pub flags: Vec<String>,
    pub distinct: Option<String>,
    /// Whether several tables count as one.
    pub pool: bool,
    /// Whether to count every pair of flags.
    pub matrix: bool,
    /// The confidence of the intervals, in percent, if the rows are a sample.
    pub confidence: Option<f64>,
}

/// The whole answer. Its fields are those of `--format json`.
#[derive(Serialize)]
pub struct Stats {
    #[serde(rename = "where")]
    pub(super) condition: Option<String>,
    pub(super) by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) second_by: Option<String>,
    pub(super) distinct: Option<String>,
    pub(super) confidence: Option<f64>,
    pub(super) groups: Vec<Group>,
}

#[derive(Serialize)]
pub(super) struct Group {
    pub table: String,
    /// The value or band that its rows have in the column `by`.
    pub value: Option<String>,
    /// The same for `second_by`, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_value: Option<Option<String>>,
    /// The least number in the band of `by`.
    #[serde(skip)]
    pub start: Option<f64>,
    pub rows: u64,
    pub flags: Vec<Share>,
    pub overlaps: Vec<Share>,
    /// Each pair of flags, as `flags` orders them: the rows that have both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<Vec<Vec<Share>>>,
}

/// Rows with all of some flags, and one of some others.
struct Question {
    name: String,
    all: Vec<usize>,
    any: Vec<usize>,
}

impl Question {
    fn new(flags: &[String], all: &[&str], any: &[&str]) -> Option<Self> {
        let place = |name: &&str| flags.iter().position(|flag| flag == name);
        let places = |names: &[&str]| names.iter().map(place).collect::<Option<_>>();
        let either = if any.is_empty() { String::new() } else { format!(" and ({})", any.join(" or ")) };
        Some(Self { name: all.join(" and ") + &either, all: places(all)?, any: places(any)? })
    }

    fn answer(&self, combinations: &Combinations, confidence: Option<f64>) -> Share {
        let (mut count, mut of) = (0, 0);
        for (marks, rows) in combinations {
            if let Some(has) = marks.has(&self.all, &self.any) {
                count += rows * u64::from(has);
                of += rows;
            }
        }
        Share::new(self.name.clone(), count, of, confidence)
    }
}

/// The overlaps that champagne's table of 2012 gives.
fn overlaps(flags: &[String]) -> Vec<Question> {
    let fish = if flags.iter().any(|flag| flag == "multi_fish") { "multi_fish" } else { "rank0" };
    let overlaps: [(&[&str], &[&str]); 4] = [
        (&["exocet", fish], &[]),
        (&["v_loop"], &["exocet", fish]),
        (&["v_loop", "exocet"], &[]),
        (&["v_loop", fish], &[]),
    ];
    overlaps.into_iter().filter_map(|(all, any)| Question::new(flags, all, any)).collect()
}

impl Stats {
    /// `by` has two columns at most.
    pub fn new(tables: &Tables, by: &[By], options: &Options) -> Result<Self> {
        let splits = by.iter().map(|by| Split::new(by, tables)).collect::<Result<Vec<_>>>()?;
        let distinct = options.distinct.as_deref();
        distinct.map(|column| tables.column(column)).transpose()?;
        let sets = match options.pool {
            true => vec![(tables.name(), tables.matching())],
            false => tables
                .members
                .iter()
                .map(|member| (member.name.clone(), tables.matching_in(member)))
                .collect(),
        };
        let Choice { flags, rows: chosen } = Choice::new(&options.flags, tables)?;
        ensure!(!flags.is_empty(), "{}: there is no column of flags to count", tables.name());
        ensure!(
            !options.matrix || chosen.len() <= MATRIX_FLAGS,
            "--matrix is for {MATRIX_FLAGS} flags at most, and there are {}; --flags picks fewer",
            chosen.len()
        );
        let mut groups = Vec::new();
        for (table, rows) in sets {
            let counted = groups::count(&rows, &flags, &splits, distinct)?;
            let (count, each) = (
                groups.len() + counted.len(),
                chosen.len() * if options.matrix { 1 + chosen.len() } else { 1 },
            );
            ensure!(
                count * each <= SHARES,
                usage(format!(
                    "{count} groups with {each} shares each are more than {SHARES} shares: pick fewer with --flags, \
                     leave out --matrix, or count them with `trawl query`"
                ))
            );
            for (keys, combinations) in counted {
                let answer = |question: Question| question.answer(&combinations, options.confidence);
                let ask = |all: &[&str]| Question::new(&flags, all, &[]).map(answer);
                let with = |one: &Vec<String>| {
                    let both = |other: &Vec<String>| {
                        ask(&one.iter().chain(other).map(String::as_str).collect::<Vec<_>>())
                    };
                    chosen.iter().filter_map(both).collect::<Vec<_>>()
                };
                let overlaps = if options.flags.is_empty() { overlaps(&flags) } else { Vec::new() };
                let label = |side: usize| splits.get(side).map(|split| split.label(&keys[side]));
                groups.push(Group {
                    table: table.clone(),
                    value: label(0).flatten(),
                    second_value: label(1),
                    start: splits.first().and_then(|split| split.start(&keys[0])),
                    rows: combinations.iter().map(|(_, rows)| rows).sum(),
                    flags: with(&Vec::new()),
                    overlaps: overlaps.into_iter().map(answer).collect(),
                    matrix: options.matrix.then(|| chosen.iter().map(with).collect()),
                });
            }
        }
        Ok(Self {
            condition: tables.condition().map(Into::into),
            by: by.first().map(|by| by.column.clone()),
            second_by: by.get(1).map(|by| by.column.clone()),
            distinct: options.distinct.clone(),
            confidence: options.confidence,
            groups,
        })
    }
}
