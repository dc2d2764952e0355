//! The codes and files of other programs.

use trawl_engine::grid::{Cell, Position};

use super::forms::outcomes;
use super::*;

/// The candidates of r1c1 and r1c2, in a position whose givens are the puzzle's.
#[track_caller]
fn corner(text: &str) -> [String; 2] {
    let records = read(text);
    let [Record { content: Content::Position { position, givens }, .. }] = &records[..] else {
        panic!("{records:?}")
    };
    assert_eq!(*givens, P.parse().ok(), "{text}");
    [0, 1].map(|column| position.digits(Cell::at(0, column)).to_string())
}

#[track_caller]
fn refused(text: &str, words: &str) {
    let found = outcomes(&format!("@\n{text}"));
    assert!(found.len() == 2 && found[1].contains(words), "{text}: {found:?}");
}

#[test]
fn deletions_after_a_colon() {
    for line in ["%", "% # a note", "% ED=9.0/1.2/1.2", "name %", "\"%\"", "%::", "puzzle,er\n%,9", "[\"%\"]"]
    {
        assert_eq!(corner(&line.replace('%', "@:211 412")), ["5678", "1568"], "{line}");
    }
    for line in ["@:125", "@:125:$", "@:125 0.003", "@:125 340", "@ 211 412"] {
        assert_eq!(outcomes(line), ["1:ok"], "{line}");
    }
    refused("@:211 412 41", "not three digits");
}

#[test]
fn sudokuwiki_links() {
    let givens: String = P.chars().map(|cell| format!("0{cell}").replace('.', "0")).collect();
    assert_eq!(outcomes(&format!("S9B{givens}")), ["1:ok"]);
    // A placed 7, and the mask of 1, 5 and 8.
    let code = format!("S9B0g4j{}", &givens[4..]);
    for line in ["%", "https://www.sudokuwiki.org/sudoku.htm?bd=%", "See [this](a.htm?bd=%).", "[\"%\"]"] {
        assert_eq!(corner(&line.replace('%', &code)), ["7", "158"], "{line}");
    }
    let plain = Position::new(&P.parse().unwrap());
    assert_eq!(corner(&format!("S9B004j{}", &givens[4..]))[0], plain.digits(Cell::at(0, 0)).to_string());
    refused(&code[..100], "97 characters after S9B");
    refused(&code.replace("4j", "zz"), "\"zz\" is no cell");
}

#[test]
fn solo_ids() {
    let id = "3x3:g3_9e1b5b3a5a8d8a9c6a7c2c1b4g9a8b5b2d6b4b7e";
    let link = format!("https://example.org/js/solo.html#{id}");
    for line in
        [id, &format!("{id} nugget"), &link, &link.replace("3:", "3%3A"), &format!("[\"{id}\"]"), "3x3:@"]
    {
        assert_eq!(outcomes(line), ["1:ok"], "{line}");
    }
    assert_eq!(outcomes(&format!("9x9:{}", P.replace('.', "0"))), ["1:ok"]);
    let long_runs = "3x3:zz1_2_3_4_5_6_7_8_9_1s";
    let cells = format!("{}1234567891{}", ".".repeat(52), ".".repeat(19));
    assert_eq!(read(long_runs)[0].content, Content::Puzzle(cells.parse().unwrap()));
    refused(&id.replace("7e", "7d"), "80");
    refused(&id.replace("3:", "3x:"), "`3x3x` is not plain Sudoku");
    refused("3x3db#529619113385357", "random seed");
}

/// A game in which a digit has been entered, with these fields of notes.
fn game(attribute: &str, version: &str, notes: &str) -> String {
    let cell = |(index, cell)| match cell {
        '.' => format!("{}|{notes}|1|", if index == 0 { 7 } else { 0 }),
        given => format!("{given}|{notes}|0|"),
    };
    let cells: String = P.chars().enumerate().map(cell).collect();
    format!("<game note='data=\"1\" &gt;' {attribute}=\"version: {version}{cells}\" />")
}

#[test]
fn opensudoku_files() {
    let games = [
        format!("<game data=\"{}\"/>", P.replace('.', "0")),
        game("data", "1&#10;", "-"),
        game("data", "1\n", "1,2,"),
        game("data", "2&#xA;", "12|"),
        game("data", "3&#10;", "511"),
        game("data", "4&#10;", "3|0"),
        game("cells_data", "5&#10;", "0|3|0"),
    ];
    let wrap = |games: &str| format!("<?xml version='1.0'?><opensudoku version=\"2\">{games}</opensudoku>");
    // Over the limit for a line.
    let many = wrap(&format!("<!-- {} -->{}", games[0], games.concat().repeat(20)));
    assert_eq!(outcomes(&many), (1..=140).map(|number| format!("{number}:ok")).collect::<Vec<_>>());

    let damaged = outcomes(&wrap(&format!("{}<game/>\n{}", games[5].replacen("|3|", "|", 1), games[1])));
    assert!(damaged[0].contains("each of 81 cells") && damaged[1].contains("no `data`"), "{damaged:?}");
    assert_eq!(damaged[2..], ["3:ok"]);
    let error = read_bytes("list", &many.as_bytes()[..5000]).unwrap_err().to_string();
    assert!(error.contains("without </opensudoku>"), "{error}");
}
