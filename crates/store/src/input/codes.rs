//! The codes in which other programs pass on a board: HoDoKu's, SudokuWiki's and Solo's.

use std::ops::Range;

use trawl_engine::grid::{Cell, Digit, Digits, Position, Puzzle};

use super::Content;
use super::token::{givens, is_separator, looks_like_cells};

/// Reads a value that is one of these codes.
pub(super) fn read(value: &str) -> Option<Content> {
    let with_deletions = || {
        let (cells, rest) = value.split_at_checked(81).filter(|(_, rest)| rest.starts_with(':'))?;
        after_deletions(&cells.parse().ok()?, rest)
    };
    hodoku(value).or_else(with_deletions).or_else(|| sudokuwiki(value)).or_else(|| solo(value))
}

/// A line of HoDoKu's library: `:technique:digits:grid:deleted candidates:...`, where `+` marks a
/// digit that was placed and not given. Posts leave out what comes before the grid, and then only
/// a `+` tells it from a puzzle.
pub(super) fn hodoku(line: &str) -> Option<Content> {
    let is_whole = line.starts_with(':');
    let mut fields = line.split(':').skip(if is_whole { 3 } else { 0 });
    let (grid, deleted) = (fields.next()?, fields.next().unwrap_or(""));
    let has_placed = || {
        grid.len() > 81
            && grid.len() == 81 + grid.matches('+').count()
            && grid.split('+').skip(1).all(|rest| rest.starts_with(|c| matches!(c, '1'..='9')))
    };
    if !is_whole && !has_placed() || !looks_like_cells(grid) {
        return None;
    }
    let placed = match givens(grid.replace('+', "").as_bytes()) {
        Content::Puzzle(placed) => placed,
        unreadable => return Some(unreadable),
    };
    let mut givens = placed;
    let places = (0..grid.len()).filter(|&place| grid.as_bytes()[place] != b'+');
    for (cell, place) in Cell::all().zip(places) {
        if grid[..place].ends_with('+') {
            givens.set(cell, None);
        }
    }
    Some(delete(&placed, givens, deleted))
}

/// The position, if what follows a puzzle is like `:717 817`. A lone number there counts its solutions.
pub(super) fn after_deletions(puzzle: &Puzzle, rest: &str) -> Option<Content> {
    let deleted = rest.strip_prefix(':')?;
    deletions(deleted).flatten().nth(1).map(|_| delete(puzzle, *puzzle, deleted))
}

/// The words of a list of deleted candidates, up to any comment or rating. `436` is the 4 in r3c6.
fn deletions(text: &str) -> impl Iterator<Item = Option<(Digit, Cell)>> {
    let list = text.split([':', ';', '#', '"']).next().unwrap_or(text);
    list.split_whitespace().take_while(|word| !word.contains(['=', '.'])).map(|word| {
        let bytes: [u8; 3] = word.trim_end_matches(',').as_bytes().try_into().ok()?;
        let [digit, row, column] = bytes.map(|byte| Digit::new(byte.wrapping_sub(b'0')));
        Some((digit?, Cell::at(row?.index(), column?.index())))
    })
}

fn delete(placed: &Puzzle, givens: Puzzle, deleted: &str) -> Content {
    let mut position = Position::new(placed);
    for deletion in deletions(deleted) {
        let Some((digit, cell)) = deletion else {
            let cause = "a deleted candidate is not three digits: candidate, row and column";
            return Content::Unreadable(cause.into());
        };
        position.restrict(cell, Digits::ALL.without(digit));
    }
    Content::Position { position: Box::new(position), givens: Some(givens) }
}

/// Whether a word is the board of a SudokuWiki link, whole or damaged.
pub(super) fn is_sudokuwiki(word: &str) -> bool {
    word.len() >= 40
        && word.as_bytes()[..3].eq_ignore_ascii_case(b"S9B")
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
}

