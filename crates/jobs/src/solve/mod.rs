//! A puzzle's path, step by step.

mod braids;
mod in_turn;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use trawl_engine::Control;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::rate::{Advice, Choices, Ladder, Shortening, Start};
use trawl_engine::record::{Content, Record};
use trawl_engine::solve::NotUnique;
use trawl_engine::techniques::{Group, Rating, Technique};
use trawl_render::answer::Answer;
use trawl_render::path::Steps;
use trawl_render::post::Post;
use trawl_render::title::{heading, title};
use trawl_store::input::paths;
use trawl_store::output::{Destination, Format, Output};
use trawl_store::table::Status;
use trawl_work::{Observer, message, usage};

use self::in_turn::InTurn;
use crate::checks::{excludes, needs, within};
use crate::failures::{Failures, guarded};
use crate::subject::start;
use crate::workers::Workers;
use crate::{LevelOptions, Puzzles, Scale, Techniques};

pub struct Request {
    pub puzzles: Puzzles,
    /// Whether to give only the next step.
    pub next: bool,
    /// Whether to give all steps that apply now.
    pub all_steps: bool,
    /// Its steps are given, at the first position of the path where it applies.
    pub technique: Option<Technique>,
    /// Whether to look for a path with few hard steps. The next three steer that search.
    pub short: bool,
    /// Steps may be rated so high, even if the usual path has none as hard.
    pub allow: Option<Rating>,
    pub effort: Option<u32>,
    pub seed: Option<u64>,
    /// Whether to use only the techniques of Sudoku Explainer.
    pub explainer: bool,
    /// Whether to use only singles and braids.
    pub braids: bool,
    /// The one scale whose rating the path is to attain. `explainer` and `braids` each stand for theirs.
    pub scale: Option<Scale>,
    pub level: LevelOptions,
    pub techniques: Techniques,
    /// For one puzzle. Its path so far is still given.
    pub timeout: Option<Duration>,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// Long before this, a search stops finding better paths.
const MOST_EFFORT: u64 = 100;

enum Method {
    Ladder(Ladder),
    Chains(trawl_engine::braids::Scale),
}

#[derive(Serialize)]
struct Report<'a, A> {
    source: &'a str,
    line: u64,
    puzzle: Option<&'a Puzzle>,
    status: &'static str,
    #[serde(flatten)]
    answer: &'a A,
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    let (workers, method) = (Workers::new(request.threads, control)?, request.method(observer)?);
    let inputs = request.puzzles.open(observer)?;
    let reads = [inputs.paths(), paths(&request.techniques.patterns)].concat();
    let output =
        Output::new(&request.output, &[Format::Text, Format::Json, Format::Post, Format::Html], &reads)?;
    let format = output.format;
    ensure!(
        matches!(method, Method::Ladder(_)) || format != Format::Html,
        usage("a path on one of Berthier's scales is written as text, json or a post, and has no page")
    );
    let (mut failures, gap) =
        (Failures::new(observer), if matches!(format, Format::Text | Format::Post) { "\n\n" } else { "" });
    let output = InTurn::new(output.begin()?, gap);
    let work = |(number, record): (usize, Result<Record, _>)| {
        let (write, control) =
            (|text: &str| output.add(number, text, false), control.within(request.timeout));
        let outcome = record.map(|record| {
            guarded(&record, || match &method {
                Method::Ladder(ladder) => request.report(&record, ladder, format, &control, &write),
                Method::Chains(scale) => request.report_chains(&record, scale, format, &control, &write),
            })
        });
        output.add(number, "", true);
        outcome
    };
    let mut records = inputs.records();
    let ahead: Vec<_> = records.by_ref().take(if format == Format::Html { 2 } else { 0 }).collect();
    if let [Ok(_), Ok(second)] = &ahead[..] {
        bail!(usage(format!("{}: a second puzzle, but a page is for one", second.place())));
    }
    workers.map(ahead.into_iter().chain(records).enumerate(), work, |outcome| {
        output.check()?;
        failures.sift(outcome?);
        Ok(())
    })?;
    output.finish()?;
    failures.finish()
}

impl Request {
    fn method(&self, observer: &Observer) -> Result<Method> {
        let [all_steps, explainer, braids] =
            [("all_steps", self.all_steps), ("explainer", self.explainer), ("braids", self.braids)];
        let (named, others) = (
            ("scale", self.scale.is_some()),
            [all_steps, ("technique", self.technique.is_some()), explainer],
        );
        excludes(all_steps, &[("next", self.next)])?;
        excludes(named, &[explainer, braids])?;
        excludes(braids, &others)?;
        let short = ("short", self.short);
        excludes(short, &[&others[..], &[("next", self.next), braids, named]].concat())?;
        let steering = [
            ("allow", self.allow.is_some()),
            ("effort", self.effort.is_some()),
            ("seed", self.seed.is_some()),
        ];
        steering.into_iter().try_for_each(|option| needs(option, short))?;
        within("effort", self.effort, 1..=MOST_EFFORT)?;
        let scale = self.scale.unwrap_or(if self.braids { Scale::Braids } else { Scale::Explainer });
        let (scales, name) = (scale.of_chains(self.level, &self.techniques, observer)?, scale.name());
        match &scales[..] {
            [] => self.ladder(self.explainer || self.scale.is_some(), observer).map(Method::Ladder),
            [scale] => excludes(named, &others).map(|()| Method::Chains(scale.clone())),
            _ => Err(usage(message!(
                [scale],
                " {name} is several scales, and a path is for one, such as w or tridagon-level"
            ))),
        }
    }

