//! Patterns that no known puzzle shows, on positions made for the purpose.

use serde_json::json;
use sudoku_trawl::grid::{Candidates, Cell, Cells, Digits, House, Position, Puzzle};
use sudoku_trawl::patterns::{Context, Evidence, Family, Finding};
use sudoku_trawl::solve::unique;
use sudoku_trawl::verify::Verifier;

use crate::{all_findings, example, read};

fn checked_findings(position: &Position, family: Family) -> Vec<Finding> {
    let findings = all_findings(&Context::of_position(position).unwrap(), &[family]);
    findings.iter().for_each(|finding| Verifier::of_position(position).check(finding).unwrap());
    findings
}

/// Six pivots of a solved grid and nothing else. Of each pair's two true digits, one goes to its
/// box's link and one to its line's, and the pair keeps only the digits of those links.
fn six_box_position(grid: &Puzzle, pivots: Cells) -> Position {
    let mut position = Position::new(&grid.givens().filter(|given| pivots.contains(given.cell)).collect());
    let pairs = || {
        pivots.iter().flat_map(|pivot| {
            pivot.houses().into_iter().take(2).map(move |line| (line, House::block(pivot.block())))
        })
    };
    let cells = |(line, block): (House, House)| (line.cells() & block.cells()) - pivots;
    let mut links = [Digits::none(); 27];
    for pair in pairs() {
        cells(pair)
            .iter()
            .zip([pair.0, pair.1])
            .for_each(|(cell, house)| links[house.index()].insert(grid.get(cell).unwrap()));
    }
    for pair in pairs() {
        cells(pair)
            .iter()
            .for_each(|cell| position.restrict(cell, links[pair.0.index()] | links[pair.1.index()]));
    }
    position
}

#[test]
fn a_six_box_loop_is_found_whichever_way_it_winds() {
    let grid = *unique(&example("easter-monster")).unwrap().solution();
    for pivots in ["r2c28 r5c25 r8c58", "r1c14 r6c49 r7c19", "r3c57 r4c37 r9c35", "r1c26 r5c28 r9c68"]
        .map(read::<Cells>)
    {
        let position = six_box_position(&grid, pivots);
        let findings = checked_findings(&position, Family::Loop);
        assert!(
            matches!(&findings[0].evidence, Evidence::SixBoxLoop(ring) if ring.pivots == pivots && ring.links.len() == 12)
        );
        assert!(findings[0].eliminations.len() > 24);
        assert!(
            findings.iter().all(|finding| grid.givens().all(|given| !finding.eliminations.contains(given)))
        );
    }
}

#[test]
fn a_ring_with_too_many_candidates_is_no_loop() {
    let grid = *unique(&example("easter-monster")).unwrap().solution();
    let pivots: Cells = read("r2c28 r5c25 r8c58");
    let position = Position::new(&grid.givens().filter(|given| pivots.contains(given.cell)).collect());
    assert!(checked_findings(&position, Family::Loop).is_empty());
}

/// 123 in twelve cells with 4 as well in the last, and no 1 anywhere else in their boxes.
fn tridagon_position(cells: Cells) -> Position {
    let guardian = cells.iter().last().unwrap();
    Position::from_marks(&std::array::from_fn(|index| match Cell::at(index / 9, index % 9) {
        cell if cell == guardian => read("1234"),
        cell if cells.contains(cell) => read("123"),
        // Each cell outside lacks some digits, so that no other twelve share three.
        cell if cell.row() < 6 && cell.column() < 6 => !read::<Digits>(["1", "2", "3"][index % 3]),
        _ => Digits::ALL,
    }))
}

fn tridagons_on_123(cells: Cells) -> Vec<Finding> {
    let position = tridagon_position(cells);
    let mut found = Vec::new();
    let _ = sudoku_trawl::patterns::findings(
        &Context::of_position(&position).unwrap(),
        &[Family::Tridagon],
        |finding| {
            // The sets of digits come in order, so 123 is first.
            if !matches!(&finding.evidence, Evidence::Tridagon(tridagon) if tridagon.digits == read("123")) {
                return std::ops::ControlFlow::Break(());
            }
            if matches!(&finding.evidence, Evidence::Tridagon(tridagon) if tridagon.cells == cells) {
                found.push(finding);
            }
            std::ops::ControlFlow::Continue(())
        },
    );
    found
}

#[test]
fn a_tridagon_needs_an_odd_number_of_triples_sloping_the_other_way() {
    let three_down = "r1c1 r2c2 r3c3 r1c4 r2c5 r3c6 r4c1 r5c2 r6c3";
    let odd: Cells = read(&format!("{three_down} r4c6 r5c5 r6c4"));
    let [finding] = &tridagons_on_123(odd)[..] else { panic!() };
    assert!(
        matches!(&finding.evidence, Evidence::Tridagon(tridagon) if tridagon.guardians == read::<Candidates>("4r6c4"))
    );
    assert_eq!(finding.eliminations, read("123r6c4"));
    Verifier::of_position(&tridagon_position(odd)).check(finding).unwrap();

    for even in [
        format!("{three_down} r4c4 r5c5 r6c6"),
        "r1c1 r2c2 r3c3 r1c4 r2c5 r3c6 r4c3 r5c2 r6c1 r4c6 r5c5 r6c4".into(),
    ] {
        let even: Cells = read(&even);
        assert!(tridagons_on_123(even).is_empty());
        let guardians = [format!("4{}", even.iter().last().unwrap())];
        let claim = json!({"pattern": "tridagon", "evidence": {"digits": "123", "cells": even, "guardians": guardians}, "eliminations": []});
        let rejection =
            Verifier::of_position(&tridagon_position(even)).check(&serde_json::from_value(claim).unwrap());
        assert_eq!(rejection.unwrap_err().to_string(), "123 can fill the 12 cells");
    }
}
