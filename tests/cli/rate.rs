//! `trawl rate`, and the ratings in `trawl scan`.

use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, column, shared};

/// From champagne's thread on exotic patterns.
pub const JELLYFISH: [&str; 5] = [
    "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8",
    "1.......2.3..4..5...67.81....12.34.............28.46....74.63...1..8..7.9.......4",
    "..........12..3..4.94..1..7....6..2....9..7...29..7..1....5.8.....3...4..31..4..2",
    "...........47.32...125.937..97...14...........65...93..391.742...12.85...........",
    "..1...2...3.4.5.6.6.......4.5.6.2.7...........2.7.3.4.8.......9.6.2.7.3...3...6..",
];
/// By eleven.
pub const ELEV_91: &str = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61...";
pub const SOLVED: &str = "123456789457189236689237145214573698376918452598624371731892564842365917965741823";
pub const AMBIGUOUS: &str =
    "895.....7..79...6...65..3.....34.6.9.....81...2.....4..7...5.....8......9..6....5";

fn numbers(folder: &Folder, arguments: &str) -> Vec<f64> {
    folder.run(arguments).ok().stdout.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn the_jellyfish_puzzles_are_hard_only_without_fish() {
    let folder = Folder::new();
    folder.write("in.txt", JELLYFISH.join("\n"));
    assert_eq!(folder.run("rate in.txt -f %r:%R").ok().stdout, "5.2:Jellyfish\n".repeat(5));
    let without = numbers(&folder, "rate in.txt -f %r --disable fish");
    assert!(without.len() == 5 && without.iter().all(|er| (8.0..9.0).contains(er)), "{without:?}");
    let stuck = folder.run("rate in.txt -f %r --disable fish,chains,forcing --disable dynamic,nested").ok();
    assert_eq!(stuck.stdout, "20.0\n".repeat(5));
}

#[test]
fn serate_s_options_are_taken_in_every_spelling() {
    let folder = Folder::new();
    let line = format!("{} a note", JELLYFISH[0]);
    folder.write("in.txt", format!("{line}\n"));
    for arguments in
        ["--input=in.txt", "--input in.txt", "--in=in.txt", "-i in.txt", "-iin.txt", "-i -", "", JELLYFISH[0]]
    {
        assert_eq!(folder.pipe(&format!("rate {arguments}"), line.clone()).ok().stdout, "5.2/5.2/5.2\n");
    }
    for output in ["--output=out.txt", "--out out.txt", "-o out.txt"] {
        folder.write("out.txt", "stale\n".repeat(99));
        assert_eq!(
            folder.run(&format!("rate -i in.txt {output} --format=%g|%i|%n%t%P%l%D|%%|%q|%")).ok().stdout,
            ""
        );
        let expected = format!("{line}|{}|1\tJellyfish\nJellyfish|%|%q|%\n", JELLYFISH[0]);
        assert_eq!(folder.read("out.txt"), expected.as_bytes());
    }
    assert!(folder.run("rate in.txt -f %e").ok().stdout.ends_with("s\n"));
    for help in ["-h", "-m", "--man", "--html"] {
        assert!(folder.run(&format!("rate {help}")).ok().stdout.contains("--diamond"));
    }
    assert!(folder.run("rate -V").ok().stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn pearl_and_diamond_turn_down_all_others() {
    let folder = Folder::new();
    let generated = folder.run("generate --seed 1 --count 100").ok().stdout;
    folder.write("in.txt", format!("{generated}{}\n{ELEV_91}\n", JELLYFISH.join("\n")));
    let [er, ep, ed] = ["%r", "%p", "%d"].map(|code| numbers(&folder, &format!("rate in.txt -f {code}")));
    for (option, first) in [("-p", &ep), ("--pearl", &ep), ("-d", &ed), ("--diamond", &ed)] {
        let expected: Vec<f64> =
            er.iter().zip(first).map(|(&er, &first)| if er == first { er } else { 20.0 }).collect();
        assert!(expected.contains(&20.0) && expected.contains(&5.2));
        assert_eq!(numbers(&folder, &format!("rate {option} in.txt -f %r")), expected, "{option}");
    }
    assert_eq!(numbers(&folder, "rate in.txt -f %r --threads 7"), er);
}

#[test]
fn what_can_t_be_rated_keeps_its_line_and_is_named() {
    let folder = Folder::new();
    let lines =
        [JELLYFISH[0], SOLVED, AMBIGUOUS, &JELLYFISH[1][1..], &"1".repeat(81), &".".repeat(81), JELLYFISH[2]];
    folder.write("in.txt", lines.join("\n"));
    let run = folder.run("rate in.txt -f %n=%r/%p").says(0, "in.txt:3: the puzzle has multiple solutions");
    assert_eq!(run.stdout, "1=5.2/5.2\n2=0.0/0.0\n3=0.0/0.0\n4=0.0/0.0\n5=0.0/0.0\n6=0.0/0.0\n7=5.2/5.2\n");
    assert_eq!(run.stderr.lines().count(), 4, "{}", run.stderr);
    let run = folder.run(&format!("rate {FATA_MORGANA} --timeout 0.000001")).says(0, "not rated");
    assert_eq!(run.stdout, "0.0/0.0/0.0\n");
}

#[test]
fn wrong_usage_is_explained_and_costs_no_file() {
    let folder = Folder::new();
    folder.write("in.txt", JELLYFISH[0]);
    folder.write("prose.txt", "no puzzle here\n");
    folder.run("rate prose.txt -o in.txt").says(1, "prose.txt");
    folder.run("rate in.txt -o in.txt").says(1, "in.txt");
    assert_eq!(folder.read("in.txt"), JELLYFISH[0].as_bytes());
    folder.run("rate in.txt -o nowhere/out.txt").says(1, "nowhere/out.txt");
    folder.run("rate in.txt --disable fishes").says(2, "choose from");
    folder.run("rate in.txt --disable singles").says(2, "they place the digits");
    folder.run("rate in.txt --timeout 0").says(2, "above 0");
    folder.run("rate in.txt --exotic-rating exocet=9").says(2, "--enable exocet");
    folder.run("rate in.txt --enable exotic --exotic-rating x-wing=9").says(2, "not exotic");
    folder.run("rate in.txt --enable exotic --exotic-rating msls=9.25").says(2, "not a rating");
}

#[test]
fn a_run_that_is_killed_keeps_its_lines_and_the_earlier_file() {
    let folder = Folder::new();
    folder.write("out.txt", "earlier");
    let mut run = folder.command("rate -f %r -o out.txt").stdin(Stdio::piped()).spawn().unwrap();
    run.stdin.as_mut().unwrap().write_all((JELLYFISH.join("\n") + "\n").as_bytes()).unwrap();
    let (lines, begun) = ("5.2\n".repeat(5), Instant::now());
    while !fs::read_to_string(folder.path("out.txt.partial")).is_ok_and(|so_far| so_far == lines) {
        assert!(run.try_wait().unwrap().is_none() && begun.elapsed().as_secs() < 120, "nothing was kept");
        std::thread::sleep(Duration::from_millis(10));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    folder
        .pipe("rate -o out.txt", SOLVED)
        .says(1, "out.txt.partial holds the unfinished work of another job");
    assert_eq!((folder.read("out.txt"), folder.read("out.txt.partial")), (b"earlier".into(), lines.into()));

    fs::remove_file(folder.path("out.txt.partial")).unwrap();
    folder.pipe("rate -f %r -o out.txt", SOLVED).ok();
    assert_eq!((folder.read("out.txt"), folder.names()), (b"0.0\n".into(), vec!["out.txt".into()]));
}

#[test]
fn a_wrong_input_is_refused_before_any_work_or_else_costs_no_line() {
    let folder = Folder::new();
    folder.write("in.txt", JELLYFISH[0]);
    folder.write("prose.txt", "no puzzle here\n");
    assert_eq!(folder.run("rate in.txt prose.txt").says(1, "prose.txt").stdout, "");
    folder.pipe("rate in.txt - -f %r -o out.txt", "no puzzle here\n").says(1, "the lines so far are in");
    assert_eq!(folder.read("out.txt.partial"), b"5.2\n");
    assert!(!folder.path("out.txt").exists());
}

#[test]
fn patterns_lower_a_rating_to_where_they_are_put() {
    let folder = Folder::new();
    let rated = |options: &str| folder.run(&format!("rate {ELEV_91} -f %r {options}")).ok().stdout;
    let plain = rated("");
    assert!(plain.trim().parse::<f64>().unwrap() > 10.5);
    assert_eq!(rated("--enable exocet --exotic-rating exocet=9.4"), "9.4\n");
    assert_eq!(rated("--enable exotic --exotic-rating exotic=15"), plain);
    assert_eq!(rated("--enable exotic --disable exocet,rank0"), plain);
}

#[test]
fn scan_puts_our_ratings_beside_the_file_s() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{} ED=9.9/9.9/9.9\n{ELEV_91}\n{SOLVED}\n{AMBIGUOUS}\n", JELLYFISH[0]));
    folder.run("scan in.txt -o t.parquet --with rating,exotic-rating").ok();
    let rows = folder.rows("t.parquet");
    assert_eq!(column(&rows, "er"), json!([9.9, null, null, null]));
    for (name, options) in
        [("own_er", "%r"), ("own_ep", "%p"), ("own_ed", "%d"), ("exotic_er", "%r --enable exotic")]
    {
        let rated = numbers(&folder, &format!("rate in.txt -f {options}"));
        assert_eq!(column(&rows, name), json!([5.2, rated[1], null, null]), "{name}");
    }
    assert!(rows[1]["exotic_er"].as_f64() < rows[1]["own_er"].as_f64());
}

#[test]
fn scan_after_looks_where_the_steps_run_out() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{}\n{EASTER_MONSTER}\n", JELLYFISH[0]));
    let after = |rating: &str| {
        folder.run(&format!("scan in.txt -o t.parquet --after {rating}")).ok();
        folder.rows("t.parquet")
    };
    let (before, later) = (after("5.1"), after("5.2"));
    assert_eq!(
        (column(&before, "fish"), column(&later, "fish")),
        (json!([true, false]), json!([false, false]))
    );
    assert_eq!((&later[0]["unsolved"], &later[1]["sk_loop"]), (&json!(0), &json!(true)));
    assert_eq!(folder.metadata("t.parquet")["options"]["after"], 5.2);
    folder.run("scan in.txt -o t.parquet --after 9 --resume").says(1, "other options (after");
    folder.run("scan in.txt -o t.parquet --after hard").says(2, "not a rating");
}

/// For ER, EP and ED as far as they are published: how far each of ours is off, in tenths.
fn misses(puzzles: &[&str], published: impl Fn(usize) -> String) -> Vec<Vec<i64>> {
    let tenths = |text: &str| -> Vec<i64> {
        let words = text.split([' ', '(', '/', ')']).filter(|word| !word.is_empty());
        words.map(|word| (word.parse::<f64>().unwrap() * 10.0).round() as i64).collect()
    };
    let rated = Folder::new().pipe("rate", puzzles.join("\n")).ok().stdout;
    assert_eq!(rated.lines().count(), puzzles.len());
    let miss = |(index, ours)| {
        tenths(ours).iter().zip(tenths(&published(index))).map(|(a, b)| (a - b).abs()).collect()
    };
    rated.lines().enumerate().map(miss).collect()
}

fn share(misses: &[Vec<i64>], which: usize, within: i64) -> f64 {
    misses.iter().filter(|miss| miss[which] <= within).count() as f64 / misses.len() as f64
}

#[test]
#[ignore = "a long check"]
fn every_er_of_the_controlled_bias_collection_is_met() {
    let (puzzles, ratings) = (shared("rated/controlled-bias.txt"), shared("rated/controlled-bias.er.txt"));
    let [puzzles, ratings] = [puzzles, ratings].map(|path| fs::read_to_string(path).unwrap());
    let ratings: Vec<&str> = ratings.lines().collect();
    assert_eq!(
        share(&misses(&puzzles.lines().collect::<Vec<_>>(), |index| ratings[index].into()), 0, 0),
        1.0
    );
}

#[test]
#[ignore = "a long check"]
fn the_hard_lists_ratings_are_met() {
    // How many of ER, EP and ED docs/rating.md gives as exact on these samples. The others are within 0.1.
    for (name, count, exact) in
        [("hardest/eleven-26370.txt", 200, [196, 198, 200]), ("rated/blue-780.txt", 780, [780; 3])]
    {
        let path = shared(name);
        let text = fs::read_to_string(path).unwrap();
        let sample = fastrand::Rng::with_seed(1).choose_multiple(text.lines(), count);
        let misses = misses(&sample, |index| sample[index][81..].into());
        for (which, exact) in exact.into_iter().enumerate() {
            let met = misses.iter().filter(|miss| miss[which] == 0).count();
            assert!(met >= exact && share(&misses, which, 1) == 1.0, "{name}: {misses:?}");
        }
    }
}
