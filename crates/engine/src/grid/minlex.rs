//! The least morph of a puzzle.
//!
//! The string is built a row at a time, keeping only the beginnings that tie for least. Digits are
//! labelled as they are met. Columns of a stack that have been empty so far are alike, and so are
//! stacks that have been empty so far: their order is left open until a row tells them apart. As
//! empty cells sort first, those stand at the front.

use super::{Cell, Digit, Puzzle};

/// So many ties are followed to the end before more are sought, which bounds the memory.
const TIES: usize = 4096;

/// Digits from 1 to 9, and 0 for an empty cell.
type Line = [u8; 9];

impl Puzzle {
    /// The morph whose string is least, an empty cell sorting before the digits. Two puzzles are
    /// morphs of each other just when they have the same one.
    #[must_use]
    pub fn minlex(&self) -> Self {
        // In a solved grid every first row ties, and there is a shorter way.
        let is_solved = Cell::all().all(|cell| self.get(cell).is_some()) && self.clash().is_none();
        if is_solved { self.solution_minlex(self) } else { self.minlex_by_rows() }
    }

    pub(super) fn minlex_by_rows(&self) -> Self {
        let mut lines = [[0; 9]; 18];
        for given in self.givens() {
            let (row, column) = (given.cell.row(), given.cell.column());
            lines[row][column] = given.digit.value();
            lines[9 + column][row] = given.digit.value();
        }
        let start = |first_line: u32| Beginning {
            columns: [0, 1, 2, 3, 4, 5, 6, 7, 8],
            labels: [0; 10],
            labelled: 0,
            unfixed: 0o777,
            unused: 0o777_u32 << first_line,
            band: 0,
        };
        let mut search = Search { lines, least: [u64::MAX; 9] };
        search.follow(&[start(0), start(9)], 0);
        let mut least = Self::EMPTY;
        for cell in Cell::all() {
            let label = search.least[cell.row()] >> (4 * (8 - cell.column())) & 15;
            least.set(cell, Digit::new(label as u8));
        }
        least
    }
}

/// The first rows of a morph.
#[derive(Clone, Copy)]
struct Beginning {
    /// The column that stands in each place.
    columns: [u8; 9],
    /// What each digit has become, or 0.
    labels: [u8; 10],
    labelled: u8,
    /// The places whose columns have been empty so far.
    unfixed: u16,
    /// The lines that may still become rows.
    unused: u32,
    /// The three lines of the last row's band.
    band: u32,
}

struct Search {
    /// The rows, then the columns.
    lines: [Line; 18],
    /// The rows of the least string so far, four bits to a cell.
    least: [u64; 9],
}

impl Search {
    /// Finishes beginnings that have `row` rows.
    fn follow(&mut self, beginnings: &[Beginning], row: usize) {
        if row == 9 {
            return;
        }
        let mut ties = Vec::with_capacity(16);
        for beginning in beginnings {
            let mut choices = beginning.unused & if row.is_multiple_of(3) { !0 } else { beginning.band };
            while choices != 0 {
                let line = choices.trailing_zeros();
                choices &= choices - 1;
                let (unused, band) = (beginning.unused & !(1 << line), 7 << (line / 3 * 3));
                let before = self.least[row];
                NextRow { line: &self.lines[line as usize], least: &mut self.least[row], ties: &mut ties }
                    .stack(Beginning { unused, band, ..*beginning }, 0, 0);
                if self.least[row] != before {
                    self.least[row + 1..].fill(u64::MAX);
                }
            }
            if ties.len() >= TIES {
                self.follow(&std::mem::take(&mut ties), row + 1);
            }
        }
        self.follow(&ties, row + 1);
    }
}

/// The ways to lay one line down as the next row. `text` is what stands before `place`.
struct NextRow<'a> {
    line: &'a Line,
    least: &'a mut u64,
    ties: &'a mut Vec<Beginning>,
}

