//! A board part way through solving: placed digits and pencil marks.

use std::fmt;
use std::str::FromStr;

use super::{Candidate, Candidates, Cell, Cells, Digit, Digits, NotationError, Puzzle, Set};

/// Placed digits and the candidates of the open cells.
///
/// No peer of a placed digit holds that digit. A position may be contradictory: a cell may have
/// no digit left. As text it is the 729-character candidate line, nine characters to a cell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    // The same facts by digit and by cell, for each view is the fast one for some search.
    places: Candidates,
    digits: [Digits; 81],
    open: Cells,
}

impl Position {
    /// The givens placed, and every other cell holding the digits that no given forbids.
    pub fn new(puzzle: &Puzzle) -> Self {
        let givens: Candidates = puzzle.givens().collect();
        let open = !givens.cells();
        let places = Candidates::from_fn(|digit| {
            (open | givens[digit]) - givens[digit].iter().map(Cell::peers).collect()
        });
        let mut digits = [Digits::none(); 81];
        for digit in Digit::all() {
            places[digit].iter().for_each(|cell| digits[cell.index()].insert(digit));
        }
        Self { places, digits, open }
    }

    /// A position from pencil marks, in reading order. A cell's only mark counts as placed unless
    /// a peer still has that digit.
    pub fn from_marks(marks: &[Digits; 81]) -> Self {
        let places =
            Candidates::from_fn(|digit| Cells::ALL.filter(|cell| marks[cell.index()].contains(digit)));
        let placed =
            |cell: Cell| marks[cell.index()].single().is_some_and(|digit| !places[digit].meets(cell.peers()));
        Self { places, digits: *marks, open: !Cells::ALL.filter(placed) }
    }

    /// Keeps only `places`. The caller sees to it that the cells outside `open` are properly placed.
    pub fn narrow(&mut self, places: &Candidates, open: Cells) {
        Digit::all().for_each(|digit| self.remove(digit, !places[digit]));
        self.open = open;
    }

    /// The cells where no digit is placed.
    #[inline]
    pub fn open(&self) -> Cells {
        self.open
    }

    /// The cells that hold a digit, as a candidate or placed.
    #[inline]
    pub fn places(&self, digit: Digit) -> Cells {
        self.places[digit]
    }

    /// The cells that hold any of these digits, as a candidate or placed.
    #[inline]
    pub fn places_of_any(&self, digits: Digits) -> Cells {
        digits.iter().map(|digit| self.places(digit)).collect()
    }

    /// The open cells that have every one of these digits.
    #[inline]
    pub(crate) fn holding_all(&self, digits: Digits) -> Cells {
        digits.iter().fold(self.open, |cells, digit| cells & self.places(digit))
    }

    /// The open cells on which a pattern of these digits may lie, if so many of its cells may lack one of them.
    pub(crate) fn holding(&self, digits: Digits, missing: usize) -> Cells {
        match missing {
            0 => self.holding_all(digits),
            _ => digits.iter().map(|digit| self.holding_all(digits.without(digit))).collect(),
        }
    }

    /// A cell's candidates, or its placed digit.
    #[inline]
    pub fn digits(&self, cell: Cell) -> Digits {
        self.digits[cell.index()]
    }

    /// The digits that these cells hold between them, as candidates or placed.
    #[inline]
    pub fn digits_in(&self, cells: Cells) -> Digits {
        cells.iter().map(|cell| self.digits(cell)).collect()
    }

    /// The digit placed in a cell.
    #[inline]
    pub fn value(&self, cell: Cell) -> Option<Digit> {
        self.digits(cell).single().filter(|_| !self.open.contains(cell))
    }

    /// The candidates of the open cells.
    #[inline]
    pub fn candidates(&self) -> Candidates {
        Candidates::from_fn(|digit| self.places[digit] & self.open)
    }

    /// The candidates that are one of `digits` in one of `cells`.
    #[inline]
    pub fn candidates_among(&self, digits: Digits, cells: Cells) -> Candidates {
        self.places & Candidates::product(digits, cells & self.open)
    }

    /// The placed digits.
    pub fn placed(&self) -> Puzzle {
        Cell::all().filter_map(|cell| Some(Candidate { cell, digit: self.value(cell)? })).collect()
    }

    /// Places a digit and removes it from the peers. If the cell lacks it, the cell is left empty.
    pub fn place(&mut self, Candidate { cell, digit }: Candidate) {
        self.restrict(cell, Digits::of(digit));
        self.remove(digit, cell.peers());
        self.open.remove(cell);
    }

    /// Removes a digit from cells.
    #[inline]
    pub fn remove(&mut self, digit: Digit, cells: Cells) {
        for cell in cells & self.places[digit] {
            self.digits[cell.index()].remove(digit);
        }
        self.places[digit] -= cells;
    }

    /// Removes candidates.
    pub fn eliminate(&mut self, candidates: &Candidates) {
        Digit::all().for_each(|digit| self.remove(digit, candidates[digit]));
    }

    /// Removes from a cell every digit but these.
    #[inline]
    pub fn restrict(&mut self, cell: Cell, digits: Digits) {
        for digit in self.digits(cell) - digits {
            self.places[digit].remove(cell);
        }
        self.digits[cell.index()] &= digits;
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |digits: Digits, digit: Digit| {
            if digits.contains(digit) { char::from(b'0' + digit.value()) } else { '.' }
        };
        let line: String = self
            .digits
            .iter()
            .flat_map(|&digits| Digit::all().map(move |digit| mark(digits, digit)))
            .collect();
        f.write_str(&line)
    }
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let wrong = || NotationError::new(text, "a line of 729 candidates");
        if text.len() != 729 {
            return Err(wrong());
        }
        let mut marks = [Set::none(); 81];
        for (index, byte) in text.bytes().enumerate() {
            match byte {
                b'.' | b'0' => {}
                _ => marks[index / 9].insert(Digit::new(byte.wrapping_sub(b'0')).ok_or_else(wrong)?),
            }
        }
        Ok(Self::from_marks(&marks))
    }
}
