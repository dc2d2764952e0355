//! The own potential of every small set of digits, without counting combinations.
//!
//! A candidate is safe as soon as one combination allows it, and one combination allows dozens. The
//! solution is the first. Most others come cheaply, by adding one template to a combination that was
//! found for a subset. For each candidate still in doubt we then search for one.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::Templates;
use super::budget::{Budget, GaveUp};
use super::filling::{Filling, MOST_DIGITS};
use super::template_index::{Choice, Index, bits};
use crate::grid::{Candidates, Cells, Digit, Digits, Position};

/// What needs all the digits of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnPotential {
    pub digits: Digits,
    /// Not empty.
    pub own: Candidates,
    /// The potential of its subsets.
    pub inherited: Candidates,
}

/// A position, ready for the search of its digit sets.
#[derive(Debug)]
pub struct Potentials {
    position: Position,
    solution: Candidates,
    indexed: Indexed,
    /// The combinations that showed something to be safe, and where those of each set are.
    combinations: Vec<Combination>,
    of_set: Vec<Range<usize>>,
}

/// The place of a template in the index, for each digit of some set.
type Combination = [u16; 9];

/// By the most templates that a digit has.
#[derive(Debug)]
enum Indexed {
    UpTo128(Box<Index<2>>),
    UpTo256(Box<Index<4>>),
    UpTo1024(Box<Index<16>>),
    No,
}

impl Potentials {
    /// `solution` is any solution of the position.
    pub fn new(position: &Position, templates: &Templates, solution: Candidates) -> Self {
        let most = Digit::all().map(|digit| templates.of(digit).len()).max().unwrap_or(0);
        let indexed = match (position.open().len(), most) {
            (..=64, ..=128) => Indexed::UpTo128(Index::new(position, templates, &solution)),
            (..=64, ..=256) => Indexed::UpTo256(Index::new(position, templates, &solution)),
            (..=64, ..=1024) => Indexed::UpTo1024(Index::new(position, templates, &solution)),
            _ => Indexed::No,
        };
        Self {
            position: position.clone(),
            solution,
            indexed,
            combinations: Vec::new(),
            of_set: vec![0..0; 512],
        }
    }

    /// Adds to `found`, which has the smaller sets, the sets of `size` digits that have an own potential.
    pub fn add(
        &mut self,
        size: usize,
        found: &mut Vec<OwnPotential>,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let smaller = found.len();
        for digits in Digits::of_size(size) {
            let subsets = found[..smaller].iter().filter(|subset| subset.digits.is_subset(digits));
            let inherited: Candidates = subsets.map(|subset| subset.own).collect();
            let first = self.combinations.len();
            let known = (&mut self.combinations, &self.of_set[..]);
            let own = match &self.indexed {
                Indexed::UpTo128(index) => by_templates(index, digits, &inherited, known, budget),
                Indexed::UpTo256(index) => by_templates(index, digits, &inherited, known, budget),
                Indexed::UpTo1024(index) => by_templates(index, digits, &inherited, known, budget),
                Indexed::No => self.by_fillings(digits, &inherited, budget),
            }?;
            self.of_set[usize::from(digits.0)] = first..self.combinations.len();
            found.extend((!own.is_empty()).then_some(OwnPotential { digits, own, inherited }));
        }
        Ok(())
    }

    /// With so much freedom, placing one candidate at a time finds a combination at once.
    fn by_fillings(
        &self,
        digits: Digits,
        inherited: &Candidates,
        budget: &mut Budget,
    ) -> Result<Candidates, GaveUp> {
        let filled: Cells = digits.iter().map(|digit| self.solution[digit]).collect();
        let allowed =
            Candidates::from_fn(|digit| if digits.contains(digit) { self.solution[digit] } else { !filled });
        let start = Filling::new(&self.position, digits);
        let doubtful = self.position.candidates() - allowed - *inherited;
        start.removed(start.unmet(), &Candidates::default(), doubtful, budget)
    }
}

/// The digits that have yet to get a template, and those that each may still get.
#[derive(Clone, Copy)]
struct Left<const W: usize> {
    count: usize,
    digits: [usize; MOST_DIGITS],
    choices: [Choice<W>; MOST_DIGITS],
}

struct Hunt<'a, const W: usize> {
    index: &'a Index<W>,
    /// The cells that hold only the set's digits.
    must_fill: u64,
    /// For each digit of the set, the cells where no combination so far has put it.
    unused: [u64; 9],
    /// The cells that have another digit, and that no combination so far has left to it.
    unspared: u64,
    /// The combination at hand, and those to keep.
    chosen: Combination,
    kept: &'a mut Vec<Combination>,
    budget: &'a mut Budget,
}

