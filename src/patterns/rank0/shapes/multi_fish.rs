//! Multi-fish: two to five digits in some rows, in some columns, or in two of each.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::board::{Board, Scope};
use super::cover::{Best, Cover};
use super::frames::{COLUMNS, Frames, RECTANGLES, ROWS, chutes};
use crate::grid::{Digits, HouseKind, Houses};
use crate::patterns::evidence::MultiFish;
use crate::patterns::finding::Evidence;
use crate::patterns::rank0::weights::Weights;
use crate::patterns::sink::Sink;

/// When more frames than this pass the sieve, it pays to decide rank 0 again for their digits alone.
const FEW_FRAMES: usize = 12;

/// Fours first, as nearly every multi-fish in a hard puzzle has four digits.
pub(super) static DIGIT_SETS: LazyLock<Vec<Digits>> = LazyLock::new(|| {
    [4, 3, 2, 5]
        .into_iter()
        .flat_map(|size| Digits::ALL.subsets().filter(move |set| set.len() == size))
        .collect()
});

/// Reports the best in rows, in columns and in a rectangle. Returns the first two with their lines.
pub(super) fn detect(board: &Board, sink: &mut Sink<'_>) -> ControlFlow<(), Vec<(Houses, Weights)>> {
    let boards = Boards { whole: board, within: [const { OnceCell::new() }; 512] };
    let [mut rows, mut columns, mut rectangle] = [(); 3].map(|()| Hunt::new(sink.wants_all()));
    rows.try_frames(&boards, &ROWS, Overlap::No);
    if sink.wants_all() || !rows.has_one() {
        columns.try_frames(&boards, &COLUMNS, Overlap::No);
    }
    if !rows.has_one() && !columns.has_one() {
        rows.try_chutes(&boards, HouseKind::Row);
        columns.try_chutes(&boards, HouseKind::Column);
    }
    if sink.wants_all() {
        rectangle.try_frames(&boards, &RECTANGLES, Overlap::No);
    }
    if !rectangle.has_one() {
        rectangle.try_frames(&boards, &RECTANGLES, Overlap::Allowed);
    }
    rows.report(board, Evidence::MultiFishLines, sink)?;
    columns.report(board, Evidence::MultiFishLines, sink)?;
    rectangle.report(board, Evidence::MultiFishRectangle, sink)?;
    ControlFlow::Continue(
        [rows, columns].into_iter().filter_map(|hunt| Some((hunt.lines, hunt.best.weights?))).collect(),
    )
}

/// The board, and what it has been narrowed to for some sets of digits.
struct Boards<'a> {
    whole: &'a Board,
    within: [OnceCell<Option<Box<Board>>>; 512],
}

impl Boards<'_> {
    fn within(&self, digits: Digits) -> Option<&Board> {
        self.within[usize::from(digits.0)].get_or_init(|| self.whole.within(digits).map(Box::new)).as_deref()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    No,
    Allowed,
}

/// The best multi-fish so far of one form.
pub(super) struct Hunt {
    best: Best,
    digits: Digits,
    lines: Houses,
}

impl Hunt {
    pub fn new(smallest: bool) -> Self {
        Self { best: Best::new(smallest), digits: Digits::none(), lines: Houses::none() }
    }

    pub fn has_one(&self) -> bool {
        self.best.weights.is_some()
    }

    fn try_frames(&mut self, boards: &Boards<'_>, frames: &Frames, overlap: Overlap) {
        let mut passed = Vec::new();
        for &digits in DIGIT_SETS.iter() {
            let (mut board, mut scope) = (boards.whole, boards.whole.scope(digits));
            frames.sieve(board, &scope, &mut passed);
            if passed.len() > FEW_FRAMES {
                let Some(narrowed) = boards.within(digits) else { continue };
                (board, scope) = (narrowed, narrowed.scope(digits));
                frames.sieve(board, &scope, &mut passed);
            }
            for &lines in &passed {
                self.try_frame(board, scope, lines, overlap);
                if self.best.is_settled() {
                    return;
                }
            }
        }
    }

    /// A further digit in a whole band is always covered by the band's boxes. So what holds for
    /// some digits holds for any five that include them, and only fives need be tried.
    fn try_chutes(&mut self, boards: &Boards<'_>, kind: HouseKind) {
        for &digits in DIGIT_SETS.iter().filter(|digits| digits.len() == 5) {
            let known = boards.within[usize::from(digits.0)].get();
            if let Some(board) = known.map_or(Some(boards.whole), Option::as_deref) {
                chutes(kind)
                    .into_iter()
                    .for_each(|lines| self.try_frame(board, board.scope(digits), lines, Overlap::No));
            }
        }
    }

    pub fn try_frame(&mut self, board: &Board, mut scope: Scope, lines: Houses, overlap: Overlap) {
        if overlap == Overlap::No {
            let crossings = lines.cells_of(HouseKind::Row) & lines.cells_of(HouseKind::Column);
            if scope.digits.iter().any(|digit| board.candidates[digit].meets(crossings)) {
                return;
            }
            scope.truth_cells -= lines.cells();
        }
        let before = self.best.truths;
        Cover::new(board, scope, lines).search(&mut self.best);
        if self.best.truths < before {
            (self.digits, self.lines) = (scope.digits, lines);
        }
    }

    fn report(
        &self,
        board: &Board,
        pattern: fn(MultiFish) -> Evidence,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        let Some(weights) = &self.best.weights else { return ControlFlow::Continue(()) };
        weights.report(
            &board.candidates,
            |certificate| pattern(MultiFish::new(self.digits, self.lines, certificate)),
            sink,
        )
    }
}
