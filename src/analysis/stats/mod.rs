//! How often each flag occurs, alone and with others.

mod layout;
mod share;

use anyhow::Result;
use serde::Serialize;

pub(super) use self::share::Share;
use super::groups::{self, Combinations, Split};
use super::histogram::Mask;
use super::{By, Tables};

#[derive(Default)]
pub(crate) struct Options {
    pub by: Option<By>,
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
pub(crate) struct Stats {
    #[serde(rename = "where")]
    pub(super) condition: Option<String>,
    pub(super) by: Option<String>,
    pub(super) distinct: Option<String>,
    pub(super) confidence: Option<f64>,
    pub(super) groups: Vec<Group>,
}

#[derive(Serialize)]
pub(super) struct Group {
    pub table: String,
    /// The value or band that its rows have in the column `by`.
    pub value: Option<String>,
    /// The least number in that band.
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
    all: Mask,
    any: Mask,
}

impl Question {
    fn new(flags: &[String], all: &[&str], any: &[&str]) -> Option<Self> {
        let bit = |name: &&str| Some(1 << flags.iter().position(|flag| flag == name)?);
        let mask = |names: &[&str]| names.iter().try_fold(0, |mask, name| Some(mask | bit(name)?));
        let either = if any.is_empty() { String::new() } else { format!(" and ({})", any.join(" or ")) };
        Some(Self { name: all.join(" and ") + &either, all: mask(all)?, any: mask(any)? })
    }

    fn answer(&self, combinations: &Combinations, confidence: Option<f64>) -> Share {
        let (mut count, mut of) = (0, 0);
        for &(marks, rows) in combinations {
            if let Some(has) = marks.has(self.all, self.any) {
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
    pub fn new(tables: &Tables, options: &Options) -> Result<Self> {
        let split = options.by.as_ref().map(|by| Split::new(by, tables)).transpose()?;
        let distinct = options.distinct.as_deref();
        distinct.map(|column| tables.column(column)).transpose()?;
        let frames = match options.pool {
            true => vec![(tables.name(), tables.frame()?)],
            false => {
                tables.members.iter().map(|member| (member.name.clone(), tables.frame_of(member))).collect()
            }
        };
        let flags = tables.flags();
        let mut groups = Vec::new();
        for (table, frame) in frames {
            for (key, combinations) in groups::count(frame, &flags, split.as_ref(), distinct)? {
                let answer = |question: Question| question.answer(&combinations, options.confidence);
                let ask = |all: &[&str]| Question::new(&flags, all, &[]).map(answer);
                let with = |one: &String| flags.iter().filter_map(|other| ask(&[one, other])).collect();
                groups.push(Group {
                    table: table.clone(),
                    value: split.as_ref().and_then(|split| split.label(&key)),
                    start: split.as_ref().and_then(|split| split.start(&key)),
                    rows: combinations.iter().map(|(_, rows)| rows).sum(),
                    flags: flags.iter().filter_map(|flag| ask(&[flag])).collect(),
                    overlaps: overlaps(&flags).into_iter().map(answer).collect(),
                    matrix: options.matrix.then(|| flags.iter().map(with).collect()),
                });
            }
        }
        Ok(Self {
            condition: tables.condition().map(Into::into),
            by: options.by.as_ref().map(|by| by.column.clone()),
            distinct: options.distinct.clone(),
            confidence: options.confidence,
            groups,
        })
    }
}
