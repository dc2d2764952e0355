//! `rate`, `generate` and `solve` lose no work when they are stopped.

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::Value;

use crate::common::{Folder, GOLDEN_NUGGET, interrupt};

fn lines(folder: &Folder, name: &str) -> usize {
    std::fs::read_to_string(folder.path(name)).map_or(0, |text| text.lines().count())
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn rate_resumes_to_the_lines_of_an_unbroken_run() {
    let folder = Folder::new();
    let list = folder.run("generate --count 9 --seed 1").ok().stdout;
    let rate = "rate -f %n%l%r_%S_%T_%U -t 2 -o out.txt";
    folder.pipe(rate, list.clone()).ok();
    let whole = folder.read("out.txt");
    kill(folder.start(rate, &list[..5 * 82], || lines(&folder, "out.txt.partial") == 10));
    let resume = rate.to_owned();
    folder.pipe(&format!("{resume} --pearl"), list.clone()).says(1, "other options");
    folder.pipe(&resume, &list[82..]).says(1, "other input, from puzzle 1 on");
    // As after a power cut.
    let kept = folder.read("out.txt.partial");
    folder.write("out.txt.partial", &kept[..kept.len() - 3]);
    folder.pipe(&resume, list).says(0, "resuming after 4 puzzles");
    assert_eq!((folder.read("out.txt"), folder.names()), (whole, vec!["out.txt".into()]));
}

#[test]
fn short_names_are_sukaku_explainers() {
    let puzzle = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8";
    let line = Folder::new().run(&format!("rate {puzzle} -t 0 -f %R/%S/%D/%U")).ok().stdout;
    assert_eq!(line, "Jellyfish/JF/Jellyfish/JF\n");
    let unsolved = Folder::new().run(&format!("rate {GOLDEN_NUGGET} --disable nested,dynamic -f %r/%S"));
    assert_eq!(unsolved.ok().stdout, "20.0/xx\n");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_half_line() {
    let folder = Folder::new();
    folder.run("generate --count 30 --seed 1 --logic -o list.txt").ok();
    folder
        .shell("trap '' XFSZ; ulimit -f 2; exec \"$0\" rate list.txt -f %g -o out.txt")
        .says(1, "cannot write");
    assert!(lines(&folder, "out.txt.partial") > 0 && folder.read("out.txt.partial").len().is_multiple_of(82));
    folder.run("rate list.txt -f %g -o out.txt --resume").ok();
    assert_eq!(folder.read("out.txt"), folder.read("list.txt"));
}

#[test]
fn generate_keeps_its_puzzles_at_ctrl_c() {
    let folder = Folder::new();
    let child = folder.start("generate --count 1000000000 --seed 1 -o out.txt", "", || {
        lines(&folder, "out.txt.partial") > 3
    });
    interrupt(&child);
    crate::common::Run::from(child.wait_with_output().unwrap()).says(130, "out.txt.partial");
    let kept = String::from_utf8(folder.read("out.txt.partial")).unwrap();
    let (count, generate) = (kept.len() / 82, |more: &str| folder.run(&format!("generate {more}")));
    assert_eq!(kept, generate(&format!("--count {count} --seed 1")).ok().stdout);
    for other in ["--count 1000000000 --seed 2", "--count 2 --seed 1", "--count 1000000000 --seed 1 --logic"]
    {
        generate(&format!("{other} -o out.txt")).says(1, "unfinished work of another job");
    }
    generate(&format!("--count {} -o out.txt", count + 3))
        .says(0, &format!("resuming after {count} puzzles"));
    assert_eq!(
        folder.read("out.txt"),
        generate(&format!("--count {} --seed 1", count + 3)).ok().stdout.as_bytes()
    );
    assert_eq!(folder.names(), ["out.txt"]);
}

#[test]
fn solve_gives_up_in_time_and_keeps_its_steps() {
    let folder = Folder::copy_of("faults");
    assert!(
        folder
            .run("solve hard-sukaku.txt --timeout 0.3")
            .says(1, "the time ran out")
            .stdout
            .contains("the time ran out:")
    );
    let json =
        folder.run("solve hard-sukaku.txt --timeout 0.3 --format json").says(1, "the time ran out").stdout;
    let path: Value = serde_json::from_str(&json).unwrap();
    assert!(path["timed_out"] == true && path["solved"] == false);
    assert_eq!(
        folder
            .run(&format!("solve {GOLDEN_NUGGET} --all-steps --timeout 1e-9"))
            .says(1, "the time ran out")
            .stdout,
        ""
    );
}

#[test]
fn solve_prints_a_step_before_the_path_is_done() {
    let folder = Folder::copy_of("faults");
    let mut child = folder.start("solve hard-sukaku.txt", "", || true);
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(printed.any(|line| line.starts_with("  1.")));
    assert!(child.try_wait().unwrap().is_none());
    kill(child);
}
