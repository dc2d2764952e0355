//! Seeded properties of the reader.

use std::collections::HashSet;

use csv_core::{QuoteStyle, Writer, WriterBuilder};
use fastrand::Rng;
use trawl_engine::grid::Morph;

use super::*;
use crate::input::lines::Lines;
use crate::input::{Fields, delimited, token};

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn list(rng: &mut Rng) -> Vec<(Puzzle, Fields)> {
    let row = |rng: &mut Rng| {
        let mut tenths = [(); 3].map(|()| rng.u32(10..120));
        tenths.sort();
        let [ed, ep, er] = tenths.map(|tenths| Some(f64::from(tenths) / 10.0));
        let author = Some(pick(rng, &["elev", "Noël", "O'Neil", "m_b_metcalf", "A. N. Other"]).into());
        let label =
            pick(rng, &[None, Some("318"), Some("a, b"), Some("a;b"), Some("the \"x\""), Some("=1+1")]);
        let (label, sequence) = (label.map(Into::into), Some(rng.i64(1..4_000_000)));
        let puzzle = Morph::random(rng.u64(..)).puzzle(&P.parse().unwrap());
        (puzzle, Fields { er, ep, ed, author, label, sequence, columns: Vec::new() })
    };
    (0..rng.usize(1..6)).map(|_| row(rng)).collect()
}

fn csv_line<'a>(mut writer: Writer, values: impl IntoIterator<Item = &'a String>) -> String {
    let (mut line, mut end) = ([0; 2048], 0);
    for (index, value) in values.into_iter().enumerate() {
        if index > 0 {
            end += writer.delimiter(&mut line[end..]).1;
        }
        end += writer.field(value.as_bytes(), &mut line[end..]).2;
    }
    end += writer.terminator(&mut line[end..]).1;
    String::from_utf8(line[..end].to_vec()).unwrap()
}

/// The list as some person or spreadsheet might save it.
fn save(list: &[(Puzzle, Fields)], rng: &mut Rng) -> Vec<u8> {
    let (delimiter, point) = (pick(rng, b",;\t|"), pick(rng, &[".", ","]));
    let (blank, decimals) = (pick(rng, &[".", "0", "_", "*", "-"]), rng.usize(1..3));
    let style = pick(rng, &[QuoteStyle::Necessary, QuoteStyle::Always]);
    let mut order: Vec<usize> = (0..7).collect();
    let line = |values: [String; 7], order: &[usize]| {
        let writer = WriterBuilder::new().delimiter(delimiter).quote_style(style).build();
        csv_line(writer, order.iter().map(|&index| &values[index]))
    };
    let empty = |rng: &mut Rng| pick(rng, &["", "", "\n", "# a comment\n", ";;;\n", ",,,\n", " \n"]);
    let mut text =
        pick(rng, &["", "5\n", "The hardest, as of 2020\n", "Liste für Noël;;;\n"]).to_owned() + empty(rng);
    if rng.bool() {
        rng.shuffle(&mut order);
        let case = pick(rng, &[str::to_lowercase, str::to_uppercase, str::to_owned]);
        text += &line(["Puzzle", "ER", "EP", "ED", "Author", "Label", "Sequence"].map(case), &order);
    }
    for (puzzle, Fields { er, ep, ed, author, label, sequence, .. }) in list {
        let [er, ep, ed] =
            [er, ep, ed].map(|rating| format!("{:.decimals$}", rating.unwrap()).replace('.', point));
        let [author, label] = [author, label].map(|text| text.clone().unwrap_or_default());
        let cells = puzzle.to_string().replace('.', blank);
        text += empty(rng);
        text += &line([cells, er, ep, ed, author, label, sequence.unwrap().to_string()], &order);
    }
    let text = if rng.bool() { text.trim_end_matches('\n') } else { &text };
    let text = text.replace('\n', pick(rng, &["\n", "\r\n", "\r"]));
    let bytes = match rng.u8(..4) {
        0 => format!("\u{feff}{text}").into(),
        1 => utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        2 => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        _ => text.into(),
    };
    match rng.u8(..30) {
        0 => gzip(&bytes),
        1 => zstd(&bytes),
        2 => zip(&[("list.csv", &bytes)]),
        _ => bytes,
    }
}

