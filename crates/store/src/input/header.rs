//! Lists with a header, whose columns are read by name.
//!
//! No line is a header by itself: it is one if the puzzle line below fits it.

use std::collections::HashSet;
use std::sync::Arc;

use super::delimited::{self, DELIMITERS, SPACES, Value};
use super::encoding::UNDECODED;
use super::fields::{integer, number, set_ratings, slashed};
use super::{Content, Fields, Record, token};

#[derive(Clone, Debug, PartialEq)]
enum Role {
    Puzzle,
    Er,
    Ep,
    Ed,
    Author,
    Label,
    Sequence,
    Other(Arc<str>),
}

impl Role {
    fn of(name: &str) -> Option<Self> {
        Some(match name {
            "puzzle" | "puzzles" | "puzzler" | "quiz" | "quizzes" | "sudoku" | "givens" | "question" => {
                Self::Puzzle
            }
            "er" | "se" | "ser" | "se_rating" => Self::Er,
            "ep" => Self::Ep,
            "ed" => Self::Ed,
            "author" | "poster" | "creator" => Self::Author,
            "label" | "name" => Self::Label,
            "sequence" | "seq" => Self::Sequence,
            _ => return None,
        })
    }
}

/// A name that needs no quotes in SQL and is the same in any letter case.
pub(super) fn normal(name: &str) -> String {
    let lower: String = name.to_lowercase().chars().take(100).collect();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    words.join("_")
}

/// Whether a [`normal`] name is one that the puzzle's column has.
pub(super) fn names_puzzle(name: &str) -> bool {
    Role::of(name) == Some(Role::Puzzle)
}

/// Whether a column of this [`normal`] name is the puzzle's, and has none in this row. Its other names
/// are less sure: an empty `givens` may lack only a count.
pub(super) fn lacks_puzzle(name: &str, value: &str) -> bool {
    matches!(name, "puzzle" | "puzzles")
        && ["", "na", "n_a", "nan", "none", "null"].contains(&&*normal(value))
}

pub(super) fn names_solution(name: &str) -> bool {
    ["solution", "solved", "answer"].iter().any(|word| name.starts_with(word))
}

fn names(line: &str, delimiter: char) -> Vec<String> {
    let line = line.trim_start_matches(' ');
    let mut names: Vec<_> = delimited::split(line, delimiter).map(|value| value.text).collect();
    // gsf's catalogues begin their header with the command that reads them: `#!sudoku -c1,`.
    if names.first().is_some_and(|first| first.starts_with("#!") && first.contains(" -")) {
        names.remove(0);
    }
    let mut names: Vec<_> = names.iter().map(|name| normal(name)).collect();
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    names
}

/// The text of a puzzle's column, less the apostrophe that keeps it text in a spreadsheet.
fn cells<'a>(value: &'a Value<'_>) -> &'a str {
    value.text.trim_matches(['\'', UNDECODED])
}

#[derive(Debug)]
pub(super) struct Header {
    pub text: Arc<str>,
    pub delimiter: char,
    /// Whether a name tells the puzzle's column, or only its place.
    pub is_puzzle_named: bool,
    roles: Vec<Role>,
    puzzle: usize,
}

/// A line read by its header.
pub(super) struct Row {
    pub content: Content,
    pub span: std::ops::Range<usize>,
    pub fields: Fields,
    pub doubt: Option<&'static str>,
}

impl Row {
    /// `text` is the line that it was read from.
    pub fn record(self, source: Arc<str>, line: u64, text: &str) -> Record {
        let mut record = Record::new(source, line, text.into(), self.content);
        record.fields = self.fields;
        if record.extra.is_none() {
            record.extra = match delimited::around(text, self.span) {
                ("", "") => None,
                (before, "") => Some(before.trim_end().into()),
                (before, after) => Some([before, after].concat()),
            };
        }
        record
    }
}

