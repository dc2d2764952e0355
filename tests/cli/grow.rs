//! Tables that gain rows and columns.

use serde_json::json;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, column, morphs};

const FRAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/frames.toml");

/// Three lists, with a column of their own and with every kind of bad line.
fn write_lists(folder: &Folder) -> Vec<String> {
    let marks = format!("{}\n", "123456789".repeat(81));
    folder.write("a.txt", format!("{}1.2E+80\n{}\n{marks}", morphs(5), ".".repeat(81)));
    folder.write("b.csv", format!("puzzle,note,er\n{GOLDEN_NUGGET},first,11.9\n{EASTER_MONSTER},,\n"));
    folder.write("c.txt", folder.run("generate --count 6 --seed 3").ok().stdout);
    folder.write("frames.toml", std::fs::read(FRAMES).unwrap());
    ["a.txt", "b.csv", "c.txt"].map(Into::into).into()
}

/// Adds each in a random order, and kills every run a few times. Returns the inputs in their order.
fn grow(folder: &Folder, mut steps: Vec<String>, rng: &mut fastrand::Rng) -> String {
    rng.shuffle(&mut steps);
    let (mut inputs, mut kills) = (String::new(), 0);
    for step in steps.chunks(rng.usize(1..=2)) {
        inputs.extend(step.iter().filter(|words| !words.starts_with('-')).map(|input| format!(" {input}")));
        let (table, output) =
            if rng.bool() { ("db.parquet", "--update") } else { ("next.parquet", "db.parquet -o") };
        let scan = format!(
            "scan {} {output} {table} --resume --checkpoint 0 --threads {}",
            step.join(" "),
            rng.usize(1..=3)
        );
        for _ in 0..2 {
            let saves = folder.segments(table) + rng.u64(1..4);
            let mut child = folder.start(&scan, "", || folder.segments(table) >= saves);
            child.kill().unwrap();
            kills += usize::from(!child.wait().unwrap().success());
        }
        folder.run(&scan).ok();
        std::fs::rename(folder.path(table), folder.path("db.parquet")).unwrap();
    }
    assert!(kills > 0);
    inputs
}

#[test]
fn any_order_with_kills_gives_the_rows_of_one_fresh_scan() {
    let released = "--with minlex,expanded,minimal,te-depth";
    let starts = [
        ("", "", "examples.csv"),
        ("puzzles.parquet", released, ""),
        ("parts", "", ""),
        ("after.parquet", "--after 8.4", ""),
    ];
    for (seed, (table, options, list)) in (0..).zip(starts) {
        let folder = Folder::copy_of("released");
        let columns =
            ["--with te-depth", "--with minlex,position", "--with floors", "--patterns frames.toml"];
        let steps = write_lists(&folder).into_iter().chain(columns.map(Into::into)).collect();
        match table {
            "" => drop(folder.run(&format!("scan {list} --only loop -o db.parquet")).ok()),
            "parts" => drop(folder.run("scan parts -o db.parquet").ok()),
            _ => folder.write("db.parquet", folder.read(table)),
        }
        let inputs = grow(&folder, steps, &mut fastrand::Rng::with_seed(seed));
        folder
            .run(&format!("scan examples.csv {inputs} {} {options} -o fresh.parquet", columns.join(" ")))
            .ok();
        let [grown, fresh] = ["db.parquet", "fresh.parquet"].map(|table| folder.rows(table));
        assert_eq!(grown.len(), fresh.len());
        grown.iter().zip(&fresh).for_each(|(grown, fresh)| assert_eq!(grown, fresh, "{table}"));
        for key in ["inputs", "options", "catalogue", "patterns"] {
            assert_eq!(folder.metadata("db.parquet")[key], folder.metadata("fresh.parquet")[key], "{key}");
        }
    }
}

