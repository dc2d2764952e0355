//! Breaking text into lines.

use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

/// A word, or as much of one as fills a line. `textwrap`'s own would count `’` or `→` as two characters.
#[derive(Debug)]
struct Word<'a>(&'a [char]);

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.0.len() as f64
    }

    fn whitespace_width(&self) -> f64 {
        1.0
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Lines of at most `width` characters, broken between words where that can be done.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let words: Vec<Vec<char>> = text.split_whitespace().map(|word| word.chars().collect()).collect();
    let words: Vec<Word<'_>> = words.iter().flat_map(|word| word.chunks(width)).map(Word).collect();
    let lines = wrap_first_fit(&words, &[width as f64]).into_iter().filter(|line| !line.is_empty());
    lines.map(|line| trawl_engine::words::spaced(line.iter().map(|word| String::from_iter(word.0)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_longer_than_a_line_is_cut() {
        assert_eq!(wrap("ab cd ééééééé f", 5), ["ab cd", "ééééé", "éé f"]);
    }

    #[test]
    fn every_character_counts_once_and_a_blank_text_has_no_line() {
        assert_eq!(wrap("a’s  → b", 5), ["a’s →", "b"]);
        assert!(wrap(" ", 5).is_empty());
    }
}
