use serde_json::{Value, json};

use super::{ELEVEN_1, json, run, scanned};
use crate::common::{FATA_MORGANA, Folder, GOLDEN_NUGGET};

/// A flag's count and denominator in each group, after the group's value.
fn counts(stats: &Value, flag: &str) -> Value {
    let of_group = |group: &Value| {
        let mut shares =
            group["flags"].as_array().unwrap().iter().chain(group["overlaps"].as_array().unwrap());
        let share = shares.find(|share| share["name"] == flag).unwrap();
        json!([group["value"], share["count"], share["of"]])
    };
    stats["groups"].as_array().unwrap().iter().map(of_group).collect()
}

fn stats(folder: &Folder, arguments: &str) -> Value {
    json(folder.run(&format!("stats --format json {arguments}")))
}

#[test]
fn a_bad_line_is_in_no_denominator() {
    let folder = scanned();
    let all = stats(&folder, "t.parquet");
    assert_eq!(all["groups"][0]["rows"], 6);
    assert_eq!(counts(&all, "junior_exocet"), json!([[null, 3, 5]]));
    assert_eq!(counts(&all, "sk_loop"), json!([[null, 1, 5]]));
    assert_eq!(counts(&all, "v_loop and exocet"), json!([[null, 0, 5]]));
    let text = folder.run("stats t.parquet").ok().stdout;
    assert!(
        text.lines().any(|line| line.split_whitespace().eq(["junior_exocet", "3", "5", "60.0%"])),
        "{text}"
    );
    let csv = folder.run("stats t.parquet --format csv").ok().stdout;
    assert!(csv.contains("\nt.parquet,,6,junior_exocet,3,5,0.6\n"), "{csv}");
}

#[test]
fn a_skipped_detector_has_no_count() {
    let folder = scanned();
    folder.run("scan list.txt -o s.parquet --skip loop").ok();
    assert_eq!(
        counts(&stats(&folder, "t.parquet s.parquet"), "sk_loop"),
        json!([[null, 1, 5], [null, null, 0]])
    );
    let pooled = stats(&folder, "t.parquet s.parquet --pool");
    assert_eq!(counts(&pooled, "junior_exocet"), json!([[null, 6, 10]]));
    assert_eq!(counts(&pooled, "v_loop and exocet"), json!([[null, 0, 5]]));
    run(&folder, "stats s.parquet --where", "NOT v_loop").says(0, "scanned without the loop detectors");
}

#[test]
fn groups_bands_and_relatives() {
    let folder = scanned();
    let juniors =
        |arguments: &str| counts(&stats(&folder, &format!("t.parquet {arguments}")), "junior_exocet");
    assert_eq!(juniors("--by er"), json!([["11.0-11.4", 2, 2], ["11.5-11.9", 1, 2], [null, 0, 1]]));
    assert_eq!(
        juniors("--by er --band 0.1"),
        json!([["11.2", 1, 1], ["11.3", 1, 1], ["11.6", 0, 1], ["11.9", 1, 1], [null, 0, 1]])
    );
    assert_eq!(juniors("--by author"), json!([["JPF", 0, 1], ["anon", 1, 1], ["tarek", 2, 2], [null, 0, 1]]));
    assert_eq!(juniors("--by sk_loop"), json!([["false", 3, 4], ["true", 0, 1], [null, null, 0]]));
    assert_eq!(juniors("--distinct puzzle"), json!([[null, 2, 4]]));
    assert_eq!(juniors("--where er=11.2"), json!([[null, 1, 1]]));
    assert_eq!(juniors("--where er>20"), json!([[null, null, 0]]));
    assert_eq!(juniors("--where er>20 --by author"), json!([]));
}

#[test]
fn a_folder_of_parts_is_one_table() {
    let folder = scanned();
    // Windows allows no `*` in a name.
    let parts = if cfg!(windows) { "er=[1]" } else { "er=[1]*" };
    std::fs::create_dir(folder.path(parts)).unwrap();
    folder.run(&format!("scan list.txt -o {parts}/1.parquet --shard 1/2")).ok();
    folder.run(&format!("stats {parts}")).says(1, "shard 2/2 is missing");
    folder.run(&format!("scan list.txt -o {parts}/2.parquet --shard 2/2")).ok();
    let by_rating = |table| counts(&stats(&folder, &format!("{table} --by er")), "exocet");
    assert_eq!(by_rating(parts), by_rating("t.parquet"));
    folder.run(&format!("stats {parts}/1.parquet")).says(0, "only shard 1/2");
}

