//! A path as a post for the forum, in BBCode.

use trawl_engine::braids;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::rate::{Choices, Path};
use trawl_engine::techniques::{Chain, Group, Step};
use trawl_engine::verify::path::{BASICS, NO_GIVENS, SINGLES_TO_THE_END};

use crate::chains::{self, Notation};
use crate::path::{self, Grids, effect};
use crate::text::{finding, pencil_marks, wrapped};

/// It stands once, before the first chain that Eureka cannot write.
const KEY: &str = "In a chain with branches, + marks a true candidate and - a false one. Each follows from the one before it, \
                   or from those in the brackets after it. A number with # in the brackets is a step, given below the chains, \
                   that applies once those candidates are gone.\n";

/// A post as far as it is written. Its paragraphs each end in a line end.
pub struct Post<'a> {
    givens: Option<&'a Puzzle>,
    paragraphs: Vec<String>,
    /// The basics since the last step, each with whether it is a single.
    basics: Vec<(String, bool)>,
    count: usize,
    has_key: bool,
}

fn code(text: &str) -> String {
    format!("[code]\n{text}[/code]\n")
}

impl<'a> Post<'a> {
    pub fn new(name: Option<&str>, givens: Option<&'a Puzzle>) -> Self {
        let title = name
            .map(|name| format!("[b]A solution of {}[/b]\n", crate::escape::bbcode(name)))
            .unwrap_or_default();
        let paragraphs =
            vec![title + &code(&format!("{}\n", givens.map_or(NO_GIVENS.into(), Puzzle::to_string)))];
        Self { givens, paragraphs, basics: Vec::new(), count: 0, has_key: false }
    }

    /// With words of its own, such as why there is no path.
    pub fn saying(mut self, text: &str) -> String {
        self.paragraphs.push(code(text));
        self.paragraphs.join("\n")
    }

    pub fn path(mut self, start: &Position, path: &Path) -> String {
        let (mut position, mut grids) = (start.clone(), Grids::new(self.begin(start)));
        for step in &path.steps {
            let has_grid = grids.comes_before(step, false);
            match step.technique.group() {
                Group::Singles => self.basics.push((effect(step), true)),
                _ if step.technique.is_basic() => self.basics.push((path::in_short(step), false)),
                _ => self.step(has_grid, &position, step),
            }
            step.apply(&mut position);
        }
        self.end(&position, &path::summary(path))
    }

    pub fn choices(mut self, choices: &Choices) -> String {
        self.paragraphs.extend(path::before_choices(choices, self.givens).iter().map(|text| code(text)));
        choices.steps.iter().for_each(|step| self.step(false, &choices.position, step));
        self.paragraphs.join("\n")
    }

    /// A path on one of Berthier's scales. It has one grid, before the first step that is no single.
    pub fn of_scale(mut self, start: &Position, steps: &[braids::Step]) -> String {
        let (mut position, mut is_shown) = (start.clone(), self.begin(start));
        for step in steps {
            if let braids::Step::Single(braids::Single { candidate, .. }) = *step {
                self.basics.push((format!("{}={}", candidate.cell, candidate.digit), true));
                position.place(candidate);
                is_shown = false;
                continue;
            }
            let lines = crate::braids::lines(step);
            let body: String = lines[1..].iter().map(|line| format!("{line}\n")).collect();
            self.add((self.count == 0 && !is_shown).then_some(&position), &lines[0], "", &body);
            position.eliminate(&step.eliminations());
        }
        let (count, longest) =
            (path::steps(steps.len()), steps.iter().map(braids::Step::length).max().unwrap_or(0));
        let ending = match position.open().is_empty() {
            true => format!("Solved in {count}. The longest has length {longest}."),
            false => format!("After {count}, this is left."),
        };
        self.end(&position, &ending)
    }

    /// Gives the pencil marks if they are not the givens' own, and says whether it did.
    fn begin(&mut self, start: &Position) -> bool {
        let marks = path::from_marks(start, self.givens);
        self.paragraphs.extend(marks.as_deref().map(code));
        marks.is_some()
    }

    fn fold_basics(&mut self) {
        let basics = std::mem::take(&mut self.basics);
        let run =
            |run: &[(String, bool)]| run.iter().map(|own| own.0.as_str()).collect::<Vec<_>>().join(", ");
        let runs: Vec<String> = basics.chunk_by(|one, next| one.1 && next.1).map(run).collect();
        self.paragraphs.extend((!runs.is_empty()).then(|| format!("{BASICS}{}\n", runs.join("; "))));
    }

    fn step(&mut self, has_grid: bool, position: &Position, step: &Step) {
        let heading =
            format!("{} ({}){} => {}", step.technique, step.rating, path::cells(step), effect(step));
        let mut body: String =
            chains::lines(step, Notation::Eureka).iter().map(|line| wrapped(line, 0)).collect();
        body.extend(step.finding.iter().map(|found| finding(position, found, 0)));
        if !step.chains.iter().all(Chain::is_straight) && !std::mem::replace(&mut self.has_key, true) {
            self.fold_basics();
            self.paragraphs.push(KEY.into());
        }
        // One line of Eureka says it all.
        let reason = if step.chains.len() == 1 { String::new() } else { format!("{}\n", step.reason) };
        self.add(has_grid.then_some(position), &heading, &reason, &body);
    }

    fn add(&mut self, grid: Option<&Position>, heading: &str, reason: &str, body: &str) {
        self.fold_basics();
        self.count += 1;
        self.paragraphs.extend(grid.map(|grid| code(&pencil_marks(grid))));
        let body = if body.is_empty() { String::new() } else { code(body) };
        self.paragraphs.push(format!("[b]{}. {heading}[/b]\n{reason}{body}", self.count));
    }

    fn end(mut self, position: &Position, ending: &str) -> String {
        let is_solved = position.open().is_empty();
        let singles = self.basics.iter().rev().take_while(|(_, is_single)| is_solved && *is_single).count();
        self.basics.truncate(self.basics.len() - singles);
        self.fold_basics();
        self.paragraphs.extend((singles > 0).then(|| format!("{SINGLES_TO_THE_END}\n")));
        self.paragraphs.push(format!("{ending}\n"));
        self.paragraphs.extend((!is_solved).then(|| code(&pencil_marks(position))));
        self.paragraphs.join("\n")
    }
}
