//! Patterns from a file, in the subcommands that read tables.

use serde_json::Value;

use crate::common::{EASTER_MONSTER, Folder};
use crate::patterns::{PATTERNS, folder};

/// With over 64 flags, and without the file that they came from.
fn scanned() -> Folder {
    let folder = folder();
    let filler =
        (0..70).map(|number| format!("[[pattern]]\nname = 'p{number}'\ndigits = 1\nhouses = 'R1'\n"));
    folder.write("p.toml", filler.collect::<String>() + PATTERNS);
    folder.run("scan in.txt -o t.parquet --with impossible --patterns p.toml").ok();
    std::fs::remove_file(folder.path("p.toml")).unwrap();
    folder
}

#[test]
fn stats_report_and_export_learn_them_from_the_table() {
    let folder = scanned();
    let stats: Value =
        serde_json::from_str(&folder.run("stats t.parquet --format json").ok().stdout).unwrap();
    let count = |name| {
        &stats["groups"][0]["flags"].as_array().unwrap().iter().find(|flag| flag["name"] == name).unwrap()["count"]
    };
    assert_eq!([count("has_p69"), count("has_twelve")], [0, 1]);
    let post = folder.run("export t.parquet --where has_lines --limit 1 --format post").ok().stdout;
    assert!(post.contains(EASTER_MONSTER) && post.contains("Frame lines: 1267 in "), "{post}");
    let post = folder.run("export t.parquet --where guardians_twelve>0 --format post").ok().stdout;
    assert!(post.contains("Impossible pattern twelve: ") && !post.contains("Tridagon"), "{post}");
    assert!(
        folder
            .run("export t.parquet --pattern my-exocet --format post")
            .ok()
            .stdout
            .contains("Frame my_exocet")
    );
    folder.run("export t.parquet --pattern nothing --format post").says(2, "choose from");
    folder.run("report t.parquet -o report.html").ok();
    let page = String::from_utf8(folder.read("report.html")).unwrap();
    assert!(page.contains("example-has_twelve") && page.contains("example-impossible_pattern"));
    assert!(page.contains("three lines") && !page.contains("<b>and"));
}

#[test]
fn a_search_filters_by_them_and_resumes_only_with_the_same_definition() {
    let folder = folder();
    let search =
        format!("search {EASTER_MONSTER} --patterns p.toml --where has_lines --count 1 -o finds.txt");
    folder.run(&search.replace("--patterns p.toml ", "")).says(2, "come from `--patterns FILE`");
    folder.run(&search).ok();
    folder.run("scan finds.txt -o t.parquet --patterns p.toml").ok();
    assert_eq!(folder.rows("t.parquet")[0]["has_lines"], true);
    folder.write("p.toml", PATTERNS.replace("R1247", "R1245"));
    folder.run(&format!("{search} --resume")).says(1, "another definition of has_lines");
}
