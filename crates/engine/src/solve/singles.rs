//! Naked and hidden singles and nothing more, on one board or on a board in each lane of a vector.

use super::Contradiction;
use super::bands::{BAND, Word, alone_in_row, rows_of};
use crate::grid::{Candidate, Candidates, Cells, Digit, Position, Puzzle};

/// Word `3 * digit + band` holds a digit's places in a band. The last three words hold the cells
/// of each band whose digit has been placed and taken from their peers.
pub(super) type Board<W = u32> = [W; 30];
pub(super) const PLACED: usize = 27;

/// The puzzle with every cell filled in that singles fill.
pub fn singles(puzzle: &Puzzle) -> Result<Puzzle, Contradiction> {
    let mut board = board(puzzle);
    settle(&mut board)?;
    let placed = |digit: Digit| {
        let cells = [0, 1, 2].map(|band| board[3 * digit.index() + band] & board[PLACED + band]);
        Cells::from_bands(cells).iter().map(move |cell| Candidate { cell, digit })
    };
    Ok(Digit::all().flat_map(placed).collect())
}

/// The position that singles leave.
pub(crate) fn after_singles(position: &Position) -> Result<Position, Contradiction> {
    let mut board = board_of(position);
    settle(&mut board)?;
    let cells = |word: usize| Cells::from_bands([0, 1, 2].map(|band| board[word + band]));
    let mut after = position.clone();
    after.narrow(&Candidates::from_fn(|digit| cells(3 * digit.index())), !cells(PLACED));
    Ok(after)
}

/// The marks of a position, and nothing placed yet.
pub(super) fn board_of(position: &Position) -> Board {
    let mut board = [0; 30];
    for digit in Digit::all() {
        board[3 * digit.index()..][..3].copy_from_slice(&position.places(digit).bands());
    }
    board
}

/// The givens alone in their cells, and nothing placed yet.
pub(super) fn board(puzzle: &Puzzle) -> Board {
    let mut board = [BAND; 30];
    board[PLACED..].fill(0);
    for Candidate { cell, digit } in puzzle.givens() {
        assume(&mut board, 3 * digit.index() + cell.index() / 27, 1 << (cell.index() % 27));
    }
    board
}

/// Leaves a candidate, which is a bit of a word, alone in its cell.
pub(super) fn assume(board: &mut Board, word: usize, bit: u32) {
    (0..9).for_each(|digit| board[3 * digit + word % 3] &= !bit);
    board[word] |= bit;
}

/// Places singles until there are no more.
pub(super) fn settle(board: &mut Board) -> Result<(), Contradiction> {
    loop {
        match pass(board, 0) {
            Pass { clash: 0, progress: 0 } => return Ok(()),
            Pass { clash: 0, .. } => {}
            _ => return Err(Contradiction),
        }
    }
}

pub(super) struct Pass<W> {
    /// Not zero if a cell has no digit, or a digit has no place in a house or is placed twice in one.
    pub clash: W,
    /// Not zero if something was placed. A clash that this makes shows in the next pass.
    pub progress: W,
}

/// The bits that at least two of the three have.
#[inline(always)]
fn most<W: Word>(a: W, b: W, c: W) -> W {
    (a & b) | (c & (a | b))
}

/// The whole of each of these nine columns of a band.
#[inline(always)]
fn down<W: Word>(columns: W) -> W {
    columns | columns << 9 | columns << 18
}

/// The columns of a band that have one of these cells.
#[inline(always)]
fn columns_of<W: Word>(cells: W) -> W {
    (cells | cells >> 9 | cells >> 18) & 0o777
}

/// All the columns of each box that has one of these columns.
#[inline(always)]
fn boxes_of<W: Word>(columns: W) -> W {
    let starts = (columns | columns >> 1 | columns >> 2) & 0o111;
    (starts << 3) - starts
}

/// One round of singles for every digit.
#[inline(always)]
pub(super) fn pass<W: Word>(board: &mut Board<W>, zero: W) -> Pass<W> {
    let (mut clash, mut progress) = (zero, zero);
    let mut undecided = [zero; 3];
    for band in 0..3 {
        let mut once = zero;
        for digit in 0..9 {
            undecided[band] = undecided[band] | (once & board[3 * digit + band]);
            once = once | board[3 * digit + band];
        }
        clash = clash | (!once & BAND);
    }

    let (mut singles, mut taken) = ([zero; 27], [zero; 3]);
    for digit in 0..9 {
        // The columns of each band in which the digit has one place or more, and two or more.
        let (mut places, mut once, mut twice) = ([zero; 3], [zero; 3], [zero; 3]);
        for band in 0..3 {
            places[band] = board[3 * digit + band] & !taken[band];
            once[band] = columns_of(places[band]);
            twice[band] = most(places[band], places[band] >> 9, places[band] >> 18) & 0o777;
        }
        let crowded_columns = twice[0] | twice[1] | twice[2] | most(once[0], once[1], once[2]);
        let mut covered = once[0] | once[1] | once[2];
        let mut used = [zero; 3];
        for band in 0..3 {
            let (places, once) = (places[band], once[band]);
            let crowded_boxes = boxes_of(twice[band] | (most(once, once >> 1, once >> 2) & 0o111));
            // This is wrong if a row is empty, but then there is a clash anyway.
            let alone = alone_in_row(places);
            let single = alone | (places & !(undecided[band] & down(crowded_columns & crowded_boxes)));
            let crowded = places & (!alone | down(crowded_columns | crowded_boxes));
            clash = clash | (crowded & board[PLACED + band]) | (!rows_of(places) & BAND);
            covered = covered & boxes_of(once);
            singles[3 * digit + band] = single;
            taken[band] = taken[band] | single;
            used[band] = columns_of(single);
        }
        clash = clash | (!covered & 0o777);
        for band in 0..3 {
            let single = singles[3 * digit + band];
            let seen = rows_of(single) | down(used[0] | used[1] | used[2] | boxes_of(used[band]));
            board[3 * digit + band] = single | (places[band] & !seen);
        }
    }

    for band in 0..3 {
        for digit in 0..9 {
            board[3 * digit + band] = singles[3 * digit + band] | (board[3 * digit + band] & !taken[band]);
        }
        progress = progress | (taken[band] ^ board[PLACED + band]);
        board[PLACED + band] = taken[band];
    }
    Pass { clash, progress }
}