/// The candidates that no combination of the digits allows, but for `inherited`, which none allows.
/// It draws on the combinations that were kept for subsets, and keeps those that it finds.
fn by_templates<const W: usize>(
    index: &Index<W>,
    digits: Digits,
    inherited: &Candidates,
    (kept, of_set): (&mut Vec<Combination>, &[Range<usize>]),
    budget: &mut Budget,
) -> Result<Candidates, GaveUp> {
    let mut hunt = Hunt { index, must_fill: 0, unused: [0; 9], unspared: 0, chosen: [0; 9], kept, budget };
    let mut start =
        Left { count: digits.len(), digits: [0; MOST_DIGITS], choices: [Choice::NONE; MOST_DIGITS] };
    let (mut filled, mut others, mut doubtful) = (0, 0, [0; 9]);
    for (at, digit) in digits.iter().enumerate() {
        let (gone, digit) = (index.word(inherited[digit]), digit.index());
        start.digits[at] = digit;
        start.choices[at] = index.avoiding(index.all[digit], digit, gone);
        hunt.unused[digit] = index.places[digit] & !index.solution[digit] & !gone;
        filled |= index.solution[digit];
    }
    for digit in !digits {
        doubtful[digit.index()] = index.places[digit.index()] & filled & !index.word(inherited[digit]);
        hunt.unspared |= doubtful[digit.index()];
        others |= index.places[digit.index()];
    }
    // The solution fills them all.
    hunt.must_fill = filled & !others;

    dispatch!(crate::simd::level(), simd => hunt.extend(simd, digits, of_set));
    let mut removed = Candidates::default();
    for (at, digit) in digits.iter().enumerate() {
        while let Some(cell) = bits(hunt.unused[digit.index()]).next() {
            let (mut left, through) = (start.sparing(index, cell), index.through(cell, digit.index()));
            left.choices[at] = start.choices[at].and(through);
            if !hunt.combines(&mut left)? {
                removed[digit].insert(index.cell(cell));
                start.choices[at] = start.choices[at].without(through);
            }
            hunt.unused[digit.index()] &= !(1 << cell);
        }
    }
    while let Some(cell) = bits(hunt.unspared).next() {
        if !hunt.combines(&mut start.sparing(index, cell))? {
            for digit in (!digits).filter(|digit| doubtful[digit.index()] >> cell & 1 == 1) {
                removed[digit].insert(index.cell(cell));
            }
        }
        hunt.unspared &= !(1 << cell);
    }
    Ok(removed)
}

impl<const W: usize> Left<W> {
    #[inline(always)]
    fn sparing(mut self, index: &Index<W>, cell: usize) -> Self {
        for at in 0..self.count {
            self.choices[at] = self.choices[at].without(index.through(cell, self.digits[at]));
        }
        self
    }
}

impl<const W: usize> Hunt<'_, W> {
    /// Adds each digit in turn to those combinations of the others that would show something new.
    #[simd]
    fn extend<S: Simd>(&mut self, _: S, digits: Digits, of_set: &[Range<usize>]) {
        let index = self.index;
        for digit in digits {
            let (others, digit) = (digits.without(digit).0, digit.index());
            for at in of_set[usize::from(others)].clone() {
                self.chosen = self.kept[at];
                let (mut filled, mut shown) = (0, 0);
                for other in bits(others.into()) {
                    let template = index.template(self.chosen[other]);
                    filled |= template;
                    shown |= self.unused[other] & template;
                }
                if shown == 0 {
                    continue;
                }
                let apart = |choices, other: usize| index.apart(choices, digit, self.chosen[other]);
                if self.last(digit, bits(others.into()).fold(index.all[digit], apart), filled) {
                    for other in bits(others.into()) {
                        self.unused[other] &= !index.template(self.chosen[other]);
                    }
                    self.kept.push(self.chosen);
                }
            }
        }
    }

    /// Whether the digits have a combination. What it allows is struck off the lists.
    fn combines(&mut self, left: &mut Left<W>) -> Result<bool, GaveUp> {
        let found = dispatch!(crate::simd::level(), simd => self.complete(simd, left, 0))?;
        self.kept.extend(found.then_some(self.chosen));
        Ok(found)
    }

    /// The same, where other digits have `filled` some cells.
    #[inline(always)]
    fn complete<S: Simd>(&mut self, simd: S, left: &mut Left<W>, filled: u64) -> Result<bool, GaveUp> {
        match left.count {
            1 => Ok(self.last(left.digits[0], left.choices[0], filled)),
            _ => self.branch(simd, left, filled),
        }
    }

    /// Gives the last digit a template that fills what the others leave, if it has one.
    #[inline(always)]
    fn last(&mut self, digit: usize, choices: Choice<W>, filled: u64) -> bool {
        let mut choices = self.index.covering(choices, digit, self.must_fill & !filled);
        let Some(number) = choices.pop() else { return false };
        self.chosen[digit] = self.index.place(digit, number);
        let template = self.index.template(self.chosen[digit]);
        self.unused[digit] &= !template;
        self.unspared &= filled | template;
        true
    }

    /// Tries the templates of the digit that has the fewest.
    #[simd]
    fn branch<S: Simd>(&mut self, simd: S, left: &mut Left<W>, filled: u64) -> Result<bool, GaveUp> {
        let (index, unfilled) = (self.index, self.must_fill & !filled);
        let (mut once, mut twice) = (0, 0);
        for &digit in &left.digits[..left.count] {
            twice |= once & index.places[digit];
            once |= index.places[digit];
        }
        let mut fewest = usize::MAX;
        for at in 0..left.count {
            let digit = left.digits[at];
            left.choices[at] =
                index.covering(left.choices[at], digit, unfilled & index.places[digit] & !twice);
            fewest = fewest.min(8 * left.choices[at].len() + at);
        }
        if fewest / 8 == 0 || unfilled & !once != 0 {
            return Ok(false);
        }
        let (next, count) = (fewest % 8, left.count - 1);
        let (digit, mut choices) = (left.digits[next], left.choices[next]);
        (left.digits[next], left.choices[next]) = (left.digits[count], left.choices[count]);
        let mut rest = Left { count, digits: left.digits, choices: [Choice::NONE; MOST_DIGITS] };
        while let Some(number) = choices.pop() {
            self.budget.step()?;
            let (place, mut is_dead) = (index.place(digit, number), false);
            rest.digits = left.digits;
            for at in 0..count {
                rest.choices[at] = index.apart(left.choices[at], left.digits[at], place);
                is_dead |= (count > 1) & rest.choices[at].is_empty();
            }
            if !is_dead && self.complete(simd, &mut rest, filled | index.template(place))? {
                self.unused[digit] &= !index.template(place);
                self.chosen[digit] = place;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
