//! Steps and paths as text.

use trawl_engine::grid::{Digits, Position, Puzzle};
use trawl_engine::rate::{Advice, Choices, Path};
use trawl_engine::techniques::{Rating, Step};
use trawl_engine::verify::path::{FROM_MARKS, TO_CHOOSE_FROM};

use super::chains::{self, Notation};
use super::text::{eliminations, finding, pencil_marks, wrapped};

pub(super) const NOTHING_TO_SOLVE: &str = "There is nothing to solve";

/// In a run of hard steps, the grid is given again after so many.
const RUN: usize = 5;
/// That of the lines under a step's first.
const INDENT: usize = 10;

/// Such as `r4c2=5` or `r4c23<>7`.
pub(super) fn effect(step: &Step) -> String {
    let placed = step.placements.iter().map(|placed| format!("{}={}", placed.cell, placed.digit));
    let removed = (!step.eliminations.is_empty()).then(|| eliminations(&step.eliminations));
    placed.chain(removed).collect::<Vec<_>>().join(", ")
}

/// Such as ` in r1c46`. A single and a chain name their cells otherwise.
pub(super) fn cells(step: &Step) -> String {
    if step.cells.len() > 1 && step.chains.is_empty() { format!(" in {}", step.cells) } else { String::new() }
}

/// Such as `Naked pair 17 in r1c46 => r1c5<>7`, which needs no sentence.
pub(super) fn in_short(step: &Step) -> String {
    let digits: Digits = step.candidates.iter().map(|each| each.digit).collect();
    let pattern = if step.chains.is_empty() { format!(" {digits}{}", cells(step)) } else { String::new() };
    format!("{}{pattern} => {}", step.technique, effect(step))
}

/// A line with the rating, the technique and the effect, then the reason, and its chains or its pattern.
fn step(number: usize, position: &Position, step: &Step) -> String {
    let first = wrapped(&format!("{}{} => {}", step.technique, cells(step), effect(step)), INDENT);
    let mut text = format!("{number:>3}. {:>4} {}", step.rating, first.trim_start());
    text += &wrapped(&step.reason, INDENT);
    text.extend(chains::lines(step, Notation::Nodes).iter().map(|line| wrapped(line, INDENT)));
    text.extend(step.finding.iter().map(|found| finding(position, found, INDENT)));
    text
}

/// The pencil marks at which a path begins, unless they follow from the givens.
pub fn from_marks(start: &Position, givens: Option<&Puzzle>) -> Option<String> {
    let is_plain = givens.is_some_and(|givens| Position::new(givens).to_string() == start.to_string());
    (!is_plain).then(|| format!("{FROM_MARKS}\n\n{}", pencil_marks(start)))
}

/// Says what `--enable exotic` would do in place of a step of this rating, if anything. It names no
/// elimination, for it gives no proof.
fn advise(advice: Option<&Advice>, position: &Position, rating: Rating) -> Option<String> {
    let step = advice?.instead(position, rating)?;
    let (technique, rating, count) = (step.technique, step.rating, step.eliminations.len());
    Some(wrapped(
        &format!(
            "With --enable exotic, a pattern applies here: {technique} ({rating}), which removes {count} candidate{}.",
            if count == 1 { "" } else { "s" }
        ),
        0,
    ))
}

/// The paragraphs before steps that all apply in one position. It has a grid unless it is the puzzle's own
/// and the steps are easy.
pub(super) fn before_choices(choices: &Choices, givens: Option<&Puzzle>) -> Vec<String> {
    let grid = || pencil_marks(&choices.position);
    let position = match choices.after {
        0 => from_marks(&choices.position, givens)
            .or_else(|| choices.steps.iter().any(Step::is_hard).then(grid)),
        after => Some(format!("After {}:\n\n{}", steps(after), grid())),
    };
    position.into_iter().chain((choices.steps.len() > 1).then(|| format!("{TO_CHOOSE_FROM}\n"))).collect()
}

pub(super) fn choices(choices: &Choices, givens: Option<&Puzzle>, advice: Option<&Advice>) -> String {
    let (Choices { position, steps, .. }, mut paragraphs) = (choices, before_choices(choices, givens));
    let easiest = steps.iter().map(|step| step.rating).min();
    let advice = easiest.and_then(|rating| advise(advice, position, rating));
    paragraphs.extend(advice);
    paragraphs.push(steps.iter().zip(1..).map(|(each, number)| step(number, position, each)).collect());
    paragraphs.join("\n")
}

