//! A pattern up to morph.

use crate::grid::{Cells, Houses, Outline, Set};
use crate::patterns::{Kind, Written, listed};

/// A name that spells a shape out is no longer than this.
const LONGEST_NAME: usize = 40;

/// A number of digits, and an outline in its canonical morph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub digits: usize,
    pub outline: Outline,
}

impl Shape {
    pub fn new(digits: usize, outline: Outline) -> Self {
        Self { digits, outline: outline.canonical() }
    }

    /// The digits, the houses and the cells in one number.
    pub fn key(self) -> u128 {
        (self.digits as u128) << 108 | u128::from(self.outline.houses.0) << 81 | self.outline.cells.0
    }

    pub(crate) fn from_key(key: u128) -> Self {
        let outline = Outline { houses: Set((key >> 81) as u32) & Houses::ALL, cells: Set(key) & Cells::ALL };
        Self { digits: (key >> 108) as usize, outline }
    }

    /// Its name among eleven's 630.
    pub fn listed_as(self, kind: Kind) -> Option<&'static str> {
        let may_be_listed = kind == Kind::Impossible && self.digits == 3;
        may_be_listed.then(|| listed(self.outline.cells)).flatten().map(|listed| listed.name.as_str())
    }

    /// Patterns of one name share their columns. So the name follows from the shape and not from its
    /// rank, and the files of several runs can be used together.
    pub(crate) fn name(self, kind: Kind) -> String {
        let Self { digits, outline } = self;
        let (cells, hash) = (outline.cells.len(), crc32fast::hash(&self.key().to_le_bytes()));
        let spelt = format!("frame{digits}_{outline}").replace(' ', "_").to_lowercase();
        match (kind, self.listed_as(kind)) {
            (_, Some(name)) => name.to_lowercase(),
            (Kind::Frame, _) if spelt.len() <= LONGEST_NAME => spelt,
            (Kind::Frame, _) => format!("frame{digits}_{cells}cells_{hash:08x}"),
            (Kind::Impossible, _) => format!("impossible{digits}_{cells}cells_{hash:08x}"),
        }
    }

    /// As a pattern file has it.
    pub fn written(self, kind: Kind, max_guardians: usize) -> Written {
        Written {
            max_guardians: (kind == Kind::Impossible).then_some(max_guardians),
            ..Written::new(&self.name(kind), kind, self.digits, self.outline)
        }
    }
}
