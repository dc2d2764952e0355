use serde_json::{Value, json};

use super::{json, run, scanned};
use crate::common::Folder;

/// The rows of `out.parquet`.
fn written(folder: &Folder) -> Value {
    json(run(folder, "query t.parquet --format json", "SELECT * FROM read_parquet('out.parquet')"))
}

#[test]
fn every_format_has_the_same_rows() {
    let folder = scanned();
    let sql = "SELECT line, er, label, exocet FROM puzzles WHERE er = 11.2 OR status <> 'ok'";
    let answer = |format: &str| run(&folder, &format!("query t.parquet --format {format}"), sql).ok().stdout;
    assert_eq!(answer("csv"), "line,er,label,exocet\n1,11.2,'=1+1,true\n6,,,\n");
    assert_eq!(
        answer("text"),
        "line    er  label  exocet\n----  ----  -----  ------\n   1  11.2  =1+1   true\n   6\n"
    );
    assert!(
        answer("markdown").contains("| ---: | ---: | ----- | ------ |\n|    1 | 11.2 | =1+1  | true   |\n")
    );
    let rows = json!([
        {"line": 1, "er": 11.2, "label": "=1+1", "exocet": true},
        {"line": 6, "er": null, "label": null, "exocet": null},
    ]);
    assert_eq!(json(run(&folder, "query t.parquet --format json", sql)), rows);
    run(&folder, "query t.parquet -o out.parquet", sql).says(0, "2 rows");
    assert_eq!(written(&folder), rows);
    run(&folder, "query t.parquet -o out.csv", sql).ok();
    assert_eq!(folder.read("out.csv"), answer("csv").as_bytes());
}

#[test]
fn an_empty_answer_keeps_its_columns() {
    let folder = scanned();
    let sql = "SELECT line, er FROM puzzles WHERE er > 20";
    assert_eq!(
        run(&folder, "query t.parquet --format csv", sql).says(0, "no row matches").stdout,
        "line,er\n"
    );
    assert_eq!(json(run(&folder, "query t.parquet --format json", sql)), json!([]));
    run(&folder, "query t.parquet -o out.parquet", sql).ok();
    assert_eq!(written(&folder), json!([]));
}

#[test]
fn a_column_of_any_type_may_be_called_line() {
    let folder = scanned();
    run(&folder, "query t.parquet -o out.parquet", "SELECT author AS line FROM puzzles LIMIT 1").ok();
    assert_eq!(written(&folder), json!([{"line": "tarek"}]));
}

#[test]
fn findings_join_to_puzzles() {
    let folder = scanned();
    folder.run("scan list.txt -o t.parquet --findings f.parquet --only exocet").ok();
    let sql = "SELECT er, eliminations FROM puzzles JOIN findings USING (source, line) \
               WHERE pattern = 'junior_exocet' AND line = 1";
    let rows = json(run(&folder, "query t.parquet --findings f.parquet --format json", sql));
    assert_eq!(rows, json!([{"er": 11.2, "eliminations": ["2r4c2", "4r4c2"]}]));
    run(&folder, "query t.parquet", sql).says(2, "--findings");
    run(&folder, "query f.parquet", sql).says(1, "a table of findings");
    run(&folder, "query t.parquet", "SELECT count(*) FROM puzzles WHERE rank0").says(0, "without the rank0");
}

#[test]
fn tables_with_other_columns_stack() {
    let folder = scanned();
    folder.write("list.csv", format!("puzzle,q\n{},7\n", super::ELEVEN_1));
    folder.run("scan list.csv -o c.parquet").ok();
    folder.write("b.txt", "1\n2\n3\n4\n5\n6\n7\n");
    let sql = "SELECT b, input_q FROM puzzles WHERE multi_fish AND NOT v_loop";
    run(&folder, "query t.parquet c.parquet --attach b=b.txt -o out.parquet", sql).ok();
    assert_eq!(written(&folder), json!([{"b": 4, "input_q": null}, {"b": 7, "input_q": "7"}]));
}

#[test]
fn sums_and_counts_do_not_wrap() {
    let folder = scanned();
    let sql = "SELECT sum(sk_loop) - sum(junior_exocet) AS a, count(er) - count(*) AS b, \
               sum(clues * 100000000) > 4000000000 AS c FROM puzzles";
    assert_eq!(
        json(run(&folder, "query t.parquet --format json", sql)),
        json!([{"a": -2, "b": -2, "c": true}])
    );
}

#[test]
fn groups_sort_by_their_aggregates() {
    let folder = scanned();
    for (key, authors) in [("count(*) DESC, author", "tarek JPF anon"), ("max(er)", "anon JPF tarek")] {
        let sql =
            format!("SELECT author, count(*), max(er) FROM puzzles WHERE er > 0 GROUP BY 1 ORDER BY {key}");
        let rows = json(run(&folder, "query t.parquet --format json", &sql));
        assert!(rows.as_array().unwrap().iter().map(|row| &row["author"]).eq(authors.split(' ')), "{rows}");
    }
    let commonest = "SELECT author FROM puzzles WHERE er > 0 GROUP BY author ORDER BY count(*) DESC LIMIT 1";
    assert_eq!(json(run(&folder, "query t.parquet --format json", commonest)), json!([{"author": "tarek"}]));
}

#[test]
fn a_column_without_a_name_is_headed_by_its_sql() {
    let answer = run(
        &scanned(),
        "query t.parquet --format csv",
        "SELECT min(er), max(er) - 1, count(*), max(er) - 1 FROM puzzles",
    );
    assert_eq!(answer.ok().stdout, "min(er),max(er) - 1,len,max(er) - 1_1\n11.2,10.9,6,10.9\n");
}

