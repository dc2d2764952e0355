//! Mined shapes in the formats that are text.

use trawl_engine::mine::{Mined, MinedShape};
use trawl_engine::patterns::{Written, write_file};

use super::words::{self, KEY};
use crate::{escape, text};

/// The opening and the table.
pub fn summary(mined: &Mined) -> String {
    let mut summary = words::opening(mined).join("\n") + "\n";
    if !mined.shapes.is_empty() {
        summary += &format!("\n{}", table(mined));
    }
    summary
}

fn table(mined: &Mined) -> String {
    let rows = words::table(mined);
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len() - 1).map(width).chain([0]).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        cells.join("  ") + "\n"
    };
    let key = KEY.iter().map(|(column, meaning)| format!("{column}: {meaning}\n"));
    rows.iter().map(line).chain(["\n".into()]).chain(key).collect()
}

/// The diagram with the facts beside it, and then the example.
fn details(mined: &Mined, shape: &MinedShape, escape: fn(&str) -> String) -> String {
    let mut facts = words::facts(mined, shape).into_iter();
    let beside = |line: &str| match facts.next() {
        Some((subject, fact)) => format!("{line}  {subject}: {fact}\n"),
        None => format!("{line}\n"),
    };
    let mut details: String = text::diagram(shape.outline()).lines().map(beside).collect();
    if let Some(example) = &shape.example {
        let (position, origin) = (words::position(example), escape(&words::origin(mined, example)));
        details += &format!("\nClearest example, {origin}:\n{}\n", example.entry.puzzle);
        details += &(text::pencil_marks(&position) + &text::finding(&position, &example.findings[0], 0));
    }
    details
}

pub fn text(mined: &Mined) -> String {
    let each = |shape| format!("\n\n{}\n{}", words::heading(shape), details(mined, shape, str::to_owned));
    summary(mined) + &mined.shapes.iter().map(each).collect::<String>()
}

/// In the forum's BBCode.
pub fn post(mined: &Mined) -> String {
    let mut post: String = words::opening(mined).iter().map(|line| escape::bbcode(line) + "\n").collect();
    if !mined.shapes.is_empty() {
        post += &format!("[code]\n{}[/code]\n", table(mined));
    }
    for shape in &mined.shapes {
        let (heading, details) = (words::heading(shape), details(mined, shape, escape::bbcode));
        post += &format!("\n[b]{heading}[/b]\n[code]\n{details}[/code]\n");
    }
    post
}

pub fn pattern_file(mined: &Mined) -> String {
    let written = |shape: &MinedShape| {
        let (rank, puzzles, all) = (shape.rank, shape.counts.puzzles, mined.collection.puzzles);
        let about = format!("mined shape {rank}, in {puzzles} of {all} puzzles");
        Written { about: Some(about), ..shape.written.clone() }
    };
    let comment: String = words::opening(mined).iter().map(|line| format!("# {line}\n")).collect();
    format!("{comment}\n{}", write_file(&mined.shapes.iter().map(written).collect::<Vec<_>>()))
}
