//! The search behind multi-fish and MSLS: given the truths in lines, choose links and cell truths.
//!
//! It grows a certificate from nothing. Whatever is undecided counts as unused, and it branches
//! only on a link that some candidate needs, so it never wanders among sets that play no part.

use crate::grid::{Candidate, Candidates, Cell, Cells, Constraint, Digit, Digits, HouseKind, Houses};
use crate::patterns::rank0::weights::Weights;

/// How many branches one shape may spend on a smaller certificate once it has one.
const PATIENCE: usize = 5_000;

/// A position, as the shapes see it.
pub(super) struct Board {
    pub candidates: Candidates,
    /// The candidates that no rank-0 logic removes.
    pub staying: Candidates,
    /// Those that it can remove and no fish does. A shape must remove one.
    pub wanted: Candidates,
    spots: [Vec<Spot>; 9],
}

/// One candidate, laid out for the sieve.
pub(super) struct Spot {
    pub houses: [u8; 3],
    pub stays: bool,
    /// The candidates of its cell.
    pub digits: Digits,
    /// Those of them that stay.
    pub staying: Digits,
}

/// What a set of digits allows.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub digits: Digits,
    /// The cells that may be truths: they hold no other digit.
    pub truth_cells: Cells,
    /// The cells that may be links: they hold no other digit that stays.
    pub link_cells: Cells,
    /// The cells that hold another digit that is wanted.
    rewarding: Cells,
}

impl Board {
    pub fn new(candidates: &Candidates, removable: &Candidates, by_fish: &Candidates) -> Self {
        let staying = *candidates - *removable;
        let mut of_cell = [(Digits::none(), Digits::none()); 81];
        candidates
            .cells()
            .iter()
            .for_each(|cell| of_cell[cell.index()] = (candidates.digits_in(cell), staying.digits_in(cell)));
        let spots = std::array::from_fn(|index| {
            let spot = |cell: Cell| {
                let (digits, staying) = of_cell[cell.index()];
                let houses = cell.houses().map(|house| house.index() as u8);
                Spot { houses, stays: staying.contains(Digit::from_index(index)), digits, staying }
            };
            candidates[Digit::from_index(index)].iter().map(spot).collect()
        });
        Self { candidates: *candidates, staying, wanted: *removable - *by_fish, spots }
    }

    #[inline]
    pub fn spots(&self, digit: Digit) -> &[Spot] {
        &self.spots[digit.index()]
    }

    pub fn scope(&self, digits: Digits) -> Scope {
        let others = |set: &Candidates| (!digits).iter().map(|digit| set[digit]).collect::<Cells>();
        let open = self.candidates.cells();
        Scope {
            digits,
            truth_cells: open - others(&self.candidates),
            link_cells: open - others(&self.staying),
            rewarding: others(&self.wanted),
        }
    }
}

/// The best certificate so far, and how long the search may go on for a better one.
pub(super) struct Best {
    pub weights: Option<Weights>,
    pub truths: usize,
    pub patience: usize,
}

impl Best {
    /// Without `smallest`, the first certificate ends the search.
    pub fn new(smallest: bool) -> Self {
        Self { weights: None, truths: usize::MAX, patience: if smallest { PATIENCE } else { 0 } }
    }

    /// The search is complete until there is a certificate: a limit never turns "yes" into "no".
    pub fn is_settled(&self) -> bool {
        self.weights.is_some() && self.patience == 0
    }

    pub fn offer(&mut self, weights: Weights) {
        let truths = weights.used().filter(|&(_, weight)| weight < 0).count();
        if truths < self.truths {
            (self.weights, self.truths) = (Some(weights), truths);
        }
    }
}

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
    /// The candidates that must lie in as many links as truths.
    pub exact: Candidates,
    /// A candidate that must lie in more.
    pub demand: Option<Candidate>,
}

impl<'a> Cover<'a> {
    /// The truths are the scope's digits in `lines`, and any of its truth cells.
    pub fn new(board: &'a Board, scope: Scope, lines: Houses) -> Self {
        let in_lines = [HouseKind::Row, HouseKind::Column].map(|kind| lines.cells_of(kind));
        Self { board, scope, lines, in_lines, exact: board.staying, demand: None }
    }

