//! The engine against the definitions, written out plainly.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use super::fields::Fields;
use super::guardians::Guardians;
use super::*;
use crate::grid::{Candidate, Candidates, Cell, Constraint, Digit, Digits, House, Morph};
use crate::solve::{Unique, te_depth, unique};
use crate::testing;

pub(super) static VARIABLES: LazyLock<Vec<Constraint>> = LazyLock::new(|| {
    let of_houses =
        House::all().flat_map(|house| Digit::all().map(move |digit| Constraint::House(house, digit)));
    Cell::all().map(Constraint::Cell).chain(of_houses).collect()
});

/// A variable's first candidate, and whether it has no other.
fn first(position: &Position, variable: Constraint) -> Option<(Candidate, bool)> {
    Some(match variable {
        Constraint::Cell(cell) => {
            let digits = position.digits(cell);
            (Candidate { cell, digit: digits.first()? }, digits.len() == 1)
        }
        Constraint::House(house, digit) => {
            let cells = position.places(digit) & house.cells();
            (Candidate { cell: cells.first()?, digit }, cells.len() == 1)
        }
    })
}

/// `None` if some variable has no candidate.
fn singles(position: &Position) -> Option<BTreeSet<Candidate>> {
    let mut singles = BTreeSet::new();
    for &variable in VARIABLES.iter() {
        let (candidate, is_alone) = first(position, variable)?;
        singles.extend((is_alone && position.open().contains(candidate.cell)).then_some(candidate));
    }
    Some(singles)
}

fn with(position: &Position, candidate: Candidate) -> Position {
    let mut next = position.clone();
    next.place(candidate);
    next
}

/// Whether so many singles or fewer, tried in every order, leave some variable empty.
fn fails_within(position: &Position, count: usize) -> bool {
    singles(position).is_none_or(|singles| {
        count > 0 && singles.into_iter().any(|single| fails_within(&with(position, single), count - 1))
    })
}

/// All that braids up to `length` do under so many assumptions. `None` is a contradiction.
fn plain(mut position: Position, nesting: usize, length: usize) -> Option<Position> {
    if nesting > 0 {
        position = plain(position, nesting - 1, length)?;
    }
    loop {
        let before = position.clone();
        for candidate in before.candidates().iter() {
            while let Some(&single) = singles(&position)?.first() {
                position.place(single);
            }
            let fails = |trial| match nesting {
                0 => fails_within(&trial, length - 1),
                _ => plain(trial, nesting - 1, length).is_none(),
            };
            if position.candidates().contains(candidate) && fails(with(&position, candidate)) {
                position.eliminate(&Candidates::from_iter([candidate]));
            }
        }
        if position == before {
            return singles(&position).map(|_| position);
        }
    }
}

fn plain_length(unique: &Unique, nesting: usize) -> usize {
    let mut position = Position::new(unique.puzzle());
    let solves = |&length: &usize| {
        position = plain(position.clone(), nesting, length).unwrap();
        position.open().is_empty()
    };
    (1..).find(solves).unwrap()
}

/// Compares at every vector width and in some morphs, and returns the rating.
fn compare(puzzle: &Unique) -> usize {
    let nesting = te_depth(puzzle) - 1;
    let expected = plain_length(puzzle, nesting);
    for (seed, level) in [(1, Level::new()), (2, Level::new()), (3, Level::baseline())] {
        let [morph, solution] =
            [puzzle.puzzle(), puzzle.solution()].map(|grid| Morph::random(seed).puzzle(grid));
        let found = least_length(level, &Position::new(&morph), &solution, nesting, Limits::default());
        assert_eq!(found, Ok(expected), "{morph}");
    }
    expected
}

fn rate(unique: &Unique, limits: Limits) -> BraidRating {
    BraidRating::new(&Position::new(unique.puzzle()), unique.solution(), limits)
}

#[test]
fn b_is_that_of_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    // The plain way is too slow here for longer braids.
    let is_short = |unique: &Unique| matches!(rate(unique, Limits::default()).length, Ok(1..=4));
    let puzzles = (0..30).map(|_| testing::puzzle(&mut random)).filter(is_short);
    let ratings: BTreeSet<usize> = puzzles.map(|unique| compare(&unique)).collect();
    assert!(ratings.is_superset(&[1, 2, 3, 4].into()), "{ratings:?}");
}

#[test]
fn bxb_is_that_of_the_definition() {
    // More clues make the plain way quick enough.
    let expand = |example: Unique| unique(&crate::solve::max_expands(&example).next().unwrap()).unwrap();
    let ratings: BTreeSet<usize> =
        testing::examples(1).take(4).map(|example| compare(&expand(example))).collect();
    assert!(ratings.len() > 1, "{ratings:?}");
}

