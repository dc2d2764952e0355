//! The search behind multi-fish and MSLS: given the truths in lines, choose links and cell truths.
//!
//! It grows a certificate from one candidate that it demands be removed. Whatever is undecided counts
//! as unused, and it branches only on a link that some candidate needs, so it never wanders among
//! sets that play no part.

use super::board::{Board, Scope};
use super::form::{Best, Found};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digit, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

/// What is surely used, and what still may be. The second includes the first.
#[derive(Clone, Copy)]
struct Bounds<T> {
    sure: T,
    may: T,
}

#[derive(Clone, Copy)]
struct State {
    links: [Bounds<Houses>; 9],
    link_cells: Bounds<Cells>,
    truth_cells: Bounds<Cells>,
}

/// Element n holds the cells that lie in more than n of some sets.
type Tally = [Cells; 4];

#[inline]
fn tally(sets: [Cells; 4]) -> Tally {
    let [a, b, c, d] = sets;
    let (any, both) = ([a | b, c | d], [a & b, c & d]);
    [
        any[0] | any[1],
        both[0] | both[1] | (any[0] & any[1]),
        (both[0] & any[1]) | (both[1] & any[0]),
        both[0] & both[1],
    ]
}

#[inline]
fn link_tally(houses: Houses, cells: Cells) -> Tally {
    let [rows, columns, boxes] = HouseKind::ALL.map(|kind| houses.cells_of(kind));
    tally([rows, columns, boxes, cells])
}

/// The cells that lie in more sets of the first tally than of the second.
#[inline]
fn exceeds(one: &Tally, other: &Tally) -> Cells {
    (one[0] - other[0]) | (one[1] - other[1]) | (one[2] - other[2]) | (one[3] - other[3])
}

pub(super) struct Cover<'a> {
    board: &'a Board,
    scope: Scope,
    lines: Houses,
    /// The cells of the truth rows and of the truth columns.
    in_lines: [Cells; 2],
    line_truths: usize,
    /// The candidates that must lie in as many links as truths.
    exact: Candidates,
    /// A candidate that must lie in more.
    demand: Option<Candidate>,
}

impl<'a> Cover<'a> {
    /// The truths are the scope's digits in `lines`, and any of its truth cells.
    pub fn new(board: &'a Board, scope: Scope, lines: Houses) -> Self {
        let in_lines = [HouseKind::Row, HouseKind::Column].map(|kind| lines.cells_of(kind));
        Self { board, scope, lines, in_lines, line_truths: 0, exact: board.staying, demand: None }
    }

    /// Demands each wanted candidate in turn. Once that is exhausted it must lie in as many links as
    /// truths, which shortens the searches that follow.
    pub fn search(mut self, best: &mut Best) {
        let unused = |may| Bounds { sure: Cells::none(), may };
        let mut state = State {
            links: [Bounds { sure: Houses::none(), may: Houses::none() }; 9],
            link_cells: unused(self.scope.link_cells),
            truth_cells: unused(self.scope.truth_cells),
        };
        for digit in self.scope.digits {
            let houses = self.board.candidates[digit].houses();
            state.links[digit.index()].may = houses - self.lines;
            self.line_truths += (houses & self.lines).len();
        }
        if self.line_truths >= best.truths || !best.spend(1) || !self.propagate(&mut state) {
            return;
        }
        // A digit outside the scope can only be removed by a cell link.
        for cell in (!self.scope.digits).iter().map(|digit| self.board.wanted[digit]).collect::<Cells>()
            & state.link_cells.may
        {
            let mut with = state;
            with.link_cells.sure.insert(cell);
            self.grow(with, None, best);
            if best.is_spent() || state.link_cells.sure.contains(cell) {
                return;
            }
            state.link_cells.may.remove(cell);
        }
        for digit in self.scope.digits {
            let most_links = link_tally(state.links[digit.index()].may, state.link_cells.may);
            self.demand = None;
            for cell in self.board.wanted[digit]
                & exceeds(&most_links, &self.truth_tally(digit, state.truth_cells.sure))
            {
                self.demand = Some(Candidate { cell, digit });
                self.grow(state, None, best);
                if best.is_spent() {
                    return;
                }
                self.exact[digit].insert(cell);
            }
        }
    }

    fn truth_tally(&self, digit: Digit, cells: Cells) -> Tally {
        let demanded = self
            .demand
            .filter(|demand| demand.digit == digit)
            .map_or(Cells::none(), |demand| Cells::of(demand.cell));
        tally([self.in_lines[0], self.in_lines[1], cells, demanded])
    }

