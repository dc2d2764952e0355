//! The legend: a sample of each mark, and what it means.

use std::fmt::{self, Display, Formatter};

use trawl_engine::figure::{Figure, Mark};

use super::paint;
use super::text::Escaped;
use crate::wrap;

/// As many characters as fit beside a sample in the widest common font.
const LINE_LENGTH: usize = 68;
const LINE_HEIGHT: i32 = 17;
const GAP: i32 = 9;

/// Its origin is its top left corner.
pub(super) struct Legend<'a>(Vec<(&'a Mark, Vec<String>)>);

impl<'a> Legend<'a> {
    pub fn of(figure: &'a Figure) -> Self {
        Self(figure.marks.iter().map(|(mark, meaning)| (mark, wrap(meaning, LINE_LENGTH))).collect())
    }

    pub fn height(&self) -> i32 {
        self.0.iter().map(|(_, lines)| LINE_HEIGHT * lines.len() as i32 + GAP).sum()
    }
}

impl Display for Legend<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(r#"<g data-part="legend" font-size="13" text-anchor="start">"#)?;
        let mut y = 0;
        for (mark, lines) in &self.0 {
            paint::sample(f, mark, (20, y + 12))?;
            // The page of a path rewrites these two, which are one line each.
            let says = match mark {
                Mark::Removed(_) => r#" data-says="removes""#,
                Mark::Placed(_) => r#" data-says="places""#,
                _ => "",
            };
            for line in lines {
                y += LINE_HEIGHT;
                write!(f, r#"<text x="50" y="{y}"{says}>{}</text>"#, Escaped(line))?;
            }
            y += GAP;
        }
        f.write_str("</g>")
    }
}
