//! The patterns of a file, and the built-in ones, in words and diagrams.

use std::fmt::Write;

use trawl_engine::catalogue::Catalogue;
use trawl_engine::grid::{Cell, Outline};
use trawl_engine::patterns::{Kind, Review};
use trawl_engine::words::grid;

use crate::title::credit;

/// `X` is one of its cells, and `o` another cell of its houses.
pub fn diagram(outline: Outline) -> String {
    let mark = |cell: Cell| match (outline.cells.contains(cell), outline.houses.cells().contains(cell)) {
        (true, _) => "X",
        (false, true) => "o",
        (false, false) => ".",
    };
    grid(|cell| mark(cell).into())
}

/// Such as "4 digits in R147 r23c1".
pub fn shape(kind: Kind, digits: usize, outline: Outline) -> String {
    let digits = format!("{digits} digit{}", if digits == 1 { "" } else { "s" });
    match kind {
        Kind::Frame => format!("{digits} in {outline}"),
        Kind::Impossible => format!("{digits} cannot fill the {} cells {outline}", outline.cells.len()),
    }
}

/// Users' words, as one line that cannot steer a terminal.
fn one_line(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

/// A pattern's name and shape, then what else there is to say of it, a sentence to a line.
pub(crate) fn review_lines(review: &Review<'_>) -> Vec<String> {
    let written = review.written;
    let mut lines = vec![format!(
        "{}. {}: {}",
        review.number,
        written.name,
        shape(written.kind, written.digits, review.outline)
    )];
    lines.extend(written.about.as_deref().map(one_line));
    lines.extend(written.author.as_deref().map(|author| capitalised(&credit(&one_line(author))) + "."));
    lines.extend(
        written.max_guardians.map(|most| {
            format!("It counts with at most {most} guardian{}.", if most == 1 { "" } else { "s" })
        }),
    );
    lines.extend(
        written.max_missing.map(|most| format!("At most {most} of its cells may lack one of the digits.")),
    );
    lines.extend(review.minimal.map(|_| match review.spare_cell {
        None => "It is minimal: without any one cell it can be filled.".into(),
        Some(cell) => format!("It is not minimal: it cannot be filled without {cell} either."),
    }));
    lines.extend(review.listed_as.map(|name| format!("It is {name} of eleven's 630.")));
    lines.extend(review.morph_of.map(|(number, name)| format!("It is a morph of pattern {number}, {name}.")));
    lines
}

pub fn review(review: &Review<'_>) -> String {
    review_lines(review).join("\n  ") + "\n" + &diagram(review.outline)
}

/// Each entry that comes from detectors, with its columns.
pub fn built_in(catalogue: &Catalogue) -> String {
    let mut text = String::new();
    let default = Catalogue::default_scan();
    for entry in catalogue.entries() {
        let is_default = default.entries().iter().any(|other| other.name == entry.name);
        let when =
            if is_default { "in every scan".into() } else { format!("added by --with {}", entry.name) };
        let _ = writeln!(text, "{}, {when}", entry.name);
        entry.columns.iter().for_each(|column| text += &format!("  {:<22}{}\n", column.name, column.about));
    }
    text
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