#[test]
fn only_what_is_missing_is_worked_out_and_each_step_is_recorded() {
    let folder = Folder::new();
    write_lists(&folder);
    folder.run("scan a.txt --skip rank0 --with minlex -o db.parquet").ok();
    let run = folder
        .run("scan db.parquet b.csv -o db2.parquet --with te-depth")
        .says(0, "lack: rank0, any_pattern, te_depth\n");
    let fresh = folder.run("scan a.txt b.csv --with minlex,te-depth -o fresh.parquet").ok();
    assert!(
        run.stdout.contains("10 rows, 2 of them new")
            && run.stdout.lines().skip(1).eq(fresh.stdout.lines().skip(1))
    );
    assert!(!folder.run("scan --update db2.parquet c.txt").ok().stderr.contains("lack"));
    let steps = &folder.metadata("db2.parquet")["steps"];
    assert_eq!(
        [&steps[0]["inputs"], &steps[1]["inputs"], &steps[1]["columns"]],
        [&json!(["b.csv"]), &json!(["c.txt"]), &json!([])]
    );
    assert!(
        steps[0]["tables"][0]["name"] == "db.parquet"
            && steps[0]["columns"].as_array().unwrap().contains(&json!("te_depth"))
    );

    let before = folder.read("db2.parquet");
    assert!(
        folder
            .run("scan --update db2.parquet c.txt")
            .says(0, "c.txt is in the table already")
            .stdout
            .contains("unchanged")
    );
    folder.run("scan --update db2.parquet ./c.txt").says(0, "c.txt is in the table already");
    assert_eq!(folder.read("db2.parquet"), before);
    folder.write("c.txt", FATA_MORGANA);
    folder.run("scan --update db2.parquet c.txt").ok();
    assert_eq!(folder.rows("db2.parquet").last().unwrap()["source"], "c.txt (2)");
}

