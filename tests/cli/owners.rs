//! Saved work has one owner, even on a file system without locks; and signals end a run as a shell expects.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use crate::common::{Folder, Run, morphs};

const SCAN: &str = "scan --only loop --checkpoint 0 -o out.parquet";

/// Builds a library that gives `flock` this result, as Lustre does.
fn with_flock(folder: &Folder, result: i32) {
    folder.write(
        "flock.c",
        format!("#include <errno.h>\nint flock(int file, int how) {{ errno = ENOSYS; return {result}; }}"),
    );
    folder.shell("cc -shared -fPIC -o flock.so flock.c").ok();
}

fn command(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    command.env("LD_PRELOAD", folder.path("flock.so"));
    command
}

/// Starts a scan of a pipe that stays open, and waits until it has saved its three rows.
fn start(folder: &Folder) -> Child {
    let mut child = command(folder, SCAN)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(morphs(3).as_bytes()).unwrap();
    while folder.segments("out.parquet") < 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child
}

fn scan_list(folder: &Folder) -> Run {
    folder.write("list.txt", morphs(5));
    let list = std::fs::File::open(folder.path("list.txt")).unwrap();
    command(folder, SCAN).stdin(list).output().unwrap().into()
}

#[test]
fn without_locks_a_live_run_keeps_its_work_and_a_dead_one_leaves_it() {
    let folder = Folder::new();
    with_flock(&folder, -1);
    let mut first = start(&folder);
    scan_list(&folder).says(1, "another scan is writing");
    first.kill().unwrap();
    first.wait().unwrap();
    scan_list(&folder).says(0, "resuming after 3 rows");
    assert_eq!(folder.rows("out.parquet").len(), 5);
}

#[test]
fn where_a_lock_does_not_hold_the_run_that_has_lost_its_work_ends() {
    let folder = Folder::new();
    with_flock(&folder, 0);
    let mut first = start(&folder);
    scan_list(&folder).ok();
    let table = folder.read("out.parquet");
    drop(first.stdin.take());
    Run::from(first.wait_with_output().unwrap()).says(1, "another scan has taken over");
    assert_eq!(folder.read("out.parquet"), table);
}

#[test]
fn a_run_whose_saved_work_is_deleted_writes_its_own_lines_or_none() {
    for (deleted, status, lines) in [("out.txt.partial", 0, "1\n2\n"), ("out.txt.*partial", 1, "earlier")] {
        let folder = Folder::new();
        folder.write("out.txt", "earlier");
        let has_lines =
            || std::fs::read(folder.path("out.txt.partial")).is_ok_and(|lines| lines == b"1\n2\n");
        let child = folder.start("rate -f %n --timeout 1e-9 -o out.txt", &morphs(2), has_lines);
        folder.shell(&format!("rm -r {deleted}")).ok();
        Run::from(child.wait_with_output().unwrap()).says(status, "");
        assert_eq!(folder.read("out.txt"), lines.as_bytes());
    }
}

#[test]
fn ctrl_c_kills_as_the_signal_does_unless_it_is_ignored() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    let mut child = folder.start(SCAN, &morphs(3), || folder.segments("out.parquet") >= 3);
    let _open = child.stdin.take();
    folder.shell(&format!("kill -INT {}", child.id())).ok();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    folder.write("list.txt", morphs(3));
    let script = "trap '' INT HUP; mkfifo pipe; \"$0\" canonical - -o out.txt <pipe & exec 3>pipe
                  until ls .trawl-* >/dev/null 2>&1; do sleep 0.01; done
                  kill -INT $!; kill -HUP $!; cat list.txt >&3; exec 3>&-; wait $!";
    folder.shell(script).ok();
    assert_eq!(folder.read("out.txt").len(), 3 * 82);
}
