//! What is read of a folder, and that no folder of the machine gets into what is shared.

use std::io::Write;

use serde_json::json;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, Run, column};

#[test]
fn the_lists_and_the_tables_of_a_folder_or_a_zip_are_read_and_no_puzzle_twice() {
    let folder = Folder::new();
    folder.write("in/a.txt", FATA_MORGANA);
    folder.write("b.txt", GOLDEN_NUGGET);
    folder.run("scan b.txt -o in/b.parquet --findings in/b-findings.parquet").ok();
    folder.run("scan in/a.txt -o in/a.parquet").ok();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("in.zip")).unwrap());
    for name in ["a.parquet", "a.txt", "b.parquet", "b-findings.parquet"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&folder.read(&format!("in/{name}"))).unwrap();
    }
    zip.finish().unwrap();
    for input in ["in", "in.zip"] {
        let all = [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER].join("\n");
        assert_eq!(
            folder.pipe(&format!("dedupe --subtract {input}"), all).ok().stdout.trim(),
            EASTER_MONSTER
        );
        let forms = folder.run(&format!("canonical {input}")).says(0, "a.parquet: skipped: it is a scan of");
        assert_eq!(forms.stdout.lines().count(), 2);
    }
    for puzzle in [FATA_MORGANA, EASTER_MONSTER] {
        folder.write("in/a.txt", puzzle);
        let _ = std::fs::remove_file(folder.path("in/a.parquet"));
        folder.run("scan in -o in/own.parquet --findings in/own-findings.parquet").ok();
        assert_eq!(column(&folder.rows("in/own.parquet"), "puzzle"), json!([puzzle, GOLDEN_NUGGET]));
    }
}

#[test]
fn a_folder_of_whole_tables_is_read_and_one_of_shards_may_hold_the_output() {
    let folder = Folder::copy_of("released");
    for _ in 0..2 {
        assert!(folder.run("scan parts -o parts/all.parquet").ok().stdout.contains("10 rows"));
    }
    std::fs::remove_file(folder.path("parts/2.parquet")).unwrap();
    folder.run("canonical parts").says(1, "parts");
    std::fs::create_dir(folder.path("tables")).unwrap();
    for (name, puzzle) in [("a", FATA_MORGANA), ("b", GOLDEN_NUGGET)] {
        folder.run(&format!("scan {puzzle} -o tables/{name}.parquet")).ok();
    }
    assert_eq!(folder.run("canonical tables").ok().stdout.lines().count(), 2);
}

#[test]
fn strict_refuses_a_file_that_may_hold_puzzles_and_cannot_be_read() {
    let folder = Folder::new();
    folder.write("in/a.txt", FATA_MORGANA);
    folder.write("in/README", "By us.");
    folder.run("scan in --strict -o t.parquet").ok();
    folder.write("in/b.txt.xz", b"\xfd7zXZ\0\0");
    folder.run("scan in -o t.parquet").says(0, "b.txt.xz: skipped");
    for command in ["scan in -o t.parquet", "canonical in", "dedupe in/a.txt --subtract in"] {
        folder.run(&format!("{command} --strict")).says(1, "b.txt.xz: not a text file but xz");
    }
    std::fs::rename(folder.path("t.parquet"), folder.path("in/t.parquet")).unwrap();
    std::fs::remove_file(folder.path("in/a.txt")).unwrap();
    folder.run("canonical in --strict").says(1, "b.txt.xz");
}

/// Runs with `@` for the absolute path of the folder `secret`.
fn run_absolute(folder: &Folder, command: &str) -> Run {
    let secret = folder.path("secret");
    let words = command.split(' ').map(|word| word.replace('@', secret.to_str().unwrap()));
    folder.command("").args(words).output().unwrap().into()
}

