//! XY- and XYZ-wings.
//!
//! A pivot holds x and y, and sees two pincers that hold xz and yz. Whichever the pivot is, one
//! pincer is z. If the pivot holds z as well, one of the three cells is z.

use super::board::{Board, peers_in_order};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Cells, Digits, Houses};

/// The wings whose pivot has `count` candidates, two or three.
pub(crate) fn wings(board: &Board, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::XyWing, Technique::XyzWing][count - 2];
    let bivalue = board.cells_with(2);
    for pivot in board.cells_with(count) {
        let digits = board.digits(pivot);
        let mut pincers =
            peers_in_order(pivot, bivalue).filter(|&cell| (digits - board.digits(cell)).single().is_some());
        while let Some(one) = pincers.next() {
            for other in pincers.clone() {
                let (xz, yz) = (board.digits(one), board.digits(other));
                let Some(z) = (xz & yz).single().filter(|&z| xz | yz == digits.with(z)) else {
                    continue;
                };
                let cells = Cells::of(pivot).with(one).with(other);
                let holders = cells & board.places(z);
                let why = || {
                    let reason = format!(
                        "{pivot} ({digits}) sees {one} ({xz}) and {other} ({yz}), so one of {holders} is {z} \
                         and no cell that sees them all is."
                    );
                    Why::new(board.among(Digits::ALL, cells), Houses::none(), reason)
                };
                Hint::removing(technique, board.among(Digits::of(z), holders.common_peers()), &why)
                    .offer(found)?;
            }
        }
    }
    Flow::Continue(())
}
