//! Multi-fish: two to five digits in some rows, in some columns, or in two of each.

use std::cell::OnceCell;
use std::sync::LazyLock;

use super::board::{Board, Scope};
use super::cover::Cover;
use super::form::{Best, Overlap};
use super::frames::{Frames, chutes};
use super::order::{Precedence, precedences};
use super::sieve::{Sieve, sift};
use crate::grid::{Cells, Digits, HouseKind, Houses};

/// When more frames than this pass the sieve, it pays to decide rank 0 again for their digits alone.
const FEW_FRAMES: usize = 12;
/// That costs about as much as so many branches of the search.
const NARROWING: usize = 40;

/// Fours first, as nearly every multi-fish in a hard puzzle has four digits.
pub(super) static DIGIT_SETS: LazyLock<Vec<Digits>> = LazyLock::new(|| {
    [4, 3, 2, 5]
        .into_iter()
        .flat_map(|size| Digits::ALL.subsets().filter(move |set| set.len() == size))
        .collect()
});

/// The board, and what linear programs have shown of it so far. All the shapes share that.
pub(super) struct Boards<'a> {
    pub whole: &'a Board,
    within: [OnceCell<Option<Box<Board>>>; 512],
    order: OnceCell<Vec<Precedence>>,
}

impl<'a> Boards<'a> {
    pub fn new(whole: &'a Board) -> Self {
        Self { whole, within: [const { OnceCell::new() }; 512], order: OnceCell::new() }
    }

    pub fn order(&self) -> &[Precedence] {
        self.order.get_or_init(|| precedences(self.whole))
    }

    pub fn within(&self, digits: Digits) -> Option<&Board> {
        self.within[usize::from(digits.0)].get_or_init(|| self.whole.within(digits).map(Box::new)).as_deref()
    }

    pub fn try_frames(&self, frames: &Frames, overlap: Overlap, best: &mut Best) {
        let (sieve, mut passed) = (Sieve::new(frames, self.whole), Vec::new());
        for &digits in DIGIT_SETS.iter() {
            let (mut board, mut scope) = (self.whole, self.whole.scope(digits));
            sieve.sift(&scope, &mut passed);
            if passed.len() > FEW_FRAMES {
                let fresh = self.within[usize::from(digits.0)].get().is_none();
                if fresh && best.found.is_none() && !best.spend(NARROWING) {
                    return;
                }
                let Some(narrowed) = self.within(digits) else { continue };
                (board, scope) = (narrowed, narrowed.scope(digits));
                sift(frames, board, &scope, &mut passed);
            }
            let idle = if passed.is_empty() { Houses::none() } else { idle_lines(board, &scope) };
            let parallel = |lines: Houses| {
                lines.is_subset(HouseKind::Row.houses()) || lines.is_subset(HouseKind::Column.houses())
            };
            for &lines in
                passed.iter().filter(|lines| !(lines.meets(idle) && lines.len() > 2 && parallel(**lines)))
            {
                try_frame(board, scope, lines, overlap, best);
                if best.is_spent() {
                    return;
                }
            }
        }
    }

    /// A further digit in a whole band is always covered by the band's boxes. So what holds for
    /// some digits holds for any five that include them, and only fives need be tried.
    pub fn try_chutes(&self, kind: HouseKind, best: &mut Best) {
        for &digits in DIGIT_SETS.iter().filter(|digits| digits.len() == 5) {
            if best.is_spent() {
                return;
            }
            let known = self.within[usize::from(digits.0)].get();
            if let Some(board) = known.map_or(Some(self.whole), Option::as_deref) {
                chutes(kind)
                    .into_iter()
                    .for_each(|lines| try_frame(board, board.scope(digits), lines, Overlap::No, best));
            }
        }
    }
}

/// The lines that lack none of the digits, or no others. The first give no truths, and the cells of
/// the second can stand in for theirs. So parallel lines do no better with such a line than without.
fn idle_lines(board: &Board, scope: &Scope) -> Houses {
    let with_digits: Cells = scope.digits.iter().map(|digit| board.candidates[digit]).collect();
    !(with_digits.houses() & (board.candidates.cells() - scope.truth_cells).houses())
}

pub(super) fn try_frame(board: &Board, mut scope: Scope, lines: Houses, overlap: Overlap, best: &mut Best) {
    if overlap == Overlap::No {
        let crossings = lines.cells_of(HouseKind::Row) & lines.cells_of(HouseKind::Column);
        if scope.digits.iter().any(|digit| board.candidates[digit].meets(crossings)) {
            return;
        }
        scope.truth_cells -= lines.cells();
    }
    Cover::new(board, scope, lines).search(best);
}
