//! An update never adds a line twice, and never leaves out another list's.

use serde_json::{Value, json};

use crate::common::{Folder, column, gzip, morphs};

const SCAN: &str = "scan --only symmetry";

fn lines(range: std::ops::Range<usize>) -> String {
    morphs(range.end)[82 * range.start..].into()
}

fn begun() -> Folder {
    let folder = Folder::new();
    folder.write("list.txt", lines(0..40));
    folder.run(&format!("{SCAN} list.txt -o db.parquet")).ok();
    folder
}

/// The rows that it adds.
fn update(folder: &Folder, arguments: &str, piped: &str) -> Vec<Value> {
    let before = folder.rows("db.parquet").len();
    folder.pipe(&format!("{SCAN} --update db.parquet {arguments}"), piped).ok();
    folder.rows("db.parquet").split_off(before)
}

#[test]
fn a_list_that_has_grown_gives_the_rows_of_a_fresh_scan() {
    let folder = begun();
    for (end, name) in [(50, "list.txt"), (51, "./list.txt"), (60, folder.path("list.txt").to_str().unwrap())]
    {
        folder.write("list.txt", lines(0..end).trim_end().replace('\n', "\r\n"));
        update(&folder, name, "");
        folder.run(&format!("{SCAN} list.txt -o fresh.parquet")).ok();
        assert_eq!(folder.rows("db.parquet"), folder.rows("fresh.parquet"));
    }
}

#[test]
fn the_same_lines_under_another_name_give_only_what_is_new() {
    let folder = begun();
    let before = folder.read("db.parquet");
    folder.write("copy.txt", lines(0..40));
    folder.write("packed.gz", gzip(lines(0..40)));
    folder.write("start.txt", lines(0..9));
    folder.run(&format!("{SCAN} copy.txt -o copy.parquet")).ok();
    for input in ["copy.txt", "packed.gz", "start.txt", "-", "copy.parquet"] {
        assert!(
            update(&folder, input, &lines(0..40)).is_empty() && folder.read("db.parquet") == before,
            "{input}"
        );
    }
    assert_eq!(column(&update(&folder, "-", &lines(0..42)), "line"), json!([41, 42]));
    folder.write("next.gz", gzip(lines(0..43)));
    folder.write("twin.gz", folder.read("next.gz"));
    assert_eq!(column(&update(&folder, "next.gz twin.gz", ""), "source"), json!(["next.gz"]));
    folder.write("copy.txt", lines(0..44));
    folder.run(&format!("{SCAN} copy.txt -o copy.parquet")).ok();
    assert_eq!(column(&update(&folder, "copy.parquet", ""), "line"), json!([44]));
}

#[test]
fn a_list_that_was_edited_gives_each_new_line_once() {
    let (folder, mut rng) = (begun(), fastrand::Rng::with_seed(1));
    let mut list: Vec<String> = lines(0..40).lines().map(Into::into).collect();
    for round in 0..6 {
        // One new line is a second copy of an old one, as a fresh scan would keep it.
        let new = [lines(40 + round..41 + round).trim().to_owned(), list[0].clone()];
        for line in &new {
            list.insert(rng.usize(..=list.len()), line.clone());
        }
        if round % 2 == 1 {
            rng.shuffle(&mut list);
        }
        folder.write("list.txt", list.join("\n"));
        let added = update(&folder, "list.txt", "");
        assert!(added.len() == 2 && added.iter().all(|row| new.iter().any(|line| row["puzzle"] == **line)));
    }
    let keys = folder.rows("db.parquet").into_iter().map(|row| format!("{}:{}", row["source"], row["line"]));
    assert_eq!(keys.collect::<std::collections::HashSet<_>>().len(), 52);
}

#[test]
fn another_list_keeps_the_puzzles_that_it_shares() {
    let folder = begun();
    folder.write("overlap.txt", lines(30..45));
    folder.write("same-start.txt", lines(0..3) + &lines(50..52));
    folder.write("other/list.txt", lines(35..39));
    assert_eq!(update(&folder, "overlap.txt same-start.txt other/list.txt", "").len(), 24);
}