    /// `cause` is the candidate whose link was just decided.
    fn grow(&self, mut state: State, mut cause: Option<Candidate>, best: &mut Best) {
        while best.spend(1) {
            if !self.propagate(&mut state) {
                cause.into_iter().for_each(|cause| *best.trouble(cause) += 1);
                return;
            }
            if best.found.is_some() {
                let links = state.links.iter().map(|links| links.sure.len()).sum::<usize>()
                    + state.link_cells.sure.len();
                if links.max(self.line_truths + state.truth_cells.sure.len()) >= best.truths {
                    return;
                }
            }
            let Some((candidate, uncovered)) = self.uncovered(&state, best) else {
                return best.offer(Found {
                    digits: self.scope.digits,
                    lines: self.lines,
                    weights: self.weights(&state),
                });
            };
            let mut with = state;
            match self.link_for(&state, candidate, uncovered) {
                Constraint::House(house, digit) => {
                    with.links[digit.index()].sure.insert(house);
                    state.links[digit.index()].may.remove(house);
                }
                Constraint::Cell(cell) => {
                    with.link_cells.sure.insert(cell);
                    state.link_cells.may.remove(cell);
                }
            }
            cause = Some(candidate);
            self.grow(with, cause, best);
        }
    }

    /// Draws what the counts force. False if they cannot be met.
    fn propagate(&self, state: &mut State) -> bool {
        let mut quiet = 0;
        for digit in self.scope.digits.iter().cycle() {
            let State { links, link_cells, truth_cells } = state;
            let links = &mut links[digit.index()];
            truth_cells.may -= link_cells.sure;
            link_cells.may -= truth_cells.sure;
            if link_cells.sure.meets(truth_cells.sure) {
                return false;
            }
            let (cells, exact) = (self.board.candidates[digit], self.exact[digit]);
            let (most_links, least_truths) =
                (link_tally(links.may, link_cells.may), self.truth_tally(digit, truth_cells.sure));
            let (least_links, most_truths) =
                (link_tally(links.sure, link_cells.sure), self.truth_tally(digit, truth_cells.may));
            if exceeds(&least_truths, &most_links).meets(cells)
                || exceeds(&least_links, &most_truths).meets(exact)
            {
                return false;
            }
            // A lean candidate needs every link left to it. A full one needs every truth.
            let lean = cells - exceeds(&most_links, &least_truths);
            let full = exact - exceeds(&most_truths, &least_links);
            let open = (
                links.may - links.sure,
                link_cells.may - link_cells.sure,
                truth_cells.may - truth_cells.sure,
            );
            let (lean_houses, full_houses) = (lean.houses() & open.0, full.houses() & open.0);
            let decided = (lean | full) & (open.1 | open.2);
            if lean_houses.meets(full_houses) {
                return false;
            }
            links.sure |= lean_houses;
            links.may -= full_houses;
            link_cells.sure |= lean & open.1;
            link_cells.may -= full & open.1;
            truth_cells.sure |= full & open.2;
            truth_cells.may -= lean & open.2;
            quiet = if decided.is_empty() && (lean_houses | full_houses).is_empty() { quiet + 1 } else { 0 };
            if quiet == self.scope.digits.len() {
                break;
            }
        }
        true
    }

    /// A candidate in more truths than links, and the cells where its digit is in that state.
    /// Those that have led to dead ends go first: otherwise the search would cover the easy parts
    /// in every way, and meet the same dead end after each.
    fn uncovered(&self, state: &State, best: &mut Best) -> Option<(Candidate, Cells)> {
        let (mut found, mut highest) = (None, 0);
        for digit in self.scope.digits {
            let (links, cells) = (state.links[digit.index()], state.link_cells);
            let truths = self.truth_tally(digit, state.truth_cells.sure);
            let uncovered =
                exceeds(&truths, &link_tally(links.sure, cells.sure)) & self.board.candidates[digit];
            let wide = link_tally(links.may - links.sure, cells.may - cells.sure)[2];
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
    fn link_for(&self, state: &State, candidate: Candidate, uncovered: Cells) -> Constraint {
        let Candidate { cell, digit } = candidate;
        let links = state.links[digit.index()];
        let outside = self.exact[digit] - self.in_lines[0] - self.in_lines[1] - state.truth_cells.sure;
        let houses = cell.houses().into_iter().filter(|&house| (links.may - links.sure).contains(house));
        let house = houses.max_by_key(|house| {
            (house.cells() & uncovered).len() as i32 - 2 * (house.cells() & outside).len() as i32
        });
        house.map_or(Constraint::Cell(cell), |house| Constraint::House(house, digit))
    }

    fn weights(&self, state: &State) -> Weights {
        let mut weights = Weights::NONE;
        for digit in self.scope.digits {
            for line in self.lines & self.board.candidates[digit].houses() {
                weights[Constraint::House(line, digit)] = -1;
            }
            state.links[digit.index()]
                .sure
                .iter()
                .for_each(|house| weights[Constraint::House(house, digit)] = 1);
        }
        state.truth_cells.sure.iter().for_each(|cell| weights[Constraint::Cell(cell)] = -1);
        state.link_cells.sure.iter().for_each(|cell| weights[Constraint::Cell(cell)] = 1);
        weights
    }
}
