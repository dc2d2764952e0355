//! A sentence as cells, numbers and words. Signs between them count for nothing.

use crate::grid::{Cells, Digits};

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    /// `r5c46`. `r8c3r9c9` is two of these.
    Cells(Cells),
    /// Numerals from 1 to 9.
    Digits(Digits),
    /// In lower case.
    Other(String),
}

impl Word {
    pub fn is(&self, texts: &[&str]) -> bool {
        matches!(self, Self::Other(own) if texts.contains(&own.as_str()))
    }

    pub fn cells(&self) -> Option<Cells> {
        if let Self::Cells(cells) = *self { Some(cells) } else { None }
    }

    pub fn digits(&self) -> Option<Digits> {
        if let Self::Digits(digits) = *self { Some(digits) } else { None }
    }
}

pub fn words(text: &str) -> Vec<Word> {
    let (text, mut words) = (text.to_lowercase(), Vec::new());
    for mut rest in text.split(|c: char| !c.is_alphanumeric()) {
        while !rest.is_empty() {
            let numerals = |from: usize| from + rest[from..].bytes().take_while(u8::is_ascii_digit).count();
            let cells_end = rest.starts_with('r').then(|| numerals(1));
            let cells_end =
                cells_end.filter(|&end| rest[end..].starts_with('c')).map(|end| numerals(end + 1));
            let cells = cells_end.and_then(|end| Some((Word::Cells(rest[..end].parse().ok()?), end)));
            let digits = || {
                let end = Some(numerals(0)).filter(|&end| end > 0)?;
                Some((Word::Digits(rest[..end].parse().ok()?), end))
            };
            let (word, end) = cells.or_else(digits).unwrap_or_else(|| (Word::Other(rest.into()), rest.len()));
            words.push(word);
            rest = &rest[end..];
        }
    }
    words
}

/// The words after the first of this text, or none.
pub fn after<'a>(words: &'a [Word], text: &str) -> &'a [Word] {
    words.iter().position(|word| word.is(&[text])).map_or(&[], |place| &words[place + 1..])
}

/// The cells with which the words begin.
pub(crate) fn leading_cells(words: &[Word]) -> Cells {
    words.iter().map_while(Word::cells).collect()
}
