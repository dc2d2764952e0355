//! Berthier's ratings by whips and his levels, in every command that has them.

use serde_json::{Value, json};
use sudoku_trawl::grid::{Morph, Position, Puzzle};

use crate::common::{FATA_MORGANA, Folder, column};

const TRIDAGONS: &str = include_str!("../../examples/tridagons.txt");
const MINED: &str = include_str!("../../datasets/impossible.toml");
/// Two cells of its tridagon lack a digit.
const CYCLIC: &str = "......85.8.9..5..656.78......895...77.56.4...69..783.5.57...1..4.68..5.9.8.5...24";

fn line(number: usize) -> &'static str {
    TRIDAGONS.lines().nth(number - 1).unwrap()
}

/// What `rate` prints, as a list of values for each puzzle.
fn rated(folder: &Folder, options: &str, list: &str) -> Vec<Vec<Value>> {
    let output = folder.pipe(&format!("rate {options}"), list).ok().stdout;
    output.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}

#[test]
fn a_table_rate_and_a_path_agree_on_every_scale() {
    let folder = Folder::new();
    folder.write("mined.toml", MINED);
    let list = [2, 3, 4, 5].map(line).join("\n");
    let with = "--with whips,levels,g-levels,cyclic-levels,file-levels --patterns mined.toml";
    folder.pipe(&format!("scan -o t.parquet --only tridagon {with}"), list.as_str()).ok();
    let rows = folder.rows("t.parquet");
    let levels = [("", ""), ("g_", "--groups"), ("cyclic_", "--cyclic"), ("file_", "--patterns mined.toml")];
    let levels = levels.iter().flat_map(|(word, option)| {
        ["tridagon", "impossible"]
            .map(|base| (format!("{base}_{word}level"), format!("--scale {base}-level {option}")))
    });
    for (name, options) in ["w", "gw", "gb"]
        .map(|own| (format!("{own}_rating"), format!("--scale {own}")))
        .into_iter()
        .chain(levels)
    {
        let values = rated(&folder, options.trim(), &list).concat();
        assert_eq!(json!(values), column(&rows, &name), "{name}");
        for (puzzle, value) in list.lines().zip(&values).filter(|(_, value)| !value.is_null()) {
            let answer: Value = folder
                .pipe(&format!("solve --format json {}", options.trim()), puzzle)
                .ok()
                .stdout
                .parse()
                .unwrap();
            let longest =
                answer["steps"].as_array().unwrap().iter().filter_map(|step| step["length"].as_u64()).max();
            assert_eq!(
                [&answer[&name], &json!(longest), &answer["solved"]],
                [value, value, &json!(true)],
                "{name}"
            );
        }
    }
    assert_eq!(column(&rows, "tridagon_level"), json!([3, 4, 6, null]));
    assert_eq!(column(&rows, "impossible_level"), json!([3, 4, 6, 4]));
    assert_eq!(column(&rows, "message"), json!([null, null, null, null]));
}

#[test]
fn each_option_of_a_level_solves_a_puzzle_sooner() {
    let folder = Folder::new();
    folder.write("mined.toml", MINED);
    for (option, puzzle) in [
        ("--groups", line(6)),
        ("--cyclic", CYCLIC),
        ("--all-impossible 0", line(5)),
        ("--patterns mined.toml", line(5)),
    ] {
        let level = |option: &str| {
            rated(&folder, format!("--scale tridagon-level {option}").trim(), puzzle)[0][0]
                .as_u64()
                .unwrap_or(9)
        };
        assert!(level(option) < level(""), "{option}");
    }
}

#[test]
fn morphs_and_pencil_marks_get_the_values_of_their_puzzle() {
    let (folder, puzzle) = (Folder::new(), line(6).parse::<Puzzle>().unwrap());
    let morphs = (0..3).map(|seed| Morph::random(seed).puzzle(&puzzle));
    let list: String = morphs.map(|morph| format!("{morph}\n{}\n", Position::new(&morph))).collect();
    for scale in ["--scale whips", "--scale levels --groups"] {
        assert_eq!(rated(&folder, scale, &list), vec![rated(&folder, scale, line(6)).concat(); 6]);
    }
}

#[test]
fn what_has_no_value_is_null_and_only_a_limit_gets_a_message() {
    let folder = Folder::new();
    let run = folder.pipe("rate --scale whips --format %R", FATA_MORGANA).ok();
    assert_eq!([run.stdout, run.stderr], ["null null null\n", ""]);
    let run = folder.pipe("rate --scale levels --format %R", line(5)).ok();
    assert_eq!([run.stdout, run.stderr], ["null Imp630-OR5W4\n", ""]);
    let run =
        folder.pipe("rate --scale tridagon-level --all-impossible 0 --groups --format %R", line(5)).ok();
    assert_eq!(run.stdout, "Trid+-OR5gW4\n");
    assert_eq!(
        folder.pipe("rate --scale levels", ".".repeat(81)).says(0, "multiple solutions").stdout,
        "null null\n"
    );
    assert_eq!(
        folder.pipe("rate --scale levels --max-length 3", line(3)).says(0, "longer than 3").stdout,
        "null null\n"
    );
    for scale in ["w", "gw", "gb", "tridagon-level"] {
        let late = format!("--scale {scale} --timeout 0.000001");
        assert_eq!(
            folder.pipe(&format!("rate {late}"), line(3)).says(0, "the time ran out").stdout,
            "null\n"
        );
        assert!(
            folder
                .pipe(&format!("solve {late}"), line(3))
                .says(1, "the time ran out")
                .stdout
                .contains("The path ends after")
        );
    }
    folder.pipe("solve --scale gw", FATA_MORGANA).says(1, "g-whips alone do not solve it");
    assert!(
        folder.pipe("solve --scale tridagon-level", line(5)).ok().stdout.contains("so the level is over 8")
    );
}

