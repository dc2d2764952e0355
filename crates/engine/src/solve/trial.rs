//! Denis Berthier's trial-and-error depth.
//!
//! Depth 0 is singles. Depth n is singles, and the removal of each candidate whose assumption leads
//! to a contradiction at depth n - 1. A trial that fails still fails when candidates have gone, so
//! the order of the trials does not matter. Those of depth 1 run one in each lane of a vector.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bands::BAND;
use super::singles::{Board, PLACED, assume, board, board_of, pass, settle};
use super::{Contradiction, Unique};
use crate::Control;
use crate::grid::{Position, Puzzle};

/// With room for a last vector.
type Trials = ArrayVec<u32, { 729 + 16 }>;

/// The least depth of trial and error that solves a puzzle.
pub fn te_depth(unique: &Unique) -> usize {
    te_depth_until(unique, &Control::default())
}

/// The same, unless it is stopped. It heeds no deadline, for the depth says which scale a rating is on.
pub fn te_depth_until(unique: &Unique, control: &Control) -> usize {
    least_depth(crate::simd::level(), board(unique.puzzle()), unique.solution(), control)
}

/// The same for a position whose only solution this is.
pub fn te_depth_of(position: &Position, solution: &Puzzle, control: &Control) -> usize {
    least_depth(crate::simd::level(), board_of(position), solution, control)
}

/// Whether this depth is enough for a puzzle whose only solution this is.
pub(super) fn is_solved_at(depth: usize, puzzle: &Puzzle, solution: &Puzzle) -> bool {
    let mut left = board(puzzle);
    exhaust(crate::simd::level(), &mut left, depth, &board(solution), &Control::default()).is_ok()
        && left[PLACED..] == [BAND; 3]
}

fn least_depth(level: Level, mut board: Board, solution: &Puzzle, control: &Control) -> usize {
    // The solution's candidates lead to no contradiction, so trying them is only a waste.
    let solution = super::singles::board(solution);
    let mut depth = 0;
    while !control.is_stopped()
        && exhaust(level, &mut board, depth, &solution, control).is_ok()
        && board[PLACED..] != [BAND; 3]
    {
        depth += 1;
    }
    depth
}

/// Does all that can be done at a depth, without trying the candidates of `spared`.
pub(super) fn exhaust(
    level: Level,
    board: &mut Board,
    depth: usize,
    spared: &Board,
    control: &Control,
) -> Result<(), Contradiction> {
    match depth {
        0 => settle(board)?,
        1 => {
            settle(board)?;
            while dispatch!(level, simd => sweep(simd, board, spared)) {
                settle(board)?;
            }
        }
        _ => {
            exhaust(level, board, depth - 1, spared, control)?;
            deepen(level, board, depth, spared, control)?;
        }
    }
    Ok(())
}

