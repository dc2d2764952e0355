//! A table is input wherever puzzles are.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use serde_json::json;

use crate::common::{EASTER_MONSTER, Folder, GOLDEN_NUGGET, column};

fn scanned() -> Folder {
    let folder = Folder::new();
    folder.write("list.txt", format!("{GOLDEN_NUGGET};11.9;11.9;11.3;tarek;GN;2\n\n{EASTER_MONSTER} EM\n"));
    folder.run("scan list.txt -o t.parquet").ok();
    std::fs::create_dir(folder.path("parts")).unwrap();
    for shard in 1..=2 {
        folder.run(&format!("scan list.txt -o parts/{shard}.parquet --shard {shard}/2")).ok();
    }
    folder
}

#[test]
fn a_table_gives_what_its_list_gives() {
    let folder = scanned();
    for command in [
        "show --pattern sk-loop",
        "solve --next",
        "rate -f %g_%d --disable nested,dynamic",
        "dedupe",
        "canonical",
    ] {
        let expected = folder.run(&format!("{command} list.txt")).ok().stdout;
        for table in ["t.parquet", "parts"] {
            assert_eq!(folder.run(&format!("{command} {table}")).ok().stdout, expected, "{command} {table}");
        }
    }
    assert_eq!(folder.pipe("dedupe", folder.read("t.parquet")).ok().stdout.lines().count(), 2);
    folder.run("print t.parquet -o t.pdf").ok();
    folder.run("dedupe list.txt --subtract parts").says(0, "0 kept, 0 repeated, 2 known");
    std::fs::remove_file(folder.path("parts/1.parquet")).unwrap();
    folder.run("dedupe parts").says(1, "shard 1/2 is missing");
}

#[cfg(feature = "analysis")]
#[test]
fn a_condition_picks_its_rows() {
    let folder = scanned();
    for table in ["t.parquet", "parts"] {
        assert_eq!(
            folder.run(&format!("dedupe {table} --where sk_loop")).ok().stdout,
            format!("{EASTER_MONSTER} EM\n")
        );
        let kept =
            folder.run(&format!("dedupe list.txt --subtract {table} --subtract-where sk_loop")).ok().stdout;
        assert!(kept.starts_with(GOLDEN_NUGGET) && kept.lines().count() == 1);
    }
    assert_eq!(folder.run("dedupe t.parquet --where clues=99").says(0, "no row meets").stdout, "");
    folder.run("dedupe list.txt --where sk_loop").says(2, "no input is one");
    folder.run("search t.parquet --seeds-where nonsense --count 1").says(2, "no column `nonsense`");
}

#[cfg(not(feature = "analysis"))]
#[test]
fn only_a_condition_needs_the_analysis() {
    scanned().run("dedupe t.parquet --where sk_loop").says(2, "without the feature");
}

#[test]
fn another_grid_does_not_take_the_place_of_a_missing_puzzle() {
    let folder = Folder::new();
    for (first, second, puzzles) in [
        ("", GOLDEN_NUGGET, json!([null, GOLDEN_NUGGET])),
        ("n/a", GOLDEN_NUGGET, json!([null, GOLDEN_NUGGET])),
        ("1", "2", json!([EASTER_MONSTER, EASTER_MONSTER])),
    ] {
        folder
            .write("in.csv", format!("parent,puzzle\n{EASTER_MONSTER},{first}\n{EASTER_MONSTER},{second}\n"));
        let texts = |values: [&str; 2]| Arc::new(StringArray::from(values.to_vec())) as ArrayRef;
        let columns = [("parent", texts([EASTER_MONSTER; 2])), ("puzzle", texts([first, second]))];
        let batch = RecordBatch::try_from_iter(columns).unwrap();
        let file = std::fs::File::create(folder.path("in.parquet")).unwrap();
        let mut writer = ArrowWriter::try_new(file, batch.schema(), None).unwrap();
        writer.write(&batch).and_then(|()| writer.close()).unwrap();
        for input in ["in.csv", "in.parquet"] {
            let run = folder.run(&format!("scan {input} -o t.parquet")).ok();
            assert_eq!(column(&folder.rows("t.parquet"), "puzzle"), puzzles, "{input}");
            assert_eq!(run.stderr.contains("does not begin with one"), first == "1", "{run:?}");
        }
    }
}

#[test]
fn an_empty_count_of_givens_is_not_taken_for_a_missing_puzzle() {
    let run =
        Folder::new().pipe("dedupe", format!("givens,grid\n,{GOLDEN_NUGGET}\n21,{EASTER_MONSTER}\n")).ok();
    assert!(run.stdout.contains(GOLDEN_NUGGET) && !run.stderr.contains("unreadable"), "{run:?}");
}
