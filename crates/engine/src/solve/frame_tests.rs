//! Own potentials, placements and unfillable sets against their plain twins.

use std::collections::HashSet;
use std::ops::ControlFlow;

use fastrand::Rng;

use super::*;
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, Morph, Outline, Position, Puzzle, Set};
use crate::testing;

fn budget() -> Budget {
    Budget::default()
}

fn check_potentials(position: &Position, largest: usize) -> usize {
    let (templates, mut found) = (Templates::new(position), Vec::new());
    let solution = solutions(position, 1).examples[0].unwrap().givens().collect();
    let mut potentials = Potentials::new(position, &templates, solution);
    for size in 1..=largest {
        potentials.add(size, &mut found, &mut budget()).unwrap();
        for digits in Digits::of_size(size) {
            let within = found.iter().filter(|set| set.digits.is_subset(digits));
            let potential: Candidates = within.map(|set| set.own).collect();
            assert_eq!(
                potential,
                floors(position, &templates, digits, &Default::default()).unwrap().potential,
                "{digits} {position}"
            );
        }
    }
    assert!(found.iter().all(|set| (set.own & set.inherited).is_empty()));
    found.len()
}

#[test]
fn own_potentials_add_up_to_what_counting_combinations_gives() {
    let hard: usize = testing::examples(3).take(3).map(|unique| check_potentials(unique.position(), 4)).sum();
    let easy: usize =
        testing::unsolved_puzzles(3).take(8).map(|unique| check_potentials(unique.position(), 5)).sum();
    assert!(hard > 3 && easy > 100, "{hard} {easy}");
}

#[test]
fn each_width_of_the_index_gets_the_same() {
    let (mut random, mut widths) = (Rng::with_seed(4), HashSet::new());
    for unique in testing::examples(4) {
        // Without a clue or two, some digit has hundreds of templates.
        let mut puzzle = *unique.puzzle();
        let lost = random.choose_multiple(puzzle.clues().iter(), widths.len() % 3);
        lost.into_iter().for_each(|cell| puzzle.set(cell, None));
        let position = basics(&Position::new(&puzzle)).unwrap();
        let templates = Templates::new(&position);
        let most = Digit::all().map(|digit| templates.of(digit).len()).max().unwrap();
        if position.open().len() <= 64 && widths.insert([128, 256, 1024].partition_point(|&room| room < most))
        {
            check_potentials(&position, 3);
        }
    }
    assert!(widths.is_superset(&[0, 1, 2].into()), "{widths:?}");
}

#[test]
fn a_position_of_over_64_open_cells_gets_the_same() {
    let unique = testing::unsolved_puzzles(4).next().unwrap();
    // The last digit of a cell does not count as placed while a peer has it.
    let mut marks = std::array::from_fn(|index| unique.position().digits(Cell::from_index(index)));
    for cell in Cell::all().step_by(2) {
        marks[cell.index()] |=
            Digits::from_iter(unique.solution().get(Cell::from_index((cell.index() + 1) % 81)));
    }
    let position = Position::from_marks(&marks);
    assert!(position.open().len() > 64 && check_potentials(&position, 3) > 0);
}

fn morphed(outline: Outline, morph: &Morph) -> Outline {
    let cells = |cells: Cells| cells.iter().map(|cell| morph.cell(cell)).collect::<Cells>();
    let house = |house: House| House::all().find(|image| image.cells() == cells(house.cells())).unwrap();
    Outline { houses: outline.houses.iter().map(house).collect(), cells: cells(outline.cells) }
}

/// All its morphs, by applying a few that generate the rest.
fn orbit(outline: Outline) -> HashSet<Outline> {
    let orders = [
        [1, 0, 2, 3, 4, 5, 6, 7, 8],
        [1, 2, 0, 3, 4, 5, 6, 7, 8],
        [3, 4, 5, 0, 1, 2, 6, 7, 8],
        [3, 4, 5, 6, 7, 8, 0, 1, 2],
    ];
    let mut morphs = orders.map(|rows| Morph { rows, ..Morph::IDENTITY }).to_vec();
    morphs.push(Morph { transpose: true, ..Morph::IDENTITY });
    let (mut all, mut waiting) = (HashSet::from([outline]), vec![outline]);
    while let Some(outline) = waiting.pop() {
        waiting.extend(morphs.iter().map(|morph| morphed(outline, morph)).filter(|&image| all.insert(image)));
    }
    all
}