#[test]
fn lists_are_attached_by_line_or_by_puzzle() {
    let folder = scanned();
    let by = |list: &[u8]| {
        folder.write("b.txt", list);
        counts(&stats(&folder, "t.parquet --attach b=b.txt --by b"), "junior_exocet")
    };
    let plain = "# BxB\r\n7\r\n7\r\n0\r\n-\r\n7\r\n0\r\n\r\n";
    let expected = json!([["0", 0, 1], ["7", 3, 3], [null, 0, 1]]);
    assert_eq!(by(plain.as_bytes()), expected);
    let utf16: Vec<_> = [0xfeff].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(by(&utf16), expected);
    let by_puzzle = format!("{ELEVEN_1};4\n{FATA_MORGANA};6\n");
    assert_eq!(by(by_puzzle.as_bytes()), json!([["4", 0, 1], ["6", 2, 2], [null, 1, 2]]));
    let rated = format!("{GOLDEN_NUGGET} ED=20.0/0.0/0.0\n{FATA_MORGANA} ED=11.2/1.2/1.2\n");
    assert_eq!(by(rated.as_bytes()), json!([["11.0-11.4", 2, 2], [null, 1, 3]]));
    for (list, words) in [
        ("1\n2\n", "each of the 6 rows, and this has 2"),
        ("1\n2\nthree\n4\n5\n6\n", "b.txt: line 3: `three` is not a number"),
        (&format!("{ELEVEN_1};4;5\n"), "b.txt: line 1: several values"),
        (ELEVEN_1, "no rating or other value"),
    ] {
        folder.write("b.txt", list);
        folder.run("stats t.parquet --attach b=b.txt").says(1, words);
    }
    folder.run("stats t.parquet --attach er=list.txt").says(2, "already a column `er`");
}

#[test]
fn labels_stay_text() {
    let folder = scanned();
    let by_label = |format| folder.run(&format!("stats t.parquet --by label --format {format}")).ok().stdout;
    assert!(by_label("csv").contains("\nt.parquet,'=1+1,1,"));
    let markdown = by_label("markdown");
    assert!(markdown.contains("&lt;script>") && markdown.contains(r"\[/code\] a\|b"), "{markdown}");
    assert_eq!(by_label("bbcode").matches("[/code]").count(), 1);
}

#[test]
fn what_is_wrong_is_said() {
    let folder = scanned();
    folder.run("stats t.parquet --by autor").says(2, "did you mean `author`?");
    folder.run("stats t.parquet --where exocett").says(2, "did you mean `exocet`?");
    folder.run("stats t.parquet --where ERR>11").says(2, "did you mean `er`?");
    assert!(folder.run("stats t.parquet --where ER>11").ok().stdout.contains("4 rows where"));
    folder.run("stats t.parquet --distinct expanded").says(2, "--with expanded");
    folder.run("stats t.parquet --where er").says(2, "not true or false");
    folder.run("stats t.parquet --where er>").says(2, "--where `er>`");
    folder.run("stats t.parquet --by author --band 2").says(2, "--band needs numbers");
    folder.run("stats t.parquet ./t.parquet").says(1, "given twice");
    folder.run("stats t.parquet -o t.parquet").says(1, "the output is also an input");
    folder.run("stats list.txt").says(1, "list.txt: not a Parquet file");
}

#[test]
fn two_columns_make_a_group_of_each_pair_of_values() {
    let folder = scanned();
    let groups = |arguments: &str| {
        let all = stats(&folder, &format!("t.parquet --flags junior_exocet {arguments}"));
        let group =
            |group: &Value| json!([group["value"], group["second_value"], group["flags"][0]["count"]]);
        all["groups"].as_array().unwrap().iter().map(group).collect::<Value>()
    };
    assert_eq!(
        groups("--by sk_loop,er"),
        json!([
            ["false", "11.0-11.4", 2],
            ["false", "11.5-11.9", 1],
            ["false", null, 0],
            ["true", "11.5-11.9", 0],
            [null, null, null]
        ])
    );
    assert_eq!(groups("--by sk_loop,er --band 1")[0], json!(["false", "11.0-11.9", 3]));
    assert_eq!(groups("--by clues,er --band 10,1")[0], json!(["20-29", "11.0-11.9", 3]));
    let csv = folder.run("stats t.parquet --by author,er --flags exocet --format csv").ok().stdout;
    assert!(
        csv.starts_with("table,value,second_value,rows,flag,")
            && csv.contains("\nt.parquet,tarek,11.5-11.9,1,exocet,1,1,"),
        "{csv}"
    );
    let text = folder.run("stats t.parquet --by author,er --flags exocet").ok().stdout;
    assert!(
        text.lines().any(|line| line.split_whitespace().eq(["tarek", "11.5-11.9", "1", "1/1", "100.0%"])),
        "{text}"
    );
    folder.run("stats t.parquet --by author,er,clues").says(2, "one column or two");
    folder.run("stats t.parquet --by er,er").says(2, "twice");
    folder.run("stats t.parquet --by er --band 1,5").says(2, "decimals take a point");
}

#[test]
fn flags_are_picked_and_ordered() {
    let folder = scanned();
    let group =
        |flags: &str| stats(&folder, &format!("t.parquet --matrix --flags {flags}"))["groups"][0].clone();
    let names = |group: &Value| crate::common::column(group["flags"].as_array().unwrap(), "name");
    let picked = group("sk_loop,junior_exocet,multi_fish+sk_loop");
    assert_eq!(names(&picked), json!(["sk_loop", "junior_exocet", "multi_fish and sk_loop"]));
    assert_eq!(crate::common::column(picked["flags"].as_array().unwrap(), "count"), json!([1, 3, 1]));
    assert_eq!([&picked["overlaps"], &picked["matrix"][0][2]["count"]], [&json!([]), &json!(1)]);
    assert_eq!(
        names(&group("thread,tridagon")),
        json!([
            "exocet",
            "double_exocet",
            "exocet and multi_fish",
            "multi_fish",
            "v_loop",
            "symmetry",
            "tridagon"
        ])
    );
    folder.run("stats t.parquet --flags exocett").says(2, "did you mean `exocet`");
    folder.run("stats t.parquet --flags clues").says(2, "no yes-or-no column");
}
