//! A position with its findings, as a part of a page or of an SVG file.

use askama::Template;

use super::svg::{Board, Group};
use super::text;
use super::title::heading;
use crate::grid::{Position, Puzzle};
use crate::patterns::Finding;

/// As a template, it is one section of the page that [`frame`] begins and ends.
#[derive(Template)]
#[template(path = "show-puzzle.html")]
pub(crate) struct Pictures<'a> {
    /// Its place in the page, which keeps its anchors apart from the others'.
    pub number: usize,
    /// What its file calls it.
    pub name: Option<String>,
    /// Where it was read.
    pub place: String,
    /// The puzzle that basics led here from. None for pencil marks taken as they stand.
    pub puzzle: Option<&'a Puzzle>,
    pub givens: Option<&'a Puzzle>,
    pub position: &'a Position,
    pub findings: &'a [Finding],
    /// Whether there are more findings.
    pub cut: bool,
}

impl Pictures<'_> {
    fn board(&self) -> Board<'_> {
        Board::new(self.givens, self.position)
    }

    fn proof(&self, finding: &Finding) -> String {
        text::proof(self.position, finding).join("\n")
    }

    /// A board for each finding, or the bare board if there is none.
    pub fn group(&self) -> Group {
        let named = |title: &str| match &self.name {
            Some(name) => format!("{title} ({name})"),
            None => title.into(),
        };
        let drawn =
            self.findings.iter().map(|each| self.board().finding(each).title(named(&text::title(each))));
        let bare = self.findings.is_empty().then(|| self.board().title(named("No pattern found")));
        let mut heading = heading(self.puzzle, &self.place);
        if self.cut {
            heading += &format!(" There are more: the list is cut at {} findings.", self.findings.len());
        }
        Group::new(&heading, drawn.chain(bare))
    }
}

#[derive(Template)]
#[template(path = "show.html")]
struct Frame;

/// Stands in `show.html` where the sections go.
const SECTIONS: &str = "<!-- sections -->";

/// What comes before the sections and after them, so that they can be written one by one.
pub(crate) fn frame() -> askama::Result<[String; 2]> {
    let page = Frame.render()?;
    let (before, after) = page.split_once(SECTIONS).ok_or(askama::Error::Fmt)?;
    Ok([before.into(), format!("{after}\n")])
}
