//! Symmetry of givens.
//!
//! A morph that maps the givens onto themselves maps a solution to a solution, so it maps the only
//! solution onto itself. A candidate is true just when its images are, and so one that clashes with
//! an image of its own is false.

mod search;
mod view;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::sink::Sink;
use super::{Evidence, Finding, Pattern};
use crate::figure::{Figure, Inset, Mark, Pen, letter};
use crate::grid::{Candidate, Cell, Cells, Digit, Morph, Position, Puzzle, write_order};
use crate::words::{grid, spaced};

/// A morph that maps the givens onto themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symmetry {
    /// What it looks like once it is laid bare.
    pub class: SymmetryClass,
    /// The morph, with its relabelling.
    pub morph: Morph,
    /// The morph that lays it bare.
    pub view: Morph,
    /// The puzzle under `view`.
    pub seen: Puzzle,
}

/// The classes of symmetry. The first four remove candidates directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SymmetryClass {
    /// A turn by 180 degrees.
    HalfTurn,
    /// A turn by 90 degrees.
    QuarterTurn,
    /// A mirror on the diagonal.
    Diagonal,
    /// Two bands swapped, and two columns in each stack; or the same transposed.
    Sticks,
    /// Three steps give the identity.
    #[serde(rename = "order_3")]
    Order3,
    /// Six steps give the identity.
    #[serde(rename = "order_6")]
    Order6,
    /// Nine steps give the identity.
    #[serde(rename = "order_9")]
    Order9,
}

/// Reports one morph for each cycle of symmetries, the classes that remove candidates first.
pub(super) fn detect(context: &Context<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let Some(givens) = context.givens() else {
        return ControlFlow::Continue(());
    };
    let mut cycles: Vec<(SymmetryClass, Vec<Morph>)> = Vec::new();
    for morph in search::automorphisms(givens) {
        let powers: Vec<Morph> = std::iter::successors(Some(morph), |power| Some(power.then(&morph)))
            .take_while(|&power| power != Morph::IDENTITY)
            .collect();
        if !cycles.iter().any(|(_, known)| known.len() == powers.len() && known.contains(&morph)) {
            cycles.extend(class_of(&morph, powers.len() + 1).map(|class| (class, powers)));
        }
    }
    cycles.sort_by_key(|&(class, _)| class);
    for (class, powers) in cycles {
        let clashes = |candidate: &Candidate| {
            powers.iter().map(|power| power.candidate(*candidate)).any(|image| {
                if image.digit == candidate.digit {
                    image.cell.sees(candidate.cell)
                } else {
                    image.cell == candidate.cell
                }
            })
        };
        let eliminations = context.position().candidates().iter().filter(clashes).collect();
        let view = view::laying_bare(&powers[0]);
        sink.put(
            Evidence::Symmetry(Symmetry { class, morph: powers[0], view, seen: view.puzzle(givens) }),
            eliminations,
        )?;
    }
    ControlFlow::Continue(())
}

/// No solved grid has a symmetry of another order. If one did, a power of it would be of order 2
/// or 3 and be reported.
fn class_of(morph: &Morph, order: usize) -> Option<SymmetryClass> {
    Some(match order {
        2 if morph.transpose => SymmetryClass::Diagonal,
        2 if Cell::all().filter(|&cell| morph.cell(cell) == cell).count() == 1 => SymmetryClass::HalfTurn,
        2 => SymmetryClass::Sticks,
        3 => SymmetryClass::Order3,
        4 => SymmetryClass::QuarterTurn,
        6 => SymmetryClass::Order6,
        9 => SymmetryClass::Order9,
        _ => return None,
    })
}