#[test]
fn options_that_a_scale_has_no_use_for_are_refused() {
    let folder = Folder::new();
    folder.write(
        "frames.toml",
        include_str!("../../examples/frames.toml")
            .split("kind")
            .next()
            .unwrap()
            .rsplit_once("[[pattern]]")
            .unwrap()
            .0,
    );
    let refused = [
        ("rate --groups", "--groups goes with a level"),
        ("rate --scale whips --cyclic", "--cyclic goes with a level"),
        ("solve --all-impossible 1", "--all-impossible goes with a level"),
        ("rate --scale levels --all-impossible 28", "0..=27"),
        ("rate --scale levels --pearl", "do not go with --scale levels"),
        ("rate --scale w --patterns frames.toml", "--patterns does not go with --scale w"),
        ("rate --scale levels --patterns frames.toml", "kind = \"impossible\""),
        ("scan -o t.parquet --with file-levels", "kind = \"impossible\""),
        ("search --where impossible_file_level=3", "kind = \"impossible\""),
        ("solve --scale whips", "possible values"),
        ("solve --scale w --braids", "cannot be used with"),
        ("solve --scale w --all-steps", "cannot be used with"),
        ("solve --scale w --format html", "no page"),
    ];
    for (command, cause) in refused {
        folder.pipe(command, line(2)).says(2, cause);
    }
}

#[test]
fn a_search_hunts_by_them_and_compare_subtracts_them() {
    let folder = Folder::new();
    folder.write("condition.sql", "tridagon_level > impossible_level AND gw_rating > 0");
    folder.pipe("search --where @condition.sql --count 3 -o finds.parquet", line(6)).ok();
    let finds = folder.rows("finds.parquet");
    assert!(
        finds.len() == 3
            && finds.iter().all(|row| row["tridagon_level"].as_u64() > row["impossible_level"].as_u64())
    );
    let text = folder.run("compare finds.parquet tridagon_level impossible_level").ok().stdout;
    assert!(text.contains("bias") && text.contains("trawl 0."), "{text}");
}

#[test]
fn file_levels_are_never_mixed_with_those_of_other_patterns() {
    let folder = Folder::new();
    let (first, rest) = MINED.rsplit_once("[[pattern]]").unwrap();
    folder.write("first.toml", first);
    folder.write("rest.toml", format!("[[pattern]]{rest}"));
    folder.pipe("scan -o t.parquet --only tridagon --patterns first.toml", line(2)).ok();
    folder.run("scan --update t.parquet --with file-levels").ok();
    assert_eq!(column(&folder.rows("t.parquet"), "impossible_file_level"), json!([3]));
    folder.run("scan --update t.parquet --patterns rest.toml").says(1, "can take no others");
}

#[test]
fn cells_may_lack_a_digit_only_if_the_file_says_so() {
    let folder = Folder::new();
    let pattern = |more: &str| {
        format!(
            "[[pattern]]\nname = 'own'\nkind = 'impossible'\ndigits = 3\ncells = 'r1c14 r25c25 r3c36 r4c16 r6c34'\n{more}"
        )
    };
    folder.write("strict.toml", pattern("max_missing = 1"));
    folder.write("lacking.toml", pattern("max_missing = 2"));
    let count = |name: &str| {
        let shown = folder
            .pipe(&format!("show --patterns {name}.toml --pattern own --all --format json"), CYCLIC)
            .ok()
            .stdout;
        folder.write(&format!("{name}.json"), &shown);
        shown.parse::<Value>().unwrap()["findings"].as_array().unwrap().len()
    };
    assert!(count("lacking") > count("strict"));
    folder.run("verify lacking.json --patterns lacking.toml").ok();
    assert!(
        folder
            .run("verify lacking.json --patterns strict.toml")
            .stdout
            .contains("does not meet the definition")
    );
    folder.write("frame.toml", "[[pattern]]\nname = 'a'\ndigits = 2\nhouses = 'R1'\nmax_missing = 1");
    folder.run("patterns frame.toml").says(1, "frame.toml:5:");
}

#[test]
fn splitting_without_end_is_given_up() {
    // Pencil marks whose tridagons have dozens of guardians, many of them joined by paths.
    let marks = "123....8.123...7..12345....123..6..91.3......1234.6...123.....9123....8.123.5.7..123..6..9123.5...9123...7..123....8.123...7..12345....1234.6...123......123....8.1234.6...123......123....8.12.....8.123.5...9123...7..12345....123..6..9123...7..123......123..6.8.123.5...91234.6...123.5....123....8.12....7..1234..7..123.....91234..7..1234....9123......123.5....123..6...123...7.9123....8.123..6.8.123.5....123...7..123.56...123....8.1.34.....123...78.123.....9123..6...12345....123.....9123.5...9123...7..123.....9123.5.7..1234.....123..6.8.123....8.123......1234.6...123.5....1234.....1234.6...123...7..123....89123......123.5....123...7.9123..6.8.123....8.123....8.123..67..12......91.34.6...123.5....123...7.91...5....1234.....";
    let run = Folder::new().pipe("rate --scale tridagon-level", marks).says(0, "more than 100000 relations");
    assert_eq!(run.stdout, "null\n");
}
