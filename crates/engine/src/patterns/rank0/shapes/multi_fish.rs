//! Multi-fish: two to five digits in some rows, in some columns, or in two of each.

use std::cell::OnceCell;
use std::sync::LazyLock;

use super::cover;
use super::form::{Best, Overlap};
use super::goal::{Goal, Scope};
use super::layouts::{Layouts, chutes};
use super::order::{Precedence, precedences};
use super::sieve::{Sieve, sift};
use crate::grid::{Candidates, Cells, Digits, HouseKind, Houses};
use crate::patterns::rank0::decide::Total;

/// When more layouts than this pass the sieve, it pays to ask what their digits alone can remove.
const FEW_LAYOUTS: usize = 12;
/// A search for the smallest counts that as so many branches.
const NARROWING: usize = 40;

/// Fours first, as nearly every multi-fish in a hard puzzle has four digits.
pub(super) static DIGIT_SETS: LazyLock<Vec<Digits>> = LazyLock::new(|| {
    [4, 3, 2, 5]
        .into_iter()
        .flat_map(|size| Digits::ALL.subsets().filter(move |set| set.len() == size))
        .collect()
});

/// The goal, and what linear programs have shown of it so far. All the shapes share that.
pub(super) struct Goals<'a> {
    pub whole: &'a Goal,
    total: &'a Total,
    smallest: bool,
    within: [OnceCell<Option<Box<Goal>>>; 512],
    order: OnceCell<Vec<Precedence>>,
}

impl<'a> Goals<'a> {
    pub fn new(whole: &'a Goal, total: &'a Total, smallest: bool) -> Self {
        Self { whole, total, smallest, within: [const { OnceCell::new() }; 512], order: OnceCell::new() }
    }

    pub fn order(&self) -> &[Precedence] {
        self.order.get_or_init(|| precedences(self.whole))
    }

    /// The goal for logic on these digits alone, or `None` if that removes nothing wanted.
    pub fn within(&self, digits: Digits) -> Option<&Goal> {
        let narrowed = || {
            let mut reach = self.total.reach(digits)?;
            // Sure eliminations would change which certificate is met first, and ratings depend on that.
            if self.smallest {
                reach.sure = Candidates::default();
            }
            self.whole.within(reach).map(Box::new)
        };
        self.within[usize::from(digits.0)].get_or_init(narrowed).as_deref()
    }

    pub fn try_layouts(&self, layouts: &Layouts, overlap: Overlap, best: &mut Best) {
        let (sieve, mut passed) = (OnceCell::new(), Vec::new());
        for &digits in DIGIT_SETS.iter() {
            let mut goal = self.whole;
            if self.smallest {
                sieve.get_or_init(|| Sieve::new(layouts, goal)).sift(&goal.scope(digits), &mut passed);
            }
            if !self.smallest || passed.len() > FEW_LAYOUTS {
                let fresh = self.within[usize::from(digits.0)].get().is_none();
                if self.smallest && fresh && best.found.is_none() && !best.spend(NARROWING) {
                    return;
                }
                let Some(narrowed) = self.within(digits) else { continue };
                goal = narrowed;
                sift(layouts, goal, &goal.scope(digits), &mut passed);
            }
            if passed.is_empty() {
                continue;
            }
            let scope = goal.scope(digits);
            let idle = idle_lines(goal, &scope);
            let parallel = |lines: Houses| {
                lines.is_subset(HouseKind::Row.houses()) || lines.is_subset(HouseKind::Column.houses())
            };
            for &lines in
                passed.iter().filter(|lines| !(lines.meets(idle) && lines.len() > 2 && parallel(**lines)))
            {
                try_layout(goal, scope, lines, overlap, best);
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
            let goal = if self.smallest && known.is_none() { Some(self.whole) } else { self.within(digits) };
            if let Some(goal) = goal {
                chutes(kind)
                    .into_iter()
                    .for_each(|lines| try_layout(goal, goal.scope(digits), lines, Overlap::No, best));
            }
        }
    }
}

/// The lines that lack none of the digits, or no others. The first give no truths, and the cells of
/// the second can stand in for theirs. So parallel lines do no better with such a line than without.
fn idle_lines(goal: &Goal, scope: &Scope) -> Houses {
    let with_digits: Cells = scope.digits.iter().map(|digit| goal.candidates[digit]).collect();
    !(with_digits.houses() & (goal.candidates.cells() - scope.truth_cells).houses())
}

pub(super) fn try_layout(goal: &Goal, mut scope: Scope, lines: Houses, overlap: Overlap, best: &mut Best) {
    if overlap == Overlap::No {
        let crossings = lines.cells_of(HouseKind::Row) & lines.cells_of(HouseKind::Column);
        if scope.digits.iter().any(|digit| goal.candidates[digit].meets(crossings)) {
            return;
        }
        scope.truth_cells -= lines.cells();
    }
    cover::search(goal, &scope, lines, best);
}
