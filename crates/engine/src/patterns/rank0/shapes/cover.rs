//! The search behind multi-fish and MSLS: given the truths in lines, choose links and cell truths.
//!
//! It grows a certificate from the candidates that it demands be removed. Whatever is undecided counts
//! as unused, and it branches only on a link that some candidate needs, so it never wanders among
//! sets that play no part.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::counts::{Choices, Counts};
use super::form::{Best, Found};
use super::goal::{Goal, Scope};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, Houses};
use crate::patterns::rank0::weights::Weights;

/// The truths are the scope's digits in `lines`, and any of its truth cells.
pub(super) fn search(goal: &Goal, scope: &Scope, lines: Houses, best: &mut Best) {
    dispatch!(crate::simd::level(), simd => {
        let line_truths = scope.digits.iter().map(|digit| (goal.houses(digit) & lines).len()).sum();
        if line_truths < best.truths {
            let counts = Counts::new(simd, goal, scope.digits, lines);
            let mut cover = Cover { goal, digits: scope.digits, lines, line_truths, counts };
            cover.search(simd, &mut Choices::new(simd, scope, lines), best);
        }
    });
}

struct Cover<'a, S: Simd> {
    goal: &'a Goal,
    digits: Digits,
    lines: Houses,
    line_truths: usize,
    counts: Counts<'a, S>,
}

impl<S: Simd> Cover<'_, S> {
    /// Demands each wanted candidate in turn. Once that is exhausted it must lie in as many links as
    /// truths, which shortens the searches that follow.
    #[inline(always)]
    fn search(&mut self, simd: S, choices: &mut Choices<S>, best: &mut Best) {
        // A digit outside the scope can only be removed by a cell link.
        let outside = |of: &Candidates| (!self.digits).iter().map(|digit| of[digit]).collect::<Cells>();
        if !outside(&self.goal.sure).is_subset(choices.possible_link_cells()) {
            return;
        }
        for cell in outside(&self.goal.sure) {
            choices.choose(Constraint::Cell(cell), true);
        }
        if !(self.goal.sure & self.goal.wanted).is_empty() {
            return self.grow(simd, choices, None, Digits::ALL, best);
        }
        if !best.spend(1) || !self.counts.propagate(choices, Digits::ALL) {
            return;
        }
        for cell in outside(&self.goal.wanted) & choices.possible_link_cells() {
            let mut with = *choices;
            with.choose(Constraint::Cell(cell), true);
            self.grow(simd, &mut with, None, Digits::ALL, best);
            if best.is_spent() || choices.link_cells().contains(cell) {
                return;
            }
            choices.choose(Constraint::Cell(cell), false);
        }
        for digit in self.digits {
            for cell in self.goal.wanted[digit] & self.counts.spare(choices, digit) {
                self.counts.demand(digit, Cells::of(cell));
                self.grow(simd, &mut { *choices }, None, Digits::ALL, best);
                if best.is_spent() {
                    return;
                }
                self.counts.keep(Candidate { cell, digit });
            }
            self.counts.demand(digit, Cells::none());
        }
    }

    /// `cause` is the candidate whose link was just decided, and `changed` the digits that this bears on.
    #[simd]
    fn grow(
        &self,
        simd: S,
        choices: &mut Choices<S>,
        mut cause: Option<Candidate>,
        mut changed: Digits,
        best: &mut Best,
    ) {
        while best.spend(1) {
            if !self.counts.propagate(choices, changed) {
                cause.into_iter().for_each(|cause| *best.trouble(cause) += 1);
                return;
            }
            let truths = self.line_truths + choices.truth_cells().len();
            if best.found.is_some() && truths.max(choices.links(self.digits)) >= best.truths {
                return;
            }
            let Some((candidate, uncovered)) = self.uncovered(choices, best) else {
                return best.offer(Found {
                    digits: self.digits,
                    lines: self.lines,
                    weights: self.weights(choices),
                });
            };
            let (mut with, link) = (*choices, self.link_for(choices, candidate, uncovered));
            with.choose(link, true);
            choices.choose(link, false);
            changed = match link {
                Constraint::House(_, digit) => Digits::of(digit),
                Constraint::Cell(cell) => self.goal.digits_in(Cells::of(cell)),
            };
            cause = Some(candidate);
            self.grow(simd, &mut with, cause, changed, best);
        }
    }

    /// A candidate in more truths than links, and the cells where its digit is in that state.
    /// Those that have led to dead ends go first: otherwise the search would cover the easy parts
    /// in every way, and meet the same dead end after each.
    #[inline(always)]
    fn uncovered(&self, choices: &Choices<S>, best: &mut Best) -> Option<(Candidate, Cells)> {
        let (mut found, mut highest) = (None, 0);
        for digit in self.digits {
            let (uncovered, wide) = self.counts.uncovered(choices, digit);
            for cell in uncovered {
                let candidate = Candidate { cell, digit };
                let urgency = (1 + *best.trouble(candidate)) << u32::from(!wide.contains(cell));
                if urgency > highest {
                    (found, highest) = (Some((candidate, uncovered)), urgency);
                }
            }
        }
        found
    }

    /// The undecided link of a candidate that covers the most and asks for the fewest new truths.
    #[inline(always)]
    fn link_for(&self, choices: &Choices<S>, candidate: Candidate, uncovered: Cells) -> Constraint {
        let Candidate { cell, digit } = candidate;
        let outside = self.counts.kept(digit) - self.lines.cells() - choices.truth_cells();
        let (mut link, mut highest) = (Constraint::Cell(cell), i32::MIN);
        for (house, is_open) in cell.houses().into_iter().zip(choices.open_houses(candidate)) {
            let worth = (house.cells() & uncovered).len() as i32 - 2 * (house.cells() & outside).len() as i32;
            if is_open && worth >= highest {
                (link, highest) = (Constraint::House(house, digit), worth);
            }
        }
        link
    }

    #[inline(always)]
    fn weights(&self, choices: &Choices<S>) -> Weights {
        let mut weights = Weights::NONE;
        for digit in self.digits {
            for (houses, weight) in
                [(self.lines & self.goal.houses(digit), -1), (choices.link_houses(digit), 1)]
            {
                houses.iter().for_each(|house| weights[Constraint::House(house, digit)] = weight);
            }
        }
        choices.truth_cells().iter().for_each(|cell| weights[Constraint::Cell(cell)] = -1);
        choices.link_cells().iter().for_each(|cell| weights[Constraint::Cell(cell)] = 1);
        weights
    }
}
