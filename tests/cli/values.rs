//! Values that must not change on their way, and those that must be corrected.

use std::fs::File;

use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;
use serde_json::{Value, json};
use trawl_store::table::{FileWriter, Metadata};

use crate::common::{FATA_MORGANA, Folder, GOLDEN_NUGGET, column, morphs};

/// The fields of each row that a scan of these inputs gives.
fn fields(folder: &Folder, inputs: &str, names: &[&str]) -> Value {
    folder.run(&format!("scan {inputs} --only symmetry -o fields.parquet")).ok();
    let row = |row: &Value| names.iter().map(|&name| row[name].clone()).collect::<Value>();
    folder.rows("fields.parquet").iter().map(row).collect()
}

#[test]
fn the_marks_of_serate_are_no_ratings_and_override_none() {
    let folder = Folder::new();
    let lines = [
        ("@ ED=20.0/20.0/20.0", json!([null, null, null])),
        ("@ 0.0 0.0 0.0", json!([null, null, null])),
        ("@;20.0;1.2;1.2;me", json!([null, 1.2, 1.2])),
        ("name @ 20.0", json!([null, null, null])),
        ("@;11.9;11.9;9.9;me ED=20.0/20.0/20.0", json!([11.9, 11.9, 9.9])),
        ("@ ED=9.0/1.2/1.2 ED=0.0/0.0/0.0", json!([9.0, 1.2, 1.2])),
        ("@ 9.0/1.2/1.2 ED=9.1/1.5/1.5", json!([9.1, 1.5, 1.5])),
        ("puzzle,er,ed\n@,8.3,20.0/20.0/20.0", json!([8.3, null, null])),
        ("puzzle,er\n@,20", json!([null, null, null])),
        (r#"{"puzzle": "@", "er": 0.0}"#, json!([null, null, null])),
    ];
    for (line, ratings) in lines {
        folder.write("list", line.replace('@', GOLDEN_NUGGET));
        assert_eq!(fields(&folder, "list", &["er", "ep", "ed"])[0], ratings, "{line}");
    }
    folder.run("generate --count 5 --logic --seed 1 -o easy.txt").ok();
    folder.run("rate easy.txt --diamond -f %g;%r;%p;%d -o rated.txt").ok();
    let rows = fields(&folder, "rated.txt", &["er", "extra"]);
    assert!(rows[0][0].is_null() && rows[0][1].as_str().unwrap().starts_with("20.0;"), "{rows}");
    if cfg!(feature = "analysis") {
        folder.write("unrated.txt", format!("{GOLDEN_NUGGET} ED=20.0/20.0/20.0"));
        assert_eq!(fields(&folder, "unrated.txt --attach x=unrated.txt", &["x"]), json!([[null]]));
    }
    let solved = "123456789457189236689237145214573698376918452598624371731892564842365917965741823";
    assert_eq!(
        fields(&folder, &format!("{solved} --with rating"), &["own_er", "own_ed"]),
        json!([[null, null]])
    );
}

#[test]
fn the_marks_that_a_release_has_stored_are_read_as_null() {
    let folder = Folder::copy_of("released/ca5d880");
    assert_eq!(column(&folder.rows("absolute.parquet"), "er"), json!([20.0, 0.0, 11.9]));
    if cfg!(feature = "analysis") {
        folder.write("q.sql", "SELECT count(er), avg(er) FROM puzzles");
        assert!(folder.run("query absolute.parquet @q.sql --format csv").ok().stdout.contains("\n1,11.9"));
    }
    folder.run("scan --update absolute.parquet --with minimal").ok();
    let rows = folder.rows("absolute.parquet");
    assert_eq!(
        (column(&rows, "er"), &rows[0]["extra"]),
        (json!([null, null, 11.9]), &json!("ED=20.0/20.0/20.0"))
    );
}

#[test]
fn a_name_in_another_encoding_gets_one_message_and_is_right_with_the_option() {
    let folder = Folder::copy_of("faults");
    let run = folder.run("scan cp1251.csv -o t.parquet").says(0, "--encoding");
    assert_eq!((run.stderr.lines().count(), &folder.rows("t.parquet")[0]["status"]), (1, &json!("ok")));
    assert_eq!(fields(&folder, "cp1251.csv --encoding cp1251", &["author"]), json!([["Иванов"]]));
    folder.run("show cp1251.csv --encoding klingon").says(2, "such as windows-1252");
    for name in ["ascii-then-utf16.txt", "utf16-then-ascii.txt"] {
        folder
            .run(&format!("scan {name} -o t.parquet"))
            .says(0, "unreadable: this line is in another encoding");
        folder.run(&format!("scan {name} -o t.parquet --strict")).says(1, "mixes encodings");
    }
}

#[test]
fn the_lines_that_dedupe_joins_keep_their_fields() {
    let (folder, names) = (Folder::copy_of("faults"), ["er", "author", "label", "sequence", "input_note"]);
    folder.write("unknown.csv", format!("grid,note\n{GOLDEN_NUGGET},first\n"));
    for inputs in ["header.csv no-header.txt unknown.csv", "no-header.txt unknown.csv header.csv"] {
        folder.run(&format!("dedupe {inputs} -o all.txt")).ok();
        assert_eq!(fields(&folder, "all.txt", &names), fields(&folder, inputs, &names));
    }
}

#[test]
fn a_formula_is_guarded_in_a_csv_and_reads_back_as_it_was() {
    let (folder, names) = (Folder::copy_of("faults"), ["author", "input_delta"]);
    folder.write(
        "more.csv",
        format!("puzzle,author,delta\n{GOLDEN_NUGGET},''@me,\"=1,2\"\n{FATA_MORGANA},'tis,-1\n"),
    );
    let expected = fields(&folder, "formula.csv more.csv", &names);
    assert_eq!(expected, json!([["@mith", "-0.5"], ["=1+1", "+2"], ["'@me", "=1,2"], ["'tis", "-1"]]));
    folder.write("t.parquet", folder.read("fields.parquet"));
    let commands = ["dedupe formula.csv more.csv", "dedupe t.parquet", "export t.parquet"];
    for command in &commands[..if cfg!(feature = "analysis") { 3 } else { 2 }] {
        folder.run(&format!("{command} -o out.csv")).ok();
        let text = String::from_utf8(folder.read("out.csv")).unwrap();
        assert!(text.contains("'@mith") && text.contains("'=1+1") && !text.contains("'-0.5"), "{text}");
        assert_eq!(fields(&folder, "out.csv", &names), expected, "{command}");
    }
}

#[test]
fn no_text_for_people_steers_a_terminal_or_its_direction() {
    let folder = Folder::copy_of("faults");
    folder.write("post.txt", format!("{FATA_MORGANA}\nbase r5c46 target r4c2 r6c8\n"));
    // Windows allows no control character in a name.
    let name = if cfg!(windows) { "a\u{202e}b.txt" } else { "a\u{202e}b\u{1b}.txt" };
    folder.write(name, folder.read("post.txt"));
    folder.run("scan bidi.csv formula.csv -o t.parquet").ok();
    let lists = [
        "show t.parquet",
        "show t.parquet --format html",
        "dedupe t.parquet",
        "rate formula.csv -f %g",
        &format!("verify {name}"),
    ];
    let tables =
        ["export t.parquet --format lines", "export t.parquet --format post", "stats t.parquet --by author"];
    for command in lists.iter().chain(tables.iter().filter(|_| cfg!(feature = "analysis"))) {
        folder.run(&format!("{command} -o out")).ok();
        for text in [folder.run(command).ok().stdout, String::from_utf8(folder.read("out")).unwrap()] {
            assert!(
                text.contains('\u{fffd}') && !text.contains(['\u{202e}', '\u{1b}', '\u{7}']),
                "{command}"
            );
        }
    }
}

#[test]
fn show_searches_the_position_that_the_scan_did() {
    let folder = Folder::new();
    folder.write(
        "list.txt",
        include_str!("../../datasets/ordinary.txt").lines().take(60).collect::<Vec<_>>().join("\n"),
    );
    folder.run("scan list.txt --after 4.0 --with position -o t.parquet").ok();
    let shown = folder.run("show t.parquet --format json").ok().stdout;
    let objects: Vec<Value> = shown.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(column(&objects, "position"), column(&folder.rows("t.parquet"), "position"));
    folder.run("scan list.txt --with position -o basics.parquet").ok();
    assert_ne!(column(&objects, "position"), column(&folder.rows("basics.parquet"), "position"));
    folder.pipe("verify", shown).says(0, "taken on trust");
    assert!(
        folder.run("show t.parquet").ok().stdout.contains("In the position that the steps up to 4.0 leave")
    );
}

/// Writes db.parquet as a release would have that had another definition of `minimal`.
fn with_another_definition(folder: &Folder, version: u32) {
    let mut metadata = Metadata::read(&folder.metadata("fresh.parquet").to_string()).unwrap();
    let listed = metadata.catalogue.iter_mut().find(|listed| listed.name == "minimal").unwrap();
    (listed.hash, listed.version) = ("another".into(), version);
    let batch =
        Reader::try_new(File::open(folder.path("fresh.parquet")).unwrap()).unwrap().build().unwrap().next();
    let batch = batch.unwrap().unwrap();
    let mut columns = batch.columns().to_vec();
    columns[batch.schema().index_of("minimal").unwrap()] =
        std::sync::Arc::new(arrow_array::BooleanArray::from(vec![false; batch.num_rows()]));
    let mut writer =
        FileWriter::new(File::create(folder.path("db.parquet")).unwrap(), batch.schema()).unwrap();
    writer.write(&arrow_array::RecordBatch::try_new(batch.schema(), columns).unwrap()).unwrap();
    writer.finish(Some(&metadata), Some(0)).unwrap();
}

#[test]
fn a_corrected_definition_reaches_the_old_rows() {
    let folder = Folder::new();
    folder.write("list.txt", morphs(3) + "1.2E+80");
    folder.run("scan list.txt --with minimal,minlex -o fresh.parquet").ok();
    with_another_definition(&folder, 0);
    assert_ne!(folder.rows("db.parquet"), folder.rows("fresh.parquet"));
    folder
        .run("scan list.txt --with minimal,minlex -o db.parquet --resume")
        .says(1, "another definition of minimal");
    if cfg!(feature = "analysis") {
        folder.run("stats db.parquet").says(0, "`minimal` by a definition that has since been corrected");
    }
    folder.run("scan --update db.parquet").says(0, "what the old rows lack: minimal\n");
    assert_eq!(folder.rows("db.parquet"), folder.rows("fresh.parquet"));
    assert_eq!(folder.metadata("db.parquet")["catalogue"], folder.metadata("fresh.parquet")["catalogue"]);
    with_another_definition(&folder, 99);
    folder.run("scan --update db.parquet").says(1, "upgrade trawl");
}

/// pyarrow wrote it, with `write_page_checksum`.
#[test]
fn a_page_that_fails_the_checksum_of_another_program_is_an_error() {
    let folder = Folder::copy_of("faults");
    assert!(
        folder.run("rate page-checksums.parquet -f %i --timeout 1e-9").ok().stdout.contains(FATA_MORGANA)
    );
    let mut bytes = folder.read("page-checksums.parquet");
    let place = bytes.windows(81).position(|window| window == FATA_MORGANA.as_bytes()).unwrap();
    bytes[place] = b'1';
    folder.write("page-checksums.parquet", bytes);
    folder.run("canonical page-checksums.parquet").says(1, "checksum");
}
