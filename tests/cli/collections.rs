//! The reader on the public collections.

use serde_json::json;
use sudoku_trawl::input::{Content, Inputs, Record};

use crate::common::{Folder, column, shared};

fn records(name: &str) -> Vec<Record> {
    Inputs::new([shared(name)]).unwrap().records().map(Result::unwrap).collect()
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn each_file_gives_its_puzzles_and_fields() {
    // Puzzles, positions, and how many records have er, ep, author, label and sequence.
    let files = [
        ("formats/bare-cr.txt", [478, 0, 478, 478, 0, 0, 0]),
        ("formats/crlf.sdm", [160, 0, 0, 0, 0, 0, 0]),
        ("formats/grid-spaced.sdk", [1, 0, 0, 0, 0, 0, 0]),
        ("formats/grid-with-rules.ss", [1, 0, 0, 0, 0, 0, 0]),
        ("formats/grid.sdk", [1, 0, 0, 0, 0, 0, 0]),
        ("formats/id-first.txt", [150, 0, 150, 0, 0, 150, 0]),
        ("formats/kaggle.csv", [200, 0, 0, 0, 0, 0, 0]),
        ("formats/mixed.txt", [342, 0, 110, 110, 2, 2, 2]),
        ("formats/sukaku.txt", [0, 45, 0, 0, 0, 45, 0]),
        ("formats/utf16.txt", [669, 1, 0, 0, 0, 0, 0]),
        ("hardest/eleven-26370.txt", [26_370, 0, 26_370, 26_370, 0, 0, 0]),
        ("hardest/first-30000-sample.txt", [142, 0, 0, 0, 0, 0, 0]),
        ("hardest/forum-1106.csv", [375, 0, 269, 268, 375, 375, 0]),
        ("hardest/forum-1905-11plus.txt", [48_766, 0, 0, 0, 0, 0, 0]),
        ("hardest/te3-mith-1000.txt", [1000, 0, 0, 0, 0, 0, 0]),
        ("labelled/hodoku-reglib-1.3.txt", [0, 1112, 0, 0, 0, 0, 0]),
        ("labelled/multi-fish.txt", [12, 0, 0, 0, 12, 12, 12]),
        ("labelled/solution-counts.txt", [43, 0, 0, 0, 0, 0, 0]),
        ("labelled/symmetric.txt", [10, 0, 0, 0, 0, 0, 0]),
        ("ordinary/17-clue.txt", [49_158, 0, 0, 0, 0, 0, 0]),
        ("ordinary/top1465.txt", [1465, 0, 0, 0, 0, 0, 0]),
        ("rated/blue-780.txt", [780, 0, 780, 780, 0, 0, 0]),
        ("rated/controlled-bias.txt", [21_375, 0, 0, 0, 0, 0, 0]),
    ];
    let tests: [fn(&Record) -> bool; 7] = [
        |record| matches!(record.content, Content::Puzzle(_)),
        |record| matches!(record.content, Content::Position { .. }),
        |record| record.fields.er.is_some(),
        |record| record.fields.ep.is_some() && record.fields.ed.is_some(),
        |record| record.fields.author.is_some(),
        |record| record.fields.label.is_some(),
        |record| record.fields.sequence.is_some(),
    ];
    for (name, expected) in files {
        let records = records(name);
        assert_eq!(
            tests.map(|test| records.iter().filter(|record| test(record)).count()),
            expected,
            "{name}"
        );
        assert_eq!(records.len(), expected[0] + expected[1], "{name}");
        for record in records {
            if let Content::Puzzle(puzzle) = record.content {
                let mut cells = record.text.replace('0', ".");
                cells.retain(|c| c == '.' || c.is_ascii_digit());
                assert!(
                    cells.contains(&puzzle.to_string()) && puzzle.clues().len() < 81,
                    "{}",
                    record.place()
                );
            }
        }
    }
    let ratings = shared("rated/controlled-bias.er.txt");
    let first = Inputs::new([ratings]).unwrap().records().next().unwrap();
    assert!(first.unwrap_err().to_string().contains("no puzzle found: no line has 81 cells"));
}

#[test]
#[cfg_attr(not(public_lists), ignore = "it needs TRAWL_DATA")]
fn statuses_agree_with_the_counts_of_solutions() {
    let path = shared("labelled/solution-counts.txt");
    let folder = Folder::new();
    let list = std::fs::read_to_string(path).unwrap();
    folder.pipe("scan -o out.parquet --only symmetry", list.as_str()).ok();
    let rows = folder.rows("out.parquet");
    let lines: Vec<Vec<_>> = list.lines().map(|line| line.split(':').collect()).collect();
    assert_eq!(column(&rows, "solution"), json!(lines.iter().map(|line| line.get(2)).collect::<Vec<_>>()));
    for (row, line) in rows.iter().zip(lines) {
        let statuses: &[_] = match line[1] {
            "0" => &["no_solution", "contradictory"],
            "1" => &["ok"],
            _ => &["multiple_solutions"],
        };
        assert!(statuses.contains(&row["status"].as_str().unwrap()), "{row}");
    }
}
