//! What is pointed out on a board, apart from how it is painted.

use trawl_engine::grid::{Candidate, Candidates, Cell, Cells, House, Houses, Morph, Puzzle};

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
    pub(super) marks: Vec<(Mark, String)>,
    pub(super) cell_labels: Vec<(Cell, String, Pen)>,
    pub(super) house_labels: Vec<(House, String, Pen)>,
    pub(super) inset: Option<Box<Inset>>,
}

/// A small second board under the legend: the givens under a morph.
#[derive(Clone, Debug)]
pub(super) struct Inset {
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
    pub fn label_cells(&mut self, cells: Cells, text: &str, pen: Pen) {
        for cell in cells {
            match self.cell_labels.iter_mut().find(|label| label.0 == cell) {
                Some(label) => label.1 = format!("{} {text}", label.1),
                None => self.cell_labels.push((cell, text.into(), pen)),
            }
        }
    }

    /// Writes at the end of a row or column, or on the top edge of a box. There is room for two.
    pub fn label_house(&mut self, house: House, text: String, pen: Pen) {
        self.house_labels.push((house, text, pen));
    }
}