impl Header {
    /// `title` as the header of `line`, if the two fit. At the top of a file the names may all be
    /// unknown; further down, such a line is more likely the title of a section.
    pub fn fit(title: &str, line: &str, at_top: bool) -> Option<Self> {
        DELIMITERS.into_iter().chain([SPACES]).find_map(|delimiter| {
            let names = names(title, delimiter);
            let values: Vec<_> = delimited::split(line, delimiter).collect();
            let mut grids = (0..values.len()).filter(|&index| token::is_puzzle(cells(&values[index])));
            let role = |index: usize| names.get(index).and_then(|name| Role::of(name));
            let named = grids.clone().find(|&index| role(index) == Some(Role::Puzzle));
            let is_solution = |index: usize| names.get(index).is_some_and(|name| names_solution(name));
            let as_wide = values.len() >= names.len()
                && values[names.len()..].iter().all(|value| value.text.is_empty());
            // The first row may be just the one whose puzzle is missing or mangled.
            let by_name_alone = || {
                let puzzle = (0..names.len()).find(|&index| role(index) == Some(Role::Puzzle))?;
                let others = (0..names.len())
                    .any(|index| index != puzzle && (role(index).is_some() || is_solution(index)));
                (others && as_wide && delimiter != SPACES).then_some(puzzle)
            };
            let unnamed = grids.find(|&index| !is_solution(index));
            // Another grid beside a missing puzzle, its parent perhaps, does not take its column's place.
            let blank = names.iter().zip(&values).position(|(name, value)| lacks_puzzle(name, &value.text));
            let named = named.or_else(|| match unnamed {
                Some(_) => blank.filter(|_| delimiter != SPACES),
                None => by_name_alone(),
            });
            let puzzle = named.or(unnamed)?;
            let known = (0..names.len()).filter(|&index| index != puzzle && role(index).is_some()).count();
            let worded = || names.iter().skip(1).all(|name| name.contains(char::is_alphabetic));
            let fits = if delimiter == SPACES {
                named.is_some() && known > 0 && (as_wide || known + 1 == names.len())
            } else {
                named.is_some() || values.len() > 1 && known > 0 || at_top && as_wide && worded()
            };
            (fits && names.len() > puzzle.max(1)).then(|| Self::new(title, delimiter, &names, puzzle))
        })
    }

    pub fn new(text: &str, delimiter: char, names: &[String], puzzle: usize) -> Self {
        let mut roles = Vec::new();
        let mut taken = HashSet::new();
        for (index, name) in names.iter().enumerate() {
            let known = Role::of(name).filter(|role| *role != Role::Puzzle && !roles.contains(role));
            roles.push(if index == puzzle { Some(Role::Puzzle) } else { known }.unwrap_or_else(|| {
                // A table of ours that was saved as CSV keeps its names.
                let name = name.strip_prefix("input_").unwrap_or(name);
                let mut name = if name.is_empty() { format!("column_{}", index + 1) } else { name.into() };
                while !taken.insert(name.clone()) {
                    name = format!("{name}_{}", index + 1);
                }
                Role::Other(name.into())
            }));
        }
        let is_puzzle_named = names.get(puzzle).is_some_and(|name| names_puzzle(name));
        Self { text: text.into(), delimiter, is_puzzle_named, roles, puzzle }
    }

    /// The columns that we have no name for.
    pub fn others(&self) -> impl Iterator<Item = &Arc<str>> {
        self.roles.iter().filter_map(|role| if let Role::Other(name) = role { Some(name) } else { None })
    }

