use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::grid::{Cell, Digits};
use crate::rate::{Ladder, Start};
use crate::solve::solutions;
use crate::techniques::{Group, Technique};
use crate::testing;

/// Steps with the positions in which they apply: those of paths, and every so often all the others too.
fn steps(start: &Start, ladder: &Ladder, every: usize) -> Vec<(Replay, Step)> {
    let (mut replay, mut all) = (Replay::of_marks(start.position(), start.givens()), Vec::new());
    let others = ladder.clone().without(&[Group::Dynamic, Group::Nested]);
    for (place, step) in ladder.steps(start).enumerate() {
        if place % every == every - 1 {
            let steps = others.all_steps(&Start::of_position(replay.position(), start.givens()).unwrap());
            let mut seen = BTreeSet::new();
            all.extend(
                steps.into_iter().filter(|own| seen.insert(own.technique)).map(|own| (replay.clone(), own)),
            );
        }
        all.push((replay.clone(), step.clone()));
        replay.trust(&step);
    }
    all
}

fn sample() -> Vec<(Replay, Step)> {
    let ordinary = testing::unsolved_puzzles(4).take(40).map(|unique| (unique, 3));
    let hard = testing::examples(4).take(2).map(|unique| (unique, usize::MAX));
    ordinary
        .chain(hard)
        .flat_map(|(unique, every)| steps(&Start::new(&unique), &Ladder::extended(), every))
        .collect()
}

#[test]
fn the_solver_s_steps_are_accepted_and_not_with_a_true_digit_removed() {
    let (mut groups, mut nested) = (BTreeSet::new(), BTreeSet::new());
    for (replay, mut step) in sample() {
        assert_eq!(replay.check(&step), Ok(()), "{step:?} in {}", replay.position());
        groups.insert(step.technique.group());
        nested.extend(step.nested.iter().map(|inner| inner.technique.group()));
        let solution = solutions(replay.position(), 1).examples[0].unwrap();
        let near = (step.eliminations | step.placements).cells().first().unwrap();
        step.eliminations.insert(Candidate { cell: near, digit: solution.get(near).unwrap() });
        assert!(replay.check(&step).is_err(), "{step:?}");
    }
    assert_eq!(groups.len(), 11, "{groups:?}");
    assert!(nested.len() >= 4, "{nested:?}");
}

/// An argument that does not rest on uniqueness holds for every solution. So where digits have been put
/// back and there are many, the solver can tell a sound argument from one that only happens to be right.
#[test]
fn what_is_accepted_in_a_looser_position_holds_in_all_its_solutions() {
    let (mut random, mut accepted, mut false_ones) = (Rng::with_seed(1), 0, 0);
    for (replay, step) in sample().into_iter().filter(|(_, step)| step.technique.group() != Group::Uniqueness)
    {
        let mut marks: [Digits; 81] =
            std::array::from_fn(|index| replay.position().digits(Cell::from_index(index)));
        // The other cells may hold anything, but for those that the argument needs as they are.
        let own = (step.candidates | step.eliminations | step.placements).cells();
        let near = if random.bool() { own } else { own.houses().cells() };
        (!near).iter().for_each(|cell| marks[cell.index()] = Digits::ALL);
        marks[random.choice(near.iter().collect::<Vec<_>>()).unwrap().index()]
            .insert(random.choice(Digits::ALL.iter().collect::<Vec<_>>()).unwrap());
        let looser = Position::from_marks(&marks);
        let is_possible = |change: &dyn Fn(&mut Position)| {
            let mut position = looser.clone();
            change(&mut position);
            solutions(&position, 1).count > 0
        };
        let is_false = step.eliminations.iter().any(|each| is_possible(&|position| position.place(each)))
            || !step.placements.is_empty() && is_possible(&|position| position.eliminate(&step.placements));
        let is_accepted = Replay::of_marks(&looser, None).check(&step).is_ok();
        assert!(!(is_false && is_accepted), "{step:?} in {looser}");
        (accepted, false_ones) = (accepted + usize::from(is_accepted), false_ones + usize::from(is_false));
    }
    assert!(accepted > 300 && false_ones > 100, "{accepted} {false_ones}");
}

#[test]
fn a_deadly_pattern_needs_one_solution_and_digits_that_could_be_swapped() {
    let mut seen = BTreeSet::new();
    for (replay, step) in sample().into_iter().filter(|(_, step)| step.technique.group() == Group::Uniqueness)
    {
        let without_givens =
            Replay { position: replay.position.clone(), ..Replay::of_puzzle(&Puzzle::EMPTY) };
        assert!(without_givens.check(&step).unwrap_err().0.contains("exactly one solution"));
        // In pencil marks a solved corner might be a given.
        if matches!(step.technique, Technique::AvoidableRectangle1 | Technique::AvoidableRectangle2) {
            assert!(
                Replay::of_marks(replay.position(), None).check(&step).unwrap_err().0.contains("swapped")
            );
        }
        seen.insert(step.technique);
    }
    assert!(seen.len() > 8 && seen.contains(&Technique::AvoidableRectangle1), "{seen:?}");
}
