//! A loop as pairs of cells and the links between them, in words and as a figure.

use serde::{Deserialize, Serialize};

use crate::figure::{Figure, Mark, Pen, letter};
use crate::grid::{Candidates, Cell, Cells, Digits, House, HouseKind, Position};
use crate::patterns::{Finding, Pattern};
use crate::words::spaced;

/// Digits in the house that two neighbouring pairs share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub house: House,
    pub digits: Digits,
}

/// A ring of pairs of cells round four or six pivots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    /// The solved cells.
    pub pivots: Cells,
    /// Pair n lies between link n and the next, the last pair between the last link and the first.
    pub pairs: Vec<Cells>,
    /// Every other link is in a box, beginning with the first.
    pub links: Vec<Link>,
}

impl Pattern for Loop {
    fn cells(&self) -> Cells {
        self.pairs.iter().copied().collect()
    }

    fn title(&self, finding: &Finding) -> String {
        format!("{}: pivots {}", finding.heading(), self.pivots)
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        let count: usize = self.links.iter().map(|link| link.digits.len()).sum();
        vec![
        written(self),
        "Each pair of cells has only digits of the links on its two sides, and a link's digit is true once at most in its house."
            .into(),
        format!(
            "The links offer {count} digits to {count} open cells. So the ring uses them all, and each leaves the rest of its house."
        ),
    ]
    }

    fn reason(&self) -> String {
        format!(
            "The loop {} uses every digit of its links, which leave the rest of their houses.",
            self.cells()
        )
    }

    fn draw(&self, _: &Finding, position: &Position, figure: &mut Figure) {
        figure.add(Mark::Track { cells: track(self), around: self.pivots }, "The loop");
        figure.add(Mark::Cells(self.pivots, Pen::Shade), format!("Pivots {}", self.pivots));
        draw_pairs(figure, &self.pairs);
        let before = self.pairs.iter().cycle().skip(self.pairs.len().saturating_sub(1));
        draw_links(
            figure,
            position,
            &self.links,
            before.zip(&self.pairs).map(|(&before, &after)| before | after),
        );
    }
}

pub(super) fn written(ring: &Loop) -> String {
    let link = |link: &Link| {
        format!(
            "({}{})",
            if link.digits.is_empty() { "none in ".into() } else { link.digits.to_string() },
            link.house
        )
    };
    spaced(ring.links.iter().zip(&ring.pairs).map(|(before, pair)| format!("{} {pair}", link(before))))
        + " loop"
}

pub(super) fn draw_pairs(figure: &mut Figure, pairs: &[Cells]) {
    let meaning = format!("Pairs of cells, in the order A to {}", letter(pairs.len().saturating_sub(1)));
    figure.add(Mark::Cells(pairs.iter().copied().collect(), Pen::Solid), meaning);
    for (index, &pair) in pairs.iter().enumerate() {
        figure.label_cells(pair, &letter(index), Pen::Solid);
    }
}

/// `joined` gives the cells of the two pairs that each link joins.
pub(super) fn draw_links(
    figure: &mut Figure,
    position: &Position,
    links: &[Link],
    joined: impl Iterator<Item = Cells>,
) {
    let links: Vec<_> = links.iter().zip(joined).filter(|(link, _)| !link.digits.is_empty()).collect();
    for (in_box, pen, name) in [(false, Pen::Solid, "rows and columns"), (true, Pen::Dashed, "boxes")] {
        let (mut held, mut names) = (Candidates::default(), Vec::new());
        for (link, cells) in links.iter().filter(|(link, _)| (link.house.kind() == HouseKind::Box) == in_box)
        {
            held |= position.candidates_among(link.digits, *cells);
            names.push(format!("{}{}", link.digits, link.house));
            figure.label_house(link.house, format!("{}{}", link.digits, link.house), pen);
        }
        figure.add(Mark::Candidates(held, pen), format!("Links in {name}: {}", spaced(names)));
    }
}

/// The cells of a ring in order, and the first again. Each pair is left by the cell that is nearest the next in its line.
fn track(ring: &Loop) -> Vec<Cell> {
    let count = ring.pairs.len();
    let in_order = |(index, pair): (usize, &Cells)| {
        // A box link comes before each even pair, and a line link after it.
        let leaves_by_line = index % 2 == 0;
        let partner = ring.pairs[(index + if leaves_by_line { 1 } else { count - 1 }) % count].first();
        let distance = |cell: &Cell| {
            partner.map(|other| cell.row().abs_diff(other.row()) + cell.column().abs_diff(other.column()))
        };
        let mut cells: Vec<Cell> = pair.iter().collect();
        cells.sort_by_key(distance);
        if leaves_by_line {
            cells.reverse();
        }
        cells
    };
    let mut cells: Vec<Cell> = ring.pairs.iter().enumerate().flat_map(in_order).collect();
    cells.extend(cells.first().copied());
    cells
}
