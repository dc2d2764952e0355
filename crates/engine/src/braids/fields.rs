//! The candidates, variables and groups of a position, numbered and laid out for [packing](super::packing).

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::bits::ByIndex;
use crate::grid::{Candidate, Cell, Constraint, HouseKind, Morph, Position};

/// A candidate's place in [`Fields::candidates`]. The groups are numbered on from there.
pub(super) type Index = u16;

#[derive(Clone)]
pub(super) struct Fields {
    /// Cell by cell, the cells with the fewest first.
    pub candidates: Vec<Candidate>,
    /// Each candidate's index, by cell and digit.
    indices: [[Index; 9]; 81],
    pub groups: Vec<Group>,
    /// Those with the most candidates first.
    pub fields: Vec<Field>,
    /// The place in `fields` of each variable, by its [`number`].
    places: [u16; 324],
    pub words: usize,
}

/// An open variable.
#[derive(Clone)]
pub(super) struct Field {
    pub variable: Constraint,
    pub members: ArrayVec<Index, 9>,
    /// With groups, the number of members in each mini-line in turn, and their group if they are one.
    pub mini_lines: ArrayVec<(u8, Option<Index>), 3>,
    /// A box is cut into rows. This is a second field for it, which is cut into columns.
    is_second: bool,
    /// The bit at which it begins.
    pub start: usize,
}

/// Two or three candidates of a digit in a mini-line.
#[derive(Clone)]
pub(super) struct Group {
    pub members: ArrayVec<Index, 3>,
    /// The digit in its line and in its box, and their other candidates.
    pub variables: [Constraint; 2],
    pub rest: [ArrayVec<Index, 8>; 2],
}

fn number(variable: Constraint) -> usize {
    match variable {
        Constraint::Cell(cell) => cell.index(),
        Constraint::House(house, digit) => 81 + 9 * house.index() + digit.index(),
    }
}

impl Fields {
    /// Every open variable must have a candidate. Candidates that are otherwise alike are taken in the
    /// order that they have after the morph.
    pub fn new(position: &Position, morph: &Morph, with_groups: bool) -> Self {
        let mut candidates: Vec<Candidate> = position.candidates().iter().collect();
        // Removing one of few is the likeliest to give a single, so those are tried first.
        candidates.sort_by_cached_key(|&each| (position.digits(each.cell).len(), morph.candidate(each)));
        let (mut indices, mut places) = ([[0; 9]; 81], [u16::MAX; 324]);
        (0..)
            .zip(&candidates)
            .for_each(|(index, each)| indices[each.cell.index()][each.digit.index()] = index);
        let mut fields: Vec<Field> = Vec::with_capacity(324);
        // In reading order, the mini-lines of each line and the rows of each box stand together.
        for candidate in position.candidates().iter() {
            for variable in Constraint::around(candidate) {
                let place = &mut places[number(variable)];
                if *place == u16::MAX {
                    *place = fields.len() as u16;
                    let (members, mini_lines) = Default::default();
                    fields.push(Field { variable, members, mini_lines, is_second: false, start: 0 });
                }
                fields[usize::from(*place)]
                    .members
                    .push(indices[candidate.cell.index()][candidate.digit.index()]);
            }
        }
        let mut all = Self { candidates, indices, groups: Vec::new(), fields, places, words: 0 };
        if with_groups {
            all.add_groups();
        }
        all.lay_out();
        all
    }

    /// The same candidates, in the same order. It must have no groups yet.
    pub fn with_groups(&self) -> Self {
        let mut all = self.clone();
        all.add_groups();
        all.lay_out();
        all
    }

