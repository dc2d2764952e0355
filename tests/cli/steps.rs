//! The steps behind `solve` and `rate`, through the library: each is sound, and HoDoKu's are found.

use std::collections::BTreeMap;
use std::fs;

use sudoku_trawl::grid::{Candidate, Candidates, Morph, Position};
use sudoku_trawl::input::{Content, read_bytes};
use sudoku_trawl::rate::{Ladder, Limits, Start};
use sudoku_trawl::solve::unique;
use sudoku_trawl::techniques::{Group, Step, Technique};

use crate::common::{Folder, shared};
use crate::rate::{ELEV_91, JELLYFISH};

pub fn start(puzzle: &str) -> Start {
    Start::new(&unique(&puzzle[..81].parse().unwrap()).unwrap())
}

fn generated(count: usize) -> Vec<Start> {
    Folder::new().run(&format!("generate --seed 2 --count {count}")).ok().stdout.lines().map(start).collect()
}

#[track_caller]
fn assert_sound(start: &Start, position: &Position, step: &Step) {
    let truth: Candidates = start.solution().givens().collect();
    let effect = step.placements | step.eliminations;
    let does_something = !effect.is_empty() && (effect - position.candidates()).is_empty();
    let keeps_truth = (step.eliminations & truth).is_empty() && (step.placements - truth).is_empty();
    assert!(does_something && keeps_truth && step.reason.ends_with('.'), "{step:?} in {position}");
}

/// Checks the path, and every so often all the other steps that apply too. Returns their techniques.
fn check(ladder: &Ladder, start: &Start, every: usize) -> Vec<Technique> {
    let (mut position, mut seen) = (start.position().clone(), Vec::new());
    let path = ladder.path(start);
    for (index, step) in path.steps.iter().enumerate() {
        let others = match (index + 1) % every {
            0 => ladder.all_steps(&Start::of_position(&position, start.givens()).unwrap()),
            _ => Vec::new(),
        };
        // These come from a fresh start, with nothing kept from the steps before.
        if let Some(first) = others.first().filter(|_| !Group::EXOTIC.contains(&step.technique.group())) {
            assert_eq!(first, step, "{position}");
        }
        for step in others.iter().chain([step]) {
            assert_sound(start, &position, step);
            seen.push(step.technique);
        }
        step.apply(&mut position);
    }
    assert_eq!(path.solved, position.placed() == *start.solution());
    assert_eq!(ladder.rate(start, Limits::default()).rated(), path.solved.then_some(path.ratings));
    seen
}

#[test]
fn a_naked_pair_names_its_house() {
    let ladder = Ladder::explainer().without(Group::ALL).with(&[Group::Subsets]);
    let starts = generated(9);
    let mut steps = starts.iter().flat_map(|start| ladder.all_steps(start));
    let step = steps.find(|step| step.technique == Technique::NakedPair).unwrap();
    let house = step.houses.single().unwrap();
    assert!(step.cells.is_subset(house.cells()) && step.reason.contains(&house.name()), "{step:?}");
}

#[test]
fn no_step_removes_a_true_digit() {
    let starts = generated(150);
    let patterns = Ladder::extended().without(&[Group::Forcing, Group::Dynamic, Group::Nested]);
    let mut seen: Vec<_> = starts.iter().flat_map(|start| check(&patterns, start, 3)).collect();
    seen.extend(starts[..10].iter().flat_map(|start| check(&Ladder::extended(), start, 20)));
    seen.extend(check(&Ladder::explainer(), &start(ELEV_91), usize::MAX));
    seen.extend(check(&Ladder::extended().with(Group::EXOTIC), &start(ELEV_91), usize::MAX));
    let families: std::collections::BTreeSet<Group> =
        seen.iter().map(|technique| technique.group()).collect();
    assert!(
        Group::ALL
            .iter()
            .all(|family| families.contains(family)
                || [Group::EXOTIC, Group::COSTLY].concat().contains(family))
    );
    assert!(families.contains(&Group::Exocet));
}

#[test]
fn a_disabled_family_makes_no_step_and_the_rest_stay_sound() {
    let starts = generated(12);
    for &family in &Group::ALL[1..] {
        let ladder = Ladder::extended().without(&[family]);
        assert!(
            starts
                .iter()
                .flat_map(|start| check(&ladder, start, usize::MAX))
                .all(|used| used.group() != family)
        );
    }
    let only_nested = Ladder::explainer().without(Group::ALL).with(&[Group::Nested]);
    assert!(check(&only_nested, &start(JELLYFISH[0]), usize::MAX).contains(&Technique::NestedChains));
}

#[test]
fn a_ceiling_turns_down_just_the_harder_puzzles() {
    for seed in 0..5 {
        let unique = unique(&Morph::random(seed).puzzle(&JELLYFISH[seed as usize].parse().unwrap())).unwrap();
        let up_to = |ceiling: &str| {
            let limits = Limits { ceiling: Some(ceiling.parse().unwrap()), ..Limits::default() };
            Ladder::explainer().rate(&Start::new(&unique), limits).rated()
        };
        assert_eq!(up_to("5.1"), None);
        assert_eq!(up_to("5.2"), Some(sudoku_trawl::rate::rate(&unique)));
    }
}

