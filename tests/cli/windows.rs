//! What only Windows has: no shell to expand wildcards, files that an open handle pins, and Explorer.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use windows_sys::Win32::System::Console::{
    AttachConsole, CTRL_C_EVENT, FreeConsole, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler,
};

use crate::common::{EASTER_MONSTER, Folder, GOLDEN_NUGGET, Run, column, morphs};

/// A console of its own, as Explorer gives it, but unseen.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// Names the process to which a copy of this program is to send Ctrl-C.
const TO_INTERRUPT: &str = "TRAWL_TO_INTERRUPT";

/// Ctrl-C goes to all the processes of a console.
pub fn set_apart(command: &mut Command) {
    // SAFETY: it only ends the ignoring of Ctrl-C, which tests in the background would pass on.
    unsafe { SetConsoleCtrlHandler(None, 0) };
    command.creation_flags(CREATE_NO_WINDOW);
}

/// Only a process in the child's console can send it Ctrl-C, so a copy of this program goes there.
pub fn interrupt(child: &Child) {
    let mut copy = Command::new(std::env::current_exe().unwrap());
    copy.args(["--exact", "windows::ctrl_c_leaves_no_hidden_file"]).env(TO_INTERRUPT, child.id().to_string());
    assert!(Run::from(copy.output().unwrap()).ok().stdout.contains("1 passed"));
}

#[test]
fn ctrl_c_leaves_no_hidden_file() {
    if let Ok(process) = std::env::var(TO_INTERRUPT) {
        // SAFETY: these take only numbers, and this copy has no other use for its console.
        return assert!(unsafe {
            FreeConsole();
            AttachConsole(process.parse().unwrap()) != 0
                && SetConsoleCtrlHandler(None, 1) != 0
                && GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) != 0
        });
    }
    let folder = Folder::new();
    let mut child = folder.start("canonical -o out.txt", &morphs(10), || !folder.names().is_empty());
    let _open = child.stdin.take();
    interrupt(&child);
    Run::from(child.wait_with_output().unwrap()).says(130, "interrupted");
    assert!(folder.names().is_empty());
}

/// Opens a file as Excel and Python do. Others may read and write it, but not replace it.
fn hold(folder: &Folder, name: &str) -> File {
    const SHARE_READ_AND_WRITE: u32 = 3;
    File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(folder.path(name)).unwrap()
}

#[test]
fn wildcards_are_expanded_in_inputs_and_nowhere_else() {
    let folder = Folder::new();
    folder.write("my lists/b.CSV", GOLDEN_NUGGET);
    folder.write("my lists/a.csv", EASTER_MONSTER);
    folder.write("my lists/c.txt", morphs(3));
    Run::from(folder.command("scan -o t1.parquet").arg(r"my lists\*.csv").output().unwrap()).ok();
    assert_eq!(column(&folder.rows("t1.parquet"), "source"), json!(["my lists/a.csv", "my lists/b.CSV"]));
    folder.run(r"scan .\my*\?.txt -o t2.parquet").ok();
    assert_eq!(folder.rows("t2.parquet")[0]["source"], "./my lists/c.txt");
    assert_eq!(folder.run(r"dedupe my*\*.txt --subtract my*\*.csv").ok().stdout, morphs(1));
    folder.run("canonical *.zip").says(1, "*.zip: no file matches");
    folder.run("patterns *.toml").says(1, "*.toml: no file matches");
    folder.run("canonical my* -o *.txt").says(1, "cannot write *.txt");
    if cfg!(feature = "analysis") {
        folder.write("select 2 3 as n", "");
        let query =
            |sql| Run::from(folder.command("query t?.parquet --format csv").arg(sql).output().unwrap());
        assert_eq!(query("select count(*) as n from puzzles").ok().stdout, "n\n5\n");
        assert_eq!(query("select 2*3 as n").ok().stdout, "n\n6\n");
        folder.run("stats x*.parquet").says(1, "x*.parquet: no file matches");
    }
}

#[test]
fn an_output_that_is_open_elsewhere_is_waited_for_and_then_left_whole() {
    let folder = Folder::new();
    folder.write("out.txt", "earlier");
    let (held, rate) = (hold(&folder, "out.txt"), "rate -f %n --timeout 1e-9 -o out.txt");
    let run = folder.pipe(rate, morphs(2)).says(1, "cannot write out.txt: another program has it open");
    assert!(run.stderr.contains("out.txt.partial") && !run.stderr.contains(r"\\?\"), "{run:?}");
    assert_eq!(folder.read("out.txt"), b"earlier");

    let mut child = folder.start(rate, &morphs(2), || true);
    drop(child.stdin.take());
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("resuming after 2 puzzles")));
    sleep(Duration::from_millis(300));
    drop(held);
    assert!(child.wait().unwrap().success());
    assert_eq!((folder.read("out.txt"), folder.names()), (b"1\n2\n".into(), vec!["out.txt".into()]));
}

/// Closes the table once the search has said that it is open. Gives the search's exit status.
#[cfg(feature = "analysis")]
fn close_when_told(mut search: Child, held: File) -> Option<i32> {
    let mut notes = BufReader::new(search.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("another program has f.parquet open")));
    drop(held);
    search.wait().unwrap().code()
}

#[cfg(feature = "analysis")]
#[test]
fn a_search_loses_no_find_while_its_table_is_open_elsewhere() {
    let folder = Folder::new();
    let search = format!("search {EASTER_MONSTER} --remove 2 --add 2 --feed-back --threads 1 -o f.parquet");
    folder.run(&format!("scan {GOLDEN_NUGGET} -o f.parquet")).ok();
    let held = hold(&folder, "f.parquet");
    assert_eq!(close_when_told(folder.start(&format!("{search} --count 3"), "", || true), held), Some(0));
    assert_eq!(folder.rows("f.parquet").len(), 3);

    // Now it is opened between two saves, and the search ends short of its count.
    let has_more = || folder.rows("f.parquet").len() > 3;
    let child = folder.start(&format!("{search} --count 100000000 --time 12s"), "", has_more);
    let (held, before) = (hold(&folder, "f.parquet"), folder.rows("f.parquet").len());
    assert_eq!(close_when_told(child, held), Some(1));
    assert!(folder.rows("f.parquet").len() > before);
}

#[test]
fn a_folder_whose_backslash_took_the_closing_quote_is_explained() {
    let folder = Folder::new();
    folder.write("my lists/a.txt", GOLDEN_NUGGET);
    let run = folder.command("scan").raw_arg(r#"".\my lists\" -o t.parquet"#).output().unwrap();
    Run::from(run).says(2, r"leave off the \ at the end of .\my lists");
}

#[test]
fn a_double_click_explains_the_program_until_enter_is_pressed() {
    let folder = Folder::new();
    for dropped in [vec![], vec![folder.path("puzzles.txt")]] {
        let mut command = folder.command("");
        command.args(dropped).creation_flags(CREATE_NO_WINDOW).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains(r".\trawl.exe scan datasets")));
        assert!(lines.any(|line| line.contains("Press Enter")));
        sleep(Duration::from_millis(300));
        assert!(child.try_wait().unwrap().is_none());
        child.stdin.as_mut().unwrap().write_all(b"\r\n").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
    // In a console that it shares, as with a shell, it prints the usual help and does not wait.
    let mut shell = Command::new("cmd");
    shell.args(["/c", env!("CARGO_BIN_EXE_trawl")]).creation_flags(CREATE_NO_WINDOW);
    assert_eq!(Run::from(shell.output().unwrap()).says(2, "Usage: trawl ").stdout, "");
}
