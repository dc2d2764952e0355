//! The candidates of a position, numbered, and the constraints that tie them together.
//!
//! One numbering serves for many steps, so that what is known of one position carries over.

use super::bits::{Bits, ByCandidate, Id};
use crate::grid::{Candidate, Candidates, Cell, Digit};
use crate::techniques::marked::{MarkedPosition, Marks, SETS, SetIndex, bits, sets};

/// A candidate with a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal {
    pub id: Id,
    pub on: bool,
}

impl Literal {
    #[inline(always)]
    pub fn on(id: Id) -> Self {
        Self { id, on: true }
    }

    #[inline(always)]
    pub fn off(id: Id) -> Self {
        Self { id, on: false }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        2 * usize::from(self.id) + usize::from(!self.on)
    }
}

/// The candidates that can't be true with one: those of its cell, then box, row and column.
#[derive(Clone, Copy)]
struct Rivals {
    ids: [Id; 28],
    in_cell: u8,
    count: u8,
}

pub(super) struct Net<const W: usize> {
    pub candidates: Vec<Candidate>,
    /// The set of one candidate.
    pub only: ByCandidate<Bits<W>, W>,
    /// Its cell, box, row and column.
    pub sets: ByCandidate<[SetIndex; 4], W>,
    /// Its bit in the marks of each of those.
    pub marks: ByCandidate<[u16; 4], W>,
    pub rivals: ByCandidate<Bits<W>, W>,
    /// Its rivals of the same digit.
    pub house_rivals: ByCandidate<Bits<W>, W>,
    ordered: ByCandidate<Rivals, W>,
    pub members: [Bits<W>; SETS],
    /// The candidate for each bit of a constraint's marks.
    member: [[Id; 16]; SETS],
}

/// The candidates left, in both forms.
#[derive(Clone)]
pub(super) struct State<const W: usize> {
    pub alive: Bits<W>,
    pub marks: Marks,
}

impl<const W: usize> State<W> {
    pub fn without(&self, net: &Net<W>, gone: Bits<W>) -> Self {
        let mut marks = self.marks.clone();
        for (set, mark) in gone.iter().flat_map(|id| net.sets[id].into_iter().zip(net.marks[id])) {
            marks.0[usize::from(set)] &= !mark;
        }
        Self { alive: self.alive - gone, marks }
    }
}

impl<const W: usize> Net<W> {
    pub fn new(marked: &MarkedPosition) -> Box<Self> {
        let of_cell = |cell: Cell| marked.digits(cell).iter().map(move |digit| Candidate { cell, digit });
        let mut net = Box::new(Self {
            candidates: Cell::all().flat_map(of_cell).collect(),
            only: ByCandidate::filled(Bits::NONE),
            sets: ByCandidate::filled([0; 4]),
            marks: ByCandidate::filled([0; 4]),
            rivals: ByCandidate::filled(Bits::NONE),
            house_rivals: ByCandidate::filled(Bits::NONE),
            ordered: ByCandidate::filled(Rivals { ids: [0; 28], in_cell: 0, count: 0 }),
            members: [Bits::NONE; SETS],
            member: [[0; 16]; SETS],
        });
        assert!(net.candidates.len() < 64 * W);
        for id in net.ids() {
            let sets = sets(net.candidate(id));
            net.only[id].0[usize::from(id) / 64] = 1 << (id % 64);
            net.sets[id] = sets.map(|(set, _)| set);
            net.marks[id] = sets.map(|(_, place)| 1 << place);
            for (set, place) in sets {
                net.members[usize::from(set)] |= net.only[id];
                net.member[usize::from(set)][place] = id;
            }
        }
        for id in net.ids() {
            let [cell, block, row, column] = net.sets[id].map(|set| net.within(set) - net.only[id]);
            net.house_rivals[id] = block | row | column;
            net.rivals[id] = cell | block | row | column;
            let rivals = &mut net.ordered[id];
            for (index, group) in [cell, block, row - block, column - block].into_iter().enumerate() {
                for rival in group.iter() {
                    rivals.ids[usize::from(rivals.count)] = rival;
                    rivals.count += 1;
                    rivals.in_cell += u8::from(index == 0);
                }
            }
        }
        net
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.candidates.len() as Id
    }

    pub fn candidate(&self, id: Id) -> Candidate {
        self.candidates[usize::from(id)]
    }

    /// The candidates that pass a test.
    fn select(&self, keep: impl Fn(Cell, Digit) -> bool) -> Bits<W> {
        let mut set = Bits::NONE;
        for (id, candidate) in self.candidates.iter().enumerate() {
            set.0[id / 64] |= u64::from(keep(candidate.cell, candidate.digit)) << (id % 64);
        }
        set
    }

    pub fn state(&self, marked: &MarkedPosition) -> State<W> {
        State {
            alive: self.select(|cell, digit| marked.digits(cell).contains(digit)),
            marks: marked.marks.clone(),
        }
    }

    /// The candidates that are left or placed.
    pub fn possible(&self, marked: &MarkedPosition) -> Bits<W> {
        self.select(|cell, digit| marked.position().digits(cell).contains(digit))
    }

    pub fn named(&self, set: Bits<W>) -> Candidates {
        set.iter().map(|id| self.candidate(id)).collect()
    }

    #[inline(always)]
    pub fn within(&self, set: SetIndex) -> Bits<W> {
        self.members[usize::from(set)]
    }

    #[inline(always)]
    pub fn within_any(&self, sets: &[SetIndex]) -> Bits<W> {
        sets.iter().fold(Bits::NONE, |all, &set| all | self.within(set))
    }

    /// The candidate of the lowest of these marks.
    #[inline(always)]
    pub fn first(&self, set: SetIndex, marks: u16) -> Id {
        self.member[usize::from(set)][marks.trailing_zeros() as usize % 16]
    }

    /// The candidates of two marks.
    #[inline(always)]
    pub fn pair(&self, set: SetIndex, marks: u16) -> [Id; 2] {
        [self.first(set, marks), self.first(set, marks & marks.wrapping_sub(1))]
    }

    #[inline(always)]
    pub fn each(&self, set: SetIndex, marks: u16) -> impl Iterator<Item = Id> + Clone {
        bits(marks).map(move |place| self.member[usize::from(set)][place % 16])
    }

    /// In order, dead ones too.
    #[inline(always)]
    pub fn rivals_in_order(&self, id: Id, one_digit: bool) -> &[Id] {
        let rivals = &self.ordered[id];
        &rivals.ids[if one_digit { rivals.in_cell.into() } else { 0 }..rivals.count.into()]
    }

    /// The first constraint that two rivals share.
    pub fn shared_set(&self, one: Id, other: Id) -> SetIndex {
        let (ones, others) = (self.sets[one], self.sets[other]);
        ones[(0..3).find(|&kind| ones[kind] == others[kind]).unwrap_or(3)]
    }

    /// What a conclusion removes: a false candidate, or the rest of a true one's cell.
    #[inline(always)]
    pub fn removed_by(&self, Literal { id, on }: Literal, alive: Bits<W>) -> Bits<W> {
        if on { (self.rivals[id] - self.house_rivals[id]) & alive } else { self.only[id] }
    }
}
