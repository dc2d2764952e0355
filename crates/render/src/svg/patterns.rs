//! Patterns by themselves, on an empty board.

use trawl_engine::grid::{Digits, Outline, Position};
use trawl_engine::patterns::Review;

use super::figure::{Figure, Mark, Pen};
use super::picture::Picture;
use super::sheet::Group;
use crate::text;

impl Figure {
    /// The houses and cells of a frame, or the cells of an impossible pattern.
    pub(super) fn outline(&mut self, outline: Outline, digits: &str) {
        let houses = format!("Houses that need {digits}: {}", outline.houses_text());
        self.add(Mark::Houses(outline.houses, Pen::Shade), houses);
        self.add(Mark::Cells(outline.cells, Pen::Solid), format!("Cells of {digits}: {}", outline.cells));
    }
}

pub fn patterns(reviews: &[Review<'_>]) -> Group {
    let blank = Position::from_marks(&[Digits::none(); 81]);
    let picture = |review: &Review<'_>| {
        let (mut figure, mut lines) = (Figure::default(), text::review_lines(review).into_iter());
        let title = lines.next().unwrap_or_default();
        figure.outline(review.outline, "the digits");
        lines.for_each(|line| figure.add(Mark::Note, line));
        Picture::new(None, &blank).figure(figure).title(title)
    };
    Group::new("Patterns", &[], reviews.iter().map(picture))
}