/// `S9B`, and for each cell a number of two places in base 36: a given, a placed digit plus 9, or
/// a mask of candidates plus 18. A cell with no pencil marks is 0.
fn sudokuwiki(word: &str) -> Option<Content> {
    // A link may end a sentence.
    let code = is_sudokuwiki(word).then(|| word[3..].trim_end_matches('.'))?;
    if code.len() != 2 * 81 {
        let cause = format!("{} characters after S9B, where SudokuWiki's board has 162", code.len());
        return Some(Content::Unreadable(cause));
    }
    let (mut givens, mut placed, mut marks) = (Puzzle::EMPTY, Puzzle::EMPTY, Vec::new());
    for cell in Cell::all() {
        let pair = &code[2 * cell.index()..][..2];
        match usize::from_str_radix(pair, 36) {
            Ok(0) => {}
            Ok(number @ 1..=18) => {
                let digit = Some(Digit::from_index((number - 1) % 9));
                placed.set(cell, digit);
                givens.set(cell, digit.filter(|_| number <= 9));
            }
            Ok(number @ 19..=529) => {
                marks.push((cell, Digits::ALL.filter(|digit| (number - 18) >> digit.index() & 1 == 1)));
            }
            _ => return Some(Content::Unreadable(format!("{pair:?} is no cell of SudokuWiki's board"))),
        }
    }
    if marks.is_empty() && placed == givens {
        return Some(Content::Puzzle(givens));
    }
    let mut position = Position::new(&placed);
    marks.into_iter().for_each(|(cell, digits)| position.restrict(cell, digits));
    Some(Content::Position { position: Box::new(position), givens: Some(givens) })
}

/// Where a game ID of Solo stands in a line, which may be a link.
pub(super) fn find_solo(line: &str) -> Option<Range<usize>> {
    memchr::memchr3_iter(b':', b'#', b'%', line.as_bytes()).find_map(|place| {
        let start = line[..place].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
        let rest = is_solo_kind(&line[start..place]).then(|| &line[place + 1..])?;
        let end = place + 1 + rest.find(is_separator).unwrap_or(rest.len());
        solo_parts(&line[start..end]).map(|_| start..end)
    })
}

/// The size of a box, as in `3x3`, or of a jigsaw, as in `9j`. Letters for other rules may follow.
fn is_solo_kind(word: &str) -> bool {
    matches!(word.as_bytes(), [b'2'..=b'9', b'x', b'2'..=b'9', ..] | [b'4'..=b'9', b'j', ..])
}

/// The kind of puzzle, and its cells or its seed.
fn solo_parts(id: &str) -> Option<(&str, &str)> {
    let (kind, rest) = is_solo_kind(id).then(|| id.find([':', '#', '%']).map(|end| id.split_at(end)))??;
    let body = [":", "%3A", "%3a", "#"].into_iter().find_map(|sign| rest.strip_prefix(sign))?;
    // `9x9:` may as well be a label before a puzzle or a title.
    let is_code = body.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_,".contains(&byte))
        && body.bytes().filter(u8::is_ascii_digit).count() >= 10
        && !(body.len() > 78 && body.bytes().all(|byte| !byte.is_ascii_alphabetic() || byte == b'x'));
    is_code.then_some((kind, body))
}

/// `3x3:4e9a1i3_7...`, where a letter is a run of 1 to 26 empty cells, and `_` parts two givens.
fn solo(id: &str) -> Option<Content> {
    let (kind, body) = solo_parts(id)?;
    let refused = |cause: String| Some(Content::Unreadable(cause));
    if id[kind.len()..].starts_with('#') {
        return refused("this is Solo's random seed, which has no cells; copy the game ID instead".into());
    } else if kind != "3x3" {
        return refused(format!("Solo's kind `{kind}` is not plain Sudoku, which is `3x3`"));
    }
    let mut cells = Vec::new();
    for byte in body.bytes().filter(|&byte| byte != b'_') {
        match byte {
            b'a'..=b'z' => cells.extend((b'a'..=byte).map(|_| b'.')),
            _ => cells.push(byte),
        }
    }
    Some(givens(&cells))
}
