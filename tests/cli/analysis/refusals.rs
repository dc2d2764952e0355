//! Files that are no good, given to each subcommand.

use std::fs::File;

use parquet::file::metadata::ParquetMetaDataReader;

use super::{run, scanned};
use crate::common::Folder;

/// Each fails with these words and without a panic, and leaves an earlier output as it was.
#[track_caller]
fn all_refuse(folder: &Folder, words: &str) {
    folder.write("out", "earlier");
    for (arguments, last) in [
        ("stats bad.parquet -o out --by", "er"),
        ("query bad.parquet -o out", "SELECT * FROM puzzles"),
        ("export bad.parquet -o out --format", "lines"),
        ("compare bad.parquet -o out er", "ep"),
        ("report bad.parquet -o", "out"),
    ] {
        let run = run(folder, arguments, last).says(1, words);
        assert!(run.stderr.contains("bad.parquet") && !run.stderr.contains("panicked"), "{run:?}");
        assert_eq!(folder.read("out"), b"earlier");
    }
}

#[test]
fn a_file_cut_short() {
    let folder = scanned();
    folder.write("bad.parquet", &folder.read("t.parquet")[..2000]);
    all_refuse(&folder, "damaged");
}

#[test]
fn damage_behind_a_whole_footer() {
    let folder = scanned();
    let footer =
        ParquetMetaDataReader::new().parse_and_finish(&File::open(folder.path("t.parquet")).unwrap());
    let footer = footer.unwrap();
    let column = footer.row_group(0).columns().iter().find(|column| column.column_descr().name() == "er");
    let (start, length) = column.unwrap().byte_range();
    for (spared, filling) in [(0, 0), (0, 0xff), (16, 0x55)] {
        let mut bytes = folder.read("t.parquet");
        bytes[start as usize..][spared..length as usize].fill(filling);
        folder.write("bad.parquet", bytes);
        all_refuse(&folder, "damaged");
    }
}

#[test]
fn a_flipped_bit_never_changes_the_answer() {
    let folder = scanned();
    let (bytes, mut rng) = (folder.read("t.parquet"), fastrand::Rng::with_seed(1));
    let right = folder.run("export t.parquet --format csv").ok().stdout;
    for _ in 0..40 {
        let mut bytes = bytes.clone();
        // The first four bytes only say that it is Parquet.
        let place = rng.usize(4..bytes.len());
        bytes[place] ^= 1 << rng.u8(..8);
        folder.write("bad.parquet", bytes);
        let run = folder.run("export bad.parquet --format csv");
        assert!(
            if run.code == Some(0) {
                run.stdout == right
            } else {
                run.code == Some(1) && run.stderr.contains("bad.parquet")
            },
            "{place}: {run:?}"
        );
    }
}

#[test]
fn parquet_without_the_columns_that_are_needed() {
    let folder = scanned();
    run(&folder, "query t.parquet -o other.parquet", "SELECT 1 AS number").ok();
    for (command, words) in [
        ("stats", "no column of flags"),
        ("export", "no column `puzzle`"),
        ("report -o out", "no column of flags"),
    ] {
        folder.run(&format!("{command} other.parquet")).says(1, words);
    }
}

#[test]
fn a_newer_format() {
    let folder = scanned();
    let mut bytes = folder.read("t.parquet");
    let place = bytes.windows(10).position(|text| text == b"\"format\":1").unwrap();
    bytes[place + 9] = b'2';
    folder.write("bad.parquet", bytes);
    all_refuse(&folder, "format version is 2");
}

#[test]
fn an_output_whose_name_promises_another_format() {
    let folder = scanned();
    let (names, sql) = (folder.names(), "SELECT line FROM puzzles LIMIT 1");
    run(&folder, "query t.parquet -o q.HTML", sql)
        .says(2, "no .html file, only .txt, .csv, .json, .md, .parquet");
    for arguments in [
        "stats t.parquet -o out.parquet",
        "compare t.parquet er ep -o out.xlsx",
        "export t.parquet -o out.parquet",
        "report t.parquet -o out.pdf",
        "scan list.txt -o out.csv",
        "scan list.txt -o out.parquet --findings out.json",
        "canonical list.txt -o out.txt.gz",
        "dedupe list.txt -o out.zip",
        "generate -o out.pdf",
        "search list.txt --count 1 -o out.pdf",
    ] {
        folder.run(arguments).says(2, "this subcommand writes no .");
    }
    assert_eq!(folder.names(), names);
    run(&folder, "query t.parquet -o q.log", sql).ok();
    assert_eq!(folder.read("q.log"), b"line\n----\n   1\n");
    run(&folder, "query t.parquet --format csv -o q.html", sql).ok();
    assert_eq!(folder.read("q.html"), b"line\n1\n");
}