/// Says before which steps of a path the pencil marks are given.
pub(super) struct Grids {
    /// The hard steps since the last grid, or `None` if an easy step has come since.
    run: Option<usize>,
}

impl Grids {
    /// `is_shown` says that the start has been given.
    pub fn new(is_shown: bool) -> Self {
        Self { run: is_shown.then_some(0) }
    }

    /// To be asked of each step in turn. `is_wanted` is a further reason for a grid.
    pub fn comes_before(&mut self, step: &Step, is_wanted: bool) -> bool {
        let is_due = |run| run >= RUN || run > 0 && (step.finding.is_some() || is_wanted);
        let comes = step.is_hard() && self.run.is_none_or(is_due);
        self.run = if comes { Some(1) } else { self.run.filter(|_| step.is_hard()).map(|run| run + 1) };
        comes
    }
}

/// A path's text, a step at a time.
pub struct Steps {
    position: Position,
    count: usize,
    /// What comes before the first step.
    opening: Option<String>,
    grids: Grids,
    /// It is given once.
    advice: Option<Advice>,
}

impl Steps {
    pub fn new(start: &Position, givens: Option<&Puzzle>, advice: Option<Advice>) -> Self {
        let opening = from_marks(start, givens).map(|marks| marks + "\n");
        Self { position: start.clone(), count: 0, grids: Grids::new(opening.is_some()), opening, advice }
    }

    pub fn next(&mut self, next: &Step) -> String {
        let mut text = self.opening.take().unwrap_or_default();
        let advice = advise(self.advice.as_ref(), &self.position, next.rating);
        if self.grids.comes_before(next, advice.is_some()) {
            text += &format!("{}{}\n", if self.count > 0 { "\n" } else { "" }, pencil_marks(&self.position));
        }
        if let Some(advice) = advice {
            text += &(advice + "\n");
            self.advice = None;
        }
        self.count += 1;
        text += &step(self.count, &self.position, next);
        next.apply(&mut self.position);
        text
    }

    /// How the path ends, once all its steps have been given.
    pub fn end(self, path: &Path) -> String {
        let ending = ending(path);
        match (path.solved, path.steps.is_empty()) {
            (true, true) => format!("{ending}.\n"),
            (true, false) => format!("\n{}\n{}\n", summary(path), self.position.placed()),
            (false, _) => {
                let advice = advise(self.advice.as_ref(), &self.position, Rating::MAX);
                let advice = advice.map(|advice| format!("\n{advice}")).unwrap_or_default();
                format!(
                    "{}\n{ending}:\n\n{}{advice}",
                    self.opening.unwrap_or_default(),
                    pencil_marks(&self.position)
                )
            }
        }
    }
}

/// The steps, then how the path ends.
pub(super) fn path(start: &Position, givens: Option<&Puzzle>, path: &Path, advice: Option<Advice>) -> String {
    let mut steps = Steps::new(start, givens, advice);
    path.steps.iter().map(|step| steps.next(step)).collect::<String>() + &steps.end(path)
}

/// How it ends, and what it asks of a reader.
pub(super) fn summary(path: &Path) -> String {
    match path.hard_steps {
        0 => format!("{}.", ending(path)),
        hard => format!("{}.\nHard steps: {hard}. Nodes in their chains: {}.", ending(path), path.nodes),
    }
}

/// A sentence without its full stop.
pub(super) fn ending(path: &Path) -> String {
    let count = steps(path.steps.len());
    match (path.solved, path.ratings.er_technique) {
        (true, Some(hardest)) => format!("Solved in {count}. The hardest: {hardest}, {}", path.ratings.er),
        (true, None) => NOTHING_TO_SOLVE.into(),
        (false, _) if path.timed_out => format!("After {count} the time ran out"),
        (false, _) => format!("After {count} no enabled technique applies"),
    }
}

pub(super) fn steps(count: usize) -> String {
    format!("{count} step{}", if count == 1 { "" } else { "s" })
}
