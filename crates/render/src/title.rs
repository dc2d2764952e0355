//! What to call a puzzle above its text or picture.

use trawl_engine::grid::Puzzle;
use trawl_engine::record::{Content, Record};

/// The givens, or where the pencil marks were read.
pub fn heading(puzzle: Option<&Puzzle>, place: &str) -> String {
    puzzle.map_or_else(|| format!("The position at {place}"), Puzzle::to_string)
}

/// The label, author and rating that its file gives; failing those, the rest of its line.
pub fn title(record: &Record) -> Option<String> {
    let fields = &record.fields;
    let author = fields.author.as_ref().map(|author| format!("by {author}"));
    let parts = [fields.label.clone(), author, fields.er.map(|er| format!("ER {er:.1}"))];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        return Some(parts.join(", "));
    }
    let rest = record.extra.as_ref().filter(|_| matches!(record.content, Content::Puzzle(_)))?;
    let rest = rest.trim_matches(|c: char| c.is_whitespace() || matches!(c, ';' | ',' | '#'));
    (!rest.is_empty()).then(|| rest.into())
}
