//! Scans that are killed, resumed or cut into shards.

use std::process::Child;

use serde_json::Value;

use crate::common::{EASTER_MONSTER, Folder, GOLDEN_NUGGET, Run, gzip, interrupt, morphs};

const SCAN: &str = "scan --only loop -o out.parquet";

/// Starts a scan that saves every row, feeds it `input` through a pipe that stays open, and waits
/// until it has saved so many rows.
fn start(folder: &Folder, arguments: &str, input: &str, rows: u64) -> Child {
    let is_saved = || folder.segments("out.parquet") >= rows;
    let child = folder.start(&format!("{SCAN} --checkpoint 0 {arguments}"), input, is_saved);
    assert!(is_saved(), "nothing was saved");
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_killed_scan_resumes_to_the_rows_of_an_unbroken_one() {
    let folder = Folder::new();
    let list = format!("puzzle,note\n{GOLDEN_NUGGET},first\n1.2E+80,second\n{}", morphs(2000));
    folder.write("list.csv", &list);
    let unbroken = folder.run("scan list.csv --only loop -o whole.parquet --findings all.parquet").ok();
    folder.write("out.parquet", "earlier");
    let arguments = "list.csv --findings found.parquet --resume";
    kill(start(&folder, "list.csv --findings found.parquet", "", 5));
    kill(start(&folder, arguments, "", 60));
    assert_eq!(folder.read("out.parquet"), b"earlier");
    assert!(!folder.path("found.parquet").exists());

    folder.run(&format!("{SCAN} {arguments} --only exocet")).says(1, "other options (families");
    folder.run(&format!("{SCAN} list.csv --resume")).says(1, "other options (findings");
    folder.run(&format!("{SCAN} {arguments} --shard 1/2")).says(1, "other options (shard");
    folder.run(&format!("{SCAN} {arguments} --strict")).says(1, "not ok");
    folder.write("list.csv", list.clone() + EASTER_MONSTER);
    folder.run(&format!("{SCAN} {arguments}")).says(1, "list.csv has changed");
    folder.write("list.csv", &list);

    let resumed = folder.run(&format!("{SCAN} {arguments} --threads 3")).says(0, "resuming after");
    assert!(folder.rows("out.parquet") == folder.rows("whole.parquet"));
    assert!(folder.rows("found.parquet") == folder.rows("all.parquet"));
    assert_eq!(folder.metadata("out.parquet"), folder.metadata("whole.parquet"));
    let counts = |run: &Run| run.stdout.lines().filter(|line| line.starts_with(' ')).collect::<String>();
    assert_eq!(counts(&resumed), counts(&unbroken));
    assert_eq!(folder.names(), ["all.parquet", "found.parquet", "list.csv", "out.parquet", "whole.parquet"]);

    assert!(folder.run(&format!("{SCAN} {arguments}")).ok().stdout.contains("already finished"));
    folder.run(&format!("{SCAN} {arguments} --only exocet")).says(1, "other options");
}

#[test]
fn a_pipe_resumes_if_it_brings_the_same_lines() {
    let folder = Folder::new();
    let running = start(&folder, "-", &morphs(10), 10);
    folder.pipe(SCAN, morphs(1)).says(1, "another scan is writing");
    kill(running);
    folder.pipe(&format!("{SCAN} --resume"), &morphs(30)[82..]).says(1, "other input");
    folder.pipe(&format!("{SCAN} --resume"), morphs(9)).says(1, "other input");
    folder.pipe(&format!("{SCAN} --resume"), morphs(30)).says(0, "resuming after 10 rows");
    folder.pipe("scan --only loop -o whole.parquet", morphs(30)).ok();
    assert_eq!(folder.rows("out.parquet"), folder.rows("whole.parquet"));
    assert_eq!(folder.metadata("out.parquet"), folder.metadata("whole.parquet"));
}

#[test]
fn the_same_job_goes_on_by_itself_and_only_force_drops_the_work_of_another() {
    let folder = Folder::new();
    folder.write("list.txt", morphs(3));
    kill(start(&folder, "-", &morphs(1), 1));
    folder.run(&format!("{SCAN} list.txt")).says(1, "unfinished work of another job").says(1, "--force");
    kill(start(&folder, "-", &morphs(2), 2));
    folder.pipe(SCAN, morphs(3)).says(0, "resuming after 2 rows");
    for other in ["list.txt", "- --with minlex", "-"] {
        kill(start(&folder, "-", &morphs(10), 10));
        folder.pipe(&format!("{SCAN} {other}"), morphs(3)).says(1, "it was begun with other");
        folder.pipe(&format!("{SCAN} {other} --force"), morphs(3)).ok();
        assert_eq!((folder.rows("out.parquet").len(), folder.names().len()), (3, 2));
    }

    folder.write("out.parquet.partial/notes.txt", "someone's own");
    folder.pipe(SCAN, morphs(3)).says(1, "in the way");
}

#[test]
fn the_work_of_another_job_or_version_is_refused_and_left_as_it_is() {
    let folder = Folder::new();
    kill(start(&folder, "-", &morphs(3), 3));
    let name = "out.parquet.partial/state.json";
    let mut state: Value = serde_json::from_slice(&folder.read(name)).unwrap();
    let mine = "mine --format text -o out.parquet";
    folder.pipe(mine, morphs(3)).says(1, "it was begun by a scan");
    state["version"] = "0.0.1".into();
    folder.write(name, state.to_string());
    for command in [SCAN.into(), format!("{SCAN} --resume --force"), mine.into()] {
        folder.pipe(&command, morphs(3)).says(1, "another version of trawl");
        assert_eq!((folder.read(name), folder.segments("out.parquet")), (state.to_string().into(), 3));
    }
    assert!(folder.path("out.parquet.partial/puzzles-2.segment").exists());
}

#[test]
fn the_rows_before_a_damaged_input_outlast_its_repair() {
    let folder = Folder::new();
    let (whole, other) = (gzip(morphs(3000)), gzip(&morphs(40)[82..]));
    folder.write("a.txt", morphs(7));
    folder.write("b.gz", &whole[..whole.len() - 99]);
    let scan = format!("{SCAN} a.txt b.gz --resume");
    folder.run(&scan).says(1, "b.gz").says(1, "once the input is repaired");
    folder.write("b.gz", other);
    folder.run(&scan).says(0, "resuming after 7 rows");
    folder.run("scan --only loop a.txt b.gz -o whole.parquet").ok();
    assert!(folder.rows("out.parquet") == folder.rows("whole.parquet"));
    assert_eq!(folder.metadata("out.parquet"), folder.metadata("whole.parquet"));
}

#[test]
fn an_input_that_is_overwritten_meanwhile_is_an_error() {
    let folder = Folder::new();
    folder.write("list.txt", morphs(4));
    let mut child = start(&folder, "- list.txt", &morphs(3), 3);
    folder.write("list.txt", &morphs(5)[82..]);
    drop(child.stdin.take());
    Run::from(child.wait_with_output().unwrap()).says(1, "list.txt: the file was changed");
    assert!(!folder.path("out.parquet").exists());
}

#[test]
fn a_damaged_checkpoint_is_named() {
    let folder = Folder::new();
    kill(start(&folder, "-", &morphs(10), 10));
    let (name, resume) = ("out.parquet.partial/state.json", format!("{SCAN} --resume"));
    let state = folder.read(name);
    folder.write(name, &state[..99]);
    folder.pipe(&resume, morphs(12)).says(1, "the checkpoint is damaged");
    folder.write(name, state);
    let name = "out.parquet.partial/puzzles-6.segment";
    let mut bytes = folder.read(name);
    bytes[150] ^= 4;
    folder.write(name, bytes);
    folder.pipe(&resume, morphs(12)).says(0, "checkpoint 7 of 10 is damaged").says(0, "after 6 rows");
    folder.pipe("scan --only loop -o whole.parquet", morphs(12)).ok();
    assert_eq!(folder.rows("out.parquet"), folder.rows("whole.parquet"));
}

#[test]
fn shards_add_up_to_the_whole() {
    let folder = Folder::new();
    let grid: String = (0..9).map(|row| format!("{}\n", &EASTER_MONSTER[row * 9..][..9])).collect();
    folder.write("in/a.txt", format!("A title\n{}\n1.2E+80\n{}", morphs(9), grid.repeat(4)));
    folder.write(
        "in/b.csv.zst",
        zstd::encode_all(format!("puzzle,note\n{GOLDEN_NUGGET},x").as_bytes(), 1).unwrap(),
    );
    let scan = |arguments: &str| folder.pipe(&format!("scan in - --only loop {arguments}"), morphs(3)).ok();
    scan("-o whole.parquet --findings all.parquet");
    for count in [4, 20] {
        let (mut rows, mut findings) = (Vec::new(), Vec::new());
        for index in 1..=count {
            scan(&format!("-o part.parquet --findings found.parquet --shard {index}/{count}"));
            let part = folder.rows("part.parquet");
            assert!(part.len().abs_diff(18 / count) <= 1);
            rows.extend(part);
            findings.extend(folder.rows("found.parquet"));
            assert_eq!(folder.metadata("part.parquet")["inputs"], folder.metadata("whole.parquet")["inputs"]);
        }
        assert_eq!((rows, findings), (folder.rows("whole.parquet"), folder.rows("all.parquet")));
    }
    for shard in ["0/4", "5/4", "1/0", "3"] {
        folder.run(&format!("scan in -o part.parquet --shard {shard}")).says(2, "from 1 to N");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::from(folder.command(&format!("{SCAN} {GOLDEN_NUGGET}")).stdout(writer).output().unwrap());
    assert_eq!((run.ok().stderr.as_str(), folder.rows("out.parquet").len()), ("", 1));
}

#[test]
fn ctrl_c_ends_with_130_and_keeps_the_work() {
    let folder = Folder::new();
    let mut child = start(&folder, "-", &morphs(10), 10);
    let _open = child.stdin.take();
    interrupt(&child);
    Run::from(child.wait_with_output().unwrap()).says(130, "interrupted");
    assert_eq!(folder.names(), ["out.parquet.partial"]);
    folder.pipe(&format!("{SCAN} --resume"), morphs(11)).says(0, "resuming after 10 rows");
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn sigterm_leaves_no_hidden_file() {
        let folder = Folder::new();
        let mut child = folder.start("canonical -o out.txt", &morphs(10), || !folder.names().is_empty());
        let _open = child.stdin.take();
        folder.shell(&format!("kill -TERM {}", child.id())).ok();
        Run::from(child.wait_with_output().unwrap()).says(143, "interrupted");
        assert!(folder.names().is_empty());
    }

    /// A limit on a file's size makes writing fail as a full disk does.
    #[test]
    fn a_write_that_fails_leaves_the_earlier_table_and_the_saved_work() {
        let folder = Folder::new();
        folder.write("list.txt", morphs(500));
        folder.write("out.parquet", "earlier");
        let limited =
            |more| folder.shell(&format!("trap '' XFSZ; ulimit -f 24; exec \"$0\" {SCAN} list.txt {more}"));
        limited("").says(1, "cannot write out.parquet");
        assert_eq!(folder.names(), ["list.txt", "out.parquet"]);
        // Now the segments fit, and only the table does not.
        limited("--checkpoint 0").says(1, "cannot write out.parquet");
        assert_eq!(folder.read("out.parquet"), b"earlier");
        folder.run(&format!("{SCAN} list.txt --resume")).says(0, "resuming after 500 rows");
        assert_eq!(folder.rows("out.parquet").len(), 500);
    }

    #[test]
    fn links_and_named_pipes_are_written_through_and_not_replaced() {
        let folder = Folder::new();
        folder.write("list.txt", morphs(2));
        folder.write("real/table.parquet", "earlier");
        let script = "set -e; ln -s real/table.parquet link; \"$0\" scan list.txt -o link; test -L link
                      mkfifo pipe; cat pipe >copy.parquet & \"$0\" scan list.txt -o pipe; wait; test -p pipe";
        folder.shell(script).ok();
        assert_eq!(folder.rows("real/table.parquet"), folder.rows("copy.parquet"));
        folder.shell("\"$0\" scan - -o list.txt <list.txt").says(1, "also an input");
    }
}
