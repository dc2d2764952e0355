//! Short paths, posts, and `verify` on whole paths.

use serde_json::Value;

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, shared};
use crate::rate::{AMBIGUOUS, JELLYFISH};

const FORMATS: [&str; 3] = ["text", "post", "json"];
/// It needs one mixed chain after another.
const CHAINED: &str = "....6.1..2..5......3.1.8..6..4.5...7.5......1.6.4...5.38......5.2..7.8.9..7......";

/// With `ordinary.txt`, `hard.txt`, which has every exotic family, and `tridagons.txt`.
pub fn lists() -> Folder {
    let folder = Folder::new();
    let ordinary: Vec<_> = include_str!("../../datasets/ordinary.txt").lines().take(120).collect();
    folder.write("ordinary.txt", ordinary.join("\n"));
    folder.write("hard.txt", include_str!("../../datasets/examples.csv"));
    folder.write("tridagons.txt", include_str!("../../examples/tridagons.txt"));
    folder
}

/// All three forms are accepted, with the same count of steps. Returns the verdict.
#[track_caller]
fn round_trip(folder: &Folder, arguments: &str) -> String {
    let [text, post, json] = FORMATS.map(|format| {
        let path = folder.run(&format!("solve {arguments} --format {format}")).ok().stdout;
        folder.pipe("verify", path).ok().stdout
    });
    assert!(text == json && post == json && !json.contains(" 0 steps"), "{arguments}: {text}{post}{json}");
    json
}

#[test]
fn every_kind_of_path_is_accepted_in_every_form() {
    let folder = lists();
    assert!(round_trip(&folder, "ordinary.txt").ends_with("solution: 120 of 120\n"));
    assert!(round_trip(&folder, "hard.txt --enable exotic").ends_with("solution: 10 of 10\n"));
    assert!(
        round_trip(&folder, &format!("{GOLDEN_NUGGET} --disable nested --enable exotic"))
            .ends_with("0 of 1\n")
    );
    for arguments in [
        "ordinary.txt --scale gw",
        "ordinary.txt --braids",
        "tridagons.txt --scale impossible-level --groups --cyclic",
        "tridagons.txt --enable exotic,impossible",
        "ordinary.txt --technique x_wing",
        &format!("{EASTER_MONSTER} --explainer"),
        &format!("{} --all-steps", JELLYFISH[0]),
    ] {
        round_trip(&folder, arguments);
    }
}

#[test]
fn a_path_from_pencil_marks_gives_them_and_is_checked_from_there() {
    let folder = Folder::new();
    let later =
        folder.run(&format!("solve {CHAINED} --technique mixed_chain --next --format json")).ok().stdout;
    let marks = serde_json::from_str::<Value>(&later).unwrap()["position"].as_str().unwrap().to_owned();
    folder.write("marks.txt", format!("{marks}\n{marks}\n:0000:x:{CHAINED}:911::\n"));
    assert!(round_trip(&folder, "marks.txt").ends_with("3 of 3\n"));
    round_trip(&folder, "marks.txt --scale w");
    let last = folder.run(&format!("solve {CHAINED} --technique x_wing")).ok().stdout;
    folder.pipe("verify", last).says(0, "taken on trust");
}

