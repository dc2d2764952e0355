//! What is said of mined shapes, whatever the format.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indicatif::HumanCount;
use trawl_engine::grid::Position;
use trawl_engine::mine::{Example, Mined, MinedShape, Used};
use trawl_engine::patterns::Kind;
use trawl_engine::solve::basics;

use crate::percent::percent;
use crate::short_names::ShortNames;
use crate::{escape, text};

/// So many flags, named patterns and other shapes are listed for a shape. The JSON has them all.
const LISTED: usize = 4;

pub(super) fn share(count: u64, of: u64) -> String {
    if of == 0 { "-".into() } else { percent(count as f64 / of as f64) }
}

fn counted(count: u64, thing: &str) -> String {
    format!("{} {thing}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn collection(used: &Used) -> String {
    let sample = used.sampled_from.map(|all| format!(", a random sample of {}", HumanCount(all)));
    let left_out = (used.left_out > 0).then(|| format!("; {} left out", HumanCount(used.left_out)));
    let (puzzles, name) = (counted(used.puzzles, "puzzle"), escape::line(&used.collection));
    format!("{puzzles} of {name}{}{}", sample.unwrap_or_default(), left_out.unwrap_or_default())
}

/// Such as "Frames of 3 to 4 digits".
pub(super) fn title(mined: &Mined) -> String {
    let digits = match mined.digits[..] {
        [first, .., last] => format!("{first} to {last}"),
        _ => mined.digits.iter().map(usize::to_string).collect(),
    };
    match mined.max_guardians {
        None => format!("Frames of {digits} digits"),
        Some(most) => {
            format!(
                "Impossible patterns of {digits} digits with at most {}",
                counted(most as u64, "guardian")
            )
        }
    }
}

/// What was mined and how much was found, a sentence to a line.
pub(super) fn opening(mined: &Mined) -> Vec<String> {
    let mut lines = vec![format!("{} in {}.", title(mined), collection(&mined.collection))];
    lines.extend(mined.against.iter().map(|against| format!("Against {}.", collection(against))));
    lines.push(match mined.explained().last() {
        None => "The search met no shape.".into(),
        Some(explained) => format!(
            "The search met {} in {}. {} of those have one that is listed here.",
            counted(mined.different_shapes, "shape"),
            counted(mined.with_shape, "puzzle"),
            share(explained.min(mined.with_shape), mined.with_shape)
        ),
    });
    if mined.cut > 0 {
        lines.push(format!("It reached the limit of work in {}.", counted(mined.cut, "puzzle")));
    }
    lines
}

/// The header, and a row for each shape. The last column is its outline.
pub(super) fn table(mined: &Mined) -> Vec<Vec<String>> {
    let header = ["rank", "smallest_in", "puzzles", "share", "adds", "so far", "beyond named"].into_iter();
    let header = header.chain(mined.against.as_ref().map(|_| "against")).chain(["digits", "shape"]);
    let (all, number) = (mined.collection.puzzles, |count| HumanCount(count).to_string());
    let row = |(shape, so_far): (&MinedShape, u64)| {
        let (puzzles, adds) = (shape.counts.puzzles, shape.counts.adds);
        let mut row =
            vec![shape.rank.to_string(), number(shape.smallest_in), number(puzzles), share(puzzles, all)];
        row.extend([number(adds), share(so_far, all), share(shape.beyond_named, puzzles)]);
        row.extend(
            shape.against.zip(mined.against.as_ref()).map(|(own, all)| share(own.puzzles, all.puzzles)),
        );
        let outline = match shape.kind {
            Kind::Frame => shape.outline().to_string(),
            Kind::Impossible => format!("{} cells, {}", shape.cells.len(), shape.listed_as.unwrap_or("new")),
        };
        row.extend([shape.digits.to_string(), outline]);
        row
    };
    let rows = mined.shapes.iter().zip(mined.explained()).map(row);
    [header.map(String::from).collect()].into_iter().chain(rows).collect()
}

/// What the table's columns mean.
pub(super) const KEY: [(&str, &str); 5] = [
    ("smallest_in", "puzzles in which the search met it as the smallest for some set of digits"),
    ("puzzles", "puzzles that have it, counted exactly"),
    ("adds", "those of them that have no shape listed before it"),
    ("so far", "the share of all puzzles that has it or one before it"),
    ("beyond named", "the share of its puzzles in which it removes something that no named pattern does"),
];

pub(super) fn heading(shape: &MinedShape) -> String {
    format!("{}. {}", shape.rank, text::shape(shape.kind, shape.digits, shape.outline()))
}

/// The most frequent first, each with its share of `all`.
fn leading<K>(counts: &BTreeMap<K, u64>, all: u64, name: impl Fn(&K) -> String) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let each =
        counts.into_iter().take(LISTED).map(|(key, &count)| format!("{} {}", name(key), share(count, all)));
    Some(each.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()).unwrap_or("none".into())
}

