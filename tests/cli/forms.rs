//! `expand`, `minimals` and `canonical --solution`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use sudoku_trawl::grid::{Morph, Puzzle};
use sudoku_trawl::solve::{is_minimal, te_depth, unique};

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, shared};

fn puzzles(text: &str) -> Vec<Puzzle> {
    text.lines().map(|line| line[..81].parse().unwrap()).collect()
}

fn holds(larger: &Puzzle, smaller: &Puzzle) -> bool {
    smaller.givens().all(|given| larger.get(given.cell) == Some(given.digit))
}

#[test]
fn they_feed_each_other() {
    let (folder, seed) = (Folder::new(), FATA_MORGANA.parse().unwrap());
    let expands = folder.pipe("expand --max", FATA_MORGANA).ok().stdout;
    assert!(puzzles(&expands).iter().all(|big| holds(big, &seed) && te_depth(&unique(big).unwrap()) == 2));
    assert_eq!(folder.pipe("expand", expands.as_str()).ok().stdout, expands);

    let minimals = folder.pipe("minimals --numbered --threads 3", expands.as_str()).ok().stdout;
    assert_eq!(folder.pipe("minimals --numbered --threads 1", expands.as_str()).ok().stdout, minimals);
    for (line, minimal) in minimals.lines().zip(puzzles(&minimals)) {
        let parent = puzzles(&expands)[line[82..].parse::<usize>().unwrap() - 1];
        assert!(holds(&parent, &minimal) && is_minimal(&unique(&minimal).unwrap()), "{line}");
    }
    assert_eq!(minimals.matches(FATA_MORGANA).count(), expands.lines().count());

    let forms = puzzles(&folder.pipe("canonical --solution", expands + &minimals).ok().stdout);
    let least = unique(&seed).unwrap().solution().minlex();
    assert!(forms.len() > 2 && forms.iter().all(|form| holds(&least, form)));
}

#[test]
fn the_solution_minlex_is_the_same_for_every_morph() {
    let puzzle: Puzzle = EASTER_MONSTER.parse().unwrap();
    let list: String = (0..9).map(|seed| format!("{}\n", Morph::random(seed).puzzle(&puzzle))).collect();
    let forms = BTreeSet::from_iter(puzzles(&Folder::new().pipe("canonical --solution", list).ok().stdout));
    assert_eq!(forms.iter().map(Puzzle::minlex).collect::<Vec<_>>(), [puzzle.minlex()]);
}

#[test]
fn a_line_that_cannot_be_used_is_named_and_the_rest_are_done() {
    let (folder, list) = (Folder::new(), format!("{}\n{FATA_MORGANA}\n", ".".repeat(81)));
    let cause = ":1: the puzzle has multiple solutions";
    assert_eq!(
        folder.pipe("minimals --numbered", list.as_str()).says(0, cause).stdout,
        format!("{FATA_MORGANA};2\n")
    );
    assert!(folder.pipe("canonical --solution", list.as_str()).says(0, cause).stdout.starts_with('\n'));
    folder.pipe("expand --max --strict -o out.txt", list.as_str()).says(1, cause);
    assert_eq!(folder.names(), [""; 0]);
    folder.pipe("expand --limit 3", list.as_str()).says(2, "--max");
}

#[test]
fn a_limit_cuts_a_list_short_and_says_so() {
    let solution = unique(&FATA_MORGANA.parse().unwrap()).unwrap().solution().to_string();
    let run = Folder::new().pipe("minimals --limit 3", format!("{solution}\n{FATA_MORGANA}\n"));
    assert_eq!(run.says(0, "more than --limit: 1").stdout.lines().count(), 4);
}

#[test]
fn an_answer_does_not_wait_for_the_end_of_the_input() {
    for arguments in ["expand", "expand --max", "minimals", "canonical --solution"] {
        let folder = Folder::new();
        let mut child =
            folder.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "{FATA_MORGANA}").unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, first) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(output.lines().next()));
        let first = first.recv_timeout(std::time::Duration::from_secs(60));
        drop(input);
        child.wait().unwrap();
        assert_eq!(first.unwrap().unwrap().unwrap().len(), 81, "{arguments}");
    }
}

#[test]
#[ignore = "a long check"]
fn minimals_and_forms_are_the_published_ones() {
    let read = |name| std::fs::read_to_string(shared(name)).unwrap();
    let names =
        ["hardest/te3-mith-1000.txt", "labelled/te3-mith-1000-minimals.txt", "labelled/solution-minlex.txt"];
    let [list, minimals, pairs] = names.map(read);
    let folder = Folder::new();
    let [mut own, mut published] =
        [folder.pipe("minimals", list).ok().stdout, minimals].map(|text| puzzles(&text));
    own.sort();
    published.sort();
    assert!(own.len() == 4844 && own == published);
    let (list, forms): (String, String) =
        pairs.lines().map(|line| (format!("{}\n", &line[..81]), format!("{}\n", &line[82..163]))).unzip();
    assert_eq!(folder.pipe("canonical --solution", list).ok().stdout, forms);
}