#[test]
fn a_post_folds_basics_and_writes_straight_chains_in_eureka() {
    let folder = Folder::new();
    folder.write("named.csv", format!("puzzle,label\n{CHAINED},[url]Mine[/url]\n"));
    folder.run("solve named.csv -o path.bbcode").ok();
    let post = String::from_utf8(folder.read("path.bbcode")).unwrap();
    assert!(post.starts_with("[b]A solution of (url)Mine(/url)[/b]\n[code]\n"), "{post}");
    assert!(
        post.contains("(7.1) => r2c5<>3[/b]") && post.contains("\n(3=9)r2c7 - r2c8 = r5c8 - (9=3)r5c5\n"),
        "{post}"
    );
    assert!(
        post.contains("\nBasics: r") && post.contains("Singles to the end.") && !post.contains(" single =>")
    );
    let verdict = folder.pipe("verify", post.clone()).ok().stdout;

    let unindented: String = post.lines().map(|line| format!("{} \r\n", line.trim())).collect();
    let untagged =
        ["[b]", "[/b]", "[code]", "[/code]"].iter().fold(post.clone(), |post, tag| post.replace(tag, ""));
    for saved in [
        unindented,
        untagged,
        post.replace("[/b]\n[code]", "[/b]\n\n[code]"),
        post.replace("r5c5\n[/code]\n", "r5c5 => -3r2c5\n[/code]\nA nice one.\n"),
        post.replace("[b]", "[color=red][B]").replace("[/b]", "[/B][/color]"),
        format!("\u{feff}Here is mine.\n\n{post}\nThanks!"),
        post.replace(' ', "\u{a0}"),
    ] {
        assert_eq!(folder.pipe("verify", saved).ok().stdout, verdict);
    }
    folder.pipe("verify", format!("{post}\nAlso r2c5<>4.\n")).says(1, "rejected: 1");
    let run = folder.pipe("verify", post.replace("= r5c8 -", "= r6c8 -")).says(1, "rejected: 1");
    assert!(run.stdout.contains("there is no candidate 9r6c8"), "{}", run.stdout);
}

#[test]
fn a_path_that_stops_early_or_shows_another_grid_is_rejected() {
    let folder = Folder::new();
    let text = folder.run(&format!("solve {CHAINED}")).ok().stdout;
    let rejected = |text: String| folder.pipe("verify", text).says(1, "rejected: 1 of").stdout;
    let (steps, ending) = text.rsplit_once("\n\nSolved").unwrap();
    let fewer = steps.rsplitn(3, '\n').last().unwrap();
    assert!(rejected(format!("{fewer}\n\nSolved{ending}")).contains("it is not solved"));
    assert!(folder.pipe("verify", fewer).ok().stdout.ends_with("solution: 0 of 1\n"));
    assert!(rejected(text.replacen("| 39  389 ", "| 39  38  ", 1)).contains("the grid differs in r2c8"));
    assert!(rejected(text.replace("If 3r2c5 were true", "If 3r2c5 were false")).contains("its sentence"));
    folder.pipe("verify", text[82..].split("\n\n+-").next().unwrap()).says(1, "needs its puzzle");
}

#[test]
fn other_words_in_a_post_hide_no_claim_and_begin_no_path() {
    let folder = Folder::new();
    let post = folder.run(&format!("solve {CHAINED} --format post")).ok().stdout;
    for words in [
        "A solution of this kind gives r2c5<>4",
        "The position at the end has r2c5<>4:1",
        "With --enable exotic, r2c5<>4",
        "There is no solution: r2c5<>4",
        "base r1c23 target r2c4 r3c7",
        "2 Truths = {3R12}\n2 Links = {3c12}",
    ] {
        folder
            .pipe("verify", post.replace("\n[b]2.", &format!("\n{words}\n\n[b]2.")))
            .says(1, "rejected: 1 of");
    }
    let other_grid = post.replacen("| 39  389 ", "| 39  38  ", 1);
    for words in ["The position at this point is:", "After 17 steps:", "From these pencil marks:"] {
        let text = other_grid.replacen("[code]\n+-", &format!("{words}\n[code]\n+-"), 1);
        assert!(folder.pipe("verify", text).says(1, "rejected: 1 of").stdout.contains("the grid differs"));
    }
    for words in ["Solved in 19 steps by hand.", "1. Swordfish (3.8) comes later."] {
        let text = format!("{FATA_MORGANA}\nbase r5c46 target r4c2 r6c8 => r4c2<>24\n\n{words}\n");
        assert!(!folder.pipe("verify", text).ok().stdout.contains("steps"));
    }
}

