//! `trawl search`

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, Run, interrupt, morphs, texts};

fn seeded() -> Folder {
    let folder = Folder::new();
    folder.write("seeds.txt", [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER].join("\n"));
    folder
}

fn search(folder: &Folder, condition: &str, options: &str) -> Run {
    folder
        .command(&format!("search seeds.txt {options}"))
        .args(["--where", condition])
        .output()
        .unwrap()
        .into()
}

#[test]
fn the_finds_are_the_new_neighbours_whose_rows_pass() {
    let folder = seeded();
    folder.run("search seeds.txt -o all.txt").says(0, "3 of 3 searched around: no neighbour is left");
    folder.run("scan all.txt -o all.parquet --with te-depth,minimal,minlex").ok();
    let rows = folder.rows("all.parquet");
    let seeds = folder.run("canonical seeds.txt").ok().stdout;
    let forms: BTreeSet<_> = rows.iter().map(|row| row["minlex"].as_str().unwrap()).collect();
    assert!(forms.len() == rows.len() && seeds.lines().all(|seed| !forms.contains(seed)));

    type Test = fn(&Value) -> bool;
    let cases: [(&str, Test); 5] = [
        ("te_depth IN (2, 3) AND exocet_eliminations BETWEEN 1 AND 99", |row| {
            row["te_depth"] == 2 && row["exocet_eliminations"] != 0
        }),
        ("exocet AND te_depth = 2", |row| row["exocet"] == true && row["te_depth"] == 2),
        ("NOT minimal OR rank0", |row| row["minimal"] == false || row["rank0"] == true),
        // These are false of a row that is not filled in yet.
        ("te_depth IS NOT NULL AND exocet IS TRUE", |row| row["exocet"] == true),
        ("COALESCE(te_depth, 0) > 1", |row| row["te_depth"] == 2),
    ];
    for (condition, test) in cases {
        let expected: Vec<_> =
            rows.iter().filter(|row| test(row)).map(|row| row["puzzle"].as_str().unwrap()).collect();
        assert!(!expected.is_empty() && expected.len() < rows.len(), "{condition}");
        assert_eq!(
            search(&folder, condition, "").ok().stdout.lines().collect::<Vec<_>>(),
            expected,
            "{condition}"
        );
    }
}

#[test]
fn neither_threads_nor_a_stop_change_the_finds() {
    let folder = seeded();
    let run = |options: &str| search(&folder, "exocet", &format!("--feed-back {options}"));
    let whole = run("--count 150 --threads 1").ok().stdout;
    assert_eq!(whole.lines().count(), 150);
    assert!(search(&folder, "exocet", "").ok().stdout.lines().count() < 150);
    run("--count 20 --threads 3 -o out.txt --resume").ok();
    run("--count 90 --threads 2 -o out.txt --resume").says(0, "resuming: 20 found");
    // As a kill leaves it: finds that the state does not count, and the last of them cut short.
    folder.write("out.txt", &whole[..82 * 95 + 40]);
    run("--count 150 -o out.txt --resume").says(0, "resuming: 95 found");
    assert_eq!(String::from_utf8(folder.read("out.txt")).unwrap(), whole);
}

#[test]
fn only_the_same_search_is_resumed() {
    let folder = seeded();
    search(&folder, "true", "--count 5 -o out.txt").ok();
    let finds = folder.read("out.txt");
    search(&folder, "exocet", "-o out.txt --resume").says(1, "other options (--where");
    search(&folder, "true", &format!("{} -o out.txt --resume", "1".repeat(81))).says(1, "other seeds");
    assert_eq!(folder.read("out.txt"), finds);
    folder.write("out.txt", morphs(5));
    search(&folder, "true", "-o out.txt --resume").says(1, "has been changed");
    folder.write("other.txt", morphs(5));
    search(&folder, "true", "-o other.txt --resume").says(1, "no other.txt.search");
    search(&folder, "true", "-o seeds.txt").says(1, "also an input");
}

#[test]
fn known_puzzles_are_no_finds() {
    let folder = seeded();
    let all = folder.run("search seeds.txt").ok().stdout;
    folder.write("known.txt", folder.pipe("canonical", &all[..82 * 4]).ok().stdout);
    assert_eq!(folder.run("search seeds.txt --subtract known.txt").ok().stdout, all[82 * 4..]);
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    let folder = seeded();
    search(&folder, "te_depth = 9", "--feed-back").says(0, "0 found");
    search(&folder, "clues < 17", "--count 1").says(1, "no neighbour is left");
    search(&folder, "false", "--remove 8 --add 3 --time 0.2s --count 1").says(1, "the time is up");
    search(&folder, "er > 11", "").says(2, "`own_er`");
    search(&folder, "exocett", "").says(2, "did you mean `exocet`");
    search(&folder, "true", "--remove 0 --add 0").says(2, "no new puzzle");
    search(&folder, "true", "--with braids -o finds.txt").says(2, "needs -o FILE.parquet");
    search(&folder, "true", "--time soon").says(2, "such as 10m");
}

#[test]
fn a_rating_that_is_cut_short_lets_the_same_puzzles_pass() {
    let folder = Folder::new();
    folder.write("seeds.txt", GOLDEN_NUGGET);
    folder.run("search seeds.txt -o all.txt").ok();
    folder.run("scan all.txt -o all.parquet --with braids").ok();
    for condition in ["bxb >= 2", "b_rating IN (7, 10) OR bxb = 2", "COALESCE(b_rating, 99) > 12 AND exocet"]
    {
        let expected = folder.command("export all.parquet --format puzzles --where").arg(condition).output();
        let expected = Run::from(expected.unwrap()).ok().stdout;
        assert!(!expected.is_empty() && expected.len() < folder.read("all.txt").len(), "{condition}");
        assert_eq!(search(&folder, condition, "").ok().stdout, expected, "{condition}");
    }
}