/// All that is known of a shape: a subject, and what there is to say of it.
pub(super) fn facts(mined: &Mined, shape: &MinedShape) -> Vec<(&'static str, String)> {
    let (puzzles, all) = (shape.counts.puzzles, mined.collection.puzzles);
    let with_share = |count, of| format!("{} ({})", HumanCount(count), share(count, of));
    let mut facts = vec![("Name", shape.name.clone())];
    if shape.kind == Kind::Impossible {
        facts.push(("Among the 630", shape.listed_as.unwrap_or("no, it is new to trawl").into()));
    }
    let (smallest_in, adds) = (HumanCount(shape.smallest_in), HumanCount(shape.counts.adds));
    facts.push(("Puzzles", format!("{}; smallest in {smallest_in}; adds {adds}", with_share(puzzles, all))));
    let against = shape.against.zip(mined.against.as_ref());
    facts.extend(against.map(|(own, all)| ("Against", with_share(own.puzzles, all.puzzles))));
    let undecided = shape.counts.undecided + shape.against.map_or(0, |own| own.undecided);
    if undecided > 0 {
        facts.push(("Not counted", format!("{}, at the limit of work", counted(undecided, "puzzle"))));
    }
    let usual = [
        (shape.usual_truths, "truth"),
        (shape.usual_guardians, "guardian"),
        (shape.usual_eliminations, "elimination"),
    ];
    let usual: Vec<_> =
        usual.iter().filter_map(|&(count, thing)| Some(counted(count? as u64, thing))).collect();
    facts.extend((!usual.is_empty()).then(|| ("Usually", usual.join(" and "))));
    facts.extend(shape.fewest_guardians.map(|fewest| ("Fewest guardians", fewest.to_string())));
    facts.extend([
        ("Flags of its puzzles", leading(&shape.flags, puzzles, String::clone)),
        ("With no named pattern", with_share(shape.without_named, puzzles)),
        ("Beyond named findings", with_share(shape.beyond_named, puzzles)),
        ("Matched by findings", leading(&shape.matched_by_named, puzzles, String::clone)),
        ("Matched by shapes", leading(&shape.matched_by_shapes, puzzles, |rank| format!("no. {rank}"))),
    ]);
    facts
}

/// Where an example comes from.
pub(super) fn origin(mined: &Mined, example: &Example) -> String {
    let names =
        ShortNames::new(mined.shapes.iter().flat_map(|shape| &shape.example).map(|own| &own.entry.source));
    let title = example.entry.title.iter().cloned();
    let place = format!("{}:{}", names.of(&example.entry.source), example.entry.line);
    escape::line(&title.chain([place]).collect::<Vec<_>>().join(", ")).into()
}

pub(super) fn position(example: &Example) -> Position {
    let givens = Position::new(&example.entry.puzzle);
    basics(&givens).unwrap_or(givens)
}
