//! Each shape's definition as clauses for a SAT solver: the slow, plain twin of the cover search.
//!
//! It costs a millisecond or two where that search costs microseconds, but it learns from its dead
//! ends. So it takes over on the clue-rich positions in which the search goes round in circles.

use std::collections::BTreeMap;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use super::board::Board;
use super::form::{Found, Overlap, Shape};
use super::order::Precedence;
use crate::grid::{Candidate, Constraint, Digit, House, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

#[derive(Default)]
struct Clauses {
    solver: BasicSolver,
    truths: BTreeMap<Constraint, Lit>,
    links: BTreeMap<Constraint, Lit>,
    digits: Vec<Lit>,
    lines: Vec<(House, Lit)>,
    /// For each candidate that rank-0 logic can remove, whether this certificate does.
    removed: BTreeMap<Candidate, Lit>,
}

/// A certificate of this shape, if there is one. With `reduced`, none has only some of its truths.
/// `order` changes only how long it takes.
pub(super) fn solve(board: &Board, shape: Shape, order: &[Precedence], reduced: bool) -> Option<Found> {
    let mut clauses = Clauses::default();
    clauses.choose_frame(shape);
    clauses.choose_sets(board, shape);
    clauses.count(board, shape);
    clauses.order_removals(order);
    let first = clauses.solve();
    if reduced {
        std::iter::successors(first, |found| clauses.solve_with_fewer_truths(found)).last()
    } else {
        first
    }
}

fn negated(literals: &[Lit]) -> Vec<Lit> {
    literals.iter().map(|&literal| !literal).collect()
}

impl Clauses {
    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add(&mut self, clause: &[Lit]) {
        self.solver.add_clause_reuse(&mut clause.to_vec());
    }

    /// At least `least` of the literals hold, unless `unless` does: so one does in each subset
    /// that leaves out fewer.
    fn at_least(&mut self, least: usize, literals: &[Lit], unless: Option<Lit>) {
        let size = (literals.len() + 1).saturating_sub(least) as u32;
        for subset in (0..1_u32 << literals.len()).filter(|subset| subset.count_ones() == size) {
            let members = literals.iter().enumerate().filter(|(index, _)| subset >> index & 1 != 0);
            self.solver.add_clause_reuse(&mut members.map(|(_, &literal)| literal).chain(unless).collect());
        }
    }

    fn some_of_nine(&mut self, least: usize, most: usize) -> Vec<Lit> {
        let chosen: Vec<Lit> = (0..9).map(|_| self.variable()).collect();
        self.at_least(least, &chosen, None);
        self.at_least(9 - most, &negated(&chosen), None);
        chosen
    }

    fn choose_frame(&mut self, shape: Shape) {
        let (kinds, most_lines) = match shape {
            Shape::Msls => return,
            Shape::Lines(kind) => (vec![kind], 5),
            Shape::Rectangle(_) => (vec![HouseKind::Row, HouseKind::Column], 2),
        };
        self.digits = self.some_of_nine(2, 5);
        for kind in kinds {
            let chosen = self.some_of_nine(2, most_lines);
            self.lines.extend(kind.houses().iter().zip(chosen));
        }
    }

    fn choose_sets(&mut self, board: &Board, shape: Shape) {
        for cell in board.candidates.cells() {
            let truth = self.variable();
            self.truths.insert(Constraint::Cell(cell), truth);
            if shape != Shape::Msls {
                let link = self.variable();
                self.links.insert(Constraint::Cell(cell), link);
                self.add(&[!truth, !link]);
            }
        }
        for digit in Digit::all() {
            for house in board.candidates[digit].houses() {
                let link = self.variable();
                self.links.insert(Constraint::House(house, digit), link);
                let Some(&in_set) = self.digits.get(digit.index()) else { continue };
                self.add(&[!link, in_set]);
                if let Some(&(_, in_frame)) = self.lines.iter().find(|(line, _)| *line == house) {
                    let truth = self.variable();
                    self.truths.insert(Constraint::House(house, digit), truth);
                    for clause in [
                        &[!truth, in_set][..],
                        &[!truth, in_frame],
                        &[truth, !in_set, !in_frame],
                        &[!link, !in_frame],
                    ] {
                        self.add(clause);
                    }
                }
            }
        }
    }

    /// A candidate's links less its truths are at least k just when its links and the truths that
    /// it lacks number k more than all its possible truths.
    fn count(&mut self, board: &Board, shape: Shape) {
        for candidate in board.candidates.iter() {
            let among = |sets: &BTreeMap<Constraint, Lit>| -> Vec<Lit> {
                Constraint::around(candidate).iter().filter_map(|set| sets.get(set).copied()).collect()
            };
            let (links, no_truths) = (among(&self.links), negated(&among(&self.truths)));
            let surplus = [&links[..], &no_truths].concat();
            self.at_least(no_truths.len(), &surplus, None);
            if shape != Shape::Rectangle(Overlap::Allowed) {
                self.at_least(no_truths.len() - 1, &no_truths, None);
            }
            if board.staying.contains(candidate) {
                self.at_least(links.len(), &negated(&surplus), None);
            } else {
                let removed = self.variable();
                self.at_least(no_truths.len() + 1, &surplus, Some(!removed));
                self.at_least(links.len(), &negated(&surplus), Some(removed));
                self.removed.insert(candidate, removed);
            }
        }
        self.add(&board.wanted.iter().map(|candidate| self.removed[&candidate]).collect::<Vec<_>>());
    }

    fn order_removals(&mut self, order: &[Precedence]) {
        for Precedence { first, later } in order {
            for later in later.iter().filter(|later| later != first) {
                self.add(&[!self.removed[&later], self.removed[first]]);
            }
        }
    }

    fn solve_with_fewer_truths(&mut self, found: &Found) -> Option<Found> {
        let dropped = |used: bool| -> Vec<Lit> {
            self.truths
                .iter()
                .filter(|(set, _)| (found.weights[**set] < 0) == used)
                .map(|(_, &truth)| !truth)
                .collect()
        };
        let (one_of, all_of) = (dropped(true), dropped(false));
        self.add(&one_of);
        all_of.into_iter().for_each(|literal| self.add(&[literal]));
        self.solve()
    }

    fn solve(&mut self) -> Option<Found> {
        if self.solver.solve_limited(&[]) != lbool::TRUE {
            return None;
        }
        let holds = |literal: Lit| self.solver.value_lit(literal) == lbool::TRUE;
        let mut weights = Weights::NONE;
        for (sets, weight) in [(&self.truths, -1), (&self.links, 1)] {
            sets.iter().filter(|(_, literal)| holds(**literal)).for_each(|(&set, _)| weights[set] = weight);
        }
        let digits = Digit::all()
            .zip(&self.digits)
            .filter(|(_, literal)| holds(**literal))
            .map(|(digit, _)| digit)
            .collect();
        let lines: Houses =
            self.lines.iter().filter(|(_, literal)| holds(*literal)).map(|&(line, _)| line).collect();
        Some(Found { digits, lines, weights })
    }
}
