//! What is pointed out on a board, apart from how it is painted.

use crate::grid::{Candidate, Candidates, Cell, Cells, House, Houses, Morph, Outline, Puzzle};
use crate::words::spaced;

/// A colour together with a kind of line and a shape, so that either tells the roles apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    /// Blue: solid lines, circles, dark labels.
    Solid,
    /// Orange: dashed lines, squares, light labels.
    Dashed,
    /// Green: double lines, diamonds.
    Double,
    /// Grey: shading without a line.
    Shade,
}

/// The things that one line of the legend explains.
#[derive(Clone, Debug)]
pub enum Mark {
    Houses(Houses, Pen),
    Cells(Cells, Pen),
    Candidates(Candidates, Pen),
    /// Candidates struck out.
    Removed(Candidates),
    /// Candidates that become their cells' digits.
    Placed(Candidates),
    /// From a candidate to a candidate.
    Arrows(Vec<[Candidate; 2]>, Pen),
    /// A broad line through the middles of cells. It bends round any of `around` that are in its way.
    Track {
        cells: Vec<Cell>,
        around: Cells,
    },
    /// Each from its top left cell to its bottom right one.
    Rectangles(Vec<[Cell; 2]>),
    /// Words alone.
    Note,
}

/// Marks with their meanings, and labels on cells and houses.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub marks: Vec<(Mark, String)>,
    pub cell_labels: Vec<(Cell, String, Pen)>,
    pub house_labels: Vec<(House, String, Pen)>,
    pub inset: Option<Box<Inset>>,
}

/// A small second board under the legend: the givens under a morph.
#[derive(Clone, Debug)]
pub struct Inset {
    pub givens: Puzzle,
    pub view: Morph,
    pub figure: Figure,
    pub caption: &'static str,
}

impl Figure {
    /// Adds a mark and its line of the legend, unless it marks nothing.
    pub fn add(&mut self, mark: Mark, meaning: impl Into<String>) {
        let is_empty = match &mark {
            Mark::Houses(houses, _) => houses.is_empty(),
            Mark::Cells(cells, _) => cells.is_empty(),
            Mark::Candidates(candidates, _) | Mark::Removed(candidates) | Mark::Placed(candidates) => {
                candidates.is_empty()
            }
            Mark::Arrows(arrows, _) => arrows.is_empty(),
            Mark::Track { cells, .. } => cells.is_empty(),
            Mark::Rectangles(corners) => corners.is_empty(),
            Mark::Note => false,
        };
        if !is_empty {
            self.marks.push((mark, meaning.into()));
        }
    }

    /// Strikes candidates out.
    pub fn remove(&mut self, candidates: Candidates) {
        let meaning = match candidates.len() {
            ..=8 => format!("Removed: {candidates}"),
            count => format!("Removed: {count} candidates"),
        };
        self.add(Mark::Removed(candidates), meaning);
    }

    /// Writes a letter or two on the corner of each cell, after any that it has.
    pub(crate) fn label_cells(&mut self, cells: Cells, text: &str, pen: Pen) {
        for cell in cells {
            match self.cell_labels.iter_mut().find(|label| label.0 == cell) {
                Some(label) => label.1 = format!("{} {text}", label.1),
                None => self.cell_labels.push((cell, text.into(), pen)),
            }
        }
    }

    /// Writes at the end of a row or column, or on the top edge of a box. There is room for two.
    pub(crate) fn label_house(&mut self, house: House, text: String, pen: Pen) {
        self.house_labels.push((house, text, pen));
    }

    pub fn note(&mut self, words: impl Into<String>) {
        self.add(Mark::Note, words);
    }

    /// Marks cells, and writes the label on each.
    pub(crate) fn add_labelled(&mut self, cells: Cells, label: &str, pen: Pen, meaning: String) {
        self.add(Mark::Cells(cells, pen), meaning);
        self.label_cells(cells, label, pen);
    }

    /// `held` are the digit's candidates in the base.
    pub fn fish(&mut self, base: Houses, cover: Houses, held: Candidates) {
        for (houses, name, pen, meaning) in [
            (base, "base", Pen::Solid, "Base, each line of which needs the digit"),
            (cover, "cover", Pen::Dashed, "Cover, in which all of those lie"),
        ] {
            self.add(Mark::Houses(houses, pen), format!("{meaning}: {}", spaced(houses)));
            houses.iter().for_each(|house| self.label_house(house, name.into(), pen));
        }
        self.add(Mark::Candidates(held, Pen::Solid), "The digit in the base");
    }

    /// The houses and cells of a frame, or the cells of an impossible pattern.
    pub fn outline(&mut self, outline: Outline, digits: &str) {
        let houses = format!("Houses that need {digits}: {}", outline.houses_text());
        self.add(Mark::Houses(outline.houses, Pen::Shade), houses);
        self.add(Mark::Cells(outline.cells, Pen::Solid), format!("Cells of {digits}: {}", outline.cells));
    }
}

/// The label of a place in an order: A, B, C.
pub fn letter(index: usize) -> String {
    char::from(b'A' + (index % 26) as u8).to_string()
}
