//! Finds the statements in a text, such as a post on the forum.

use super::{
    Argument, Layout, Loose, Printed, Statement, has_claim, names_cells, sets, split_at_arrow, tidy,
};
use crate::grid::NotationError;

/// A text, taken apart.
#[derive(Default)]
pub struct Post {
    /// Each with the number of its first line.
    pub statements: Vec<(u64, Statement)>,
    /// The text with their lines left blank. Its puzzles and grids are in there.
    pub rest: String,
    /// The lines that remove or place candidates, but belong to no statement.
    pub loose: Vec<(u64, Loose)>,
    /// Whether `show` or `export` says in it that a puzzle has nothing to check.
    pub says_none: bool,
    /// How far the last loose line with an arrow is indented, while the lines are under it.
    step: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Truths,
    Links,
    Claims,
}

/// What the next line may go on with.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    /// A statement to which an arrow may add claims.
    Statement,
    List {
        list: List,
        in_braces: bool,
    },
    /// The lines under a printed finding's title, which is indented so far.
    Body(usize),
    /// The steps that `show` lists. Their claims are loose.
    Basics,
}

/// The tags of BBCode that only say how text looks.
const TAGS: [&str; 7] = ["code", "b", "i", "u", "quote", "color", "size"];

pub(in crate::verify) fn untagged(line: &str) -> String {
    let is_tag = |tag: &str| {
        let name = tag.trim_start_matches('/').split('=').next().unwrap_or(tag);
        TAGS.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    let mut pieces = line.split('[');
    let first = pieces.next().unwrap_or(line).to_owned();
    pieces.fold(first, |text, piece| match piece.split_once(']') {
        Some((tag, rest)) if is_tag(tag) => text + rest,
        _ => text + "[" + piece,
    })
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

/// The list that a line opens, and the rest of the line: `16 Truths = {`, `linksets`, `3 Eliminations -->`.
fn heading(line: &str) -> Option<(List, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    let list = match word.to_ascii_lowercase().as_str() {
        "truth" | "truths" | "sets" => List::Truths,
        "link" | "links" | "linksets" => List::Links,
        "elimination" | "eliminations" | "assignment" | "assignments" => List::Claims,
        _ => return None,
    };
    // XSudo may count its assignments before the arrow.
    if let Some((_, claims)) = rest.split_once("-->").filter(|_| list == List::Claims) {
        return Some((list, claims));
    }
    let rest = rest.trim_start_matches([' ', '\t', '=', ':']);
    let is_sentence = rest
        .split_whitespace()
        .next()
        .is_some_and(|next| !next.contains(|c: char| c.is_ascii_digit() || c == '{'));
    (!is_sentence).then_some((list, rest))
}

/// Whether a line begins as a claim does, or as one with XSudo's reason before it.
fn is_claims(line: &str) -> bool {
    let line = tidy(line.trim());
    match line.trim_start_matches('-').as_bytes() {
        [b'(' | b'[', ..] => line.contains("=>"),
        [b'r' | b'R', b'1'..=b'9', ..] | [b'1'..=b'9', b'r' | b'R', ..] => true,
        _ => false,
    }
}

/// An exocet's targets may stand on the line after its base, and its digits on the line after those.
fn goes_on_with_exocet(line: &str, next: &str) -> bool {
    let has_exocet = |text: &str| !Layout::all_in(text).is_empty();
    let start = next.trim_start().to_lowercase();
    start.starts_with("target") && !has_exocet(line) && has_exocet(&format!("{line} {next}"))
        || start.starts_with("digits") && has_exocet(line) && split_at_arrow(line).1.is_empty()
}

impl Post {
    /// An error names its line.
    pub fn read(text: &str) -> Result<Self, (u64, NotationError)> {
        let written: Vec<&str> = text.lines().collect();
        // `export` puts a puzzle's name in bold above its code, and a name may say anything but a claim.
        let is_name = |place: usize| match written[place..] {
            [line, "[code]", puzzle, ..] => {
                line.starts_with("[b]")
                    && puzzle.len() == 81
                    && Layout::all_in(line).is_empty()
                    && !has_claim(line)
            }
            _ => false,
        };
        let lines = (0..written.len())
            .map(|place| if is_name(place) { String::new() } else { untagged(written[place]) });
        let mut lines = lines.zip(1..).peekable();
        let (mut post, mut open) = (Self::default(), Open::Nothing);
        while let Some((mut line, number)) = lines.next() {
            while !matches!(open, Open::Body(_))
                && let Some((next, _)) = lines.next_if(|(next, _)| goes_on_with_exocet(&line, next))
            {
                line = format!("{line} {next}");
                post.rest.push('\n');
            }
            let next = lines.peek().map_or("", |(next, _)| next.as_str());
            match post.take(&line, number, next, open).map_err(|error| (number, error))? {
                Some(now) => open = now,
                None => {
                    post.leave(&line, number);
                    let is_near =
                        line.trim().is_empty() || line.trim_start().to_lowercase().starts_with("rank");
                    open = if is_near && !matches!(open, Open::Nothing | Open::Basics) {
                        Open::Statement
                    } else {
                        Open::Nothing
                    };
                }
            }
            post.rest.push('\n');
        }
        Ok(post)
    }

    fn leave(&mut self, line: &str, number: u64) {
        self.says_none |= line.starts_with("No pattern ") || line.starts_with("Not searched:");
        let has_arrow = !split_at_arrow(line).1.is_empty();
        self.step =
            if has_arrow { Some(indent(line)) } else { self.step.filter(|&step| indent(line) > step) };
        // What stands indented under a step is its argument, and may be said only of one case.
        self.loose.extend(Loose::of(line, self.step.is_some() && !has_arrow).map(|loose| (number, loose)));
        self.rest.push_str(line);
    }

    /// Takes a line if it is part of a statement, and says what is open then.
    fn take(
        &mut self,
        line: &str,
        number: u64,
        next: &str,
        open: Open,
    ) -> Result<Option<Open>, NotationError> {
        let (text, (before_arrow, from_arrow)) = (line.trim(), split_at_arrow(line.trim()));
        let is_arrow = before_arrow.is_empty() && !text.is_empty();
        if text == "Basics:" || (open == Open::Basics && indent(line) > 0) {
            self.loose.extend(Loose::of(line, false).map(|loose| (number, loose)));
            return Ok(Some(Open::Basics));
        }
        if let (Open::Body(depth), Some((_, Statement { argument: Argument::Printed(printed), claims }))) =
            (open, self.statements.last_mut())
            && indent(line) > depth
            && !is_arrow
        {
            printed.body.extend([text, " "]);
            claims.add_among_words(text)?;
            return Ok(Some(open));
        }
        if let Some(printed) =
            Printed::titled(before_arrow).filter(|_| indent(next) > indent(line) && !next.trim().is_empty())
        {
            self.statements.push((number, Statement::with_claims(Argument::Printed(printed), text)?));
            return Ok(Some(Open::Body(indent(line))));
        }
        if let Some((list, rest)) = heading(line) {
            if list == List::Truths {
                self.statements
                    .push((number, Argument::Logic { truths: Vec::new(), links: Vec::new() }.into()));
            }
            return self.add(list, rest, false);
        }
        if !Layout::all_in(before_arrow).is_empty() {
            self.statements.push((number, Statement::exocet(text)?));
            return Ok(Some(if from_arrow.is_empty() {
                Open::Statement
            } else {
                Open::List { list: List::Claims, in_braces: false }
            }));
        }
        match open {
            // XSudo's own arrow is a claim wherever it stands. Others also end the steps of a solution.
            _ if is_arrow && names_cells(text) && (open != Open::Nothing || text.starts_with("-->")) => {
                self.add(List::Claims, text, false)
            }
            Open::List { list: List::Claims, .. } if is_claims(text) => self.add(List::Claims, text, false),
            Open::List { list, in_braces } if list != List::Claims && !text.is_empty() => {
                self.add(list, text, in_braces)
            }
            Open::Statement
                if is_claims(text) && super::Claims::default().add(text).is_ok() && has_claim(text) =>
            {
                self.add(List::Claims, text, false)
            }
            _ => Ok(None),
        }
    }

    /// Adds to a list of the last statement, if it has such a list.
    fn add(&mut self, list: List, text: &str, was_in_braces: bool) -> Result<Option<Open>, NotationError> {
        let Some((_, Statement { argument, claims })) = self.statements.last_mut() else { return Ok(None) };
        let (members, claimed) = if list == List::Claims { ("", text) } else { split_at_arrow(text) };
        match (list, argument) {
            (List::Claims, _) => {}
            (List::Truths, Argument::Logic { truths, .. }) => truths.extend(sets(members)?),
            (List::Links, Argument::Logic { links, .. }) => links.extend(sets(members)?),
            _ => return Ok(None),
        }
        if list == List::Claims || !claimed.is_empty() {
            claims.add(claimed)?;
            return Ok(Some(Open::List { list: List::Claims, in_braces: false }));
        }
        // A list goes on over the next line if it has not begun, or ends in a comma or inside braces.
        let in_braces = (was_in_braces || members.contains('{')) && !members.contains('}');
        let goes_on = in_braces || members.trim().is_empty() || members.trim_end().ends_with(',');
        Ok(Some(if goes_on { Open::List { list, in_braces } } else { Open::Statement }))
    }
}