    /// What is to be said of a column that may hold the puzzles, or ratings on some scale.
    pub fn doubt(&self) -> Option<&'static str> {
        if !self.is_puzzle_named && self.others().any(|name| names_puzzle(name)) {
            return Some(
                "the column that is named for the puzzles does not begin with one, \
                 so they are taken from the first column that has a grid",
            );
        }
        let vague = !self.roles.contains(&Role::Er) && self.others().any(|name| &**name == "rating");
        vague.then_some(
            "the column `rating` does not name its scale, and is kept as `input_rating`; \
             call it `er` if it holds Sudoku Explainer ratings",
        )
    }

    /// Whether a line stops within a quoted value.
    pub fn is_open(&self, line: &str) -> bool {
        line.contains('"') && delimited::split(line, self.delimiter).any(|value| value.open)
    }

    /// The part of a line that belongs to a value whose quote is open: all of it, unless it closes that quote.
    pub fn still_quoted<'a>(&self, line: &'a str) -> &'a str {
        let is_closing = |before: &&str| !before.replace("\"\"", "").contains('"');
        line.split_once(&format!("\"{}", self.delimiter))
            .map(|(before, _)| before)
            .filter(is_closing)
            .unwrap_or(line)
    }

    /// Reads a line, unless it is none of this list's: a total, a title, a line of another form.
    pub fn read(&self, line: &str) -> Option<Row> {
        let values: Vec<_> = delimited::split(line, self.delimiter).collect();
        // A table of ours that was saved as text has only the digits of pencil marks in `puzzle`.
        let is_marks = |role: &Role| matches!(role, Role::Other(name) if &**name == super::PENCIL_MARKS);
        let marks = self.roles.iter().position(is_marks).and_then(|index| values.get(index));
        let puzzle = marks.filter(|marks| token::is_puzzle(cells(marks))).or(values.get(self.puzzle))?;
        let filled = values.iter().filter(|value| !value.text.is_empty()).count();
        if !token::is_puzzle(cells(puzzle)) {
            let names = || values.iter().map(|value| normal(&value.text));
            let is_other = names().any(|name| name.starts_with("total") || Role::of(&name).is_some());
            let is_row = self.delimiter != SPACES
                && values.len() >= self.roles.len()
                && (token::long_run(line).is_some() || filled * 2 > self.roles.len() && !is_other);
            if !is_row {
                return None;
            }
        }
        let content = match cells(puzzle) {
            "" => Content::Unreadable("the puzzle's column is empty".into()),
            text => token::read(text),
        };
        // Words after the last column are harmless, unless a name with a space in it may be the cause.
        let numbers_only =
            || self.roles.iter().all(|role| !matches!(role, Role::Author | Role::Label | Role::Other(_)));
        let shifted = values.iter().skip(self.roles.len()).any(|value| !value.text.is_empty())
            && !(self.delimiter == SPACES && numbers_only());
        let mut doubt = shifted.then_some(
            "more values than the header has names, so they are kept in `extra` only; \
             put quotes around a value that holds the delimiter",
        );
        let mut fields = Fields::default();
        for (index, role) in self.roles.iter().enumerate() {
            let text = values.get(index).map(|value| &*value.text).filter(|t| !t.is_empty() && !shifted);
            if !set(&mut fields, role, text) {
                doubt = Some("a rating or sequence number here is no number, and is kept in `extra` only");
            }
        }
        Some(Row { content, span: puzzle.span.clone(), fields, doubt })
    }
}

/// Returns whether the text is what the column should hold.
fn set(fields: &mut Fields, role: &Role, text: Option<&str>) -> bool {
    match (role, text) {
        (Role::Other(name), text) => fields.columns.push((name.clone(), text.map(Into::into))),
        (Role::Puzzle, _) | (_, None) => {}
        (Role::Author, Some(text)) => fields.author = Some(text.into()),
        (Role::Label, Some(text)) => fields.label = Some(text.into()),
        (Role::Sequence, Some(text)) => {
            fields.sequence = integer(text);
            return fields.sequence.is_some();
        }
        (Role::Er | Role::Ep | Role::Ed, Some(text)) => {
            let text = text.trim_matches(UNDECODED);
            let all = slashed(text).filter(|_| *role != Role::Ep).map(|ratings| ratings.map(Some));
            let own = || [Role::Er, Role::Ep, Role::Ed].map(|own| number(text).filter(|_| own == *role));
            let ratings = all.unwrap_or_else(own);
            set_ratings(fields, ratings);
            return ratings != [None; 3];
        }
    }
    true
}