/// The open candidates, each as `word << 5 | place`. Those in cells with the fewest come first:
/// their removal is the likeliest to give a single.
pub(super) fn trials(board: &Board, spared: &Board) -> Trials {
    // The cells with more than one, two and three candidates.
    let mut above = [[0; 3]; 3];
    for band in 0..3 {
        let mut once = 0;
        for digit in 0..9 {
            let places = board[3 * digit + band];
            above[2][band] |= above[1][band] & places;
            above[1][band] |= above[0][band] & places;
            above[0][band] |= once & places;
            once |= places;
        }
    }
    let mut trials = ArrayVec::new();
    for (cells, later) in above.iter().zip([above[1], above[2], [0; 3]]) {
        for word in 0..PLACED {
            let mut bits = board[word] & !spared[word] & cells[word % 3] & !later[word % 3];
            while bits != 0 {
                trials.push((word as u32) << 5 | bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
    trials
}

pub(super) fn word_and_bit(trial: u32) -> (usize, u32) {
    (trial as usize >> 5, 1 << (trial & 31))
}

/// Tries candidates at a depth of 2 or more, until all have been harmless since the last removal.
fn deepen(
    level: Level,
    board: &mut Board,
    depth: usize,
    spared: &Board,
    control: &Control,
) -> Result<(), Contradiction> {
    let order = trials(board, spared);
    let (mut safe, mut to_try) = ([0; PLACED], order.len());
    for (word, bit) in order.iter().copied().map(word_and_bit).cycle() {
        if to_try == 0 || control.is_stopped() {
            break;
        }
        to_try -= 1;
        if board[word] & !board[PLACED + word % 3] & !safe[word] & bit == 0 {
            continue;
        }
        let mut trial = *board;
        assume(&mut trial, word, bit);
        if exhaust(level, &mut trial, depth - 1, &[0; 30], control).is_ok() {
            // A candidate that a harmless trial places is harmless itself.
            (0..PLACED).for_each(|word| safe[word] |= trial[word] & trial[PLACED + word % 3]);
        } else {
            board[word] &= !bit;
            exhaust(level, board, depth - 1, spared, control)?;
            (safe, to_try) = ([0; PLACED], order.len());
        }
    }
    Ok(())
}

/// Tries candidates with singles until a removal leaves a naked single or all have been tried, and
/// says whether any was removed.
#[inline(always)]
fn sweep<S: Simd>(simd: S, board: &mut Board, spared: &Board) -> bool {
    let remove = |board: &mut Board, word: usize, bit: u32| {
        board[word] &= !bit;
        (0..9).filter(|digit| board[3 * digit + word % 3] & bit != 0).count() < 2
    };
    refute(simd, board, trials(board, spared), remove) > 0
}

/// Tries these candidates with singles, and counts those that fail. `failed` hears of each. It may
/// change the board for the later trials, and says whether to leave those out.
#[inline(always)]
pub(super) fn refute<S: Simd>(
    simd: S,
    board: &mut Board,
    mut trials: Trials,
    failed: impl Fn(&mut Board, usize, u32) -> bool,
) -> usize {
    let (count, width) = (trials.len(), S::u32s::LEN);
    trials.extend([0; 16]);
    let zero = S::u32s::splat(simd, 0);
    let (mut lanes, mut tried) = ([zero; 30], zero);
    let (mut next, mut busy, mut refuted) = (0, 0_u64, 0);
    while next < count || busy != 0 {
        let mut fresh = !busy & ((1 << width) - 1);
        for _ in count - next..fresh.count_ones() as usize {
            fresh &= fresh - 1;
        }
        if fresh != 0 {
            let mask = S::mask32s::from_bitmask(simd, fresh);
            tried = S::u32s::from_slice(simd, &trials[next..next + width]).expand_merge(mask, tried);
            begin(simd, &mut lanes, mask, board, tried);
            next += fresh.count_ones() as usize;
            busy |= fresh;
        }
        let pass = pass(&mut lanes, zero);
        let mut clashed = busy & pass.clash.simd_ne(0).to_bitmask();
        busy &= !clashed & pass.progress.simd_ne(0).to_bitmask();
        refuted += clashed.count_ones() as usize;
        let mut is_enough = false;
        while clashed != 0 {
            let (word, bit) = word_and_bit(tried.as_slice()[clashed.trailing_zeros() as usize]);
            is_enough |= failed(board, word, bit);
            clashed &= clashed - 1;
        }
        if is_enough {
            break;
        }
    }
    refuted
}

/// Sets the `fresh` lanes to the board with their candidate of `tried` assumed.
#[inline(always)]
fn begin<S: Simd>(simd: S, lanes: &mut Board<S::u32s>, fresh: S::mask32s, board: &Board, tried: S::u32s) {
    let zero = S::u32s::splat(simd, 0);
    let (word, bit) = (tried >> 5, S::u32s::splat(simd, 1) << (tried & 31));
    for band in 0..3 {
        let mut own = [zero; 9];
        let mut cell = zero;
        for (digit, own) in own.iter_mut().enumerate() {
            *own = word.simd_eq((3 * digit + band) as u32).select(bit, zero);
            cell |= *own;
        }
        for (digit, own) in own.into_iter().enumerate() {
            let word = 3 * digit + band;
            lanes[word] = fresh.select(!(cell ^ own) & board[word], lanes[word]);
        }
        lanes[PLACED + band] = fresh.select(S::u32s::splat(simd, board[PLACED + band]), lanes[PLACED + band]);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::grid::{Candidate, Cell, Digit, House, Morph};
    use crate::solve::{singles, unique};

    pub fn plain_singles(position: &mut Position) -> Option<()> {
        loop {
            let open = position.open();
            for cell in Cell::all() {
                let digit = position.digits(cell).first()?;
                if position.digits(cell).len() == 1 {
                    position.place(Candidate { cell, digit });
                }
            }
            for (house, digit) in House::all().flat_map(|house| Digit::all().map(move |digit| (house, digit)))
            {
                let places = position.places(digit) & house.cells();
                let cell = places.first()?;
                if places.len() == 1 {
                    position.place(Candidate { cell, digit });
                }
            }
            if position.open() == open {
                return Some(());
            }
        }
    }

    /// The definition, word for word. `None` is a contradiction.
    pub fn plain(mut position: Position, depth: usize) -> Option<Position> {
        loop {
            plain_singles(&mut position)?;
            let before = position.clone();
            for candidate in before.candidates().iter().filter(|_| depth > 0) {
                let mut trial = position.clone();
                trial.place(candidate);
                if plain(trial, depth - 1).is_none() {
                    position.remove(candidate.digit, [candidate.cell].into_iter().collect());
                    plain_singles(&mut position)?;
                }
            }
            if position == before {
                return Some(position);
            }
        }
    }

    /// Golden Nugget, by tarek.
    pub const HARD: &str =
        ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";

    #[test]
    fn singles_and_depth_1_leave_what_the_plain_rules_leave() {
        let hard: Puzzle = HARD.parse().unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut outcomes = [[0; 2]; 2];
        for seed in 0..300 {
            let mut puzzle = Morph::random(seed).puzzle(&hard);
            for _ in 0..1 + seed % 4 {
                if let Some(given) =
                    random.choice(Position::new(&puzzle).candidates().iter().collect::<Vec<_>>())
                {
                    puzzle.set(given.cell, Some(given.digit));
                }
            }
            for (depth, outcomes) in outcomes.iter_mut().enumerate() {
                let expected = plain(Position::new(&puzzle), depth);
                outcomes[usize::from(expected.is_some())] += 1;
                if depth == 0 {
                    assert_eq!(singles(&puzzle).ok(), expected.as_ref().map(Position::placed), "{puzzle}");
                }
                let expected =
                    expected.map(|left| Digit::all().flat_map(|d| left.places(d).bands()).collect());
                for level in [Level::new(), Level::baseline()] {
                    let mut board = board(&puzzle);
                    let left = exhaust(level, &mut board, depth, &[0; 30], &Control::default())
                        .ok()
                        .map(|()| board[..PLACED].to_vec());
                    assert_eq!(left, expected, "{puzzle} at depth {depth}");
                }
            }
        }
        assert!(outcomes.as_flattened().iter().all(|&count| count >= 10), "{outcomes:?}");
    }

    #[test]
    fn depth_2_leaves_what_trials_of_depth_1_leave() {
        let deepened = |mut board: Board, depth, spared: &Board| {
            exhaust(Level::new(), &mut board, depth, spared, &Control::default()).ok().map(|()| board)
        };
        let mut stuck = 0;
        // Loki, by mith, has depth 3.
        let loki = "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..";
        for (line, seed) in [HARD, loki, loki].into_iter().zip(0..) {
            let unique = unique(&Morph::random(seed).puzzle(&line.parse().unwrap())).unwrap();
            let start = deepened(board(unique.puzzle()), 1, &[0; 30]).unwrap();
            let fails = |mut trial: Board, &(word, bit): &(usize, u32)| {
                assume(&mut trial, word, bit);
                deepened(trial, 1, &[0; 30]).is_none()
            };
            let mut expected = start;
            loop {
                let all = trials(&expected, &[0; 30]).into_iter().map(word_and_bit);
                let failed = Vec::from_iter(all.filter(|trial| fails(expected, trial)));
                if failed.is_empty() {
                    break;
                }
                failed.into_iter().for_each(|(word, bit)| expected[word] &= !bit);
                settle(&mut expected).unwrap();
            }
            assert_eq!(deepened(start, 2, &board(unique.solution())), Some(expected), "{line}");
            stuck += usize::from(expected != start && expected[PLACED..] != [BAND; 3]);
        }
        assert!(stuck > 0);
    }

    #[test]
    fn the_depth_is_that_of_the_definition() {
        let mut random = fastrand::Rng::with_seed(3);
        let generated = (0..60).map(|_| *crate::testing::puzzle(&mut random).puzzle());
        let mut counts = [0; 3];
        for puzzle in generated.chain([HARD.parse().unwrap()]) {
            let solves = |&depth: &usize| plain(Position::new(&puzzle), depth).unwrap().open().is_empty();
            let expected = (0..3).find(solves).unwrap();
            counts[expected] += 1;
            for level in [Level::new(), Level::baseline()] {
                let solution = *unique(&puzzle).unwrap().solution();
                assert_eq!(
                    least_depth(level, board(&puzzle), &solution, &Control::default()),
                    expected,
                    "{puzzle}"
                );
            }
        }
        assert!(!counts.contains(&0), "{counts:?}");
    }

    #[test]
    fn givens_that_clash_are_a_contradiction() {
        for other in Cell::at(4, 4).peers() {
            let digit = Digit::new(5).unwrap();
            let puzzle = [Cell::at(4, 4), other].into_iter().map(|cell| Candidate { cell, digit }).collect();
            assert_eq!(singles(&puzzle), Err(Contradiction));
        }
    }
}
