//! A line with several puzzles, cut into a piece for each.

use std::ops::Range;

use trawl_engine::grid::Puzzle;

use super::{Content, solutions, token};

const OTHER_FORM: &str = "a second grid on this line is its puzzle again, as a morph or with more or fewer \
                          digits, and is kept in `extra` only";

/// A puzzle and the text that belongs to it.
pub(super) struct Piece<'a> {
    pub text: &'a str,
    /// Where the puzzle stands in that text.
    pub span: Range<usize>,
}

/// Whether a line has room for another puzzle beside its long run and that one's solution.
pub(super) fn has_room(line: &str, run: &Range<usize>) -> bool {
    let (rest, room) = (&line[run.end..], line.len() - run.len());
    let has_solution = || {
        !token::is_solved(&line[run.clone()])
            && token::long_run(rest).is_some_and(|next| token::is_solved(&rest[next]))
    };
    room >= token::NEARLY_WHOLE && (room >= 81 + token::NEARLY_WHOLE || !has_solution())
}

/// The pieces of a line, or none if its first grid is its only puzzle. Also says what was in doubt.
pub(super) fn cut(line: &str) -> (Vec<Piece<'_>>, Option<&'static str>) {
    let (mut spans, mut doubt, mut is_swapped) = (Vec::<Range<usize>>::new(), None, false);
    let is_full = |word: &str| word.bytes().all(|byte| matches!(byte, b'1'..=b'9'));
    for span in token::find_all(line) {
        let Some(last) = spans.last_mut() else {
            spans.push(span);
            continue;
        };
        let (earlier, word) = (&line[last.clone()], &line[span.clone()]);
        if word == earlier || is_full(word) && !is_full(earlier) {
            continue;
        } else if solutions::solves(earlier, word.as_bytes()) {
            (*last, is_swapped) = (span, true);
        } else if digits(earlier).zip(digits(word)).is_some_and(|(one, other)| are_one_puzzle(&one, &other)) {
            doubt = Some(OTHER_FORM);
        } else {
            spans.push(span);
        }
    }
    if spans.len() < 2 && !is_swapped {
        return (Vec::new(), doubt);
    }
    let is_gap = |c: char| c.is_whitespace() || ",;|\"'[]".contains(c);
    // Text belongs to the puzzle before it, unless the line begins with text and ends with a puzzle.
    let is_text_first =
        !line[..spans[0].start].chars().all(is_gap) && line[spans[spans.len() - 1].end..].chars().all(is_gap);
    let cuts = spans.windows(2).map(|two| if is_text_first { two[0].end } else { two[1].start });
    let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([line.len()]).collect();
    let pieces = cuts.windows(2).zip(spans).map(|(ends, span)| {
        let start = span.start - line[ends[0]..span.start].trim_start_matches(is_gap).len();
        let end = span.end + line[span.end..ends[1]].trim_end_matches(is_gap).len();
        Piece { text: &line[start..end], span: span.start - start..span.end - start }
    });
    (pieces.collect(), doubt)
}

fn digits(word: &str) -> Option<Puzzle> {
    match token::read(word) {
        Content::Puzzle(puzzle) => Some(puzzle),
        Content::Position { position, .. } => Some(position.placed()),
        Content::Unreadable(_) => None,
    }
}

/// Lists give a puzzle's canonical form or its expansion beside it.
fn are_one_puzzle(one: &Puzzle, other: &Puzzle) -> bool {
    one.within(other.clues()) == *other
        || other.within(one.clues()) == *one
        || one.clues().len() == other.clues().len() && one.minlex() == other.minlex()
}
