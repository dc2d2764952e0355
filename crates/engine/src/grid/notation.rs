//! The forum's notation, written and read: `2r4c2`, `r5c46`, `136`, `7R4`. JSON uses the same.

use std::fmt::{self, Debug, Display, Formatter};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Candidate, Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Position, Puzzle,
};

/// A text that is not in the notation asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct NotationError {
    text: String,
    expected: &'static str,
}

impl NotationError {
    pub fn new(text: &str, expected: &'static str) -> Self {
        let mut shown: String = text.chars().take(40).collect();
        if shown.len() < text.len() {
            shown.push_str("...");
        }
        Self { text: shown, expected }
    }
}

/// A list of findings is mostly such words, and `write!` would take several times as long over each.
fn write_ascii(f: &mut Formatter<'_>, letters: &[u8]) -> fmt::Result {
    f.write_str(str::from_utf8(letters).map_err(|_| fmt::Error)?)
}

/// Of the digit or line with this index.
fn numeral(index: usize) -> u8 {
    b'1' + index as u8
}

impl Display for Digit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.value(), f)
    }
}

impl Display for Digits {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|digit| char::from(b'0' + digit.value())).collect::<String>())
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_ascii(f, &[b'r', numeral(self.row()), b'c', numeral(self.column())])
    }
}

impl Cells {
    /// The cells as blocks of rows by columns, as few as grouping by rows or by columns gives.
    /// Line numbers run from 1 to 9, so sets of digits hold them.
    pub fn blocks(self) -> Vec<(Digits, Digits)> {
        let group = |kind: HouseKind, across: fn(Cell) -> usize| {
            let mut groups: Vec<(Digits, Digits)> = Vec::new();
            for line in kind.houses() & self.houses() {
                let number = Digit::from_index(line.number());
                let others =
                    (self & line.cells()).iter().map(|cell| Digit::from_index(across(cell))).collect();
                match groups.iter_mut().find(|group| group.1 == others) {
                    Some(group) => group.0.insert(number),
                    None => groups.push((Digits::of(number), others)),
                }
            }
            groups
        };
        let (by_rows, by_columns) =
            (group(HouseKind::Row, Cell::column), group(HouseKind::Column, Cell::row));
        if by_columns.len() < by_rows.len() {
            by_columns.into_iter().map(|(columns, rows)| (rows, columns)).collect()
        } else {
            by_rows
        }
    }
}

impl Display for Cells {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let blocks: Vec<_> =
            self.blocks().iter().map(|(rows, columns)| format!("r{rows}c{columns}")).collect();
        f.pad(&blocks.join(" "))
    }
}

impl HouseKind {
    pub const fn letter(self) -> char {
        ['r', 'c', 'b'][self as usize]
    }

    pub const fn name(self) -> &'static str {
        ["row", "column", "box"][self as usize]
    }
}

impl House {
    /// In words, such as "row 4".
    pub fn name(self) -> String {
        format!("{} {}", self.kind().name(), self.number() + 1)
    }
}

impl Display for House {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_ascii(f, &[self.kind().letter() as u8, numeral(self.number())])
    }
}

impl Display for Candidate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { cell, digit } = self;
        write_ascii(f, &[numeral(digit.index()), b'r', numeral(cell.row()), b'c', numeral(cell.column())])
    }
}

impl Display for Candidates {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|candidate| candidate.to_string()).collect::<Vec<_>>().join(" "))
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::House(house, digit) => {
                let letter = house.kind().letter().to_ascii_uppercase() as u8;
                write_ascii(f, &[numeral(digit.index()), letter, numeral(house.number())])
            }
            Self::Cell(cell) => Display::fmt(cell, f),
        }
    }
}

/// Reads a whole text with `read`, or says what was expected.
fn parse<T>(
    text: &str,
    expected: &'static str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<T, NotationError> {
    read(&text.to_ascii_lowercase()).ok_or_else(|| NotationError::new(text, expected))
}

fn digits(text: &str) -> Option<Digits> {
    text.bytes().map(|byte| Digit::new(byte.wrapping_sub(b'0'))).collect()
}

fn some_digits(text: &str) -> Option<Digits> {
    digits(text).filter(|digits| !digits.is_empty())
}

