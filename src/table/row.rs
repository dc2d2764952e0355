//! The table of puzzles: one row for each record of the input.

use std::sync::Arc;

use super::{Column, Extra, Extras, FindingRow};
use crate::grid::Puzzle;
use crate::input::{Content, Record};
use crate::patterns::{Family, Flag, Survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Ok,
    Unreadable,
    Contradictory,
    NoSolution,
    MultipleSolutions,
    /// Pencil marks, not givens.
    Position,
    /// Our fault.
    Failed,
}

impl Status {
    pub const ALL: [Self; 7] = [
        Self::Ok,
        Self::Unreadable,
        Self::Contradictory,
        Self::NoSolution,
        Self::MultipleSolutions,
        Self::Position,
        Self::Failed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Unreadable => "unreadable",
            Self::Contradictory => "contradictory",
            Self::NoSolution => "no_solution",
            Self::MultipleSolutions => "multiple_solutions",
            Self::Position => "position",
            Self::Failed => "failed",
        }
    }
}

/// What is found out about a puzzle with one solution.
pub(crate) struct Analysis {
    pub solution: Puzzle,
    pub unsolved: usize,
    pub candidates: usize,
    pub survey: Survey,
    pub extras: Extras,
    /// Empty unless they were asked for.
    pub findings: Vec<FindingRow>,
}

pub(crate) struct Row {
    pub record: Record,
    /// Or else the status and its cause.
    pub analysis: Result<Analysis, (Status, String)>,
}

impl Row {
    pub fn status(&self) -> Status {
        self.analysis.as_ref().map_or_else(|(status, _)| *status, |_| Status::Ok)
    }

    pub fn message(&self) -> Option<&str> {
        self.analysis.as_ref().err().map(|(_, message)| message.as_str())
    }

    /// Of a position, its givens if they are known, or else its placed digits.
    pub fn puzzle(&self) -> Option<Puzzle> {
        match &self.record.content {
            Content::Puzzle(puzzle) => Some(*puzzle),
            Content::Position { position, givens } => Some(givens.unwrap_or_else(|| position.placed())),
            Content::Unreadable(_) => None,
        }
    }

    pub fn flag(&self, flag: Flag) -> Option<bool> {
        self.found()?.survey.flag(flag)
    }

    fn found(&self) -> Option<&Analysis> {
        self.analysis.as_ref().ok()
    }
}

/// The table's columns, in order. `others` are the input's columns that we have no name for.
pub(crate) fn columns(with: &[Extra], others: &[Arc<str>]) -> Vec<Column<Row>> {
    type Column = super::Column<Row>;
    let mut columns = vec![
        Column::text("source", |row| Some(&row.record.source)),
        Column::number("line", |row| row.record.line.try_into().ok()),
        Column::grid("puzzle", Row::puzzle),
        Column::text("status", |row| Some(row.status().name())),
        Column::text("message", Row::message),
        Column::text("extra", |row| row.record.extra.as_deref()),
        Column::rating("er", |row| row.record.fields.er),
        Column::rating("ep", |row| row.record.fields.ep),
        Column::rating("ed", |row| row.record.fields.ed),
        Column::text("author", |row| row.record.fields.author.as_deref()),
        Column::text("label", |row| row.record.fields.label.as_deref()),
        Column::number("sequence", |row| row.record.fields.sequence),
        Column::count("clues", |row| Some(row.puzzle()?.clues().len())),
        Column::grid("solution", |row| Some(row.found()?.solution)),
        Column::count("unsolved", |row| Some(row.found()?.unsolved)),
        Column::count("candidates", |row| Some(row.found()?.candidates)),
    ];
    columns.extend(Flag::ALL.iter().map(|&flag| Column::flag(flag.name(), move |row| row.flag(flag))));
    columns.extend(Family::ALL.iter().filter_map(|&family| {
        let count = move |row: &Row| Some(row.found()?.survey.eliminations(family)? as usize);
        Some(Column::count(family.eliminations_column()?, count))
    }));
    columns.extend(with.iter().flat_map(|extra| extra.columns()));
    columns.extend(others.iter().cloned().map(|name| {
        Column::text(&format!("input_{name}"), move |row| {
            row.record.fields.columns.iter().find(|(own, _)| *own == name)?.1.as_deref()
        })
    }));
    columns
}
