//! A grid of givens, as parsed: nothing is known yet of its solutions.

use std::fmt;
use std::str::FromStr;

use super::{Candidate, Cell, Cells, Digit, Digits, House};

/// 81 cells, each empty or holding a digit. A solution is a puzzle with no empty cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Puzzle([Option<Digit>; 81]);

/// Why a text is not a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PuzzleError {
    /// There are not 81 cells.
    #[error("{0} cells where a puzzle has 81")]
    Length(usize),
    /// A character, and its place counted from 1, that is neither a digit nor an empty cell.
    #[error("{0:?} in cell {1} is neither a digit nor an empty cell")]
    Character(char, usize),
}

/// A digit that is given twice in a house.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{digit} is given twice in {}, at {} and {}", house.name(), cells[0], cells[1])]
pub struct Clash {
    /// The digit.
    pub digit: Digit,
    /// The house.
    pub house: House,
    /// The two cells.
    pub cells: [Cell; 2],
}

impl Puzzle {
    /// The grid with no given.
    pub const EMPTY: Self = Self([None; 81]);

    /// Reads 81 characters. An empty cell is any of `.0_*-`.
    pub fn from_bytes(text: &[u8]) -> Result<Self, PuzzleError> {
        let is_cell = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'_' | b'*' | b'-');
        if let Some(place) = text.iter().position(|byte| !is_cell(byte)) {
            let rest = String::from_utf8_lossy(&text[place..text.len().min(place + 4)]);
            return Err(PuzzleError::Character(rest.chars().next().unwrap_or('?'), place + 1));
        }
        let text: &[u8; 81] = text.try_into().map_err(|_| PuzzleError::Length(text.len()))?;
        Ok(Self(text.map(|byte| Digit::new(byte.wrapping_sub(b'0')))))
    }

    /// 81 ASCII characters, with `.` for an empty cell.
    pub fn to_bytes(&self) -> [u8; 81] {
        self.0.map(|digit| digit.map_or(b'.', |digit| b'0' + digit.value()))
    }

    /// The digit in a cell.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Digit> {
        self.0[cell.index()]
    }

    /// Fills or empties a cell.
    #[inline]
    pub fn set(&mut self, cell: Cell, digit: Option<Digit>) {
        self.0[cell.index()] = digit;
    }

    /// The givens, in reading order.
    #[inline]
    pub fn givens(&self) -> impl Iterator<Item = Candidate> + '_ {
        Cell::all().zip(&self.0).filter_map(|(cell, digit)| Some(Candidate { cell, digit: (*digit)? }))
    }

    /// The cells that have a given.
    pub fn clues(&self) -> Cells {
        self.givens().map(|given| given.cell).collect()
    }

    /// The givens in these cells, and no others.
    pub fn within(&self, cells: Cells) -> Self {
        self.givens().filter(|given| cells.contains(given.cell)).collect()
    }

    /// The first digit that stands twice in a house.
    pub fn clash(&self) -> Option<Clash> {
        let mut seen = [Digits::none(); 27];
        for Candidate { cell, digit } in self.givens() {
            for house in cell.houses() {
                if seen[house.index()].contains(digit) {
                    let first = house.cells().iter().find(|&other| self.get(other) == Some(digit))?;
                    return Some(Clash { digit, house, cells: [first, cell] });
                }
                seen[house.index()].insert(digit);
            }
        }
        None
    }
}

impl FromIterator<Candidate> for Puzzle {
    fn from_iter<I: IntoIterator<Item = Candidate>>(givens: I) -> Self {
        let mut puzzle = Self::EMPTY;
        givens.into_iter().for_each(|given| puzzle.set(given.cell, Some(given.digit)));
        puzzle
    }
}

impl FromStr for Puzzle {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        Self::from_bytes(text.as_bytes())
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.to_bytes()))
    }
}