/// Splits `136r4c2` into its digits and the rest.
fn leading_digits(text: &str) -> Option<(Digits, &str)> {
    let (head, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((some_digits(head)?, rest))
}

fn block(rows: Digits, columns: Digits) -> Cells {
    rows.iter()
        .flat_map(|row| columns.iter().map(move |column| Cell::at(row.index(), column.index())))
        .collect()
}

fn cells(word: &str) -> Option<Cells> {
    let (rows, columns) = word.strip_prefix('r')?.split_once('c')?;
    Some(block(some_digits(rows)?, some_digits(columns)?))
}

fn houses(word: &str) -> Option<impl Iterator<Item = House> + use<>> {
    let kind = HouseKind::ALL.into_iter().find(|kind| word.starts_with(kind.letter()))?;
    Some(some_digits(&word[1..])?.iter().map(move |number| House::new(kind, number.index())))
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// `2r4c2`, `24r46c2` or `r46c2<>24`.
fn candidates(word: &str) -> Option<Candidates> {
    let (digits, place) = match word.split_once("<>") {
        Some((place, digits)) => (some_digits(digits)?, place),
        None => leading_digits(word)?,
    };
    Some(Candidates::product(digits, cells(place)?))
}

/// `r2c45`, XSudo's `2n45`, or `2789r2457`.
fn constraints(word: &str) -> Option<Vec<Constraint>> {
    let of_cells = |cells: Cells| cells.iter().map(Constraint::Cell).collect();
    if let Some(cells) = cells(word) {
        return Some(of_cells(cells));
    }
    let (digits, rest) = leading_digits(word)?;
    Some(match rest.strip_prefix('n') {
        Some(columns) => of_cells(block(digits, some_digits(columns)?)),
        None => houses(rest)?
            .flat_map(|house| digits.iter().map(move |digit| Constraint::House(house, digit)))
            .collect(),
    })
}

impl Constraint {
    /// Reads a list such as `2789R2457 r2c45 5689N47`, in either case.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, NotationError> {
        let mut list = Vec::new();
        for word in words(text) {
            list.extend(parse(word, "a truth or link such as 7R4, 125B5, r2c45 or 2N45", constraints)?);
        }
        Ok(list)
    }
}

impl super::Houses {
    /// Reads a list such as `R14 C14 B9`, in either case.
    pub fn parse_list(text: &str) -> Result<Self, NotationError> {
        let read = |word: &str| Some(houses(word)?.collect::<Self>());
        words(text).map(|word| parse(word, "a group of houses such as R147, C2 or B59", read)).collect()
    }
}

impl FromStr for Constraint {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "one truth or link such as 7R4 or r2c4", |text| only(constraints(text)?))
    }
}

impl FromStr for Digit {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "a digit from 1 to 9", |text| digits(text)?.single().filter(|_| text.len() == 1))
    }
}

impl FromStr for Digits {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "a set of digits such as 136", digits)
    }
}

impl FromStr for Cell {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "a cell such as r4c2", |text| cells(text)?.single())
    }
}

impl FromStr for Cells {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        words(text).map(|word| parse(word, "a group of cells such as r5c46", cells)).collect()
    }
}

impl FromStr for House {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "a house such as r4, c2 or b5", |text| only(houses(text)?))
    }
}

impl FromStr for Candidate {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        parse(text, "a candidate such as 2r4c2", |text| only(candidates(text)?.iter()))
    }
}

impl FromStr for Candidates {
    type Err = NotationError;
    fn from_str(text: &str) -> Result<Self, NotationError> {
        words(text).map(|word| parse(word, "a candidate such as 2r4c2 or r4c2<>2", candidates)).collect()
    }
}

/// In JSON and in debug output these are their notation, as one string.
macro_rules! as_text {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

/// In JSON these are a list of their members.
macro_rules! as_list {
    ($($name:ty: $member:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.iter())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Vec::<$member>::deserialize(deserializer)?.into_iter().collect())
            }
        }
    )*};
}

macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl Debug for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}

as_text!(Digit, Digits, Cell, House, Candidate, Constraint, Puzzle, Position);
as_list!(Cells: Cell, super::Houses: House, Candidates: Candidate);
debug_as_display!(Digit, Cell, House, Candidate, Candidates, Constraint, Puzzle, Position);