#[test]
fn no_output_has_the_folders_above_an_absolute_path() {
    let folder = Folder::new();
    folder.write("secret/one/list.txt", format!("{FATA_MORGANA} 10.6/1.2/1.2\n"));
    folder.write("secret/two/list.txt", format!("{GOLDEN_NUGGET} 11.9/11.9/11.3\n"));
    folder.write("secret/values.txt", "10.5\n11.8\n");
    folder.write("secret/own.toml", include_str!("../../examples/frames.toml"));
    folder.write("secret/post.txt", format!("{FATA_MORGANA}\nbase r5c46 target r4c2 r6c8\n"));
    let check = |command: &str, formats: &str| {
        for format in formats.split(' ') {
            let shown = run_absolute(&folder, &format!("{command} --format {format}")).ok().stdout;
            assert!(!shown.is_empty() && !shown.contains("secret"), "{command} {format}");
        }
    };
    let scan =
        "scan @/one/list.txt @/two/list.txt --patterns @/own.toml --findings @/f.parquet -o @/t.parquet";
    run_absolute(&folder, scan).says(0, "these have `list.txt (2)`");
    assert_eq!(column(&folder.rows("secret/t.parquet"), "source"), json!(["list.txt", "list.txt (2)"]));
    run_absolute(&folder, "scan @/one/ @/two -o @/folders.parquet").ok();
    assert_eq!(
        column(&folder.rows("secret/folders.parquet"), "source"),
        json!(["one/list.txt", "two/list.txt"])
    );
    check("show @/one/list.txt @/t.parquet --pattern exocet", "text json svg html");
    check("solve @/one/list.txt --next", "text json html");
    check("floors @/one/list.txt 136", "text json");
    check("mine @/one/list.txt --against @/two --digits 3", "text json toml post html svg");
    check("patterns @/own.toml", "text json toml svg");
    check("verify @/post.txt", "text json html svg");
    check("verify @/f.parquet", "text json");
    if cfg!(feature = "analysis") {
        run_absolute(&folder, "scan --update @/t.parquet --attach x=@/values.txt").ok();
        check("stats @/t.parquet @/folders.parquet --by source", "text csv json markdown bbcode");
        check("export @/t.parquet", "csv json post gallery");
        check("compare @/t.parquet er @/values.txt @/t.parquet:x", "text csv json markdown html");
        check("compare @/values.txt other=@/values.txt", "text json html");
        run_absolute(&folder, "report @/t.parquet --attach y=@/values.txt -o report.html").ok();
        assert!(!String::from_utf8(folder.read("report.html")).unwrap().contains("secret"));
    }
    for table in ["t", "f", "folders"] {
        assert!(!folder.metadata(&format!("secret/{table}.parquet")).to_string().contains("secret"));
    }
}

#[test]
fn pages_and_posts_have_only_the_folders_that_tell_two_files_apart() {
    let folder = Folder::new();
    for name in ["one/list.txt", "two/list.txt", "own.txt"] {
        folder.write(&format!("secret/{name}"), FATA_MORGANA);
    }
    let lists = "secret/one/list.txt secret/two/list.txt secret/own.txt";
    folder.run(&format!("scan {lists} -o secret/t.parquet")).ok();
    let mut commands = vec![
        format!("show {lists} --format html"),
        "show secret --format html".into(),
        "show secret/t.parquet --format html".into(),
        format!("mine {lists} --digits 3 --format post"),
        format!("mine {lists} --digits 3 --format html"),
    ];
    if cfg!(feature = "analysis") {
        commands
            .extend(["post", "gallery"].map(|format| format!("export secret/t.parquet --format {format}")));
        commands.push("report secret/t.parquet -o -".into());
    }
    for command in commands {
        let shown = folder.run(&command).ok().stdout;
        assert!(
            ["one/list.txt", "two/list.txt", "own.txt"].iter().all(|name| shown.contains(name)),
            "{command}"
        );
        assert!(!shown.contains("secret"), "{command}");
    }
}

#[test]
fn files_of_one_name_stay_apart_when_their_tables_meet() {
    let folder = Folder::new();
    for (name, puzzle) in [("one", FATA_MORGANA), ("two", EASTER_MONSTER)] {
        folder.write(&format!("secret/{name}/list.txt"), puzzle);
        run_absolute(
            &folder,
            &format!("scan @/{name}/list.txt -o {name}.parquet --findings {name}-f.parquet"),
        )
        .ok();
    }
    folder.run("scan one.parquet two.parquet -o both.parquet").ok();
    assert_eq!(column(&folder.rows("both.parquet"), "source"), json!(["list.txt", "list.txt (2)"]));
    let sql = "SELECT count(*) FILTER (WHERE p.puzzle <> f.puzzle), count(DISTINCT source) \
               FROM puzzles p JOIN findings f USING (source, line)";
    folder.write("q.sql", sql);
    for tables in ["one.parquet two.parquet", "two.parquet one.parquet"]
        .into_iter()
        .filter(|_| cfg!(feature = "analysis"))
    {
        let query =
            format!("query {tables} --findings one-f.parquet --findings two-f.parquet @q.sql --format csv");
        assert!(folder.run(&query).ok().stdout.trim_end().ends_with("\n0,2"));
    }
}

/// ca5d880 wrote these tables of /tmp/secret/one/list.txt and /tmp/secret/two/list.txt.
#[test]
fn the_folders_that_a_release_has_stored_are_left_out_when_it_is_read() {
    let folder = Folder::copy_of("released/ca5d880");
    assert!(!folder.run("show absolute.parquet --format json").ok().stdout.contains("secret"));
    folder.run(&format!("scan --update absolute.parquet {EASTER_MONSTER}")).ok();
    let rows = folder.rows("absolute.parquet");
    assert_eq!(column(&rows, "source"), json!(["list.txt", "list.txt", "list.txt (2)", "argument 2"]));
    assert!(!folder.metadata("absolute.parquet").to_string().contains("secret"));
    if cfg!(feature = "analysis") {
        folder.write(
            "q.sql",
            "SELECT count(DISTINCT source) FROM puzzles JOIN findings USING (source, line, puzzle)",
        );
        let query = "query absolute.parquet --findings absolute-findings.parquet @q.sql --format csv";
        assert!(folder.run(query).ok().stdout.trim_end().ends_with("\n2"));
    }
}