    /// Leaves out those that are all of their line or their box, for no chain of length 2 or more needs them.
    fn add_groups(&mut self) {
        let cells: Vec<Cell> = self.candidates.iter().map(|candidate| candidate.cell).collect();
        let house = |member: &Index, kind: HouseKind| cells[usize::from(*member)].houses()[kind as usize];
        let mut group_of = [vec![None; cells.len()], vec![None; cells.len()]];
        let cut = |members: &[Index], across: HouseKind, groups: &[Option<Index>]| {
            let parts = members.chunk_by(|one, other| house(one, across) == house(other, across));
            parts.map(|part| (part.len() as u8, groups[usize::from(part[0])])).collect::<ArrayVec<_, 3>>()
        };
        let kind_of = |field: &Field| match field.variable {
            Constraint::House(house, _) if field.members.len() > 2 => Some(house.kind()),
            _ => None,
        };
        for place in 0..self.fields.len() {
            let line = &self.fields[place];
            let Some(kind @ (HouseKind::Row | HouseKind::Column)) = kind_of(line) else { continue };
            let in_one_box =
                |one: &Index, other: &Index| house(one, HouseKind::Box) == house(other, HouseKind::Box);
            for part in line.members.chunk_by(in_one_box).filter(|part| part.len() > 1) {
                let variables = [line.variable, Constraint::around(self.candidate(part[0]))[3]];
                let rest = variables.map(|variable| {
                    self.members(variable)
                        .iter()
                        .copied()
                        .filter(|member| !part.contains(member))
                        .collect::<ArrayVec<_, 8>>()
                });
                if rest.iter().all(|rest| !rest.is_empty()) {
                    let index = (cells.len() + self.groups.len()) as Index;
                    part.iter()
                        .for_each(|&member| group_of[kind as usize][usize::from(member)] = Some(index));
                    self.groups.push(Group { members: part.iter().copied().collect(), variables, rest });
                }
            }
            self.fields[place].mini_lines = cut(&line.members, HouseKind::Box, &group_of[kind as usize]);
        }
        let mut seconds = Vec::new();
        for field in self.fields.iter_mut().filter(|field| kind_of(field) == Some(HouseKind::Box)) {
            field.mini_lines = cut(&field.members, HouseKind::Row, &group_of[0]);
            if field.members.iter().any(|&member| group_of[1][usize::from(member)].is_some()) {
                let mut members = field.members.clone();
                members.sort_by_key(|member| house(member, HouseKind::Column));
                let mini_lines = cut(&members, HouseKind::Column, &group_of[1]);
                seconds.push(Field { members, mini_lines, is_second: true, ..*field });
            }
        }
        self.fields.extend(seconds);
    }

    /// No field crosses a word. The small ones come last, and fill the gaps.
    fn lay_out(&mut self) {
        self.fields.sort_by_key(|field| Reverse(field.members.len()));
        let mut used = [0; 64];
        for (place, field) in (0..).zip(&mut self.fields) {
            let word = used.iter().position(|used| used + field.members.len() <= 64);
            let word = word.expect("a word holds seven fields, and there are at most 405");
            field.start = 64 * word + used[word];
            used[word] += field.members.len();
            self.places[number(field.variable)] = place;
        }
        self.words = used.iter().filter(|&&used| used > 0).count();
    }

    pub fn all(&self) -> ByIndex {
        std::array::from_fn(|word| {
            u64::MAX.unbounded_shr((64 * (word + 1)).saturating_sub(self.candidates.len()) as u32)
        })
    }

    /// One field for each variable.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.is_second)
    }

    /// The candidates of an open variable.
    pub fn members(&self, variable: Constraint) -> &[Index] {
        &self.fields[usize::from(self.places[number(variable)])].members
    }

    pub fn candidate(&self, index: Index) -> Candidate {
        self.candidates[usize::from(index)]
    }

    pub fn index(&self, Candidate { cell, digit }: Candidate) -> Index {
        self.indices[cell.index()][digit.index()]
    }

    /// The group of an index, unless it is a candidate's.
    #[inline(always)]
    pub fn group(&self, index: Index) -> Option<&Group> {
        self.groups.get(usize::from(index).checked_sub(self.candidates.len())?)
    }
}