impl NextRow<'_> {
    /// Chooses the stack that begins at `place`.
    fn stack(&mut self, way: Beginning, place: usize, text: u64) {
        if place == 9 {
            if text < *self.least {
                *self.least = text;
                self.ties.clear();
            }
            return self.ties.push(way);
        }
        let is_open = |place: &usize| way.unfixed >> place & 7 == 7;
        if !is_open(&place) {
            return self.cells(way, place, text);
        }
        let line = self.line;
        let clues = |place: usize| {
            way.columns[place..place + 3].iter().filter(|&&column| line[usize::from(column)] != 0).count()
        };
        let open = || (place..9).step_by(3).take_while(is_open);
        let fewest = open().map(clues).min().unwrap_or(0);
        for other in open().filter(|&other| clues(other) == fewest) {
            let mut way = way;
            (0..3).for_each(|column| way.columns.swap(place + column, other + column));
            self.cells(way, place, text);
            if fewest == 0 {
                break;
            }
        }
    }

    /// Fills the stack from `place` to its end.
    fn cells(&mut self, mut way: Beginning, start: usize, mut text: u64) {
        let end = start / 3 * 3 + 3;
        for place in start..end {
            if way.unfixed >> place & 1 == 1 {
                let unfixed = way.unfixed;
                let open = (place..end).take_while(|other| unfixed >> other & 1 == 1);
                if let Some(empty) =
                    open.clone().find(|&other| self.line[usize::from(way.columns[other])] == 0)
                {
                    way.columns.swap(place, empty);
                } else {
                    way.unfixed &= !(1 << place);
                    for other in open.skip(1) {
                        let mut way = way;
                        way.columns.swap(place, other);
                        self.cells(way, place, text);
                    }
                }
            }
            let digit = usize::from(self.line[usize::from(way.columns[place])]);
            let is_new = u8::from((digit != 0) & (way.labels[digit] == 0));
            way.labelled += is_new;
            way.labels[digit] += is_new * way.labelled;
            text = text << 4 | u64::from(way.labels[digit]);
            if text > *self.least >> (4 * (8 - place)) {
                return;
            }
        }
        self.stack(way, end, text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Morph;

    const SOLVED: &str = "123456789457189236689237145214573698376918452598624371731892564842365917965741823";
    /// Fata Morgana by tarek, and Easter Monster by JPF.
    const HARD: [&str; 2] = [
        "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........",
        "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ];

    /// Tries all 3,359,232 arrangements of the cells, labelling the digits as they are met.
    fn brute_force(puzzle: &Puzzle) -> Puzzle {
        let (bytes, orders) = (puzzle.to_bytes(), Morph::line_orders().collect::<Vec<_>>());
        let mut least = [b'9'; 81];
        for (down, across) in [(9, 1), (1, 9)] {
            for (rows, columns) in
                orders.iter().flat_map(|rows| orders.iter().map(move |other| (rows, other)))
            {
                let (mut labels, mut last, mut is_less) = ([0; 64], b'0', false);
                labels[usize::from(b'.')] = b'.';
                for index in 0..81 {
                    let byte = bytes[usize::from(down * rows[index / 9] + across * columns[index % 9])];
                    let label = &mut labels[usize::from(byte)];
                    if *label == 0 {
                        last += 1;
                        *label = last;
                    }
                    is_less |= *label < least[index];
                    if is_less {
                        least[index] = *label;
                    } else if *label > least[index] {
                        break;
                    }
                }
            }
        }
        Puzzle::from_bytes(&least).unwrap()
    }

    /// From the empty grid to a full one. Every fourth has digits that clash.
    fn samples(count: u8) -> impl Iterator<Item = Puzzle> {
        let mut random = fastrand::Rng::with_seed(7);
        let made = (0..count).map(move |number| {
            let mut puzzle = Morph::random(number.into()).puzzle(&SOLVED.parse().unwrap());
            let share = f64::from(number) / f64::from(count - 1);
            for cell in Cell::all() {
                if random.f64() >= share {
                    puzzle.set(cell, None);
                } else if number % 4 == 2 {
                    puzzle.set(cell, Digit::new(random.u8(1..=3)));
                }
            }
            puzzle
        });
        made.chain(HARD.map(|text| text.parse().unwrap()))
    }

    #[test]
    fn it_is_the_least_of_all_morphs() {
        samples(12).for_each(|puzzle| assert_eq!(puzzle.minlex(), brute_force(&puzzle), "{puzzle}"));
    }

    #[test]
    #[ignore = "a long check"]
    fn it_is_the_least_of_all_morphs_of_many_puzzles() {
        let lists = ["hardest/eleven-26370.txt", "hardest/te3-mith-1000.txt", "ordinary/17-clue.txt"];
        let mut puzzles: Vec<Puzzle> = samples(100).collect();
        for list in lists {
            let text = crate::testing::public_list(list);
            let all: Vec<Puzzle> = text.lines().filter_map(|line| line.get(..81)?.parse().ok()).collect();
            puzzles.extend(all.iter().step_by(all.len() / 50).take(50));
        }
        puzzles.iter().for_each(|puzzle| assert_eq!(puzzle.minlex(), brute_force(puzzle), "{puzzle}"));
    }

    #[test]
    fn no_morph_changes_it() {
        for (number, puzzle) in (0..).zip(samples(100)) {
            let least = puzzle.minlex();
            for seed in 5 * number..5 * number + 5 {
                assert_eq!(Morph::random(seed).puzzle(&puzzle).minlex(), least, "{puzzle}");
            }
        }
    }
}