#[test]
fn a_wrong_name_gets_the_nearest() {
    let folder = scanned();
    for (sql, words) in [
        ("SELECT exoset FROM puzzles", "did you mean `exocet`?"),
        ("SELECT * FROM puzzles WHERE junior", "did you mean `junior_exocet`?"),
        ("SELECT line FROM puzzles ORDER BY clue", "did you mean `clues`?"),
        ("SELECT autor, count(*) FROM puzzles GROUP BY autor", "did you mean `author`?"),
        ("SELECT p.sk_lop FROM puzzles p", "did you mean `sk_loop`?"),
        ("SELECT * FROM puzzles WHERE author = \"tarek\"", "'single quotes'"),
        ("SELECT * FROM puzzle", "the tables are `puzzles`"),
        ("SELEKT 1", "SELEKT"),
        ("SELECT * FROM (SELECT author, count(*) FROM puzzles GROUP author)", "found: GROUP"),
    ] {
        assert_eq!(run(&folder, "query t.parquet", sql).says(2, words).stdout, "");
    }
}

#[test]
fn nulls_mean_what_they_do_in_other_databases() {
    let folder = scanned();
    let one = |sql: &str| json(run(&folder, "query t.parquet --format json", sql))[0]["n"].clone();
    let count = |condition: &str| one(&format!("SELECT count(*) AS n FROM puzzles WHERE {condition}"));
    assert_ne!(count("exocet IS NULL"), 0);
    assert_eq!(count("exocet IS NOT TRUE AND line > 0"), count("NOT exocet OR exocet IS NULL"));
    assert_eq!(count("NOT exocet IS FALSE"), count("exocet OR exocet IS NULL"));
    assert_eq!(one("SELECT sum(1) AS n FROM puzzles"), count("line > 0"));
    assert_eq!(one("SELECT er AS n FROM puzzles ORDER BY er DESC"), one("SELECT max(er) AS n FROM puzzles"));
    run(&folder, "stats t.parquet --where", "exocet rank0").says(2, "is an AND missing?");
}

#[test]
fn rows_are_not_counted_twice_nor_joined_to_another_scan() {
    let folder = Folder::new();
    folder.write("list.txt", crate::common::morphs(4));
    std::fs::create_dir(folder.path("parts")).unwrap();
    folder.run("scan list.txt -o parts/1.parquet --shard 1/1 --only loop").ok();
    folder.run("stats parts parts/1.parquet").says(1, "its rows are in parts too");
    for (name, shard) in [("a", "1/2"), ("b", "1/4"), ("c", "3/4")] {
        folder.run(&format!("scan list.txt -o {name}.parquet --shard {shard} --only loop")).ok();
    }
    folder.run("stats a.parquet b.parquet").says(1, "b.parquet: its rows are in a.parquet too");
    folder.run("stats a.parquet c.parquet").ok();
    folder.write("list.txt", crate::common::morphs(3));
    folder.run("scan list.txt -o t.parquet --findings f.parquet --only loop").ok();
    run(&folder, "query parts --findings f.parquet", "SELECT * FROM findings").says(1, "other input");
}

#[test]
fn a_puzzle_that_serate_gave_up_on_is_not_the_hardest() {
    let folder = Folder::new();
    let (fata_morgana, golden_nugget) = (crate::common::FATA_MORGANA, crate::common::GOLDEN_NUGGET);
    folder
        .write("list.txt", format!("{fata_morgana} ED=20.0/20.0/20.0\n{golden_nugget} ED=11.9/11.9/11.3\n"));
    folder.run("scan list.txt -o t.parquet --only loop").ok();
    let hardest = folder.run("export t.parquet --sort -er --limit 1").ok().stdout;
    assert!(hardest.contains(golden_nugget) && !hardest.contains(fata_morgana));
    assert!(!folder.run("stats t.parquet --by er").ok().stdout.contains("20.0-"));
}

#[test]
fn rows_that_would_count_twice() {
    let (folder, sql) = (scanned(), "SELECT count(*) FROM puzzles");
    folder.run("scan list.txt --shard 1/2 -o a.parquet").ok();
    folder.run("scan ./list.txt --shard 1/4 --skip rank0 -o b.parquet").ok();
    folder.run("scan ./list.txt --shard 2/2 -o c.parquet").ok();
    folder.run("scan ./list.txt -o d.parquet").ok();
    run(&folder, "query a.parquet b.parquet", sql).says(1, "its rows are in a.parquet too");
    assert!(!run(&folder, "query a.parquet c.parquet", sql).ok().stderr.contains("twice"));
    run(&folder, "query t.parquet d.parquet", sql).says(0, "counts twice");
}

#[test]
fn what_was_never_looked_for_draws_a_warning() {
    let folder = scanned();
    folder.write("more.txt", crate::common::morphs(2));
    folder.run("scan more.txt --skip rank0 -o m.parquet --findings f.parquet").ok();
    run(&folder, "query t.parquet m.parquet --findings f.parquet", "FROM findings")
        .says(0, "none for the rows of list.txt")
        .says(0, "f.parquet was scanned without the rank0 detectors");
    run(&folder, "query t.parquet", "FROM 'm.parquet' WHERE rank0").says(0, "m.parquet was scanned without");
    run(&folder, "query m.parquet", "SELECT 1 FROM puzzles a JOIN puzzles b USING (rank0)")
        .says(0, "without");
}