#[test]
fn a_list_reads_the_same_however_it_is_saved() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let list = list(rng);
        let bytes = save(&list, rng);
        // Only a file that is neither marked nor UTF-8 needs its encoding named.
        let (mut records, notes) = read_in("utf-8", bytes.clone());
        if notes.iter().any(|note| note.contains("--encoding")) {
            let ratings = |record: &Record| (record.content.clone(), record.fields.er, record.fields.ed);
            let named = read_in("windows-1252", bytes.clone()).0;
            assert!(records.iter().map(ratings).eq(named.iter().map(ratings)), "seed {seed}");
            records = named;
        }
        let found: Vec<_> = records.into_iter().map(|record| (record.content, record.fields)).collect();
        let expected: Vec<_> = list.into_iter().map(|(p, fields)| (Content::Puzzle(p), fields)).collect();
        assert_eq!(found, expected, "seed {seed}: {}", String::from_utf8_lossy(&bytes));
    }
}

/// Lines of every form in any order, with some characters changed.
fn jumble(rng: &mut Rng) -> String {
    let grid = (0..9).map(|row| format!("{}\n", &P[row * 9..][..9])).collect::<String>();
    let solved = forms::spread(SOLUTION, 9, "\n");
    let lines = [
        "@",
        "@",
        "@;11.9;1.2;1.2;a;b;3",
        "x @ 3.4",
        "@,9,\"a",
        "b\",c",
        "9,@,x",
        ",9,x",
        "1.2E+80,$",
        "puzzle,er,note",
        "er,puzzle,tag",
        "puzzle er",
        "Grid 01",
        "",
        "# note",
        "---+---",
        "..3.5.8..",
        ":0000:1:+7@:212::",
        &grid,
        "12 3 4 5 6 7 8 9 12",
        SOLUTION,
        &solved,
    ];
    let text: String = (0..rng.usize(..25)).map(|_| expand(pick(rng, &lines)) + "\n").collect();
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(..6).min(chars.len()) {
        let place = rng.usize(..chars.len());
        chars[place] =
            pick(rng, &['"', ',', ';', ' ', '\t', '\n', '#', ':', '=', '+', '1', 'é', '\u{a0}', '…']);
    }
    chars.into_iter().collect::<String>() + "\n" + P
}

#[test]
fn no_puzzle_is_lost_and_no_line_is_used_twice() {
    for seed in 0..3000 {
        let text = jumble(&mut Rng::with_seed(seed)) + &expand("\npuzzle,er\n@,9");
        let records = read(&text);
        assert!(records.is_sorted_by(|a, b| (a.line, &a.source) < (b.line, &b.source)), "seed {seed}");
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| line.starts_with(P)) {
            // Where two lines were joined, the second puzzle has taken the end of the line.
            let second = records.iter().find(|record| record.line == number && &*record.source == "list#2");
            let is_own =
                |own: &str| own == line || second.is_some() && own.starts_with(P) && line.starts_with(own);
            let holds = |record: &Record| {
                record.text.split('\n').zip(record.line..).any(|(own, place)| place == number && is_own(own))
            };
            assert_eq!(
                records.iter().filter(|record| holds(record)).count(),
                1,
                "seed {seed}: line {number}"
            );
        }
        assert!(
            records.iter().all(|record| record.text.lines().filter(|line| line.contains(P)).count() <= 1)
        );
    }
}

