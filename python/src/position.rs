//! `Position`, and the notation of cells.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet};
use trawl_engine::grid::{self, Candidates, Cell, Cells, Digit, Digits, House, Puzzle};
use trawl_engine::record::Content;
use trawl_engine::solve::{self, Templates};
use trawl_jobs::Puzzles;
use trawl_render::svg::Picture;
use trawl_render::text;
use trawl_store::input::Input;
use trawl_work::unheard;

use crate::errors::{exception, value_error};

/// A board part way through solving: placed digits, and the candidates of the open cells.
///
/// `puzzle` is one puzzle or pencil-mark grid, as text or in a file. The position is the one in which
/// trawl looks for patterns: a puzzle after basics, or pencil marks as they stand. With `basics=False`
/// a puzzle's givens are placed and nothing more is done.
///
/// A position never changes: `place`, `eliminate` and `basics` give new ones. Cells are written
/// "r4c2" and candidates "2r4c2". A cell's only candidate counts as placed once no peer has that digit.
#[pyclass(frozen, module = "sudoku_trawl")]
pub struct Position {
    pub marks: grid::Position,
    pub givens: Option<Puzzle>,
}

fn parse<T: FromStr<Err: std::fmt::Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(value_error)
}

fn digit(value: i64) -> PyResult<Digit> {
    let digit = u8::try_from(value).ok().and_then(Digit::new);
    digit.ok_or_else(|| value_error(format!("{value} is not a digit from 1 to 9")))
}

fn digit_set(py: Python<'_>, digits: Digits) -> PyResult<Bound<'_, PyFrozenSet>> {
    PyFrozenSet::new(py, digits.iter().map(Digit::value))
}

fn names(cells: Cells) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
}

/// Houses and groups of cells, with spaces between them.
fn area(text: &str) -> PyResult<Cells> {
    let part = |word: &str| {
        let cells = word.parse::<House>().map(House::cells).or_else(|_| word.parse());
        cells.map_err(|_| value_error(format!("{word:?} is not a house such as b5, or cells such as r5c46")))
    };
    text.split_whitespace().map(part).collect()
}

/// A text of candidates, or any number of such texts.
fn candidates(texts: &Bound<'_, PyAny>) -> PyResult<Candidates> {
    match texts.extract::<String>() {
        Ok(text) => parse(&text),
        Err(_) => texts.try_iter()?.map(|text| parse::<Candidates>(&text?.extract::<String>()?)).collect(),
    }
}