#[test]
fn what_would_make_a_wrong_table_is_refused() {
    let folder = Folder::copy_of("released");
    write_lists(&folder);
    folder.run("scan puzzles.parquet parts -o out.parquet").says(1, "both have the row examples.csv:");
    folder.run("scan after.parquet a.txt --after 7 -o out.parquet").says(1, "was scanned with --after 8.4");
    folder.run("scan puzzles.parquet a.txt -o puzzles.parquet").says(1, "write --update");
    folder.run("scan findings.parquet -o out.parquet").says(1, "a table of findings");
    folder.run("scan a.txt --skip-known -o out.parquet").says(2, "needs a table");
    folder.run("scan --update puzzles.parquet --patterns frames.toml").ok();
    let names: Vec<_> = folder.metadata("puzzles.parquet")["patterns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pattern| pattern["name"].to_string())
        .collect();
    let swapped = String::from_utf8(folder.read("frames.toml"))
        .unwrap()
        .replace(&names[0], "\"other\"")
        .replace(names.last().unwrap(), &names[0]);
    folder.write("frames.toml", swapped);
    folder.run("scan --update puzzles.parquet --patterns frames.toml").says(1, "two definitions");
}

#[test]
fn an_update_takes_in_another_table_that_lacks_no_column() {
    let folder = Folder::new();
    folder.write("a.txt", FATA_MORGANA);
    folder.write("b.txt", EASTER_MONSTER);
    folder.run("scan a.txt -o db.parquet").ok();
    folder.run("scan b.txt -o b.parquet").ok();
    assert!(folder.run("scan --update db.parquet b.parquet").ok().stdout.contains("2 rows, 1 of them new"));
    assert_eq!(column(&folder.rows("db.parquet"), "source"), json!(["a.txt", "b.txt"]));
    folder.write("c.txt", format!("{GOLDEN_NUGGET}\n{FATA_MORGANA}"));
    folder.run("scan c.txt -o c.parquet").ok();
    let summary = folder.run("scan --update db.parquet c.parquet --skip-known").ok().stdout;
    assert!(summary.contains("3 rows, 1 of them new") && summary.contains("left out: 1"), "{summary}");
}

#[test]
fn known_puzzles_are_left_out_and_counted() {
    let folder = Folder::new();
    folder.write("old.txt", format!("{FATA_MORGANA}\n{EASTER_MONSTER}"));
    folder.run("scan old.txt -o db.parquet").ok();
    assert!(
        folder
            .pipe("scan --update db.parquet - --skip-known", morphs(6) + "1.2E+80")
            .ok()
            .stdout
            .contains("left out: 4")
    );
    assert_eq!(column(&folder.rows("db.parquet"), "line"), json!([1, 2, 2, 5, 7]));
    assert_eq!(folder.metadata("db.parquet")["steps"][0]["known"], 4);
}

#[test]
fn a_column_that_timed_out_is_null_until_an_update_fills_it() {
    let folder = Folder::new();
    write_lists(&folder);
    folder
        .run("scan c.txt --with rating,floors --timeout 1e-9 -o db.parquet")
        .says(0, "c.txt:1: rating is left null: the time ran out");
    assert!(
        folder
            .rows("db.parquet")
            .iter()
            .all(|row| row["own_er"].is_null() && row["status"] == "ok" && row["exocet"] == false)
    );
    folder.run("scan --update db.parquet").ok();
    folder.run("scan c.txt --with rating,floors -o fresh.parquet").ok();
    assert_eq!(folder.rows("db.parquet"), folder.rows("fresh.parquet"));
}

#[test]
fn old_rows_get_their_findings_and_are_shared_out_among_shards() {
    let folder = Folder::new();
    write_lists(&folder);
    folder.run("scan a.txt -o db.parquet").ok();
    folder.run("scan a.txt b.csv --with minimal -o fresh.parquet --findings all.parquet").ok();
    std::fs::create_dir(folder.path("parts")).unwrap();
    let mut findings = Vec::new();
    for shard in 1..=3 {
        folder
            .run(&format!(
                "scan db.parquet b.csv --shard {shard}/3 -o parts/{shard}.parquet --findings f.parquet"
            ))
            .ok();
        folder.run(&format!("scan --update parts/{shard}.parquet --with minimal")).ok();
        findings.extend(folder.rows("f.parquet"));
    }
    assert!(!folder.run("scan parts -o joined.parquet").ok().stderr.contains("lack"));
    assert_eq!(
        (folder.rows("joined.parquet"), findings),
        (folder.rows("fresh.parquet"), folder.rows("all.parquet"))
    );
}

#[test]
fn the_position_is_the_one_that_show_searches() {
    let folder = Folder::new();
    folder.run(&format!("scan {GOLDEN_NUGGET} --with position -o t.parquet")).ok();
    let shown: serde_json::Value =
        serde_json::from_str(&folder.run(&format!("show {GOLDEN_NUGGET} --format json")).ok().stdout)
            .unwrap();
    assert_eq!(folder.rows("t.parquet")[0]["position"].as_str().unwrap(), shown["position"]);
}

#[cfg(feature = "analysis")]
#[test]
fn an_attached_list_lasts_and_can_be_added_to() {
    let folder = Folder::new();
    write_lists(&folder);
    folder.write("rated.txt", format!("{GOLDEN_NUGGET} 11.5"));
    folder.run("scan b.csv --attach skfr=rated.txt -o db.parquet").ok();
    folder.run(&format!("scan --update db.parquet {FATA_MORGANA} --with minlex")).ok();
    assert_eq!(column(&folder.rows("db.parquet"), "skfr"), json!([11.5, null, null]));
    folder.write("rated.txt", format!("{FATA_MORGANA} 11"));
    folder.run("scan --update db.parquet --attach skfr=rated.txt").ok();
    folder.run("scan db.parquet --where skfr>0 -o picked.parquet").ok();
    assert_eq!(column(&folder.rows("picked.parquet"), "skfr"), json!([11.5, 11.0]));
    folder.run("scan --update db.parquet --attach SKFR=rated.txt").says(1, "has a column `skfr`");
    folder.run("scan --update db.parquet --attach bxb=rated.txt").says(2, "trawl's own");
}

#[test]
fn an_update_with_nothing_to_add_leaves_saved_work_alone() {
    let folder = Folder::new();
    folder.run(&format!("scan {GOLDEN_NUGGET} -o db.parquet")).ok();
    let update = "scan --update db.parquet - --checkpoint 0 --resume";
    let mut child = folder.start(update, &morphs(3), || folder.segments("db.parquet") >= 3);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run("scan --update db.parquet --resume").says(1, "give its inputs and options again");
    folder.pipe(update, morphs(3)).says(0, "resuming after 3 rows");
}

#[cfg(feature = "analysis")]
#[test]
fn an_update_of_a_picked_table_can_be_run_again() {
    let folder = Folder::new();
    write_lists(&folder);
    folder.run("scan b.csv -o all.parquet").ok();
    folder.run("scan all.parquet --where er>11 -o db.parquet").ok();
    folder.run("scan --update db.parquet c.txt --resume").ok();
    folder.run("scan --update db.parquet c.txt --resume").says(0, "c.txt is in the table already");
    assert_eq!(folder.rows("db.parquet").len(), 7);
}

#[cfg(feature = "analysis")]
#[test]
fn a_list_that_has_changed_is_attached_again() {
    let folder = Folder::new();
    for value in [5, 7] {
        folder.write("list.txt", format!("{value}\n"));
        folder.run(&format!("scan {GOLDEN_NUGGET} --attach x=list.txt -o db.parquet --resume")).ok();
        assert_eq!(column(&folder.rows("db.parquet"), "x"), json!([value]));
    }
}

#[cfg(feature = "analysis")]
#[test]
fn a_list_may_come_through_a_pipe() {
    let folder = Folder::new();
    folder.run(&format!("scan {GOLDEN_NUGGET} -o db.parquet")).ok();
    folder.pipe("scan --update db.parquet --attach skfr=-", "11.5\n").ok();
    assert_eq!(column(&folder.rows("db.parquet"), "skfr"), json!([11.5]));
}
