//! A position's templates, numbered so that choosing among them takes a few operations on words.

use std::ops::{BitAnd, BitOr};

use super::Templates;
use crate::grid::{Candidates, Cell, Cells, Digit, Position};

/// Some of a digit's templates, a bit for each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice<const W: usize>([u64; W]);

impl<const W: usize> Choice<W> {
    pub const NONE: Self = Self([0; W]);
    const ANY: Self = Self([!0; W]);

    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..W {
            self.0[word] = join(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        self.zip(other, u64::bitand)
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        self.zip(other, |own, other| own & !other)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, u64::bitor) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Takes out the lowest number. Which word has it is a toss-up, so that is found without a branch.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        if W > 4 {
            let word = self.0.iter().position(|&word| word != 0)?;
            let number = 64 * word + self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            return Some(number);
        }
        let (mut number, mut none_yet) = (0, true);
        for word in &mut self.0 {
            let bits = *word;
            number += usize::from(none_yet) * bits.trailing_zeros() as usize;
            *word &= bits.wrapping_sub(none_yet.into());
            none_yet &= bits == 0;
        }
        (!none_yet).then_some(number)
    }
}

/// The places of a word's set bits, rising.
#[inline(always)]
pub(crate) fn bits(mut rest: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// For at most 64 open cells, so that a set of them is one word, and `64 * W` templates of a digit.
#[derive(Debug)]
pub(super) struct Index<const W: usize> {
    open: Cells,
    cells: Vec<Cell>,
    numbers: [u8; 81],
    pub places: [u64; 9],
    pub solution: [u64; 9],
    pub all: [Choice<W>; 9],
    /// Digit after digit, from these starts.
    templates: Vec<u64>,
    starts: [u16; 9],
    /// For each cell, the templates that pass through it. All pass through the 65th.
    through: [[Choice<W>; 9]; 65],
    /// For each template, those that share a cell with it. Empty unless [`Self::LISTS_MEETING`].
    meeting: Vec<[Choice<W>; 9]>,
}

impl<const W: usize> Index<W> {
    /// With more templates, making the list would take longer than the search.
    const LISTS_MEETING: bool = W <= 4;

    pub fn new(position: &Position, templates: &Templates, solution: &Candidates) -> Box<Self> {
        let open = position.open();
        let mut index = Box::new(Self {
            open,
            cells: open.iter().collect(),
            numbers: [0; 81],
            places: [0; 9],
            solution: [0; 9],
            all: [Choice::NONE; 9],
            templates: Vec::new(),
            starts: [0; 9],
            through: [[Choice::NONE; 9]; 65],
            meeting: Vec::new(),
        });
        (0..).zip(open).for_each(|(number, cell)| index.numbers[cell.index()] = number);
        index.through[64] = [Choice::ANY; 9];
        for (at, digit) in Digit::all().enumerate() {
            index.places[at] = index.word(position.places(digit));
            index.solution[at] = index.word(solution[digit]);
            index.starts[at] = index.templates.len() as u16;
            for (number, &template) in templates.of(digit).iter().enumerate() {
                let (template, word, bit) = (index.word(template), number / 64, 1 << (number % 64));
                index.templates.push(template);
                index.all[at].0[word] |= bit;
                bits(template).for_each(|cell| index.through[cell][at].0[word] |= bit);
            }
        }
        if Self::LISTS_MEETING {
            let meeting = |&template: &u64| {
                let mut meeting = [Choice::NONE; 9];
                for cell in bits(template) {
                    for (meeting, &through) in meeting.iter_mut().zip(&index.through[cell]) {
                        *meeting = meeting.zip(through, u64::bitor);
                    }
                }
                meeting
            };
            index.meeting = index.templates.iter().map(meeting).collect();
        }
        index
    }

    /// The open ones among some cells.
    #[inline(always)]
    pub fn word(&self, cells: Cells) -> u64 {
        (cells & self.open).iter().fold(0, |word, cell| word | 1 << self.numbers[cell.index()])
    }

    pub fn cell(&self, number: usize) -> Cell {
        self.cells[number]
    }

    /// Where a digit's template of this number stands among those of all digits.
    #[inline(always)]
    pub fn place(&self, digit: usize, number: usize) -> u16 {
        self.starts[digit] + number as u16
    }

    #[inline(always)]
    pub fn template(&self, place: u16) -> u64 {
        self.templates[usize::from(place)]
    }

    #[inline(always)]
    pub fn through(&self, cell: usize, digit: usize) -> Choice<W> {
        self.through[cell][digit]
    }

    /// Those of a digit's `choices` that have none of the cells.
    #[inline(always)]
    pub fn avoiding(&self, choices: Choice<W>, digit: usize, cells: u64) -> Choice<W> {
        bits(cells).fold(choices, |choices, cell| choices.without(self.through(cell, digit)))
    }

    /// Those that have all the cells. There are seldom over two, and two are done without a branch.
    #[inline(always)]
    pub fn covering(&self, mut choices: Choice<W>, digit: usize, mut cells: u64) -> Choice<W> {
        loop {
            for _ in 0..2 {
                choices = choices.and(self.through(cells.trailing_zeros() as usize, digit));
                cells &= cells.wrapping_sub(1);
            }
            if cells == 0 {
                return choices;
            }
        }
    }

    /// Those that share no cell with the template at this place.
    #[inline(always)]
    pub fn apart(&self, choices: Choice<W>, digit: usize, place: u16) -> Choice<W> {
        if Self::LISTS_MEETING {
            choices.without(self.meeting[usize::from(place)][digit])
        } else {
            self.avoiding(choices, digit, self.template(place))
        }
    }
}
