//! Checks findings, paths, or what a user has written.

mod findings;
mod paths;
mod statements;

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use trawl_engine::Control;
use trawl_engine::grid::Puzzle;
use trawl_engine::patterns::Defined;
use trawl_engine::verify::path;
use trawl_engine::verify::typed::{self, Argument, Loose, Statement};
use trawl_render::short_names::ShortNames;
use trawl_store::input::{Encoding, Input, Reading, Text, paths};
use trawl_store::names::{numbered, shared};
use trawl_store::output::{Destination, Draft, Format, Output, is_closed_pipe};
use trawl_store::part::Part;
use trawl_store::table::{Kind, Table};
use trawl_work::{Message, Observer, message, usage};

use self::statements::{read_post, within};
use crate::Puzzles;
use crate::checks::{excludes, needs};
use crate::drawing::{Drawing, FORMATS};
use crate::patterns::definitions;
use crate::workers::Workers;

const LONGEST_MEBIBYTES: u64 = 64;

pub struct Request {
    /// Tables of findings, JSON from `show` or `solve`, or posts. With logic of the user's own, they are puzzles.
    pub inputs: Vec<Input>,
    pub encoding: Encoding,
    pub truths: Option<String>,
    pub links: Option<String>,
    pub exocets: Vec<String>,
    /// A text with truths and links, or with exocets.
    pub logic: Option<Input>,
    /// What the findings of patterns from a file are held to, in place of a table's own definitions.
    pub patterns: Vec<Input>,
    pub output: Destination,
    pub threads: Option<usize>,
}

/// How many findings, steps and statements were checked, and how many of them do not hold.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub checked: u64,
    pub rejected: u64,
    /// The lines whose claims could not be checked.
    pub unchecked: u64,
}

/// The statements of a request, and the other claims of their file by line.
type Given = (Vec<Statement>, Vec<(u64, Loose)>);

/// What has been checked so far, and where the verdicts go.
struct Report<'a> {
    output: Draft,
    format: Format,
    /// The boards so far, in a format that draws.
    drawing: Option<Drawing>,
    positions: usize,
    /// What the boards call the files.
    names: ShortNames,
    defined: Option<Defined>,
    outcome: Outcome,
    workers: Workers<'a>,
    observer: &'a Observer,
}

