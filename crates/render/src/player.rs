//! The page that steps through a path, and lets its reader solve along.

use askama::Template;
use trawl_engine::grid::{Cells, Position, Puzzle};
use trawl_engine::rate::Path;
use trawl_engine::techniques::{Chain, Step};

use super::path::{self, effect};
use super::svg::{Figure, LiveBoard, Mark, Overlay, Pen, Picture, step_figure};
use super::{chains, text};

/// The puzzle that a page is about.
pub(super) struct Subject<'a> {
    pub title: String,
    pub givens: Option<&'a Puzzle>,
    /// Where the page begins.
    pub position: &'a Position,
}

#[derive(Template)]
#[template(path = "solve.html")]
struct Player<'a> {
    subject: &'a Subject<'a>,
    solution: &'a Puzzle,
    stages: Vec<Stage<'a>>,
    opening: &'a str,
    /// None where the steps are choices, each made in the first position.
    ending: Option<String>,
}

struct Stage<'a> {
    step: &'a Step,
    /// A pattern's argument.
    proof: Vec<String>,
    /// One for each chain. A step without chains has one too.
    cases: Vec<Case>,
}

/// As much of a step as is shown at one time.
struct Case {
    overlay: Overlay,
    chain: Option<String>,
    /// The lines of the nested steps that the chain uses.
    nested: Vec<String>,
}

impl Player<'_> {
    fn board(&self) -> LiveBoard {
        LiveBoard::new(self.stages.iter().flat_map(|stage| &stage.cases).map(|case| &case.overlay.0))
    }

    fn hard_steps(&self) -> usize {
        self.stages.iter().filter(|stage| stage.step.is_hard()).count()
    }
}

impl<'a> Stage<'a> {
    fn new(step: &'a Step, position: &Position) -> Self {
        let proof = step.finding.as_ref().map(|finding| text::proof(position, finding)).unwrap_or_default();
        let cases = (0..step.chains.len().max(1)).map(|index| Case::new(step, index, position)).collect();
        Self { step, proof, cases }
    }

    /// What tells the chains apart: their assumptions, or their ends if they are the sides of a contradiction.
    fn case_names(&self) -> Vec<String> {
        let all = &self.step.chains;
        let is_contradiction = matches!(&all[..], [a, b] if a.inferences.first() == b.inferences.first());
        let name = |(chain, letter): (&Chain, char)| {
            let (word, node) = match is_contradiction {
                true => ("Then", chain.inferences.last()?),
                false => ("If", chain.inferences.first()?),
            };
            Some(format!("{letter}) {word} {}{}", if node.holds { '+' } else { '-' }, node.candidate))
        };
        all.iter().zip('a'..).filter_map(name).collect()
    }
}

impl Case {
    fn new(step: &Step, index: usize, position: &Position) -> Self {
        let overlay = Overlay(step_figure(step, index, position));
        match step.chains.is_empty() {
            true => Self { overlay, chain: None, nested: Vec::new() },
            false => {
                Self { overlay, chain: Some(chains::case(step, index)), nested: chains::nested(step, index) }
            }
        }
    }
}

#[derive(Template)]
#[template(path = "solve-refused.html")]
struct Refused<'a> {
    title: &'a str,
    message: &'a str,
    boards: Vec<Picture<'a>>,
}

impl Subject<'_> {
    /// Each step in the position that those before it leave.
    pub fn path(&self, solution: &Puzzle, path: &Path) -> askama::Result<String> {
        let (mut position, mut stages) = (self.position.clone(), Vec::new());
        for step in &path.steps {
            stages.push(Stage::new(step, &position));
            step.apply(&mut position);
        }
        let ending = Some(path::ending(path) + ".");
        Player { subject: self, solution, stages, opening: "The start", ending }.render()
    }

    /// Steps that all apply in the position, which is `after` so many steps of the path.
    pub fn choices(&self, solution: &Puzzle, after: usize, steps: &[Step]) -> askama::Result<String> {
        let stages = steps.iter().map(|step| Stage::new(step, self.position)).collect();
        let place = if after == 0 { "The start".into() } else { format!("After {}", path::steps(after)) };
        let opening = match steps.len() {
            0 => format!("{place}: there is no such step"),
            count => format!("{place}: {} to choose from", path::steps(count)),
        };
        Player { subject: self, solution, stages, opening: &opening, ending: None }.render()
    }

    /// Why there is no path, with the board as it stands or with two of its solutions.
    pub fn refusal(&self, message: &str, solutions: &[Puzzle], differ: Cells) -> askama::Result<String> {
        let clash = self.givens.and_then(Puzzle::clash);
        let mut figure = Figure::default();
        figure.add(Mark::Cells(differ, Pen::Dashed), "Where the two solutions differ");
        let mut positions: Vec<_> = solutions.iter().map(Position::new).collect();
        if let Some(clash) = clash {
            figure.add(Mark::Cells(clash.cells.into_iter().collect(), Pen::Dashed), clash.to_string());
        }
        if positions.is_empty() {
            positions.push(self.position.clone());
        }
        let boards =
            positions.iter().map(|each| Picture::new(self.givens, each).figure(figure.clone())).collect();
        Refused { title: &self.title, message, boards }.render()
    }
}
