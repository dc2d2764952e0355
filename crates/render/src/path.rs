//! Steps and paths as text.

use trawl_engine::grid::Position;
use trawl_engine::rate::{Advice, Path};
use trawl_engine::techniques::{Chain, Inference, Rating, Step};

use super::text::{eliminations, finding, pencil_marks, wrapped};

pub(super) const NOTHING_TO_SOLVE: &str = "There is nothing to solve";

/// From aligned pairs and chains on, a step cannot be followed without the pencil marks.
const HARD: Rating = Rating(62);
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

/// `+` is true and `-` false. An inference lists its premises unless that is just the one before it.
pub(super) fn chain(chain: &Chain) -> String {
    let literal = |place: usize| {
        let inference = &chain.inferences[place];
        format!("{}{}", if inference.holds { '+' } else { '-' }, inference.candidate)
    };
    let node = |(place, inference): (usize, &Inference)| {
        let premises =
            || inference.after.iter().map(|&earlier| literal(earlier)).collect::<Vec<_>>().join(" ");
        match inference.by {
            Some(technique) => format!("{}[{}: {}]", literal(place), technique.name(), premises()),
            None if place == 0 || inference.after == [place - 1] => literal(place),
            None => format!("{}[{}]", literal(place), premises()),
        }
    };
    chain.inferences.iter().enumerate().map(node).collect::<Vec<_>>().join(" ")
}

/// A line with the rating, the technique and the effect, then the reason, and its chains or its pattern.
fn step(number: usize, position: &Position, step: &Step) -> String {
    let pattern = if step.cells.len() > 1 && step.chains.is_empty() {
        format!(" in {}", step.cells)
    } else {
        String::new()
    };
    let first = wrapped(&format!("{}{pattern} => {}", step.technique, effect(step)), INDENT);
    let mut text = format!("{number:>3}. {:>4} {}", step.rating, first.trim_start());
    text += &wrapped(&step.reason, INDENT);
    text.extend(step.chains.iter().map(|each| wrapped(&chain(each), INDENT)));
    text.extend(step.finding.iter().map(|found| finding(position, found, INDENT)));
    text
}

/// Says what `--enable exotic` would do in place of a step of this rating, if anything.
fn advise(advice: Option<&Advice>, position: &Position, rating: Rating) -> Option<String> {
    let step = advice?.instead(position, rating)?;
    let (technique, rating, effect) = (step.technique, step.rating, effect(&step));
    Some(wrapped(
        &format!(
            "With --enable exotic, a pattern applies here: {technique} ({rating}), which gives {effect}."
        ),
        0,
    ))
}

/// Steps that all apply in one position. Its grid comes first if one of them is hard, or `with_grid`.
pub(super) fn choices(
    position: &Position,
    steps: &[Step],
    with_grid: bool,
    advice: Option<&Advice>,
) -> String {
    let is_hard = steps.iter().any(|step| step.rating >= HARD);
    let mut text = if with_grid || is_hard { pencil_marks(position) + "\n" } else { String::new() };
    let easiest = steps.iter().map(|step| step.rating).min();
    text.extend(easiest.and_then(|rating| advise(advice, position, rating)).map(|advice| advice + "\n"));
    text.extend(steps.iter().zip(1..).map(|(each, number)| step(number, position, each)));
    text
}

/// A path's text, a step at a time.
pub struct Steps {
    position: Position,
    count: usize,
    /// The hard steps since the last grid, or `None` if an easy step has come since.
    run: Option<usize>,
    /// It is given once.
    advice: Option<Advice>,
}

impl Steps {
    pub fn new(start: &Position, advice: Option<Advice>) -> Self {
        Self { position: start.clone(), count: 0, run: None, advice }
    }

    pub fn next(&mut self, next: &Step) -> String {
        let (mut text, is_hard) = (String::new(), next.rating >= HARD);
        let advice = advise(self.advice.as_ref(), &self.position, next.rating);
        let is_stale = self.run.is_none_or(|run| run >= RUN) || next.finding.is_some() || advice.is_some();
        if is_hard && is_stale {
            text = format!("{}{}\n", if self.count > 0 { "\n" } else { "" }, pencil_marks(&self.position));
            self.run = Some(0);
        }
        if let Some(advice) = advice {
            text += &(advice + "\n");
            self.advice = None;
        }
        self.run = self.run.filter(|_| is_hard).map(|run| run + 1);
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
            (true, false) => format!("\n{ending}.\n{}\n", self.position.placed()),
            (false, _) => {
                let advice = advise(self.advice.as_ref(), &self.position, Rating::MAX);
                let advice = advice.map(|advice| format!("\n{advice}")).unwrap_or_default();
                format!("\n{ending}:\n\n{}{advice}", pencil_marks(&self.position))
            }
        }
    }
}

/// The steps, then how the path ends.
pub(super) fn path(start: &Position, path: &Path, advice: Option<Advice>) -> String {
    let mut steps = Steps::new(start, advice);
    path.steps.iter().map(|step| steps.next(step)).collect::<String>() + &steps.end(path)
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