impl Position {
    /// As it would be read back from its line, so that equal lines are equal positions.
    fn of(marks: &grid::Position, givens: Option<Puzzle>) -> Self {
        let digits = std::array::from_fn(|index| marks.digits(Cell::at(index / 9, index % 9)));
        Self { marks: grid::Position::from_marks(&digits), givens }
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (puzzle, *, basics = true))]
    fn new(py: Python<'_>, puzzle: PathBuf, basics: bool) -> PyResult<Self> {
        let puzzles = Puzzles { inputs: vec![Input::Path(puzzle)], ..Puzzles::default() };
        let record = py.detach(|| puzzles.only_record(&unheard())).map_err(exception)?;
        match &record.content {
            Content::Puzzle(puzzle) => {
                if let Some(clash) = puzzle.clash() {
                    return Err(value_error(format!("{}: {clash}", record.place())));
                }
                let start = grid::Position::new(puzzle);
                let marks = if basics { solve::basics(&start) } else { Ok(start) };
                let marks = marks.map_err(|cause| value_error(format!("{}: {cause}", record.place())))?;
                Ok(Self::of(&marks, Some(*puzzle)))
            }
            Content::Position { position, givens, .. } => Ok(Self::of(position, *givens)),
            _ => Err(value_error(format!("{}: neither a puzzle nor pencil marks", record.place()))),
        }
    }

    /// The position with this `line` and these `givens`.
    #[staticmethod]
    fn _of_line(line: &str, givens: Option<&str>) -> PyResult<Self> {
        Ok(Self { marks: parse(line)?, givens: givens.map(parse).transpose()? })
    }

    /// The puzzle's 81 characters, or None if they are not known.
    #[getter]
    fn givens(&self) -> Option<String> {
        self.givens.map(|givens| givens.to_string())
    }

    /// The placed digits, givens among them, as 81 characters.
    #[getter]
    fn placed(&self) -> String {
        self.marks.placed().to_string()
    }

    /// The pencil marks as 729 characters, nine to a cell.
    #[getter]
    fn line(&self) -> String {
        self.marks.to_string()
    }

    /// The digits of each open cell, in reading order: {"r1c1": frozenset({2, 4, 5, 8}), ...}.
    #[getter]
    fn candidates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for cell in self.marks.open() {
            all.set_item(cell.to_string(), digit_set(py, self.marks.digits(cell))?)?;
        }
        Ok(all)
    }

    /// The open cells that have a digit, on the whole board or `within` a house ("b5") or cells ("r5c46").
    #[pyo3(signature = (digit, within = None))]
    fn places(&self, digit: i64, within: Option<&str>) -> PyResult<Vec<String>> {
        let within = within.map_or(Ok(Cells::ALL), area)?;
        Ok(names(self.marks.places(self::digit(digit)?) & self.marks.open() & within))
    }

    /// Every way to place a digit nine times that agrees with the position, each as its nine cells.
    fn templates<'py>(&self, py: Python<'py>, digit: i64) -> PyResult<Vec<Bound<'py, PyFrozenSet>>> {
        let templates = Templates::new(&self.marks);
        templates.of(self::digit(digit)?).iter().map(|&cells| PyFrozenSet::new(py, names(cells))).collect()
    }

    /// The position with these candidates placed, and their digits removed from their peers.
    ///
    /// Raises ValueError if one is not there, or if another of them has just removed it.
    fn place(&self, candidates: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut marks = self.marks.clone();
        for candidate in self::candidates(candidates)?.iter() {
            if !marks.digits(candidate.cell).contains(candidate.digit) {
                return Err(value_error(format!("{candidate} is not a candidate")));
            }
            marks.place(candidate);
        }
        Ok(Self::of(&marks, self.givens))
    }

    /// The position without these candidates, such as "2r4c2", "r4c2<>24" or a finding's eliminations.
    fn eliminate(&self, candidates: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut marks = self.marks.clone();
        marks.eliminate(&self::candidates(candidates)?);
        Ok(Self::of(&marks, self.givens))
    }

    /// The position that singles, locked candidates and subsets leave, or None if they reach a contradiction.
    fn basics(&self) -> Option<Self> {
        solve::basics(&self.marks).ok().map(|marks| Self::of(&marks, self.givens))
    }

    /// No solution, the only one, or two of several. Each is 81 digits.
    fn solutions(&self, py: Python<'_>) -> Vec<String> {
        let found = py.detach(|| solve::solutions(&self.marks, 2));
        found.examples.iter().flatten().map(Puzzle::to_string).collect()
    }

    /// The board as a picture.
    fn svg(&self) -> String {
        Picture::new(self.givens.as_ref(), &self.marks).svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    /// A cell's candidates, or its placed digit.
    fn __getitem__<'py>(&self, py: Python<'py>, cell: &str) -> PyResult<Bound<'py, PyFrozenSet>> {
        digit_set(py, self.marks.digits(parse(cell)?))
    }

    fn __str__(&self) -> String {
        text::pencil_marks(&self.marks).trim_end().into()
    }

    fn __repr__(&self) -> String {
        format!("<Position {}, {} candidates>", self.placed(), self.marks.candidates().len())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.marks == other.marks
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.marks.hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        Ok((py.get_type::<Self>().getattr("_of_line")?, (self.line(), self.givens())))
    }
}

/// The line of pencil marks, and the givens if they are known.
type Pickled = (String, Option<String>);

/// The cells of houses and groups, such as "b5", "r5c46" or "r1 c1", in reading order.
#[pyfunction]
pub fn cells(notation: &str) -> PyResult<Vec<String>> {
    area(notation).map(names)
}

/// The cells that see every one of these: 20 for "r4c2", and 13 for "r5c46".
#[pyfunction]
pub fn peers(notation: &str) -> PyResult<Vec<String>> {
    area(notation).map(|cells| names(cells.common_peers()))
}
