//! Bases, locked digits and the wider exocets against their definitions, searched by brute force.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::base::Base;
use super::junior;
use crate::grid::{Candidates, Cell, Cells, Digit, Digits, House, Morph, Position};
use crate::patterns::{Context, Evidence, Family, Finding, findings, survey};
use crate::testing;
use crate::verify::{Verifier, plain};

/// Its name, its base, its targets in order, and its eliminations.
type Described = (&'static str, Cells, Vec<u128>, Candidates);

fn sorted(targets: impl IntoIterator<Item = Cells>) -> Vec<u128> {
    let mut targets: Vec<u128> = targets.into_iter().map(|cells| cells.0).collect();
    targets.sort_unstable();
    targets
}

/// Every two or three open cells of a house, with each set of one digit fewer that is confined to them.
fn groups(position: &Position) -> HashSet<(Cells, Digits)> {
    let mut groups = HashSet::new();
    for house in House::all() {
        for cells in (house.cells() & position.open()).subsets().filter(|cells| matches!(cells.len(), 2 | 3))
        {
            let confined =
                Digits::ALL.filter(|digit| (position.places(digit) & house.cells()).is_subset(cells));
            groups.extend(
                confined
                    .subsets()
                    .filter(|locked| locked.len() + 1 == cells.len())
                    .map(|locked| (cells, locked)),
            );
        }
    }
    groups
}

fn by_definition(position: &Position, twins: &[(Cells, Vec<u128>)]) -> HashSet<Described> {
    let templates: Vec<_> = Digit::all().map(|digit| plain::templates(position, digit)).collect();
    let (groups, mut all) = (groups(position), HashSet::new());
    let pairs = position.open().pairs().filter(|[one, other]| one.sees(*other)).map(Cells::from_iter);
    for base in position.open().iter().map(Cells::of).chain(pairs) {
        let digits = position.digits_in(base);
        let through: Vec<_> = digits
            .iter()
            .flat_map(|digit| &templates[digit.index()])
            .filter(|cells| cells.meets(base))
            .collect();
        let holds = |cells: Cells| through.iter().all(|template| template.meets(cells));
        let unseen = position.open() - base - base.iter().map(Cell::peers).collect();
        let mut targets: Vec<_> = unseen.iter().map(|cell| (Cells::of(cell), Digits::none())).collect();
        let name = match (base.len(), digits.len()) {
            (1, _) => {
                let lost = |&(cells, _): &(Cells, _)| {
                    ("short_exocet", base, vec![cells.0], position.candidates_among(!digits, cells))
                };
                all.extend(targets.iter().filter(|target| holds(target.0)).map(lost));
                continue;
            }
            (_, 2) => "short_exocet",
            (_, 5) => "wide_exocet",
            (_, 3 | 4) => "grouped_exocet",
            _ => continue,
        };
        if name == "grouped_exocet" {
            targets
                .extend(groups.iter().filter(|(cells, locked)| !cells.meets(base) && !locked.meets(digits)));
        }
        for (index, &one) in targets.iter().enumerate() {
            for &other in
                targets[..index].iter().filter(|other| !other.0.meets(one.0) && holds(one.0 | other.0))
            {
                let (cells, layout) = (one.0 | other.0, (base, sorted([one.0, other.0])));
                if name == "grouped_exocet" && (cells.len() == 2 || twins.contains(&layout)) {
                    continue;
                }
                let mut lost = Candidates::default();
                for (own, locked) in [one, other] {
                    lost |= position.candidates_among(!(digits | locked), own);
                    lost |= position.candidates_among(digits, own.filter(|cell| holds(cells.without(cell))));
                }
                if digits.len() == 2 {
                    lost |= position.candidates_among(digits, cells.common_peers());
                }
                all.insert((name, base, layout.1, lost));
            }
        }
    }
    all.retain(|(.., lost)| !lost.is_empty());
    all
}

#[test]
fn the_wider_exocets_are_those_of_the_definitions_and_each_verifies() {
    let (mut seen, family) = (HashSet::new(), [Family::MoreExocets]);
    let wide = "..5..7..8.1..2.4..9..8.......6..53.4.3..4..2.......1....8..6....2..3...17..9.....";
    let wide = crate::solve::unique(&wide.parse().unwrap()).unwrap();
    let puzzles = testing::examples(3).take(5).chain(testing::unsolved_puzzles(3).take(14)).chain([wide]);
    for (unique, seed) in puzzles.zip(0..) {
        let (context, verifier) = (Context::new(&unique), Verifier::of_puzzle(unique.puzzle()).unwrap());
        let (mut twins, mut found, mut flags) =
            (Vec::new(), Vec::new(), HashSet::<crate::patterns::Flag>::new());
        let _ = findings(&context, &[Family::Exocet, Family::MoreExocets], |finding| {
            let Finding { evidence, eliminations } = &finding;
            match evidence {
                Evidence::TwinExocet(twin) => {
                    twins.push((twin.base, sorted(twin.targets.map(|target| target.cells))))
                }
                Evidence::ShortExocet(exocet)
                | Evidence::WideExocet(exocet)
                | Evidence::GroupedExocet(exocet) => {
                    let targets = sorted(exocet.targets.iter().map(|target| target.cells));
                    found.push((finding.pattern(), exocet.base, targets, *eliminations));
                }
                _ => {}
            }
            if evidence.family() == Family::MoreExocets {
                assert_eq!(verifier.check(&finding), Ok(()), "{} {finding:?}", unique.puzzle());
                assert!(unique.solution().givens().all(|given| !eliminations.contains(given)));
                flags.extend(evidence.flags());
                seen.insert(finding.pattern());
            }
            ControlFlow::Continue(())
        });
        let expected = by_definition(unique.position(), &twins);
        assert_eq!(
            (found.len(), found.into_iter().collect()),
            (expected.len(), expected),
            "{}",
            unique.puzzle()
        );
        let morphed = crate::solve::unique(&Morph::random(seed).puzzle(unique.puzzle())).unwrap();
        let surveyed = survey(&Context::new(&morphed), &family);
        for flag in Family::MoreExocets.flags() {
            assert_eq!(surveyed.flag(flag), Some(flags.contains(&flag)), "{flag} {}", unique.puzzle());
        }
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

#[test]
fn bases_and_locked_digits_are_those_of_the_definitions() {
    let (mut bases, mut twins) = (0, 0);
    for unique in testing::examples(12).chain(testing::unsolved_puzzles(12).take(40)) {
        let position = unique.position();
        for sizes in [2..=2, 3..=4, 5..=5] {
            let fits = |&[one, other]: &[Cell; 2]| {
                one.sees(other) && sizes.contains(&(position.digits(one) | position.digits(other)).len())
            };
            let expected: Vec<_> = position.open().pairs().filter(fits).collect();
            assert!(Base::all(position, sizes).iter().map(|base| base.ends).eq(expected.iter().copied()));
            bases += expected.len();
        }
        let solved = |cells: Cells| !cells.is_subset(position.open());
        for base in Base::all(position, 3..=4) {
            let with_digits = position.places_of_any(base.digits);
            for (line, beside) in House::all().take(18).flat_map(|line| (0..9).map(move |at| (line, at))) {
                let third = line.members()[beside];
                let pair = (line.cells() & House::block(third.block()).cells()).without(third);
                if solved(pair) || !pair.is_subset(with_digits) {
                    continue;
                }
                let is_locked = |digit| {
                    let places = |house: House| position.places(digit) & house.cells();
                    places(line).is_subset(pair) || places(House::block(third.block())).is_subset(pair)
                };
                let expected = (position.digits_in(pair) - base.digits).filter(is_locked).first();
                let target = junior::target_in(position, &base, with_digits, line, beside);
                assert_eq!(target.map(|target| target.locked), expected.map(Some));
                twins += usize::from(expected.is_some());
            }
        }
    }
    assert!(bases > 1000 && twins > 1000, "{bases} {twins}");
}
