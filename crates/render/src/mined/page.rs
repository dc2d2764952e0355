//! Mined shapes, each drawn on its example.

use askama::Template;
use trawl_engine::grid::Position;
use trawl_engine::mine::{Example, Mined, MinedShape};

use super::words::{self, KEY};
use crate::svg::{Figure, Group, Picture, Sheet};
use crate::text;

const CHART_WIDTH: f64 = 800.0;
const CHART_HEIGHT: f64 = 240.0;
/// The most ranks that are written under the chart.
const TICKS: usize = 25;

#[derive(Template)]
#[template(path = "mined.html")]
struct Page<'a> {
    mined: &'a Mined,
    table: Vec<Vec<String>>,
    bars: Vec<Bar>,
    /// The height that stands for the puzzles in which the search met any shape.
    ceiling: f64,
    shapes: Vec<(&'a MinedShape, Option<Drawn>)>,
}

/// The puzzles that the first so many shapes explain.
struct Bar {
    x: f64,
    width: f64,
    /// Without the last of them, and with it.
    before: f64,
    height: f64,
    tick: Option<usize>,
    about: String,
}

struct Drawn {
    origin: String,
    puzzle: String,
    picture: String,
    proof: String,
}

fn picture<'a>(shape: &MinedShape, example: &'a Example, position: &'a Position) -> Picture<'a> {
    let board = Picture::new(Some(&example.entry.puzzle), position);
    board.figure(Figure::of_finding(&example.findings[0], position)).title(words::heading(shape))
}

fn drawn(mined: &Mined, shape: &MinedShape) -> Option<Drawn> {
    let example = shape.example.as_ref()?;
    let position = words::position(example);
    Some(Drawn {
        origin: words::origin(mined, example),
        puzzle: example.entry.puzzle.to_string(),
        picture: picture(shape, example, &position).to_string(),
        proof: text::finding(&position, &example.findings[0], 0),
    })
}

/// One page that works offline.
pub fn page(mined: &Mined) -> askama::Result<String> {
    let (all, slot) = (mined.collection.puzzles, CHART_WIDTH / mined.shapes.len().max(10) as f64);
    let rounded = |length: f64| (length * 100.0).round() / 100.0;
    let height = |puzzles: u64| rounded(CHART_HEIGHT * puzzles as f64 / all as f64);
    let bar = |(shape, so_far): (&MinedShape, u64)| Bar {
        x: rounded(slot * (shape.rank as f64 - 0.9)),
        width: rounded(slot * 0.8),
        before: height(so_far - shape.counts.adds),
        height: height(so_far),
        tick: shape.rank.is_multiple_of(mined.shapes.len().div_ceil(TICKS)).then_some(shape.rank),
        about: format!("The first {}: {so_far} of {all} puzzles ({})", shape.rank, words::share(so_far, all)),
    };
    let page = Page {
        mined,
        table: words::table(mined),
        bars: mined.shapes.iter().zip(mined.explained()).map(bar).collect(),
        ceiling: height(mined.with_shape),
        shapes: mined.shapes.iter().map(|shape| (shape, drawn(mined, shape))).collect(),
    };
    Ok(page.render()? + "\n")
}

/// One SVG file.
pub fn sheet(mined: &Mined) -> String {
    let examples = mined.shapes.iter().filter_map(|shape| Some((shape, shape.example.as_ref()?)));
    let examples: Vec<_> =
        examples.map(|(shape, example)| (shape, example, words::position(example))).collect();
    let pictures = examples.iter().map(|(shape, example, position)| picture(shape, example, position));
    format!("{}\n", Sheet(&[Group::new(&words::opening(mined)[0], &[], pictures)]))
}