#[test]
fn a_table_of_finds_has_their_parents_and_the_rows_of_a_scan() {
    let folder = seeded();
    let condition = "exocet OR b_rating >= 3";
    search(&folder, condition, "--per-parent 2 --with minimal -o finds.parquet").says(0, "6 found");
    assert_eq!(folder.names(), ["finds.parquet", "finds.parquet.search", "seeds.txt"]);
    folder.write("finds.txt", search(&folder, condition, "--per-parent 2").ok().stdout);
    folder.run("scan finds.txt -o scan.parquet --with braids,minimal").ok();
    let (mut finds, mut scanned) = (folder.rows("finds.parquet"), folder.rows("scan.parquet"));
    assert_eq!(
        texts(&finds, "parent"),
        [[FATA_MORGANA; 2], [GOLDEN_NUGGET; 2], [EASTER_MONSTER; 2]].concat()
    );
    for row in finds.iter_mut().chain(&mut scanned) {
        row.as_object_mut().unwrap().retain(|name, _| name != "parent" && name != "source");
    }
    assert_eq!(finds, scanned);
    assert!(folder.run("stats finds.parquet --by parent").ok().stdout.contains(EASTER_MONSTER));
    search(&folder, "false", "-o none.parquet").ok();
    assert!(folder.run("stats none.parquet").ok().stdout.contains("0 rows"));
}

#[test]
fn spread_finds_do_not_change_with_threads_or_a_stop() {
    let folder = seeded();
    let run = |options: &str| search(&folder, "exocet", &format!("--feed-back --per-parent 3 {options}"));
    run("--count 40 --threads 1 -o whole.parquet").ok();
    let whole = folder.rows("whole.parquet");
    let (puzzles, parents) = (texts(&whole, "puzzle"), texts(&whole, "parent"));
    assert_eq!(parents.chunk_by(String::eq).map(<[_]>::len).max(), Some(3));
    assert!(puzzles.contains(&parents[39]));
    for name in ["out.parquet", "out.txt"] {
        run(&format!("--count 4 --threads 3 -o {name} --resume")).ok();
        let early = folder.read(&format!("{name}.search"));
        run(&format!("--count 20 --threads 2 -o {name} --resume")).says(0, "resuming: 4 found");
        // As a kill leaves it: finds that the state does not count.
        folder.write(&format!("{name}.search"), early);
        run(&format!("--count 40 -o {name} --resume")).ok();
    }
    assert_eq!(folder.rows("out.parquet"), whole);
    assert!(String::from_utf8(folder.read("out.txt")).unwrap().lines().eq(&puzzles));

    search(&folder, "exocet", "--feed-back -o out.parquet --resume").says(1, "other options (--per-parent");
    run("--with minlex -o out.parquet --resume").says(1, "other options (--with");
    run("--count 5 -o short.parquet").ok();
    folder.write("out.parquet", folder.read("short.parquet"));
    run("-o out.parquet --resume").says(1, "has been changed");
}

#[test]
fn the_tables_of_two_searches_can_be_merged() {
    let folder = seeded();
    folder.run("search seeds.txt --count 2 -o a.parquet").ok();
    folder.run("search seeds.txt --count 3 --subtract a.parquet -o b.parquet").ok();
    folder.run("scan a.parquet b.parquet -o both.parquet").ok();
    assert_eq!(folder.rows("both.parquet"), [folder.rows("a.parquet"), folder.rows("b.parquet")].concat());
}

#[test]
fn the_finds_that_a_table_has_already_are_left_out_of_it() {
    let folder = seeded();
    folder.run("search seeds.txt --count 5 -o finds.parquet").ok();
    let finds = texts(&folder.rows("finds.parquet"), "puzzle");
    // Written backwards, a puzzle is a morph of itself.
    folder.write("known.txt", finds[1].chars().rev().collect::<String>());
    folder.run("scan known.txt -o db.parquet").ok();
    let update = || folder.run("scan --update db.parquet finds.parquet --skip-known").ok().stdout;
    assert!(update().contains("known puzzles left out: 1"));
    assert!(update().contains("known puzzles left out: 5"));
    assert_eq!(texts(&folder.rows("db.parquet"), "puzzle")[1..], [&finds[..1], &finds[2..]].concat());
}

#[test]
fn the_finds_can_be_read_while_it_runs_and_outlast_ctrl_c() {
    for finds in ["finds.parquet", "finds.txt"] {
        let folder = seeded();
        let read = || folder.run(&format!("canonical {finds}"));
        let search = format!("search seeds.txt --remove 2 --add 2 --feed-back --threads 1 -o {finds}");
        let is_read = || folder.path(finds).exists() && !read().stdout.is_empty();
        let mut child = folder.start(&search, "", is_read);
        assert!(child.try_wait().unwrap().is_none());
        interrupt(&child);
        Run::from(child.wait_with_output().unwrap()).says(130, "interrupted");
        assert_eq!(folder.names(), [finds, &format!("{finds}.search"), "seeds.txt"]);
        assert!(is_read());
    }
}