#[test]
#[ignore = "a long check"]
fn no_step_on_the_collections_removes_a_true_digit() {
    let exotic = Ladder::extended().with(Group::EXOTIC);
    let patterns = Ladder::extended().without(&[Group::Forcing, Group::Dynamic, Group::Nested]);
    for (name, count, ladder, every) in [
        ("rated/controlled-bias.txt", 3000, &Ladder::extended(), usize::MAX),
        ("rated/controlled-bias.txt", 1000, &patterns, 4),
        ("ordinary/17-clue.txt", 1000, &patterns, 9),
        ("ordinary/top1465.txt", 60, &exotic, 40),
        ("labelled/symmetric.txt", 10, &exotic, 40),
        ("hardest/eleven-26370.txt", 60, &Ladder::explainer(), usize::MAX),
        ("hardest/eleven-26370.txt", 20, &exotic, usize::MAX),
        ("hardest/te3-mith-1000.txt", 10, &exotic.clone().without(&[Group::Nested]), usize::MAX),
    ] {
        let path = shared(name);
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().filter(|line| line.len() >= 81 && !line.starts_with('#'));
        let sample = fastrand::Rng::with_seed(3).choose_multiple(lines, count);
        let steps: usize = sample.iter().map(|line| check(ladder, &start(line), every).len()).sum();
        println!("{name}: {steps} steps on {} puzzles", sample.len());
        assert!(steps >= count);
    }
}

/// The techniques that a code of HoDoKu's library stands for.
fn hodoku(code: &str) -> &'static [Technique] {
    use Technique::*;
    match code {
        "0000" => &[FullHouse],
        "0002" => &[HiddenSingle, FullHouse],
        "0003" => &[NakedSingle],
        "0100" => &[Pointing],
        "0101" => &[Claiming],
        "0110" => &[LockedPair, NakedPair],
        "0111" => &[LockedTriple, NakedTriple],
        "0200" => &[NakedPair],
        "0201" => &[NakedTriple],
        "0202" => &[NakedQuad],
        "0210" => &[HiddenPair],
        "0211" => &[HiddenTriple],
        "0212" => &[HiddenQuad],
        "0300" => &[XWing],
        "0301" => &[Swordfish],
        "0302" => &[Jellyfish],
        "0600" => &[UniqueRectangle1],
        "0601" => &[UniqueRectangle2],
        "0602" => &[UniqueRectangle3],
        "0603" => &[UniqueRectangle4],
        "0604" => &[UniqueRectangle5],
        "0605" => &[UniqueRectangle6],
        "0606" => &[HiddenRectangle],
        "0607" => &[AvoidableRectangle1],
        "0608" => &[AvoidableRectangle2],
        "0610" => &[Bug1],
        "0800" => &[XyWing],
        "0801" => &[XyzWing],
        _ => &[],
    }
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn hodoku_s_library_passes() {
    let path = shared("labelled/hodoku-reglib-1.3.txt");
    let ladder = Ladder::extended().without(&[
        Group::Exclusion,
        Group::Chains,
        Group::Forcing,
        Group::Dynamic,
        Group::Nested,
    ]);
    let listed = |field: &str| -> Candidates {
        let candidate = |word: &str| {
            format!("{}r{}c{}", &word[..1], &word[1..2], &word[2..]).parse::<Candidate>().unwrap()
        };
        field.split_whitespace().map(candidate).collect()
    };
    let (mut passed, mut failed) = (BTreeMap::<&str, usize>::new(), Vec::new());
    let library = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for line in library.lines().filter(|line| line.starts_with(':')) {
        let fields: Vec<&str> = line.split(':').collect();
        let (code, variant) = fields[1].split_once('-').unwrap_or((fields[1], ""));
        if hodoku(code).is_empty() {
            continue;
        }
        let record = read_bytes("case", line.as_bytes()).unwrap().remove(0);
        let Content::Position { position, givens, .. } = record.content else { panic!("{line}") };
        let start = match Start::of_position(&position, givens.as_ref()) {
            Ok(start) => start,
            Err(cause) => {
                failed.push(format!("{line}: {cause}"));
                continue;
            }
        };
        let mut steps = ladder.all_steps(&start);
        steps.iter().for_each(|step| assert_sound(&start, &position, step));
        steps.retain(|step| hodoku(code).contains(&step.technique));
        let expected = (listed(fields[5]), listed(fields[6]));
        let passes = match variant {
            "x" => steps.is_empty(),
            _ => steps.iter().any(|step| (step.eliminations, step.placements) == expected),
        };
        if passes {
            *passed.entry(code).or_default() += 1;
        } else {
            failed.push(format!(
                "{line}: {:?}",
                steps.iter().map(|step| (step.eliminations, &step.reason)).collect::<Vec<_>>()
            ));
        }
    }
    println!("{} cases pass: {passed:?}", passed.values().sum::<usize>());
    assert!(failed.is_empty() && passed.len() == 28, "{}", failed.join("\n"));
}