/// The puzzles of a public list that singles do not solve.
fn public(list: &str, lines: Range<usize>) -> Vec<Unique> {
    let text = testing::public_list(list);
    let lines = text.lines().skip(lines.start).take(lines.len());
    lines
        .map(|line| unique(&line[..81].parse().unwrap()).unwrap())
        .filter(|unique| te_depth(unique) > 0)
        .collect()
}

#[test]
#[ignore = "a long check"]
fn public_b_ratings_are_those_of_the_definition() {
    // The plain way takes many times longer for each further step of length.
    let is_short = |unique: &&Unique| matches!(rate(unique, Limits::default()).length, Ok(1..=4));
    public("rated/controlled-bias.txt", 0..300)
        .iter()
        .filter(is_short)
        .for_each(|unique| _ = compare(unique));
}

#[test]
#[ignore = "a long check"]
fn the_definition_refutes_the_published_bxb_that_we_do_not_meet() {
    let [right, wrong] = &public("hardest/eleven-26370.txt", 18_480..18_482)[..] else { panic!() };
    assert_eq!(compare(right), 2);
    // It too is published as 2.
    assert!(!plain(Position::new(wrong.puzzle()), 1, 2).unwrap().open().is_empty());
}

#[test]
#[ignore = "a long check"]
fn a_public_bxbb_is_that_of_the_definition() {
    let puzzles = public("rated/te3-140-bxbb.txt", 0..140).into_iter();
    let candidates = |unique: &Unique| unique.position().candidates().len();
    assert_eq!(compare(&puzzles.min_by_key(candidates).unwrap()), 2);
}

#[test]
fn braids_leave_what_the_definition_leaves_in_the_wider_packings() {
    let (mut random, mut widths) = (fastrand::Rng::with_seed(8), BTreeSet::new());
    for percent in (2..=10).map(|tenths| 10 * tenths) {
        // Cells of two candidates give braids, and the others fill the words.
        let solution = testing::grid(&mut random);
        let mut marks = [Digits::none(); 81];
        for Candidate { cell, digit } in solution.givens() {
            let other = Digit::from_index((digit.index() + random.usize(1..9)) % 9);
            let chance = if random.u8(..100) < 45 { 0 } else { percent };
            let more = Digit::all().filter(|_| random.u8(..100) < chance);
            marks[cell.index()] = more.chain([digit, other]).collect();
        }
        let position = after_singles(&Position::from_marks(&marks)).unwrap();
        let expected = plain(position.clone(), 0, 3).unwrap().candidates();
        let fields = Fields::new(&position, &Morph::IDENTITY, false);
        let words = fields.words;
        assert_eq!(engine::new(Level::new(), fields, &solution, Limits::default()).left_by(3), expected);
        if expected != position.candidates() {
            widths.insert(words.div_ceil(8).min(4));
        }
    }
    // Puzzles, and so the other tests, fit in the narrowest, of two times eight words.
    assert!(widths.is_superset(&[3, 4].into()), "{widths:?}");
}

/// Whether so many rounds, each of all the singles that there are, leave some variable empty.
fn fails_in_rounds(mut position: Position, rounds: usize) -> bool {
    for _ in 0..rounds {
        let Some(singles) = singles(&position) else { return true };
        for single in singles {
            if !position.digits(single.cell).contains(single.digit) {
                return true;
            }
            position.place(single);
        }
    }
    singles(&position).is_none()
}

#[test]
fn the_sieve_suspects_just_the_candidates_that_fail_in_so_many_rounds() {
    let (mut suspected, mut most) = (0, 0);
    for (unique, index) in testing::unsolved_puzzles(3).take(6).chain(testing::examples(3).take(6)).zip(0..) {
        // Without a clue, some have more candidates than one vector has bits.
        let mut puzzle = *unique.puzzle();
        puzzle.clues().iter().take(index % 3).for_each(|cell| puzzle.set(cell, None));
        let position = after_singles(&Position::new(&puzzle)).unwrap();
        let fields = Fields::new(&position, &Morph::IDENTITY, false);
        let mut sieve = sieve::Sieve::new(&fields);
        let mut all = [0; 12];
        (0..fields.candidates.len()).for_each(|index| all[index / 64] |= 1 << (index % 64));
        most = most.max(fields.candidates.len());
        for (rounds, level) in
            [0, 1, 2, 4, 30].into_iter().zip([Level::new(), Level::baseline()].into_iter().cycle())
        {
            // The first rounds are made afresh, and the later go on from those before.
            if rounds < 2 {
                sieve.begin(level, &all);
            }
            let suspects = sieve.suspects(level, &Guardians::default(), rounds);
            for (index, &candidate) in fields.candidates.iter().enumerate() {
                let fails = fails_in_rounds(with(&position, candidate), rounds);
                assert_eq!(
                    suspects[index / 64] >> (index % 64) & 1 == 1,
                    fails,
                    "{candidate} {rounds} {position}"
                );
                suspected += usize::from(fails);
            }
        }
    }
    assert!(suspected > 100 && most > 256, "{suspected} {most}");
}

