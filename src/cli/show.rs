//! `trawl show`: the findings of each puzzle, with their proofs.

use std::io::Write;

use anyhow::{Context, Result};
use serde::Serialize;
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::{Defined, Detectors, FINDINGS_LIMIT, Family, Finding, Selection};
use trawl_engine::solve::BasicStep;
use trawl_render::digest::{Detail, Digest};
use trawl_render::pictures::{Illustration, Pictures};
use trawl_render::text;
use trawl_render::title::{short_place, title};
use trawl_store::input::{Inputs, Record};
use trawl_store::table::Metadata;
use trawl_work::parallel;

use super::Usage;
use super::arguments::{InputArgs, PatternArgs, ThreadArgs};
use super::drawing::{self, Drawing, Format};
use super::failures::{Failures, guarded};
use super::format::OutputArgs;
use super::subject::{Subject, givens};

/// Show each pattern in a puzzle, with its proof and its eliminations
///
/// Singles, locked candidates and subsets are applied first. Each instance of a pattern in the
/// position that they leave is a finding. r4c2<>24 means that row 4, column 2 loses the candidates 2
/// and 4.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  trawl show ........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........
  trawl show puzzles.txt --pattern msls --format json
  trawl show puzzle.txt --with more-exocets,floors --patterns mine.toml
  trawl show puzzle.txt --all -o puzzle.html
  trawl show puzzle.txt --pattern junior-exocet -o exocet.png")]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Show only the findings of these patterns or flags. A `virus-chain` is shown only if it is named here
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pattern: Vec<String>,

    /// Give every finding, even those that remove nothing or nothing new; JSON always does
    #[arg(long)]
    all: bool,

    /// Also look for these patterns, which cost extra time
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    with: Vec<Costly>,

    #[command(flatten)]
    patterns: PatternArgs,

    #[command(flatten)]
    output: OutputArgs<Format>,

    #[command(flatten)]
    threads: ThreadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Costly {
    /// What each set of up to four digits can prove by itself; see `trawl help floors`
    Floors,
    /// The same, and the sets of five digits too
    #[value(name = "floors-5", alias = "floors_5")]
    Floors5,
    /// Sets of cells that three digits cannot fill (eleven's 630, and cyclic tridagons), and what follows from them
    Impossible,
    /// Short, wide and grouped exocets
    #[value(alias = "more_exocets")]
    MoreExocets,
}

impl Args {
    /// The patterns of the files, and those that the tables among the inputs were scanned with.
    fn defined(&self, inputs: &mut Inputs) -> Result<Defined> {
        let mut defined = self.patterns.read(self.output.output.as_deref())?;
        for table in inputs.tables() {
            let Some(description) = table.parts[0].description() else { continue };
            let own = Metadata::read(description).and_then(|metadata| metadata.defined());
            defined = defined.or(&own.with_context(|| table.path.display().to_string())?);
        }
        Ok(defined)
    }

    fn selection(&self, inputs: &mut Inputs) -> Result<Selection> {
        let costly = self.with.iter().map(|costly| match costly {
            Costly::Floors => Family::Floors,
            Costly::Floors5 => Family::Floors5,
            Costly::Impossible => Family::Impossible,
            Costly::MoreExocets => Family::MoreExocets,
        });
        let detectors = Detectors {
            families: Family::DEFAULT.iter().copied().chain(costly).collect(),
            defined: self.defined(inputs)?,
        };
        self.pattern
            .iter()
            .try_for_each(|name| detectors.check_name(name))
            .map_err(|cause| Usage(format!("--pattern: {cause}")))?;
        Ok(Selection::new(&self.pattern, &detectors))
    }
}

/// What one record adds to the output.
enum Part {
    Text(String),
    Drawn(drawing::Part),
}

#[derive(Serialize)]
struct Shown<'a> {
    source: &'a str,
    line: u64,
    puzzle: Option<&'a Puzzle>,
    basics: Vec<BasicStep>,
    position: &'a Position,
    findings: &'a [Finding],
    cut: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut inputs = args.input.open()?;
    let selection = args.selection(&mut inputs)?;
    let mut output = args.output.create(&inputs)?;
    let format = args.output.format()?.unwrap_or(Format::Text);
    let mut drawing = format.medium().map(|medium| Drawing::new(medium, &output)).transpose()?;
    let (mut failures, mut gap) = (Failures::default(), "");
    let detail = Detail::new(args.all, &args.pattern);
    let work = |(index, record): (usize, Result<Record, _>)| {
        record.map(|record| guarded(&record, || show(&record, index + 1, &selection, format, detail)))
    };
    parallel::map_in_order(inputs.records().enumerate(), args.threads.get(), work, |shown| {
        match (failures.sift(shown?), &mut drawing) {
            (Some(Part::Text(text)), _) => {
                write!(output, "{gap}{text}")?;
                output.flush()?;
                gap = if format == Format::Text { "\n\n" } else { "" };
            }
            (Some(Part::Drawn(part)), Some(drawing)) => drawing.add(part)?,
            _ => {}
        }
        Ok(())
    })?;
    if failures.any_used() {
        drawing.map_or(Ok(()), |drawing| drawing.write("Patterns", &mut output))?;
        output.finish()?;
    }
    failures.finish()
}

fn show(
    record: &Record,
    number: usize,
    selection: &Selection,
    format: Format,
    detail: Detail,
) -> Result<Part> {
    let subject = Subject::new(record)?;
    let context = subject.context()?;
    let (puzzle, position) = (subject.puzzle(), context.position());
    let (findings, cut) = selection.find(&context, FINDINGS_LIMIT);
    if format == Format::Json {
        let basics = puzzle.map(text::basic_steps).unwrap_or_default();
        let shown = Shown {
            source: &record.source,
            line: record.line,
            puzzle,
            basics,
            position,
            findings: &findings,
            cut,
        };
        return Ok(Part::Text(serde_json::to_string(&shown)? + "\n"));
    }
    let digest = Digest::new(findings, cut, detail);
    let Some(medium) = format.medium() else {
        let basics = puzzle.map(|puzzle| text::basics(puzzle) + "\n").unwrap_or_default();
        return Ok(Part::Text(format!(
            "{}\n\n{basics}{}",
            subject.heading(record),
            text::post(position, &digest)
        )));
    };
    let pictures = Pictures {
        number,
        name: title(record),
        place: short_place(record),
        puzzle,
        givens: givens(record),
        position,
        illustrations: Illustration::all(&digest, position),
        none: digest.none(),
        notes: &digest.notes,
    };
    medium.draw(&pictures).map(Part::Drawn)
}