#[test]
fn the_placements_are_the_morphs_that_fit_and_all_have_one_canonical_form() {
    let mut random = Rng::with_seed(5);
    for round in 0..40 {
        let outline = Outline {
            houses: (0..round % 4).map(|_| House::all().nth(random.usize(..27)).unwrap()).collect(),
            cells: (0..random.usize(..=3 - round % 4 / 2 * 2) + usize::from(round % 4 == 0))
                .map(|_| Cell::at(random.usize(..5), random.usize(..5)))
                .collect(),
        };
        let within = Outline {
            houses: !Set(random.u32(..) & random.u32(..)),
            cells: Cells::ALL & Set(random.u128(..)),
        };
        let mut placed = HashSet::new();
        let _ = Placements::new(outline).each(within, &mut budget(), &mut |outline, _| {
            placed.insert(outline);
            Ok(ControlFlow::Continue(()))
        });
        let (mut all, canonical) = (orbit(outline), outline.canonical());
        assert!(all.contains(&canonical) && all.iter().take(20).all(|image| image.canonical() == canonical));
        all.retain(|image| image.is_subset(within));
        assert_eq!(placed, all, "{outline}");
    }
}

#[test]
fn the_unfillable_sets_are_those_that_trying_every_subset_gives() {
    let (mut random, mut total) = (Rng::with_seed(6), 0);
    let tridagon: Cells = "r1c14 r2c25 r3c36 r4c16 r5c25 r6c34".parse().unwrap();
    let mut position = Position::new(&Puzzle::EMPTY);
    Cell::all().for_each(|cell| position.restrict(cell, Set(random.u16(..) & random.u16(..) & 0o777 | 7)));
    for (round, size) in [3, 3, 3, 2, 2, 2].into_iter().enumerate() {
        let start = if size == 3 { tridagon } else { Cells::none() };
        let more =
            (0..if size == 3 { 2 } else { 12 }).map(|_| Cell::at(random.usize(..6), random.usize(..6)));
        let (region, digits, most) = (start | more.collect(), Set((1 << size) - 1), [99, 22, 18][round % 3]);
        let guardians = |cells| position.candidates_among(!digits, cells).len();
        let is_expected = |&cells: &Cells| {
            House::all().all(|house| (house.cells() & cells).len() <= size)
                && guardians(cells) <= most
                && Colouring::is_minimal_unfillable(cells, size, &mut budget()).unwrap()
        };
        let expected: Vec<Cells> = region.subsets().filter(is_expected).collect();
        let fewest_cells =
            expected.iter().map(|cells| cells.len()).min().filter(|_| round % 2 == 0).unwrap_or(1);
        let search = |meeting| {
            let (scope, mut found) =
                (Scope { regions: &[region, region], fewest_cells, missing: 0, meeting }, Vec::new());
            let _ = each_unfillable(&position, digits, scope, most, &mut budget(), &mut |cells, count| {
                found.push((cells.0, count));
                ControlFlow::Continue(most)
            });
            found
        };
        let mut found = search(Cells::ALL);
        for cell in region {
            let having = found.iter().filter(|&&(cells, _)| Set::<Cell>(cells).contains(cell));
            assert!(having.eq(&search(Cells::of(cell))), "{cell}");
        }
        found.sort_unstable();
        assert_eq!(found, expected.iter().map(|&cells| (cells.0, guardians(cells))).collect::<Vec<_>>());
        total += found.len();
    }
    assert!(total > 5, "{total}");
}

/// Sets for four digits are too large to try every subset, so one is made by shrinking a random set.
#[test]
fn a_minimal_unfillable_set_of_four_digits_is_found() {
    let (mut random, position) = (Rng::with_seed(7), Position::new(&Puzzle::EMPTY));
    let is_unfillable = |cells| Colouring::of(cells, 4, &mut budget()).unwrap().is_none();
    let crowd = |_| {
        let mut order: Vec<Cell> = Cell::all().collect();
        random.shuffle(&mut order);
        let has_room =
            |cells: Cells, cell: Cell| cell.houses().iter().all(|house| (house.cells() & cells).len() < 4);
        order
            .into_iter()
            .fold(Cells::none(), |cells, cell| if has_room(cells, cell) { cells.with(cell) } else { cells })
    };
    let shrink = |cells: Cells| {
        cells.iter().fold(cells, |left, cell| {
            Some(left - Cells::of(cell)).filter(|&fewer| is_unfillable(fewer)).unwrap_or(left)
        })
    };
    let unfillable = (0..2000).map(crowd).filter(|&cells| is_unfillable(cells));
    let smallest = unfillable.take(50).map(shrink).min_by_key(|cells| cells.len()).unwrap();
    let (scope, mut found) = (Scope { regions: &[smallest], ..Scope::ANYWHERE }, Vec::new());
    let mut keep = |cells, _| {
        found.push(cells);
        ControlFlow::Continue(999)
    };
    let _ = each_unfillable(&position, Set(0b1111), scope, 999, &mut budget(), &mut keep).unwrap();
    assert_eq!(found, [smallest]);
}