/// The refusal of a request that names nothing but a puzzle.
pub fn nothing_to_check() -> anyhow::Error {
    let own = message!([truths], " and ", [links], ", ", [exocet], " or ", [logic]);
    usage(message!("name a file of findings, or a puzzle with ").and(own))
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Outcome> {
    let (workers, defined) =
        (Workers::new(request.threads, control)?, Defined::new(definitions(&request.patterns, observer)?));
    let reads = [&request.inputs, request.logic.as_slice(), &request.patterns].map(paths).concat();
    let output = Output::new(&request.output, FORMATS, &reads)?;
    let mut report = Report {
        output: output.begin()?,
        format: output.format,
        drawing: Drawing::of(&output)?,
        positions: 0,
        names: ShortNames::new(request.inputs.iter().map(|input| shared(&input.name()).to_owned())),
        defined: Some(defined).filter(|defined| !defined.names().is_empty()),
        outcome: Outcome::default(),
        workers,
        observer,
    };
    let checked = report.check_all(request).and_then(|()| {
        let Some(drawing) = report.drawing.take() else { return Ok(()) };
        ensure!(report.positions > 0, "there is nothing to draw");
        drawing.write("Verdicts", &mut report.output)
    });
    // A file is not replaced by verdicts that an error has cut short.
    let written =
        if checked.is_err() && output.place.file().is_some() { Ok(()) } else { report.output.finish() };
    // The outcome is the verdict, so here a closed pipe must not pass for success.
    match (checked, written) {
        (Err(error), _) | (Ok(()), Err(error)) if !is_closed_pipe(&error) => Err(error),
        (Err(_), _) if report.outcome.rejected + report.outcome.unchecked == 0 => {
            bail!("the output was closed before everything was checked")
        }
        _ => Ok(report.outcome),
    }
}

impl Report<'_> {
    fn check_all(&mut self, request: &Request) -> Result<()> {
        let (given, loose) = self.given_statements(request)?;
        if !given.is_empty() {
            let name = request.logic.as_ref().map(Input::name).unwrap_or_default();
            let reading = Reading { encoding: request.encoding, ..Reading::default() };
            let inputs =
                Puzzles { inputs: request.inputs.clone(), condition: None, reading }.open(self.observer)?;
            self.names = ShortNames::new(inputs.names());
            for record in inputs.records() {
                let record = record?;
                let placed = given.iter().map(|statement| (record.place(), statement));
                self.statements(
                    std::slice::from_ref(&record),
                    placed,
                    within(shared(&name), &loose, 0..u64::MAX),
                    false,
                )?;
            }
            return Ok(());
        }
        let mut files = paths(&request.inputs).into_iter();
        ensure!(
            !files.any(|file| !file.exists() && file.to_string_lossy().parse::<Puzzle>().is_ok()),
            nothing_to_check()
        );
        let mut names = Vec::<String>::new();
        for input in &request.inputs {
            names.push(numbered(shared(&input.name()), 1, |name| names.iter().all(|other| other != name)));
            self.check_input(&names[names.len() - 1], input, request.encoding)?;
        }
        Ok(())
    }

    fn given_statements(&self, request: &Request) -> Result<Given> {
        let [truths, links] = [("truths", request.truths.is_some()), ("links", request.links.is_some())];
        let logic = ("logic", request.logic.is_some());
        needs(truths, links).and(needs(links, truths)).and(excludes(truths, &[logic]))?;
        excludes(("exocet", !request.exocets.is_empty()), &[truths, logic])?;
        let wrong = |option| move |error| usage(Message::default().option(option).text(format!(": {error}")));
        if let (Some(truths), Some(links)) = (&request.truths, &request.links) {
            let (truths, links) =
                (typed::sets(truths).map_err(wrong("truths"))?, typed::sets(links).map_err(wrong("links"))?);
            return Ok((vec![Argument::Logic { truths, links }.into()], Vec::new()));
        }
        let Some(logic) = &request.logic else {
            let exocets = request.exocets.iter().map(|text| Statement::exocet(text).map_err(wrong("exocet")));
            return Ok((exocets.collect::<Result<_>>()?, Vec::new()));
        };
        let name = logic.name();
        let post = read_post(&name, &self.whole(Text::new(&name, logic.open()?, request.encoding)?)?)?;
        ensure!(!post.statements.is_empty(), "{name}: there are no findings in it");
        Ok((post.statements.into_iter().map(|(_, statement)| statement).collect(), post.loose))
    }

    fn check_input(&mut self, name: &str, input: &Input, encoding: Encoding) -> Result<()> {
        if let Some(folder) = input.path().filter(|path| path.is_dir()) {
            return self.table(name, &Table::open(folder, Kind::Findings)?);
        }
        let mut bytes = input.open()?;
        if bytes.fill_buf().with_context(|| input.name())?.starts_with(b"PAR1") {
            let part = match input {
                Input::Bytes { bytes, .. } => Part::of_bytes(name, bytes.clone())?,
                Input::Path(path) if path.is_file() => Part::open(path)?,
                _ => bail!("{name}: a Parquet table cannot be read from a pipe"),
            };
            return self.table(name, &Table::of_part(part, Kind::Findings)?);
        }
        let text = Text::new(name, bytes, encoding)?;
        let start: Vec<_> = text.head().chars().filter(|c| !c.is_whitespace()).take(2).collect();
        match start[..] {
            ['{', ..] => {
                let mut objects = serde_json::Deserializer::from_reader(BufReader::new(text.into_bytes()));
                let first = Value::deserialize(&mut objects).with_context(|| name.to_owned())?;
                match paths::is_path(&first) {
                    true => self.json_paths(name, [Ok(first)].into_iter().chain(objects.into_iter())),
                    false => self
                        .json(name, [serde_json::from_value(first)].into_iter().chain(objects.into_iter())),
                }
            }
            ['[', '{'] => bail!("{name}: a JSON list; give one object to a line, as `show` and `solve` do"),
            _ => {
                let text = self.whole(text)?;
                match path::Text::read(&text) {
                    Some(paths) => self.text_paths(name, paths),
                    None => self.post(name, &text),
                }
            }
        }
    }

    fn whole(&self, text: Text<'_>) -> Result<String> {
        let (text, undecoded) = text.whole(LONGEST_MEBIBYTES)?;
        undecoded.into_iter().for_each(|note| self.observer.note(note));
        Ok(text)
    }
}