#[test]
fn two_states_of_a_list_in_one_update_give_its_lines_once() {
    let folder = begun();
    folder.write("new.txt", lines(40..45));
    folder.write("new.gz", gzip(lines(40..45)));
    assert_eq!(update(&folder, "new.txt new.gz -", &lines(40..48)).len(), 8);
}

#[test]
fn a_merge_keeps_the_rows_of_both_tables_and_says_what_counts_twice() {
    let folder = begun();
    folder.write("copy.txt", lines(0..40));
    folder.run(&format!("{SCAN} copy.txt -o copy.parquet")).ok();
    folder.run(&format!("{SCAN} db.parquet copy.parquet -o both.parquet")).says(0, "40 of its lines");
    assert_eq!(folder.rows("both.parquet").len(), 80);
}

#[test]
fn shards_share_out_the_new_lines_and_a_line_of_several_puzzles_is_one() {
    let folder = Folder::new();
    let generated = folder.run("generate --count 14 --seed 1").ok().stdout;
    let pairs: Vec<_> =
        generated.as_bytes().chunks(2 * 82).map(|two| [&two[..81], b" ", &two[82..]].concat()).collect();
    folder.write("old.txt", pairs[..4].concat());
    folder.write("new.txt", pairs.concat());
    folder.run(&format!("{SCAN} old.txt -o db.parquet")).ok();
    let mut parts = Vec::new();
    for shard in 1..=5 {
        folder.run(&format!("{SCAN} db.parquet new.txt --shard {shard}/5 -o {shard}.parquet")).ok();
        parts.extend(folder.rows(&format!("{shard}.parquet")));
    }
    assert_eq!(column(&update(&folder, "new.txt", ""), "line"), json!([5, 5, 6, 6, 7, 7]));
    assert_eq!(parts, folder.rows("db.parquet"));
}

#[cfg(feature = "analysis")]
#[test]
fn a_picked_table_gains_only_the_lines_that_it_lacks() {
    for name in ["list.txt", "copy.txt"] {
        let folder = begun();
        folder.write("copy.txt", lines(0..40));
        folder.run(&format!("{SCAN} db.parquet --where line%4=2 -o picked.parquet")).ok();
        folder.write("db.parquet", folder.read("picked.parquet"));
        assert_eq!(update(&folder, name, "").len(), 30, "{name}");
    }
}

#[cfg(feature = "analysis")]
#[test]
fn a_list_of_values_changes_none_that_is_stored_without_force() {
    let folder = begun();
    let values = |first: &str| format!("{first}\n{}", "7\n".repeat(39));
    for first in ["-", "5", "5", "-"] {
        update(&folder, "--attach x=-", &values(first));
    }
    let before = folder.read("db.parquet");
    for to in ["--update db.parquet", "db.parquet -o new.parquet"] {
        folder.pipe(&format!("{SCAN} {to} --attach x=-"), values("6")).says(1, "list.txt:1 from 5 to 6");
    }
    assert_eq!(folder.read("db.parquet"), before);
    update(&folder, "--attach x=- --force", &values("6"));
    assert_eq!(folder.rows("db.parquet")[0]["x"], 6);
}

#[cfg(feature = "analysis")]
#[test]
fn a_list_of_values_may_be_for_the_rows_before_they_are_picked_or_shared_out() {
    let folder = begun();
    folder.write("all", (1..=40).map(|line| format!("{line}\n")).collect::<String>());
    folder.write("some", "38\n39\n40\n");
    for arguments in [
        "db.parquet --where line>37 --attach x=all",
        "db.parquet --where line>37 --attach x=some",
        "list.txt --shard 2/3 --attach x=all",
    ] {
        folder.run(&format!("{SCAN} {arguments} -o out.parquet --force")).ok();
        let rows = folder.rows("out.parquet");
        assert_eq!(column(&rows, "x"), column(&rows, "line"));
    }
    let run = folder.run(&format!("{SCAN} list.txt --attach x=some --checkpoint 0 -o new.parquet"));
    assert!(
        run.says(1, "each of the 40 rows").stdout.is_empty() && !folder.path("new.parquet.partial").exists()
    );
}