    pub fn search(&self, best: &mut Best) {
        let unused = |may| Bounds { sure: Cells::none(), may };
        let mut state = State {
            links: [Bounds { sure: Houses::none(), may: Houses::none() }; 9],
            link_cells: unused(self.scope.link_cells),
            truth_cells: unused(self.scope.truth_cells),
        };
        let mut line_truths = 0;
        for digit in self.scope.digits {
            let houses = self.board.candidates[digit].houses();
            state.links[digit.index()].may = houses - self.lines;
            line_truths += (houses & self.lines).len();
        }
        if line_truths < best.truths {
            self.grow(state, line_truths, best);
        }
    }

    fn truth_tally(&self, digit: Digit, cells: Cells) -> Tally {
        let demanded = self
            .demand
            .filter(|demand| demand.digit == digit)
            .map_or(Cells::none(), |demand| Cells::of(demand.cell));
        tally([self.in_lines[0], self.in_lines[1], cells, demanded])
    }

    fn grow(&self, mut state: State, line_truths: usize, best: &mut Best) {
        while !best.is_settled() && self.propagate(&mut state) {
            if best.weights.is_some() {
                best.patience -= 1;
                let links = state.links.iter().map(|links| links.sure.len()).sum::<usize>()
                    + state.link_cells.sure.len();
                if links.max(line_truths + state.truth_cells.sure.len()) >= best.truths {
                    return;
                }
            }
            let link = match self.next(&state) {
                Next::Try(link) => link,
                Next::Done => return best.offer(self.weights(&state)),
                Next::Hopeless => return,
            };
            let mut with = state;
            match link {
                Constraint::House(house, digit) => {
                    with.links[digit.index()].sure.insert(house);
                    state.links[digit.index()].may.remove(house);
                }
                Constraint::Cell(cell) => {
                    with.link_cells.sure.insert(cell);
                    state.link_cells.may.remove(cell);
                }
            }
            self.grow(with, line_truths, best);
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

    fn next(&self, state: &State) -> Next {
        let open_cells = state.link_cells.may - state.link_cells.sure;
        let mut removes = state.link_cells.sure.meets(self.scope.rewarding) || self.demand.is_some();
        let mut reward = (open_cells & self.scope.rewarding).first().map(Constraint::Cell);
        let mut need: Option<(bool, Candidate, Cells)> = None;
        for digit in self.scope.digits {
            let (links, wanted) = (state.links[digit.index()], self.board.wanted[digit]);
            let (sure, truths) = (
                link_tally(links.sure, state.link_cells.sure),
                self.truth_tally(digit, state.truth_cells.sure),
            );
            let choices = link_tally(links.may - links.sure, open_cells);
            removes |= exceeds(&sure, &truths).meets(wanted);
            if !removes && reward.is_none() {
                let hopeful =
                    wanted & choices[0] & exceeds(&link_tally(links.may, state.link_cells.may), &truths);
                reward = hopeful
                    .first()
                    .and_then(|cell| self.link_for(state, Candidate { cell, digit }, Cells::none()));
            }
            let uncovered = exceeds(&truths, &sure) & self.board.candidates[digit];
            let narrow = (uncovered - choices[2]).first();
            if let Some(cell) =
                narrow.or(uncovered.first()).filter(|_| need.is_none_or(|need| !need.0 && narrow.is_some()))
            {
                need = Some((narrow.is_some(), Candidate { cell, digit }, uncovered));
            }
        }
        match (need, reward) {
            (_, None) if !removes => Next::Hopeless,
            (Some((_, candidate, uncovered)), _) => {
                self.link_for(state, candidate, uncovered).map_or(Next::Hopeless, Next::Try)
            }
            (None, Some(link)) if !removes => Next::Try(link),
            (None, _) => Next::Done,
        }
    }

    /// The undecided link of a candidate that covers the most and asks for the fewest new truths.
    fn link_for(&self, state: &State, candidate: Candidate, uncovered: Cells) -> Option<Constraint> {
        let Candidate { cell, digit } = candidate;
        let links = state.links[digit.index()];
        let outside = self.exact[digit] - self.in_lines[0] - self.in_lines[1] - state.truth_cells.sure;
        let houses = cell.houses().into_iter().filter(|&house| (links.may - links.sure).contains(house));
        let house = houses.max_by_key(|house| {
            (house.cells() & uncovered).len() as i32 - 2 * (house.cells() & outside).len() as i32
        });
        let own_cell =
            (state.link_cells.may - state.link_cells.sure).contains(cell).then_some(Constraint::Cell(cell));
        house.map(|house| Constraint::House(house, digit)).or(own_cell)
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

enum Next {
    Try(Constraint),
    Done,
    Hopeless,
}
