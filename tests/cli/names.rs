//! The names of files give the same tables on every system.

use std::io::Write;
use std::path::{MAIN_SEPARATOR_STR, Path};

use serde_json::json;

use crate::common::{EASTER_MONSTER, Folder, GOLDEN_NUGGET, column};

/// As this system writes it.
fn own(name: &str) -> String {
    name.replace('/', MAIN_SEPARATOR_STR)
}

#[test]
fn sources_have_forward_slashes_and_keep_every_letter() {
    let folder = Folder::new();
    folder.write("größte/難問/🧩.txt", GOLDEN_NUGGET);
    folder.write("größte/список.txt", EASTER_MONSTER);
    folder.write("оценки/er.txt", "11.9\n11.4\n");
    let sources = json!(["größte/список.txt", "größte/難問/🧩.txt"]);
    let each = own("größte/список.txt größte/難問/🧩.txt");
    for inputs in ["größte", &own("größte/"), &each, folder.path("größte").to_str().unwrap()] {
        let run = folder.run(&format!("scan {inputs} --checkpoint 0 -o 表.parquet")).ok();
        assert!(run.stdout.starts_with("表.parquet: 2 rows"), "{run:?}");
        assert_eq!(column(&folder.rows("表.parquet"), "source"), sources);
        assert_eq!(column(folder.metadata("表.parquet")["inputs"].as_array().unwrap(), "name"), sources);
        assert_eq!(folder.names(), ["größte", "оценки", "表.parquet"]);
    }
    if cfg!(feature = "analysis") {
        folder.run(&own("scan größte --attach mine=оценки/er.txt -o rated.parquet")).ok();
        assert!(folder.metadata("rated.parquet").to_string().contains("\"оценки/er.txt\""));
    }
}

#[test]
fn a_zip_with_backslashes_reads_as_one_with_slashes() {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("in.zip")).unwrap());
    for name in [r"lists\a.txt", r"lists\.old\a.txt"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(GOLDEN_NUGGET.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder.run("scan in.zip -o t.parquet").ok();
    assert_eq!(column(&folder.rows("t.parquet"), "source"), json!(["in.zip/lists/a.txt"]));
}

#[test]
fn two_outputs_that_differ_only_in_case_never_replace_each_other() {
    let folder = Folder::new();
    let run = folder.run(&format!("scan {GOLDEN_NUGGET} -o t.parquet --findings T.parquet"));
    if cfg!(any(windows, target_os = "macos")) {
        run.says(1, "need a file each");
    } else {
        assert_eq!((run.code, folder.names()), (Some(0), vec!["T.parquet".into(), "t.parquet".into()]));
    }
}

#[test]
fn the_null_device_takes_any_output() {
    let folder = Folder::new();
    let names: &[_] = if cfg!(windows) { &["NUL", "nul", r"\\.\NUL"] } else { &["/dev/null"] };
    for name in names.iter().map(Path::new) {
        for job in ["scan", "rate --timeout 0.1", "show", "canonical"] {
            let run = folder.run(&format!("{job} {EASTER_MONSTER} -o {}", name.display())).ok();
            assert_eq!((run.stdout.contains("1 row"), folder.names()), (job == "scan", vec![]), "{run:?}");
        }
    }
}

#[test]
fn a_typed_grid_that_ends_in_dots_is_not_taken_for_a_file() {
    let folder = Folder::new();
    folder.write("1", GOLDEN_NUGGET);
    for grid in [".".repeat(81), format!("1{}", ".".repeat(80))] {
        folder.run(&format!("scan {grid} -o t.parquet")).ok();
        assert_eq!(column(&folder.rows("t.parquet"), "puzzle"), json!([grid]));
    }
}
