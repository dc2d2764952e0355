//! `trawl mine`: the shapes that recur in a collection.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_engine::patterns::Kind;
use trawl_jobs::mine::{
    self, DEFAULT_DIGITS, DEFAULT_HOLD_OUT, DEFAULT_TOP, HOLD_OUT, MAX_GUARDIANS, Request, TOP,
};
use trawl_jobs::{Sql, seconds};
use trawl_store::output::{Destination, Draft, Format, Place};
use trawl_work::{Observer, usage};

use super::arguments::{InputArgs, ThreadArgs, count, variant};
use super::format::{ForceArg, FormatArg, Formats, formats};

/// Find the patterns that recur in a collection, whether or not anyone has named them
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_arg("format", |arg| formats(FORMATS)(arg).help(FORMAT)))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Mine so many of the puzzles, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,

    /// For the sample, the search and what is held out. The same seed gives the same result
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// How many digits a shape has: a number from 2 to 5, or a range
    #[arg(long, value_name = "N[-M]", default_value = DEFAULT_DIGITS, value_parser = mine::digits)]
    digits: RangeInclusive<usize>,

    /// What to look for
    #[arg(long, default_value = "frame", value_parser = variant::<Kind>())]
    kind: Kind,

    /// An impossible pattern counts only with at most so many guardians [default: 8]
    #[arg(long, value_name = "N", value_parser = count(MAX_GUARDIANS))]
    max_guardians: Option<usize>,

    /// List so many shapes
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TOP, value_parser = count(TOP))]
    top: usize,

    /// Keep so many percent of the kin groups out of the choice of shapes, to give fair intervals. With 0, every puzzle is searched
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_HOLD_OUT, value_parser = count(HOLD_OUT))]
    hold_out: usize,

    /// A control: only shapes that are clearly commoner than in these puzzles lead. Repeat it for several files
    #[arg(long, value_name = "OTHER")]
    against: Vec<PathBuf>,

    /// As --where, for the control
    #[arg(long, value_name = "EXPR", requires = "against", allow_hyphen_values = true)]
    against_where: Option<Sql>,

    /// As --sample, for the control
    #[arg(long, value_name = "N", requires = "against", value_parser = clap::value_parser!(u64).range(1..))]
    against_sample: Option<u64>,

    #[command(flatten)]
    format: FormatArg,

    /// Write to this file, and show a summary; repeat it to get several formats from one run
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Changes nothing: a run that was stopped goes on whenever you give the same command again
    #[arg(long, requires = "output")]
    resume: bool,

    /// Save the work this often, for a later run to go on with
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    checkpoint: Duration,
}

const AFTER_HELP: &str = "\
A shape is a number of digits with some houses and cells, in any morph. `R147 r23c1` with 4 digits is
the junior exocet: put each digit once in rows 1, 4 and 7, and two of them in r2c1 and r3c1, and some
candidate is false however that is done. In a diagram, X is one of the cells and o another cell of the houses.

Shapes that remove the same candidates are views of one pattern, and share a place in the list. Each place
goes to the shape that adds the most puzzles to those before it. Close relatives form a kin group, and count
as one draw in the intervals. Pencil marks with exactly one solution are searched as they stand.

Examples:
  trawl mine hardest.txt --sample 1000
  trawl mine t.parquet --where 'NOT any_pattern' -o found.toml -o found.html
  trawl scan others.txt -o others.parquet --patterns found.toml
  trawl mine hardest.txt --against ordinary.txt --top 10
  trawl mine tridagons.txt --kind impossible --digits 3";

const FORMAT: &str = "The form of the result [default: the one that the name after -o ends in, or else text]";

const FORMATS: Formats = &[
    ("text", Format::Text, "For people, with a diagram and an example of each shape"),
    ("json", Format::Json, "One object, whose `shapes` is a list"),
    ("toml", Format::Toml, "A pattern file, for --patterns"),
    ("post", Format::Post, "For the forum; the ending is .bbcode"),
    ("html", Format::Html, "One page that works offline, with a chart and each shape drawn on its example"),
    ("svg", Format::Svg, "One picture, with each shape drawn on its example"),
];

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let format = args.format.format;
    ensure!(
        format.is_none() || args.output.len() <= 1,
        usage("--format goes with one -o; several get their formats from their endings")
    );
    let mut places: Vec<Place> = args.output.into_iter().map(Place::from).collect();
    places.extend(places.is_empty().then_some(Place::Standard));
    let request = Request {
        against: args.input.others(args.against, args.against_where),
        puzzles: args.input.get()?,
        sample: args.sample,
        against_sample: args.against_sample,
        seed: args.seed,
        kind: args.kind,
        digits: args.digits,
        max_guardians: args.max_guardians,
        top: args.top,
        hold_out: args.hold_out,
        outputs: places
            .into_iter()
            .map(|place| Destination { place, format, force: args.force.force })
            .collect(),
        checkpoint: args.checkpoint,
        threads: args.threads.count,
    };
    let mined = mine::run(&request, control, observer)?;
    let mut output = Draft::standard();
    if request.outputs.iter().all(|output| output.place.file().is_some()) {
        output.write_all(trawl_render::mined::summary(&mined).as_bytes())?;
    }
    output.finish()
}
