//! Multi-fish: two to five digits in some rows, in some columns, or in two of each.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::cover::{Best, Board, Cover, Scope};
use super::frames::{COLUMNS, Frames, RECTANGLES, ROWS, chutes};
use crate::grid::{Digits, HouseKind, Houses};
use crate::patterns::evidence::MultiFish;
use crate::patterns::finding::Evidence;
use crate::patterns::rank0::weights::Weights;
use crate::patterns::sink::Sink;

/// Fours first, as nearly every multi-fish in a hard puzzle has four digits.
static DIGIT_SETS: LazyLock<Vec<Digits>> = LazyLock::new(|| {
    [4, 3, 2, 5]
        .into_iter()
        .flat_map(|size| Digits::ALL.subsets().filter(move |set| set.len() == size))
        .collect()
});

/// Reports the best in rows, in columns and in a rectangle. Returns the first two with their lines.
pub(super) fn detect(board: &Board, sink: &mut Sink<'_>) -> ControlFlow<(), Vec<(Houses, Weights)>> {
    let (mut in_lines, mut any) = (Vec::new(), false);
    for (kind, frames) in [(HouseKind::Row, &*ROWS), (HouseKind::Column, &*COLUMNS)] {
        if sink.wants_all() || !any {
            let mut hunt = Hunt::new(board, sink.wants_all());
            hunt.try_frames(frames, Overlap::No);
            any |= hunt.best.weights.is_some();
            in_lines.push((kind, hunt));
        }
    }
    let mut found = Vec::new();
    for (kind, mut hunt) in in_lines {
        if !any {
            hunt.try_chutes(kind);
        }
        found.extend(hunt.report(Evidence::MultiFishLines, sink)?);
    }

    let mut hunt = Hunt::new(board, sink.wants_all());
    if sink.wants_all() {
        hunt.try_frames(&RECTANGLES, Overlap::No);
    }
    if hunt.best.weights.is_none() {
        hunt.try_frames(&RECTANGLES, Overlap::Allowed);
    }
    hunt.report(Evidence::MultiFishRectangle, sink)?;
    ControlFlow::Continue(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    No,
    Allowed,
}

pub(super) struct Hunt<'a> {
    board: &'a Board,
    pub best: Best,
    /// The digits and lines of the best.
    frame: (Digits, Houses),
}

impl<'a> Hunt<'a> {
    pub fn new(board: &'a Board, smallest: bool) -> Self {
        Self { board, best: Best::new(smallest), frame: Default::default() }
    }

    fn try_frames(&mut self, frames: &Frames, overlap: Overlap) {
        let mut passed = Vec::new();
        for &digits in DIGIT_SETS.iter() {
            let scope = self.board.scope(digits);
            frames.sieve(self.board, &scope, &mut passed);
            for &lines in &passed {
                self.try_frame(scope, lines, overlap);
                if self.best.is_settled() {
                    return;
                }
            }
        }
    }

    /// A further digit in a whole band is always covered by the band's boxes. So what holds for
    /// some digits holds for any five that include them, and only fives need be tried.
    fn try_chutes(&mut self, kind: HouseKind) {
        for &digits in DIGIT_SETS.iter().filter(|digits| digits.len() == 5) {
            let scope = self.board.scope(digits);
            chutes(kind).into_iter().for_each(|lines| self.try_frame(scope, lines, Overlap::No));
        }
    }

    pub fn try_frame(&mut self, mut scope: Scope, lines: Houses, overlap: Overlap) {
        if overlap == Overlap::No {
            let crossings = lines.cells_of(HouseKind::Row) & lines.cells_of(HouseKind::Column);
            if scope.digits.iter().any(|digit| self.board.candidates[digit].meets(crossings)) {
                return;
            }
            scope.truth_cells -= lines.cells();
        }
        let before = self.best.truths;
        Cover::new(self.board, scope, lines).search(&mut self.best);
        if self.best.truths < before {
            self.frame = (scope.digits, lines);
        }
    }

    fn report(
        self,
        pattern: fn(MultiFish) -> Evidence,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<(), Option<(Houses, Weights)>> {
        let (digits, lines) = self.frame;
        if let Some(weights) = &self.best.weights {
            weights.report(
                &self.board.candidates,
                |certificate| pattern(MultiFish::new(digits, lines, certificate)),
                sink,
            )?;
        }
        ControlFlow::Continue(self.best.weights.map(|weights| (lines, weights)))
    }
}