#[test]
fn puzzles_that_are_refused_do_not_hinder_the_others() {
    let folder = Folder::new();
    let dead_end = format!("{:.<33}{:.<10}{:.<17}{:.<10}{:.<11}", "123456", "8", "9", "9", "8");
    folder.write("list.txt", format!("{AMBIGUOUS}\n{dead_end}\n{:.<81}\n{CHAINED}\n", "1.1"));
    for format in FORMATS {
        let paths = folder.run(&format!("solve list.txt --format {format}")).says(1, "no solution").stdout;
        assert!(folder.pipe("verify", paths).ok().stdout.contains("64 steps accepted, 0 rejected"));
    }
}

#[test]
fn a_frame_in_a_path_is_held_to_the_definitions_that_are_given() {
    let folder = Folder::new();
    folder.write("frames.toml", include_str!("../../examples/frames.toml"));
    folder.write("mined.toml", include_str!("../../datasets/mined.toml"));
    let arguments = format!("{FATA_MORGANA} --patterns frames.toml");
    round_trip(&folder, &arguments);
    let path = folder.run(&format!("solve {arguments}")).ok().stdout;
    folder.pipe("verify --patterns frames.toml", path.clone()).ok();
    folder.pipe("verify --patterns mined.toml", path).says(1, "rejected: 1 of");
}

fn short(folder: &Folder, arguments: &str) -> Value {
    let json = folder.run(&format!("solve {arguments} --format json")).ok().stdout;
    folder.pipe("verify", json.clone()).ok();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn a_short_path_has_fewer_hard_steps_and_none_harder() {
    let folder = Folder::new();
    let [usual, own] =
        ["--enable exotic", "--short"].map(|more| short(&folder, &format!("{FATA_MORGANA} {more}")));
    let number = |path: &Value, field: &str| path.pointer(field).unwrap().as_f64().unwrap();
    assert!(own["solved"] == true && number(&own, "/ratings/er") <= number(&usual, "/ratings/er"));
    for field in ["/hard_steps", "/nodes"] {
        assert!(number(&own, field) <= 0.6 * number(&usual, field), "{field}");
    }
    assert_eq!(
        short(&folder, &format!("{CHAINED} --short --seed 2")),
        short(&folder, &format!("{CHAINED} --short --seed 2"))
    );
    assert_eq!(short(&folder, &format!("{GOLDEN_NUGGET} --short --effort 100 --timeout 3"))["solved"], true);
    for (arguments, words) in [
        ("--seed 1", "needs --short"),
        ("--short --next", "cannot be used"),
        ("--short --effort 0", "from 1 to 100"),
    ] {
        folder.run(&format!("solve {CHAINED} {arguments}")).says(2, words);
    }
}

/// Wherever the time runs out, no nested step is written out from a search that it has cut short.
#[test]
fn a_step_nested_twice_is_given_whole_or_not_at_all() {
    let folder = Folder::new();
    for seconds in [0.1, 0.5] {
        let run = folder.run(&format!("solve {GOLDEN_NUGGET} --technique nested_twice --timeout {seconds}"));
        assert!(run.code == Some(0) || run.says(1, "the time ran out").stdout.is_empty());
    }
}

#[test]
fn the_solutions_of_the_report_hold() {
    let posts = [
        include_str!("../../reports/solutions/golden-nugget.bbcode"),
        include_str!("../../reports/solutions/fata-morgana.bbcode"),
        include_str!("../../reports/solutions/easter-monster.bbcode"),
    ];
    assert!(Folder::new().pipe("verify", posts.concat()).ok().stdout.ends_with("solution: 3 of 3\n"));
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn paths_of_the_public_lists_are_accepted() {
    let folder = Folder::new();
    for (name, count, options) in [
        ("rated/controlled-bias.txt", 1000, ""),
        ("hardest/eleven-26370.txt", 20, "--enable exotic"),
        ("hardest/te3-mith-1000.txt", 8, ""),
        ("labelled/symmetric.txt", 10, "--enable exotic"),
    ] {
        let list = std::fs::read_to_string(shared(name)).unwrap();
        folder.write("list.txt", fastrand::Rng::with_seed(1).choose_multiple(list.lines(), count).join("\n"));
        round_trip(&folder, &format!("list.txt {options}"));
    }
}
