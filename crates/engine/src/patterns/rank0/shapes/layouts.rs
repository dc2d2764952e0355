//! Layouts, the lines of a multi-fish, listed with one bit for each.

use std::sync::LazyLock;

use crate::grid::{House, HouseKind, Houses};

/// Some of the layouts of a batch.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Bits(pub [u64; 8]);

/// As many layouts as one vector has bits.
#[derive(Default)]
pub(super) struct Batch {
    pub layouts: Vec<Houses>,
    pub all: Bits,
    /// For each row and column, the layouts that it is in.
    pub with_line: [Bits; 18],
}

pub(super) struct Layouts(Vec<Batch>);

/// Two to five rows. A whole band is left out: its boxes always cover it, so the sieve cannot.
pub(super) static ROWS: LazyLock<Layouts> = LazyLock::new(|| Layouts::parallel(HouseKind::Row));
/// Two to five columns, but no whole stack.
pub(super) static COLUMNS: LazyLock<Layouts> = LazyLock::new(|| Layouts::parallel(HouseKind::Column));
/// Two rows and two columns.
pub(super) static RECTANGLES: LazyLock<Layouts> = LazyLock::new(|| {
    let two = |kind: HouseKind| kind.houses().pairs().map(Houses::from_iter);
    Layouts::new(
        two(HouseKind::Row)
            .flat_map(|rows| two(HouseKind::Column).map(move |columns| rows | columns))
            .collect(),
    )
});

/// The three bands, or the three stacks.
pub(super) fn chutes(kind: HouseKind) -> [Houses; 3] {
    [0, 3, 6].map(|first| (first..first + 3).map(|number| House::new(kind, number)).collect())
}

impl Layouts {
    fn parallel(kind: HouseKind) -> Self {
        let chutes = chutes(kind);
        Self::new(
            kind.houses()
                .subsets()
                .filter(|lines| (2..=5).contains(&lines.len()) && !chutes.contains(lines))
                .collect(),
        )
    }

    fn new(layouts: Vec<Houses>) -> Self {
        Self(layouts.chunks(512).map(Batch::new).collect())
    }

    pub fn batches(&self) -> &[Batch] {
        &self.0
    }
}

impl Batch {
    fn new(layouts: &[Houses]) -> Self {
        let mut batch = Self { layouts: layouts.to_vec(), ..Self::default() };
        for (index, layout) in layouts.iter().enumerate() {
            let (word, bit) = (index / 64, 1 << (index % 64));
            batch.all.0[word] |= bit;
            layout.iter().for_each(|line| batch.with_line[line.index()].0[word] |= bit);
        }
        batch
    }

    /// Adds the layouts of these bits to a list.
    #[inline]
    pub fn list(&self, bits: Bits, list: &mut Vec<Houses>) {
        for (index, mut word) in bits.0.into_iter().enumerate() {
            while word != 0 {
                list.push(self.layouts[64 * index + word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }
}
