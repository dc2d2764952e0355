//! Each shape's definition as clauses for a SAT solver: the slow, plain twin of the cover search.
//!
//! It costs a millisecond or two where that search costs microseconds, but it learns from its dead
//! ends. So it takes over on the clue-rich positions in which the search goes round in circles.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use super::form::{Found, Overlap, Sought};
use super::goal::Goal;
use super::order::Precedence;
use crate::grid::{Candidate, Constraint, Digit, House, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

#[derive(Default)]
struct Clauses {
    solver: BasicSolver,
    /// Room for the clause being added.
    clause: Vec<Lit>,
    truths: BTreeMap<Constraint, Lit>,
    links: BTreeMap<Constraint, Lit>,
    digits: Vec<Lit>,
    lines: Vec<(House, Lit)>,
    /// For each candidate that rank-0 logic can remove, whether this certificate does.
    removed: BTreeMap<Candidate, Lit>,
}

/// A certificate of this shape, if there is one. With `reduced`, none has only some of its truths.
/// `order` changes only how long it takes.
pub(super) fn solve(goal: &Goal, shape: Sought, order: &[Precedence], reduced: bool) -> Option<Found> {
    let mut clauses = Clauses::default();
    clauses.choose_layout(shape);
    clauses.choose_sets(goal, shape);
    clauses.count(goal, shape);
    clauses.order_removals(order);
    let first = clauses.solve();
    if reduced {
        std::iter::successors(first, |found| clauses.solve_with_fewer_truths(found)).last()
    } else {
        first
    }
}

/// A number from 0 to 2: its nth literal holds when it is more than n.
type Term = ArrayVec<Lit, 2>;

/// What each term lacks of its greatest value.
fn lacking(terms: &[Term]) -> ArrayVec<Term, 9> {
    terms.iter().map(|term| term.iter().rev().map(|&literal| !literal).collect()).collect()
}

fn greatest(terms: &[Term]) -> usize {
    terms.iter().map(|term| term.len()).sum()
}

impl Clauses {
    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// The terms add up to more than `sum`, unless one of `unless` holds. For each way to make
    /// exactly that sum, a clause says that some term is greater.
    fn more_than(&mut self, sum: usize, terms: &[Term], unless: &[Lit]) {
        debug_assert!(sum <= greatest(terms));
        let Some((term, rest)) = terms.split_first() else { return self.add(unless) };
        for value in sum.saturating_sub(greatest(rest))..=sum.min(term.len()) {
            let unless: ArrayVec<Lit, 9> = unless.iter().chain(term.get(value)).copied().collect();
            self.more_than(sum - value, rest, &unless);
        }
    }

    fn at_least(&mut self, least: usize, terms: &[Term], unless: &[Lit]) {
        if let Some(less) = least.checked_sub(1) {
            self.more_than(less, terms, unless);
        }
    }

    fn at_most(&mut self, most: usize, terms: &[Term], unless: &[Lit]) {
        self.at_least(greatest(terms).saturating_sub(most), &lacking(terms), unless);
    }

    fn some_of_nine(&mut self, least: usize, most: usize) -> [Lit; 9] {
        let chosen = [(); 9].map(|()| self.variable());
        let terms = chosen.map(|literal| Term::from_iter([literal]));
        self.at_least(least, &terms, &[]);
        self.at_most(most, &terms, &[]);
        chosen
    }

    fn choose_layout(&mut self, shape: Sought) {
        let (kinds, most_lines) = match shape {
            Sought::Msls => return,
            Sought::Lines(kind) => (vec![kind], 5),
            Sought::Rectangle(_) => (vec![HouseKind::Row, HouseKind::Column], 2),
        };
        self.digits = self.some_of_nine(2, 5).into();
        for kind in kinds {
            let chosen = self.some_of_nine(2, most_lines);
            self.lines.extend(kind.houses().iter().zip(chosen));
        }
    }

    fn choose_sets(&mut self, goal: &Goal, shape: Sought) {
        for cell in goal.candidates.cells() {
            let truth = self.variable();
            self.truths.insert(Constraint::Cell(cell), truth);
            if shape != Sought::Msls {
                let link = self.variable();
                self.links.insert(Constraint::Cell(cell), link);
                self.add(&[!truth, !link]);
            }
        }
        for digit in Digit::all() {
            for house in goal.candidates[digit].houses() {
                let link = self.variable();
                self.links.insert(Constraint::House(house, digit), link);
                let Some(&in_set) = self.digits.get(digit.index()) else { continue };
                self.add(&[!link, in_set]);
                if let Some(&(_, in_layout)) = self.lines.iter().find(|(line, _)| *line == house) {
                    let truth = self.variable();
                    self.truths.insert(Constraint::House(house, digit), truth);
                    for clause in [
                        &[!truth, in_set][..],
                        &[!truth, in_layout],
                        &[truth, !in_set, !in_layout],
                        &[!link, !in_layout],
                    ] {
                        self.add(clause);
                    }
                }
            }
        }
    }

    /// Each of a candidate's sets counts 1 if it is a link, and 1 if it could be a truth and is not;
    /// a link is never a truth. So the sum is the candidate's links, less its truths, plus `even`.
    fn count(&mut self, goal: &Goal, shape: Sought) {
        for candidate in goal.candidates.iter() {
            let sets = Constraint::around(candidate);
            let no_truths = sets.map(|set| self.truths.get(&set).map(|&truth| !truth));
            let terms: [Term; 4] = std::array::from_fn(|index| {
                no_truths[index].into_iter().chain(self.links.get(&sets[index]).copied()).collect()
            });
            let no_truths = no_truths.map(Term::from_iter);
            let even = greatest(&no_truths);
            self.at_least(even, &terms, &[]);
            if shape != Sought::Rectangle(Overlap::Allowed) {
                self.at_least(even - 1, &no_truths, &[]);
            }
            if goal.staying.contains(candidate) {
                self.at_most(even, &terms, &[]);
            } else {
                let removed = self.variable();
                self.at_least(even + 1, &terms, &[!removed]);
                self.at_most(even, &terms, &[removed]);
                self.removed.insert(candidate, removed);
            }
        }
        self.add(&goal.wanted.iter().map(|candidate| self.removed[&candidate]).collect::<Vec<_>>());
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