    /// Asking for an exotic technique enables it, and asking for a short path enables all of `exotic`.
    fn ladder(&self, is_explainer: bool, observer: &Observer) -> Result<Ladder> {
        let ladder = if is_explainer { Ladder::explainer() } else { Ladder::extended() };
        let ladder = ladder.with(if self.short { Group::EXOTIC } else { &[] });
        let ladder =
            self.techniques.apply(ladder.with(self.technique.map(Technique::group).as_slice()), observer)?;
        let Some(missing) = self.technique.filter(|&technique| !ladder.finds(technique)) else {
            return Ok(ladder);
        };
        let (name, group) = (missing.name(), missing.group().name());
        Err(usage(match ladder.has(missing.group()) {
            true => message!("Sudoku Explainer has no {name}: leave out ", [explainer]),
            false => message!([technique], " asks for one of the disabled family {group}"),
        }))
    }

    /// Writes the answer. A refusal, or a path that is cut short, is an error too.
    fn report(
        &self,
        record: &Record,
        ladder: &Ladder,
        format: Format,
        control: &Control,
        write: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        let in_time =
            |is_late| if is_late { Err(anyhow!("{}: the time ran out", record.place())) } else { Ok(()) };
        let wants_path = self.technique.is_none() && !self.all_steps && !self.next;
        let (puzzle, start) = (record.content.givens(), start(record));
        let solution = start.as_ref().map_or(Puzzle::EMPTY, |start| *start.solution());
        let advice = start
            .as_ref()
            .ok()
            .filter(|_| self.technique.is_none())
            .and_then(|start| Advice::new(ladder, start));
        let (status, answer, outcome) = match start {
            Ok(start) if wants_path && !self.short && format == Format::Text => {
                write(&format!("{}\n\n", heading(puzzle, &record.place())));
                let mut steps = Steps::new(start.position(), puzzle, advice);
                let path = ladder.path_until(&start, control, |step| write(&steps.next(step)));
                write(&steps.end(&path));
                return in_time(path.timed_out);
            }
            Ok(start) if wants_path => {
                let path = match self.short {
                    true => ladder.short_path(&start, self.shortening(), control),
                    false => ladder.path_until(&start, control, |_| true),
                };
                let outcome = in_time(path.timed_out);
                (Status::Ok, Answer::Path { position: start.position().clone(), path }, outcome)
            }
            Ok(start) => {
                let choices = self.choices(&start, ladder, control);
                // Some of them may be missing.
                in_time(control.is_over())?;
                (Status::Ok, Answer::Choices(choices), Ok(()))
            }
            Err(error) => match refusal(record, &error) {
                Some((status, answer)) => (status, answer, Err(error)),
                None => return Err(error),
            },
        };
        write(&match format {
            Format::Html => {
                let title = title(record).unwrap_or_else(|| "Sudoku, step by step".into());
                answer.page(title, puzzle, &solution)? + "\n"
            }
            Format::Post => answer.post(post(record), self.technique),
            _ => {
                text_or_json(record, status, &answer, || answer.text(puzzle, self.technique, advice), format)?
            }
        });
        outcome
    }

    /// The same for a path on one of Berthier's scales.
    fn report_chains(
        &self,
        record: &Record,
        scale: &trawl_engine::braids::Scale,
        format: Format,
        control: &Control,
        write: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        let start = match start(record) {
            Ok(start) => start,
            Err(error) => {
                if let Some((status, answer)) = refusal(record, &error) {
                    write(&match format {
                        Format::Post => answer.post(post(record), None),
                        _ => text_or_json(record, status, &answer, || answer.text(None, None, None), format)?,
                    });
                }
                return Err(error);
            }
        };
        let answer =
            braids::Answer::new(scale, &start, self.next, control).with_context(|| record.place())?;
        write(&match format {
            Format::Post => answer.post(post(record)),
            _ => text_or_json(record, Status::Ok, &answer, || answer.text(record.content.givens()), format)?,
        });
        answer.cut_short.map_or(Ok(()), |cause| Err(anyhow!("{}: {cause}", record.place())))
    }

    fn shortening(&self) -> Shortening {
        let usual = Shortening::default();
        Shortening {
            allow: self.allow,
            effort: self.effort.unwrap_or(usual.effort),
            seed: self.seed.unwrap_or(usual.seed),
        }
    }

    fn choices(&self, start: &Start, ladder: &Ladder, control: &Control) -> Choices {
        let here = |steps| Choices::at(start, steps);
        let mut choices = match self.technique {
            Some(technique) => ladder.steps_of(start, technique, control).unwrap_or_else(|| here(Vec::new())),
            None if self.all_steps => here(ladder.all_steps_until(start, control)),
            None => here(ladder.steps_until(start, control.clone()).take(1).collect()),
        };
        if self.next {
            choices.steps.truncate(1);
        }
        choices
    }
}

/// What is said of a puzzle without exactly one solution.
fn refusal(record: &Record, error: &anyhow::Error) -> Option<(Status, Answer)> {
    let cause: &NotUnique = error.downcast_ref()?;
    let position = match &record.content {
        Content::Puzzle(puzzle) => Position::new(puzzle),
        Content::Position { position, .. } => Position::clone(position),
        Content::Unreadable(_) => return None,
    };
    Some((cause.into(), Answer::refusal(position, cause)))
}

/// A post does not say in which file its puzzle was.
fn post(record: &Record) -> Post<'_> {
    Post::new(title(record).as_deref(), record.content.givens())
}

fn text_or_json(
    record: &Record,
    status: Status,
    answer: &impl Serialize,
    text: impl FnOnce() -> String,
    format: Format,
) -> Result<String> {
    let puzzle = record.content.givens();
    if format == Format::Text {
        return Ok(format!("{}\n\n{}", heading(puzzle, &record.place()), text()));
    }
    let report = Report { source: &record.source, line: record.line, puzzle, status: status.name(), answer };
    Ok(serde_json::to_string(&report)? + "\n")
}
