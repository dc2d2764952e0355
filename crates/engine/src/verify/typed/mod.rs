//! What a user types or pastes: truths and links, exocets as the forum writes them, and findings as
//! `show` prints them.

mod exocet;
mod post;
mod printed;
mod sentence;
pub(super) mod words;

pub use exocet::Layout;
pub use post::Post;
pub(super) use post::untagged;
pub(super) use printed::Printed;
use sentence::claims_in;
pub(super) use sentence::has_claim;
use words::{Word, words};

use crate::grid::{Candidates, Constraint, NotationError};

/// Sets, each with how often it counts.
pub type Sets = Vec<(Constraint, u64)>;

/// An argument, and what its writer concludes from it.
#[derive(Clone, Debug)]
pub struct Statement {
    pub argument: Argument,
    pub claims: Claims,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Logic {
        truths: Sets,
        links: Sets,
    },
    /// One exocet, or the two of a double.
    Exocets(Vec<Layout>),
    Printed(Printed),
}

#[derive(Clone, Debug, Default)]
pub struct Claims {
    pub removed: Candidates,
    /// What is placed then.
    pub placed: Candidates,
}

/// The claims of a line that belongs to no statement.
#[derive(Clone, Debug)]
pub struct Loose {
    /// `None` if some cannot be read.
    pub all: Option<Claims>,
    /// Those of them that depend on no assumption.
    pub asserted: Claims,
}

impl Loose {
    /// Of a line that removes or places candidates, or has an arrow that points at cells.
    fn of(line: &str, is_argument: bool) -> Option<Self> {
        let (sentence, conclusion) = split_at_arrow(line);
        if !has_claim(line) && !names_cells(conclusion) {
            return None;
        }
        let mut asserted = Claims::default();
        let is_read = asserted.add_among_words(sentence).and(asserted.add(conclusion)).is_ok();
        let all = is_read.then(|| asserted.clone());
        let _ = asserted.add_among_words(conclusion);
        let is_assumption =
            |word: &str| ["if", "assum", "suppos", "+"].iter().any(|own| word.starts_with(own));
        let assumes = is_argument
            || has_claim(sentence) && !conclusion.is_empty()
            || line.to_lowercase().split_whitespace().any(is_assumption);
        Some(Self { all, asserted: if assumes { Claims::default() } else { asserted } })
    }
}

fn names_cells(text: &str) -> bool {
    words(text).iter().any(|word| matches!(word, Word::Cells(_)))
}

impl From<Argument> for Statement {
    fn from(argument: Argument) -> Self {
        Self { argument, claims: Claims::default() }
    }
}

impl Statement {
    /// Such as `base r7c56 target r8c3r9c9 digits 3489`, with any claims after an arrow.
    pub fn exocet(text: &str) -> Result<Self, NotationError> {
        let layouts = Layout::all_in(split_at_arrow(text).0);
        if layouts.is_empty() {
            return Err(NotationError::new(text, "an exocet such as 'base r7c56 target r8c3 r9c9'"));
        }
        Self::with_claims(Argument::Exocets(layouts), text)
    }

    /// With the claims that stand in its sentence, and those after an arrow.
    fn with_claims(argument: Argument, text: &str) -> Result<Self, NotationError> {
        let (sentence, claims) = split_at_arrow(text);
        let mut statement = Self::from(argument);
        statement.claims.add_among_words(sentence)?;
        statement.claims.add(claims)?;
        Ok(statement)
    }
}

const ARROWS: [&str; 6] = ["-->", "==>", "->", "=>", "→", "⇒"];

/// What stands before the first arrow, and the rest from that arrow on.
fn split_at_arrow(text: &str) -> (&str, &str) {
    text.split_at(ARROWS.iter().filter_map(|arrow| text.find(arrow)).min().unwrap_or(text.len()))
}

/// With every claim as one word, `r4c2<>1` or `r4c2=5`.
fn tidy(text: &str) -> String {
    let text = text.replace('≠', "<>").replace("!=", "<>").replace(" = ", "=");
    text.split("<>").map(str::trim).collect::<Vec<_>>().join("<>")
}

impl Claims {
    /// A list such as `r4c23<>7, (7r4) => r4c2<>1, -2r5c1, r1c1=5`. In brackets XSudo gives its reasons.
    pub(super) fn add(&mut self, list: &str) -> Result<(), NotationError> {
        let list = ARROWS.iter().fold(tidy(&list.replace('#', "<>")), |list, arrow| list.replace(arrow, " "));
        let mut outside = String::new();
        for piece in list.split_inclusive(['(', '[', ')', ']']) {
            // Claims in brackets are claims all the same.
            if !piece.ends_with([')', ']']) || piece.contains(['<', '=']) || has_claim(piece) {
                outside.extend([piece.trim_end_matches(['(', '[', ')', ']']), " "]);
            }
        }
        let outside = outside.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for word in outside.split([' ', '\t', ',', ';']).map(|word| word.trim_matches(['.', '-'])) {
            match word.split_once('=') {
                Some((cells, digit)) => self.placed |= format!("{digit}{cells}").parse()?,
                None if word == "and" => {}
                None if word.starts_with('+') => self.placed |= word[1..].parse()?,
                None => self.removed |= word.parse()?,
            }
        }
        Ok(())
    }

    /// The claims that stand in a sentence.
    fn add_among_words(&mut self, text: &str) -> Result<(), NotationError> {
        claims_in(text).iter().try_for_each(|claim| self.add(claim))
    }
}

/// A list such as `2789R2457 r2c45 {5689N47}`. `7R4*3` counts three times.
pub fn sets(text: &str) -> Result<Sets, NotationError> {
    let mut sets = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || "{},".contains(c)) {
        let (list, times) = word.split_once('*').unwrap_or((word, "1"));
        let times = times
            .parse()
            .ok()
            .filter(|&times| times < 1 << 48)
            .ok_or_else(|| NotationError::new(word, "a set and its weight, such as 7R4*3"))?;
        sets.extend(Constraint::parse_list(list)?.into_iter().map(|set| (set, times)));
    }
    Ok(sets)
}
