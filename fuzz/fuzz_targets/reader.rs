//! Feeds the readers of puzzles and of pattern files any bytes, and checks what is promised of records.

#![no_main]

use libfuzzer_sys::fuzz_target;
use trawl_engine::patterns::parse_file;
use trawl_store::input::{Content, Record, read_bytes};

/// Golden Nugget, by tarek.
const PUZZLE: &str = ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";

/// What chance would take long to write. Each byte from 0xF0 up stands for one of these.
const WORDS: [&str; 16] = [
    PUZZLE,
    PUZZLE,
    "123456789457189236689237145214573698376918452598624371731892564842365917965741823",
    "..3.5.8..\n",
    "| . . 3 | . 5 . | 8 . . |\n",
    "| 12 3 4 | 5 6 7 | 8 9 12 |\n",
    "puzzle",
    "er",
    "label",
    "sequence",
    "11.9",
    " ED=10.8/10.8/9.6",
    ";10.90;1.20;1.20;",
    "1.2E+80",
    ":0000:1:",
    "é",
];

fn check(bytes: &[u8]) -> Option<Vec<Record>> {
    let records = read_bytes("input", bytes).ok()?;
    assert!(records.iter().any(|record| !matches!(record.content, Content::Unreadable(_))));
    // A table's rows have the lines that it gives them.
    let is_ordered =
        records.windows(2).all(|two| two[0].source != two[1].source || two[0].line < two[1].line);
    assert!(is_ordered || bytes.starts_with(b"PAR1"));
    for record in &records {
        if !matches!(record.content, Content::Puzzle(_)) {
            assert_eq!(record.extra.as_ref(), Some(&record.text));
        }
        let ratings = [record.fields.er, record.fields.ep, record.fields.ed];
        assert!(ratings.into_iter().flatten().all(f64::is_finite));
    }
    Some(records)
}

fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"[[p") || bytes.starts_with(b"#") {
        let _ = parse_file("input", &String::from_utf8_lossy(bytes), 0);
    }
    let Some(shorthand) = bytes.strip_prefix(b"T") else {
        check(bytes);
        return;
    };
    // Nothing here may be taken for the mark of a binary file, whose place the line ends would shift.
    let mut text = String::from("#\n");
    for &byte in shorthand {
        match byte.checked_sub(0xf0) {
            Some(word) => text.push_str(WORDS[usize::from(word)]),
            None if byte < b' ' && byte != b'\t' => text.push('\n'),
            None => text.push(char::from(byte)),
        }
    }
    let _ = parse_file("input", &text, 0);
    let text = text.replace("ustar", "");
    let records = check(text.as_bytes());
    assert_eq!(records, check(text.replace('\n', "\r\n").as_bytes()));
});
