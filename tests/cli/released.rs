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

/// The release that brought pattern files, grown tables and tables of finds.
mod ca5d880 {
    use crate::common::Folder;

    fn copied() -> Folder {
        Folder::copy_of("released/ca5d880")
    }

    #[test]
    fn findings_and_posts_are_verified() {
        let folder = copied();
        for file in ["findings.parquet", "findings.json"] {
            let report = folder.run(&format!("verify {file}")).ok().stdout;
            assert!(report.contains("72 findings accepted, 0 rejected"), "{report}");
        }
        assert_eq!(folder.run("verify post.txt").ok().stdout.matches("holds. Junior exocet").count(), 2);
    }

    #[test]
    fn pattern_files_and_the_patterns_of_a_table_are_read() {
        let listing = copied().run("patterns mined.toml own.toml grown.parquet").ok().stdout;
        assert!(listing.ends_with("Patterns: 5. Morphs of an earlier one: 2.\n"), "{listing}");
    }

    #[test]
    fn tables_grow_and_keep_every_value() {
        let folder = copied();
        folder.write("new.txt", folder.run("generate --seed 1").ok().stdout);
        // One table was made with few detectors. The others would fill its null flags.
        let tables = [
            ("puzzles.parquet", ""),
            ("grown.parquet", ""),
            ("marks.parquet", "--only symmetry"),
            ("finds.parquet", ""),
        ];
        for (table, detectors) in tables {
            let mut earlier = folder.rows(table);
            for row in earlier.iter_mut().filter_map(|row| row.as_object_mut()) {
                // They are serate's marks, and no ratings.
                row.values_mut()
                    .filter(|value| value.is_f64() && (**value == 0.0 || **value == 20.0))
                    .for_each(|value| drop(value.take()));
            }
            folder.run(&format!("scan --update {table} new.txt --with minimal {detectors}")).ok();
            let mut rows = folder.rows(table);
            assert_eq!(rows.pop().unwrap()["minimal"], true);
            for row in &mut rows {
                row.as_object_mut().unwrap().retain(|name, _| earlier[0].get(name).is_some());
            }
            assert_eq!(rows, earlier, "{table}");
        }
    }

    #[cfg(feature = "analysis")]
    #[test]
    fn searches_go_on() {
        let folder = copied();
        for (condition, more, ending) in
            [("junior_exocet", "", "txt"), ("te_depth = 2", "--feed-back --per-parent 1", "parquet")]
        {
            let search = |output: &str| {
                let arguments =
                    format!("search examples.csv --count 7 -o {output}.{ending} --resume {more} --where");
                crate::common::Run::from(folder.command(&arguments).arg(condition).output().unwrap())
            };
            search("finds").says(0, "resuming: 4 found");
            search("anew").ok();
        }
        assert_eq!(folder.read("finds.txt"), folder.read("anew.txt"));
        assert_eq!(folder.rows("finds.parquet"), folder.rows("anew.parquet"));
    }
}
