//! Singles and locked candidates for one digit, as arithmetic on its three bands.
//!
//! A band is 27 bits, which is nine octal digits, one for each mini-row:
//!
//! ```text
//!     bit  0  1  2 |  3  4  5 |  6  7  8
//!          9 10 11 | 12 13 14 | 15 16 17
//!         18 19 20 | 21 22 23 | 24 25 26
//! ```
//!
//! Nothing here branches, so the same code runs on one band or on a vector of them.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// Every cell of a band.
pub(super) const BAND: u32 = 0o777_777_777;
const ROW_STARTS: u32 = 0o001_001_001;
const ROW_ENDS: u32 = 0o400_400_400;

/// A `u32`, or a vector of them.
pub(crate) trait Word:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<Output = Self>
    + BitOr<u32, Output = Self>
    + BitXor<Output = Self>
    + Add<u32, Output = Self>
    + Sub<Output = Self>
    + Sub<u32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<T> Word for T where
    T: Copy
        + Not<Output = T>
        + BitAnd<Output = T>
        + BitAnd<u32, Output = T>
        + BitOr<Output = T>
        + BitOr<u32, Output = T>
        + BitXor<Output = T>
        + Add<u32, Output = T>
        + Sub<Output = T>
        + Sub<u32, Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>
{
}

/// The bits of `inside` that are in `mask` and those of `outside` that are not.
#[inline(always)]
fn blend<W: Word>(mask: u32, inside: W, outside: W) -> W {
    (inside & mask) | (outside & !mask)
}

/// Keeps the mini-rows that lie on some way to give each row of the band a box of its own.
/// That is pointing and claiming along rows. With no such way, nothing is left.
#[inline(always)]
pub(super) fn lock_rows<W: Word>(band: W) -> W {
    const STARTS: u32 = 0o111_111_111;
    #[inline(always)]
    fn next_row<W: Word>(bits: W) -> W {
        (bits >> 9 | bits << 18) & STARTS
    }
    let used = (band | band >> 1 | band >> 2) & STARTS;
    let next_box = blend(0o700_700_700, used << 6, used >> 3);
    let last_box = blend(0o770_770_770, used << 3, used >> 6);
    let kept = next_row((next_box & next_row(last_box)) | (last_box & next_row(next_box)));
    band & ((kept << 3) - kept)
}

/// The same for mini-columns, in all three stacks at once.
#[inline(always)]
pub(super) fn lock_columns<W: Word>([top, middle, bottom]: [W; 3]) -> [W; 3] {
    #[inline(always)]
    fn neighbours<W: Word>(band: W) -> (W, W) {
        let used = band | band >> 9 | band >> 18;
        (blend(0o333, used >> 1, used << 2), blend(0o111, used >> 2, used << 1))
    }
    #[inline(always)]
    fn keep<W: Word>(band: W, one: (W, W), other: (W, W)) -> W {
        let kept = ((one.0 & other.1) | (one.1 & other.0)) & 0o777;
        band & (kept | kept << 9 | kept << 18)
    }
    let (a, b, c) = (neighbours(top), neighbours(middle), neighbours(bottom));
    [keep(top, b, c), keep(middle, a, c), keep(bottom, a, b)]
}

/// The whole of each row that has one of these cells.
#[inline(always)]
pub(crate) fn rows_of<W: Word>(cells: W) -> W {
    let ends = (((cells & (BAND ^ ROW_ENDS)) + (BAND ^ ROW_ENDS)) | cells) & ROW_ENDS;
    (ends << 1) - (ends >> 8)
}

/// The cells that are alone in their row, of a band that [`lock_rows`] has passed.
#[inline(always)]
pub(super) fn alone_in_row<W: Word>(band: W) -> W {
    // Every row has a cell or none has, so no borrow that matters crosses a row.
    band & !rows_of(band & ((band | (BAND + 1)) - ROW_STARTS))
}
