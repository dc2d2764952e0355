//! Patterns by themselves, on an empty board.

use trawl_engine::figure::{Figure, Mark};
use trawl_engine::grid::{Digits, Position};
use trawl_engine::patterns::Review;

use super::picture::Picture;
use super::sheet::Group;
use crate::text;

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