impl Pattern for Symmetry {
    fn title(&self, finding: &Finding) -> String {
        let class = match self.class {
            SymmetryClass::HalfTurn => "half turn",
            SymmetryClass::QuarterTurn => "quarter turn",
            SymmetryClass::Diagonal => "diagonal mirror",
            SymmetryClass::Sticks => "sticks",
            SymmetryClass::Order3 => "order 3",
            SymmetryClass::Order6 => "order 6",
            SymmetryClass::Order9 => "order 9",
        };
        format!("{}: {class}", finding.heading())
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        let Self { morph, view, seen, .. } = self;
        let mut lines = vec![
            format!(
                "{} rows 1-9 to {} and columns 1-9 to {}; relabel {}.",
                if morph.transpose { "Transpose, then move" } else { "Move" },
                write_order(morph.rows),
                write_order(morph.columns),
                digit_cycles(morph).collect::<String>(),
            ),
            "The only solution has this symmetry too, \
         so a candidate that clashes with its own image is false."
                .into(),
        ];
        if *view != Morph::IDENTITY {
            lines.push(format!("Morphed so that it can be seen: {seen}"));
        }
        lines.push(grid(|cell| seen.get(cell).map_or(".".into(), |digit| digit.to_string())));
        lines
    }

    fn reason(&self) -> String {
        "The only solution has the symmetry of the givens, which these candidates would break.".into()
    }

    fn draw(&self, _: &Finding, _: &Position, figure: &mut Figure) {
        let Self { morph, view, seen, class } = self;
        let fixed = Cells::ALL.filter(|cell| morph.cell(cell) == cell);
        let givens = Cell::all().filter(|&cell| seen.get(view.cell(cell)).is_some());
        let example = givens.rev().map(|cell| cycle(cell, |cell| morph.cell(cell))).max_by_key(Vec::len);
        let example = example.unwrap_or_default();
        let draw = |view: &Morph| {
            let mut figure = Figure::default();
            let meaning = format!("Cells that stay in place: {fixed}");
            figure.add(Mark::Cells(fixed.iter().map(|cell| view.cell(cell)).collect(), Pen::Double), meaning);
            let cells = example.iter().map(|&cell| view.cell(cell));
            figure.add(
                Mark::Cells(cells.clone().collect(), Pen::Solid),
                "A given (A) and its images, in order",
            );
            for (index, cell) in cells.enumerate() {
                figure.label_cells(Cells::of(cell), &letter(index), Pen::Solid);
            }
            figure
        };
        *figure = draw(&Morph::IDENTITY);
        figure.note(format!("Each digit becomes the next in its bracket: {}", spaced(digit_cycles(morph))));
        let looks = match class {
            SymmetryClass::HalfTurn => "a half turn",
            SymmetryClass::QuarterTurn => "a quarter turn",
            SymmetryClass::Diagonal => "a mirror on the diagonal",
            SymmetryClass::Sticks => "sticks",
            SymmetryClass::Order3 => "a shift of order 3",
            SymmetryClass::Order6 => "a morph of order 6",
            SymmetryClass::Order9 => "a shift of order 9",
        };
        figure.note(format!("The symmetry is {looks}"));
        if *view == Morph::IDENTITY {
            return;
        }
        let caption = "The givens, with rows and columns so ordered that the symmetry can be seen";
        figure.inset = Some(Box::new(Inset { givens: *seen, view: *view, figure: draw(view), caption }));
    }
}

/// `start`, and what a permutation makes of it until it comes back.
fn cycle<T: Copy + PartialEq>(start: T, next: impl Fn(T) -> T) -> Vec<T> {
    std::iter::successors(Some(start), |&last| Some(next(last)).filter(|&image| image != start)).collect()
}

/// How a morph relabels the digits, such as `(19)`, `(28)`, `(5)`.
fn digit_cycles(morph: &Morph) -> impl Iterator<Item = String> {
    Digit::all()
        .map(|digit| cycle(digit, |digit| morph.digit(digit)))
        .filter(|cycle| cycle.iter().min() == cycle.first())
        .map(|cycle| format!("({})", cycle.iter().map(Digit::to_string).collect::<String>()))
}
