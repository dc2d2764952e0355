//! The result of mining: as text, a forum post, a pattern file, pictures and a page.

mod page;
mod text;
mod words;

pub(crate) use page::{page, sheet};
pub(crate) use text::{pattern_file, post, summary, text};
