//! Counts solutions with a SAT solver, for the rare sparse position on which the counter is lost.
//!
//! A few clues can hide a contradiction in one corner, which a plain search meets again for every
//! way to fill the rest. A solver that learns from its dead ends meets it once.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use crate::grid::{Candidate, Cell, Constraint, Digit, Position, Puzzle};

/// The solutions, one after another.
pub(super) fn each_solution(position: &Position) -> impl Iterator<Item = Puzzle> + use<> {
    let mut solver = BasicSolver::default();
    let variables = [(); 81].map(|()| [(); 9].map(|()| Lit::new(solver.new_var_default(), true)));
    let literal = move |candidate: Candidate| variables[candidate.cell.index()][candidate.digit.index()];
    let everything = || Cell::all().flat_map(|cell| Digit::all().map(move |digit| Candidate { cell, digit }));
    for gone in everything().filter(|candidate| !position.digits(candidate.cell).contains(candidate.digit)) {
        solver.add_clause_reuse(&mut vec![!literal(gone)]);
    }
    for set in everything().flat_map(Constraint::around).collect::<std::collections::BTreeSet<_>>() {
        let mut members: Vec<Lit> = set.candidates().iter().map(literal).collect();
        for (index, &one) in members.iter().enumerate() {
            members[..index].iter().for_each(|&other| _ = solver.add_clause_reuse(&mut vec![!one, !other]));
        }
        solver.add_clause_reuse(&mut members);
    }
    std::iter::from_fn(move || {
        let solved = solver.solve_limited(&[]) == lbool::TRUE;
        let grid: Puzzle = solved.then(|| {
            everything().filter(|&candidate| solver.value_lit(literal(candidate)) == lbool::TRUE).collect()
        })?;
        solver.add_clause_reuse(&mut grid.givens().map(|given| !literal(given)).collect());
        Some(grid)
    })
}
