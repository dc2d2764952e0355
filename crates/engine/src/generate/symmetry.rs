//! The symmetries that a generated puzzle can be given.

use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::grid::{Cell, Cells, Morph, Order};

const SAME: Order = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const REVERSED: Order = [8, 7, 6, 5, 4, 3, 2, 1, 0];

const fn moving(transpose: bool, rows: Order, columns: Order) -> Morph {
    Morph { transpose, rows, columns, digits: SAME }
}

const MIRROR: Morph = moving(false, SAME, REVERSED);
const FLIP: Morph = moving(false, REVERSED, SAME);
const HALF_TURN: Morph = moving(false, REVERSED, REVERSED);
const QUARTER_TURN: Morph = moving(true, SAME, REVERSED);
const DIAGONAL: Morph = moving(true, SAME, SAME);
const ANTI_DIAGONAL: Morph = moving(true, REVERSED, REVERSED);
const STICKS: Morph = moving(false, [6, 7, 8, 3, 4, 5, 0, 1, 2], [2, 1, 0, 5, 4, 3, 8, 7, 6]);

/// A symmetry of the cells that have clues, whatever their digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum ClueSymmetry {
    /// Left and right are mirror images
    Mirror,
    /// Top and bottom are mirror images
    Flip,
    /// Both mirror and flip
    BothMirrors,
    /// The same after a half turn
    #[strum(to_string = "rotational", serialize = "half-turn")]
    Rotational,
    /// The same after a quarter turn
    QuarterTurn,
    /// Mirrored in the diagonal from r1c1 to r9c9
    Diagonal,
    /// Mirrored in the diagonal from r1c9 to r9c1
    AntiDiagonal,
    /// Mirrored in both diagonals
    BothDiagonals,
    /// All of these at once
    Full,
}

impl ClueSymmetry {
    pub(super) fn moves(self) -> &'static [Morph] {
        match self {
            Self::Mirror => &[MIRROR],
            Self::Flip => &[FLIP],
            Self::BothMirrors => &[MIRROR, FLIP],
            Self::Rotational => &[HALF_TURN],
            Self::QuarterTurn => &[QUARTER_TURN],
            Self::Diagonal => &[DIAGONAL],
            Self::AntiDiagonal => &[ANTI_DIAGONAL],
            Self::BothDiagonals => &[DIAGONAL, ANTI_DIAGONAL],
            Self::Full => &[MIRROR, DIAGONAL],
        }
    }
}

/// A symmetry of givens: a move of the cells that a relabelling of the digits undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Automorphism {
    /// A half turn; four pairs of digits swap
    HalfTurn,
    /// A quarter turn; the digits go round in two fours
    QuarterTurn,
    /// The mirror in the diagonal from r1c1 to r9c9; three pairs of digits swap
    Diagonal,
    /// The outer bands swap, and the outer columns of each stack; three pairs of digits swap
    Sticks,
}

impl Automorphism {
    /// The cells that stay decide how many digits do, so but for the digits' names there is no choice.
    pub(super) fn morph(self) -> Morph {
        const THREE_PAIRS: Order = [1, 0, 3, 2, 5, 4, 6, 7, 8];
        match self {
            Self::HalfTurn => Morph { digits: [1, 0, 3, 2, 5, 4, 7, 6, 8], ..HALF_TURN },
            Self::QuarterTurn => Morph { digits: [1, 2, 3, 0, 5, 6, 7, 4, 8], ..QUARTER_TURN },
            Self::Diagonal => Morph { digits: THREE_PAIRS, ..DIAGONAL },
            Self::Sticks => Morph { digits: THREE_PAIRS, ..STICKS },
        }
    }
}

/// The board split into the sets of cells that these moves carry into each other.
pub(super) fn orbits(moves: &[Morph]) -> Vec<Cells> {
    let mut orbits = Vec::new();
    let mut left = Cells::ALL;
    while let Some(first) = left.first() {
        let (mut orbit, mut new) = (Cells::none(), Cells::of(first));
        while !new.is_empty() {
            orbit |= new;
            let images = |cell: Cell| moves.iter().map(move |morph| morph.cell(cell));
            new = new.iter().flat_map(images).collect::<Cells>() - orbit;
        }
        orbits.push(orbit);
        left -= orbit;
    }
    orbits
}