/// Puzzles beside and above other puzzles and their solutions.
fn crowd(rng: &mut Rng) -> String {
    let cells = |rng: &mut Rng| pick(rng, &[P, P, Q, SOLUTION, SOLUTION, SOLVED, &P[1..]]);
    let part = |rng: &mut Rng| match rng.u8(..8) {
        0 => neighbours::side_by_side(&[pick(rng, &[P, Q]), pick(rng, &[P, SOLUTION])], 1, " ", "   "),
        1 => pick(rng, &["puzzle,note\n", "Solution:\n", "\n"]).into(),
        2 => forms::spread(cells(rng), 9, pick(rng, &[" ", "\n"])) + "\n",
        _ => (0..rng.usize(1..4)).map(|_| cells(rng)).collect::<Vec<_>>().join(pick(rng, &[" ", ","])) + "\n",
    };
    (0..rng.usize(..20)).map(|_| part(rng)).collect()
}

#[test]
fn shares_add_up_to_the_whole() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let files = [
            file((expand("@\n") + &jumble(rng)).as_bytes()),
            file(&gzip((expand("@\n") + &jumble(rng)).as_bytes())),
            file((expand("@\n") + &crowd(rng)).as_bytes()),
        ];
        let inputs = Arc::new(Inputs::new(&files).unwrap());
        let share = |wanted| inputs.share(wanted).map(Result::unwrap);
        let whole: Vec<_> = share(0..u64::MAX).collect();
        let census = inputs.census().unwrap();
        assert_eq!(census.records, whole.len() as u64, "seed {seed}");
        let keys: HashSet<_> = whole.iter().map(Record::place).collect();
        assert_eq!(keys.len(), whole.len(), "seed {seed}");
        let mut names = whole.iter().flat_map(|record| &record.fields.columns).map(|(name, _)| name);
        assert!(names.all(|name| census.columns.contains(name)), "seed {seed}");
        let mut cuts = [0, rng.u64(..=census.records), rng.u64(..=census.records), census.records];
        cuts.sort();
        assert_eq!(
            cuts.windows(2).flat_map(|cut| share(cut[0]..cut[1])).collect::<Vec<_>>(),
            whole,
            "seed {seed}"
        );
    }
}

#[test]
fn lines_do_not_depend_on_where_the_pieces_end() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let text: String = (0..rng.usize(..30)).map(|_| pick(rng, &['a', 'b', '\r', '\n'])).collect();
        let (mut lines, mut found) = (Lines::default(), Vec::new());
        for piece in text.as_bytes().chunks(rng.usize(1..8)) {
            lines.feed(piece, |line| found.push(line.to_vec()));
        }
        found.extend(lines.rest().map(Vec::from));
        let plain = text.replace("\r\n", "\n").replace('\r', "\n");
        assert_eq!(found, plain.lines().map(Vec::from).collect::<Vec<_>>(), "{text:?}");
    }
}

#[test]
fn the_first_long_run_is_the_one_that_splitting_finds() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let run = |rng: &mut Rng| {
            pick(rng, &[".", "1", "-"]).repeat(pick(rng, &[0, 1, 40, 80, 81])) + pick(rng, &["", " ", "é"])
        };
        let line: String = (0..5).map(|_| run(rng)).collect();
        let plain = line.split([' ', 'é']).find(|run| run.len() >= 81 && run.contains('1'));
        assert_eq!(token::long_run(&line).map(|span| &line[span]), plain, "{line}");
    }
}

#[test]
fn values_are_those_that_the_csv_crate_wrote() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let value = |rng: &mut Rng| {
            (0..rng.usize(..5)).map(|_| pick(rng, &['a', '"', ',', ' ', 'é', '\n'])).collect()
        };
        let values: Vec<String> = (0..rng.usize(1..5)).map(|_| value(rng)).collect();
        let line = csv_line(Writer::new(), &values);
        let found = delimited::split(&line[..line.len() - 1], ',').map(|value| value.text);
        assert!(found.eq(values.iter().map(|value| value.trim())), "{line:?}");
    }
}
