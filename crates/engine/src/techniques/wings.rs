//! XY- and XYZ-wings.
//!
//! A pivot holds x and y, and sees two pincers that hold xz and yz. Whichever the pivot is, one
//! pincer is z. If the pivot holds z as well, one of the three cells is z.

use super::marked::{MarkedPosition, peers_in_order};
use super::step::Why;
use super::{Flow, Found, Hint, Technique};
use crate::grid::{Cells, Digits, Houses};

/// The wings whose pivot has `count` candidates, two or three.
pub(crate) fn wings(marked: &MarkedPosition, count: usize, found: Found<'_>) -> Flow {
    let technique = [Technique::XyWing, Technique::XyzWing][count - 2];
    let bivalue = marked.cells_with(2);
    for pivot in marked.cells_with(count) {
        let digits = marked.digits(pivot);
        let (mut lack_one, mut lack_more) = (Cells::none(), Cells::none());
        for lacking in digits.iter().map(|digit| bivalue - marked.places(digit)) {
            (lack_one, lack_more) = (lack_one | lacking, lack_more | (lack_one & lacking));
        }
        let pincers = (lack_one - lack_more) & pivot.peers();
        // The pincers lack different digits of the pivot.
        if digits.iter().filter(|&digit| !pincers.is_subset(marked.places(digit))).count() < 2 {
            continue;
        }
        let mut pincers = peers_in_order(pivot, pincers);
        while let Some(one) = pincers.next() {
            for other in pincers.clone() {
                let (xz, yz) = (marked.digits(one), marked.digits(other));
                let Some(z) = (xz & yz).single().filter(|&z| xz | yz == digits.with(z)) else {
                    continue;
                };
                let cells = Cells::of(pivot).with(one).with(other);
                let holders = cells & marked.places(z);
                let why = || {
                    let reason = format!(
                        "{pivot} ({digits}) sees {one} ({xz}) and {other} ({yz}), so one of {holders} is {z} \
                         and no cell that sees them all is."
                    );
                    Why::new(marked.among(Digits::ALL, cells), Houses::none(), reason)
                };
                Hint::removing(technique, marked.among(Digits::of(z), holders.common_peers()), &why)
                    .offer(found)?;
            }
        }
    }
    Flow::Continue(())
}
