//! A position with its findings, as a part of a page or of a picture.

use askama::Template;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::Finding;

use super::digest::Digest;
use super::svg::{Figure, Group, Picture};
use super::text;
use super::title::heading;

/// One board's figure, and the words that go with it.
pub struct Illustration {
    pub title: String,
    pub pattern: &'static str,
    pub proof: Vec<String>,
    pub figure: Figure,
}

impl Illustration {
    pub fn of_finding(finding: &Finding, position: &Position) -> Self {
        Self {
            title: text::title(finding),
            pattern: finding.pattern(),
            proof: text::proof(position, finding),
            figure: Figure::of_finding(finding, position),
        }
    }

    pub fn all(digest: &Digest, position: &Position) -> Vec<Self> {
        digest.findings.iter().map(|finding| Self::of_finding(finding, position)).collect()
    }
}

/// As a template, it is one section of the page that [`page_ends`] begins and ends.
#[derive(Template)]
#[template(path = "show-puzzle.html")]
pub struct Pictures<'a> {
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
    pub illustrations: Vec<Illustration>,
    /// What stands in their place if there is none.
    pub none: &'a str,
    /// What is left out.
    pub notes: &'a [String],
}

/// A line of a page's contents.
pub struct Entry {
    number: usize,
    heading: String,
    /// What leads its section.
    lead: String,
}

impl Pictures<'_> {
    fn board(&self) -> Picture<'_> {
        Picture::new(self.givens, self.position)
    }

    fn drawn(&self, illustration: &Illustration) -> Picture<'_> {
        self.board().figure(illustration.figure.clone())
    }

    fn heading(&self) -> String {
        let kind = if self.puzzle.is_some() { "Puzzle" } else { "Position" };
        self.name.clone().unwrap_or_else(|| format!("{kind} {}", self.number))
    }

    pub fn entry(&self) -> Entry {
        let first = self.illustrations.first().map_or(self.none, |first| &first.title);
        let lead = first.split([':', '(']).next().unwrap_or(first).trim();
        let lead = match self.illustrations.len() {
            0 | 1 => lead.into(),
            count => format!("{lead}, and {} more", count - 1),
        };
        Entry { number: self.number, heading: self.heading(), lead }
    }

    /// A board for each finding, or the bare board if there is none.
    pub fn group(&self) -> Group {
        let named = |title: &str| match &self.name {
            Some(name) => format!("{title} ({name})"),
            None => title.into(),
        };
        let drawn = self.illustrations.iter().map(|each| self.drawn(each).title(named(&each.title)));
        let bare = self.illustrations.is_empty().then(|| self.board().title(named(self.none)));
        Group::new(&heading(self.puzzle, &self.place), self.notes, drawn.chain(bare))
    }
}

#[derive(Template)]
#[template(path = "show.html")]
struct Page<'a> {
    title: &'a str,
    contents: &'a [Entry],
}

/// Stands in `show.html` where the sections go.
const SECTIONS: &str = "<!-- sections -->";

/// What comes before the sections and after them, so that those need not all be in memory.
pub fn page_ends(title: &str, contents: &[Entry]) -> askama::Result<[String; 2]> {
    let page = Page { title, contents }.render()?;
    let (before, after) = page.split_once(SECTIONS).ok_or(askama::Error::Fmt)?;
    Ok([before.into(), format!("{after}\n")])
}
