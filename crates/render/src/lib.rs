//! Results as people read them: text, SVG, PNG, HTML and PDF. It opens no file.

pub mod answer;
pub mod braids;
mod chains;
pub mod digest;
pub mod escape;
mod judged;
pub mod mined;
pub mod page;
pub mod path;
pub mod pdf;
pub mod percent;
pub mod pictures;
mod player;
pub mod png;
pub mod post;
pub mod serate;
pub mod short_names;
pub mod svg;
pub mod text;
pub mod title;

/// For the foot of `templates/page.html`, the frame that every page extends.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Lines that are at most so wide, broken between words where that can be done.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&trawl_engine::words::spaced(text.split_whitespace()), options)
        .lines()
        .map(Into::into)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn only_a_word_longer_than_a_line_is_cut() {
        assert_eq!(wrap("ab cd ééééééé f", 5), ["ab cd", "ééééé", "éé f"]);
        assert_eq!(wrap("a’s  → b c-de", 5), ["a’s →", "b", "c-de"]);
        assert!(wrap(" ", 5).is_empty());
    }
}