#[test]
fn with_groups_the_sieve_leaves_what_braids_of_length_1_leave_under_each_assumption() {
    let (mut outcomes, mut most) = ([0; 2], 0);
    for (unique, index) in testing::unsolved_puzzles(4).take(1).chain(testing::examples(4).take(2)).zip(0..) {
        let (mut puzzle, level) = (*unique.puzzle(), [Level::new(), Level::baseline()][index % 2]);
        puzzle.clues().iter().take(index).for_each(|cell| puzzle.set(cell, None));
        let mut position = plain(Position::new(&puzzle), 0, 1).unwrap();
        let fields = Fields::new(&position, &Morph::IDENTITY, false).with_groups();
        let (mut sieve, mut left) = (sieve::Sieve::new(&fields), fields.all());
        most = most.max(fields.candidates.len());
        // The second time it goes on from the first, in a smaller position.
        for first in 0..2 {
            let refuted = Vec::from_iter(bits::members(sieve.refuted(level, &Guardians::default(), &left)));
            let leaves = fearless_simd::dispatch!(level, simd => sieve.leaves(simd));
            for own in bits::members(left).skip(first).step_by(7) {
                let expected = plain(with(&position, fields.candidate(own)), 0, 1);
                assert_eq!(refuted.contains(&own), expected.is_none(), "{position}");
                outcomes[usize::from(expected.is_some())] += 1;
                let Some(expected) = expected else { continue };
                let is_left = |each: &Candidate| expected.digits(each.cell).contains(each.digit);
                let found = bits::members(leaves[usize::from(own)]).map(|each| fields.candidate(each));
                assert!(found.eq(fields.candidates.iter().copied().filter(is_left)), "{position}");
            }
            let is_wrong = |each: &Candidate| unique.solution().get(each.cell) != Some(each.digit);
            let gone: Candidates = position.candidates().iter().filter(is_wrong).step_by(40).collect();
            position.eliminate(&gone);
            gone.iter()
                .map(|each| usize::from(fields.index(each)))
                .for_each(|own| left[own / 64] &= !(1 << (own % 64)));
        }
    }
    assert!(outcomes.iter().all(|&count| count >= 5) && most > 256, "{outcomes:?} {most}");
}

#[test]
fn a_rating_is_the_same_if_the_depth_is_worked_out_first() {
    let (mut random, mut depths) = (fastrand::Rng::with_seed(2), BTreeSet::new());
    let easy = std::iter::repeat_with(|| testing::puzzle(&mut random)).take(10);
    // Loki, by mith, has depth 3.
    let loki = "57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..";
    for unique in easy.chain(testing::examples(2).take(2)).chain(unique(&loki.parse().unwrap())) {
        let (depth, position) = (te_depth(&unique), Position::new(unique.puzzle()));
        depths.insert(depth);
        for longest in [0, 2, LONGEST] {
            let limits = Limits { longest, ..Limits::default() };
            let expected = BraidRating::at_depth(depth, &position, unique.solution(), limits.clone());
            assert_eq!(rate(&unique, limits), expected, "{position}");
        }
    }
    assert_eq!(depths, [0, 1, 2, 3].into());
}

#[test]
fn past_a_limit_there_is_no_rating() {
    let puzzle = testing::examples(1).next().unwrap();
    let rated = rate(&puzzle, Limits::default());
    let length = rated.length.unwrap();
    assert_eq!(rated.on_scales(), [None, Some(length), Some(0)]);
    assert_eq!(rate(&puzzle, Limits { longest: length, ..Limits::default() }), rated);
    let capped = rate(&puzzle, Limits { longest: length - 1, ..Limits::default() });
    assert_eq!(capped.length, Err(Unrated::TooLong(length - 1)));
    assert_eq!(capped.on_scales(), [None, None, Some(0)]);
    let late =
        Limits { control: crate::Control::default().within(Some(Duration::ZERO)), ..Limits::default() };
    assert_eq!(rate(&puzzle, late).length, Err(Unrated::OutOfTime));
    let control = crate::Control::stoppable();
    control.stop();
    assert_eq!(rate(&puzzle, Limits { control, ..Limits::default() }).length, Err(Unrated::OutOfTime));
}
