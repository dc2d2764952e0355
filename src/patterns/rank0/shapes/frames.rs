//! Frames, the lines of a multi-fish, and a sieve that tries all of them at once.
//!
//! A link is of use only if every candidate in it that cannot be removed lies in a truth. A frame
//! is of use only if each candidate in its lines has such a link. Both are ANDs and ORs of "is this
//! line in the frame", so with one bit for each frame a few vector operations try 512 of them.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*, u64x8};

use super::board::{Board, Scope};
use crate::grid::{House, HouseKind, Houses};

const LANES: usize = 512;

/// A list of frames, and for each line the frames that it is in.
pub(super) struct Frames {
    frames: Vec<Houses>,
    with_line: Vec<[[u64; 8]; 18]>,
}

/// Two to five rows. A whole band is left out: its boxes always cover it, so the sieve cannot.
pub(super) static ROWS: LazyLock<Frames> = LazyLock::new(|| Frames::parallel(HouseKind::Row));
/// Two to five columns, but no whole stack.
pub(super) static COLUMNS: LazyLock<Frames> = LazyLock::new(|| Frames::parallel(HouseKind::Column));
/// Two rows and two columns.
pub(super) static RECTANGLES: LazyLock<Frames> = LazyLock::new(|| {
    let two = |kind: HouseKind| kind.houses().pairs().map(Houses::from_iter);
    Frames::new(
        two(HouseKind::Row)
            .flat_map(|rows| two(HouseKind::Column).map(move |columns| rows | columns))
            .collect(),
    )
});

/// The three bands, or the three stacks.
pub(super) fn chutes(kind: HouseKind) -> [Houses; 3] {
    [0, 3, 6].map(|first| (first..first + 3).map(|number| House::new(kind, number)).collect())
}

impl Frames {
    fn parallel(kind: HouseKind) -> Self {
        let chutes = chutes(kind);
        Self::new(
            kind.houses()
                .subsets()
                .filter(|lines| (2..=5).contains(&lines.len()) && !chutes.contains(lines))
                .collect(),
        )
    }

    fn new(frames: Vec<Houses>) -> Self {
        let mut with_line = vec![[[0; 8]; 18]; frames.len().div_ceil(LANES)];
        for (index, frame) in frames.iter().enumerate() {
            frame.iter().for_each(|line| {
                with_line[index / LANES][line.index()][index % LANES / 64] |= 1 << (index % 64)
            });
        }
        Self { frames, with_line }
    }

    /// Fills `passed` with the frames that may carry a multi-fish on the scope's digits.
    pub fn sieve(&self, board: &Board, scope: &Scope, passed: &mut Vec<Houses>) {
        passed.clear();
        for (frames, with_line) in self.frames.chunks(LANES).zip(&self.with_line) {
            let bits = dispatch!(Level::new(), simd => sieve(simd, with_line, board, scope));
            for (frames, mut word) in frames.chunks(64).zip(bits) {
                while word != 0 {
                    passed.extend(frames.get(word.trailing_zeros() as usize));
                    word &= word - 1;
                }
            }
        }
    }

    #[cfg(test)]
    pub fn all(&self) -> &[Houses] {
        &self.frames
    }
}

#[inline(always)]
fn sieve<S: Simd>(simd: S, with_line: &[[u64; 8]; 18], board: &Board, scope: &Scope) -> [u64; 8] {
    let none = u64x8::splat(simd, 0);
    let mut lines = [none; 27];
    for (line, bits) in lines.iter_mut().zip(with_line) {
        *line = u64x8::load_array_ref(simd, bits);
    }
    let mut alive = lines[..18].iter().fold(
        none,
        #[inline(always)]
        |any, &line| any | line,
    );
    for digit in scope.digits {
        // The frames for which each house is no link: it is a truth, or it reaches outside them.
        let mut barred = lines;
        for spot in board.spots(digit).iter().filter(|spot| spot.stays) {
            let [row, column, block] = spot.houses.map(usize::from);
            let may_be_truth =
                u64x8::splat(simd, u64::from(spot.digits.is_subset(scope.digits)).wrapping_neg());
            let outside = !(lines[row] | lines[column] | may_be_truth);
            barred[row] |= outside;
            barred[column] |= outside;
            barred[block] |= outside;
        }
        for spot in board.spots(digit) {
            let [row, column, block] = spot.houses.map(usize::from);
            let no_cell_link =
                u64x8::splat(simd, u64::from(!spot.staying.is_subset(scope.digits)).wrapping_neg());
            let uncovered = barred[row] & barred[column] & barred[block] & no_cell_link;
            // Where two lines cross, the box and the cell must both be links.
            let crossing = lines[row] & lines[column] & (barred[block] | no_cell_link);
            alive &= !(((lines[row] | lines[column]) & uncovered) | crossing);
        }
        if alive.simd_eq(0).all_true() {
            break;
        }
    }
    alive.to_array()
}
