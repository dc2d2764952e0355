//! What a release wrote opens, whole. The files in `tests/released` are never written again.

use crate::common::Folder;

fn copied() -> Folder {
    Folder::copy_of("released")
}

#[test]
fn findings_are_verified() {
    let folder = copied();
    for file in ["findings.parquet", "findings.json"] {
        let report = folder.run(&format!("verify {file}")).ok();
        assert!((report.stdout + &report.stderr).contains("67 findings"), "{file}");
    }
}

#[cfg(feature = "analysis")]
#[test]
fn tables_give_every_row_and_column() {
    use serde_json::Value;
    let folder = copied();
    let json = |arguments: &str, last: &str| {
        let run = crate::common::Run::from(folder.command(arguments).arg(last).output().unwrap()).ok();
        assert_eq!(run.stderr, "");
        serde_json::from_str::<Vec<Value>>(&run.stdout).unwrap()
    };
    let parts = [folder.rows("parts/1.parquet"), folder.rows("parts/2.parquet")].concat();
    for (table, rows) in [
        ("puzzles.parquet", folder.rows("puzzles.parquet")),
        ("after.parquet", folder.rows("after.parquet")),
        ("parts", parts),
    ] {
        assert_eq!(rows.len(), 10);
        assert_eq!(json(&format!("query {table} --format json"), "SELECT * FROM puzzles"), rows);
        assert_eq!(json(&format!("export {table} --format"), "json"), rows);
        assert!(folder.run(&format!("stats {table}")).ok().stdout.contains("junior_exocet"));
        folder.run(&format!("report {table} -o report.html")).ok();
        assert!(folder.run(&format!("export {table} --format post")).ok().stdout.contains("[code]"));
    }
    let findings =
        json("query puzzles.parquet --findings findings.parquet --format json", "SELECT * FROM findings");
    assert_eq!((findings.len(), findings), (67, folder.rows("findings.parquet")));
}

#[cfg(feature = "analysis")]
#[test]
fn a_search_goes_on() {
    let folder = copied();
    let earlier = folder.read("finds.txt");
    folder.run("search examples.csv --where junior_exocet --count 8 -o finds.txt --resume").ok();
    folder.run("search examples.csv --where junior_exocet --count 8 -o anew.txt").ok();
    assert!(folder.read("finds.txt").starts_with(&earlier));
    assert_eq!(folder.read("finds.txt"), folder.read("anew.txt"));
}
