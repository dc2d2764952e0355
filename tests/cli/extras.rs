//! `trawl scan --with`

use serde_json::json;

use crate::common::{FATA_MORGANA, Folder, column, shared};

/// Fata Morgana with a clue that it does not need.
fn with_spare_clue() -> String {
    let unique = sudoku_trawl::solve::unique(&FATA_MORGANA.parse().unwrap()).unwrap();
    format!("{}{}", &unique.solution().to_string()[..1], &FATA_MORGANA[1..])
}

#[test]
fn the_columns_come_when_asked_for_and_are_null_for_bad_lines() {
    let folder = Folder::new();
    let easy = folder.run("generate --seed 1 --clues 60").ok().stdout;
    folder.write("in.txt", format!("{FATA_MORGANA}\n{}\n{easy}{}\n", with_spare_clue(), ".".repeat(81)));
    folder.run("scan in.txt -o plain.parquet").ok();
    assert!(folder.rows("plain.parquet")[0].get("minlex").is_none());

    folder.run("scan in.txt -o t.parquet --with te-depth,minlex --with minimal,expanded,minlex").ok();
    let rows = folder.rows("t.parquet");
    assert_eq!(column(&rows, "minimal"), json!([true, false, false, null]));
    assert_eq!([0, 2, 3].map(|row| rows[row]["te_depth"].as_i64()), [Some(2), Some(0), None]);
    let printed =
        |arguments: &str| folder.run(arguments).ok().stdout.lines().take(3).collect::<serde_json::Value>();
    assert_eq!(column(&rows[..3], "minlex"), printed("canonical in.txt"));
    assert_eq!(column(&rows[..3], "expanded"), printed("canonical in.txt --expanded"));
    assert_eq!(
        rows[2]["expanded"],
        printed(&format!("canonical {}", rows[2]["solution"].as_str().unwrap()))[0]
    );
    assert_eq!(
        folder.metadata("t.parquet")["options"]["with"],
        json!(["minlex", "expanded", "minimal", "te-depth"])
    );
}

#[test]
fn resuming_notices_other_columns() {
    let folder = Folder::new();
    folder.write("in.txt", FATA_MORGANA);
    folder.run("scan in.txt -o t.parquet --with minlex,minimal").ok();
    folder.run("scan in.txt -o t.parquet --with minimal,minlex --resume").ok();
    folder.run("scan in.txt -o t.parquet --with minlex --resume").says(1, "other options (with");
    folder.run("scan in.txt -o t.parquet --with depth").says(2, "te-depth");
}

#[test]
#[ignore = "a long check"]
fn the_published_depths_are_met() {
    let folder = Folder::new();
    let lists = [
        ("rated/controlled-bias.txt", 21_375, &[0, 1][..]),
        ("hardest/eleven-26370.txt", 26_370, &[2]),
        ("hardest/te3-mith-1000.txt", 1000, &[3]),
    ];
    for (list, count, depths) in lists {
        let path = shared(list);
        let text = std::fs::read(path).unwrap();
        folder.pipe("scan -o t.parquet --only tridagon --with te-depth", text).ok();
        let rows = folder.rows("t.parquet");
        let met: std::collections::BTreeSet<_> =
            rows.iter().map(|row| row["te_depth"].as_i64().unwrap()).collect();
        assert_eq!((rows.len(), &Vec::from_iter(met)[..]), (count, depths), "{list}");
    }
}
