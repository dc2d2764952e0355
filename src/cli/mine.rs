//! `trawl mine`: the shapes that recur in a collection.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::HumanCount;
use trawl_engine::mine::{Mined, Search};
use trawl_engine::patterns::Kind;
use trawl_engine::solve::MOST_DIGITS;
use trawl_render::mined as render;
use trawl_render::title::{file_name, title};
use trawl_store::input::Inputs;
use trawl_store::output::{is_device, target};

use super::Usage;
use super::arguments::{InputArgs, ThreadArgs, seconds, sql, variant};
use super::format::{chosen, endings};
use super::output::Output;
use super::progress::{MESSAGES, ON_INTERRUPT, Progress, say};
use crate::mine::{Collection, Mine, Watcher};

/// Find the patterns that recur in a collection, whether or not anyone has named them
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Mine so many of the puzzles, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,

    /// For the sample and the search. The same seed gives the same result
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// How many digits a shape has: a number from 2 to 5, or a range
    #[arg(long, value_name = "N[-M]", default_value = "3-4", value_parser = digits)]
    digits: RangeInclusive<usize>,

    /// What to look for
    #[arg(long, default_value = "frame", value_parser = variant::<Kind>())]
    kind: Kind,

    /// An impossible pattern counts only with at most so many guardians [default: 8]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    max_guardians: Option<usize>,

    /// List so many shapes
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    top: usize,

    /// Count the same shapes in this collection too; repeat it for several files
    #[arg(long, value_name = "OTHER")]
    against: Vec<PathBuf>,

    /// As --where, for that collection
    #[arg(long, value_name = "EXPR", requires = "against", allow_hyphen_values = true, value_parser = sql)]
    against_where: Option<String>,

    /// As --sample, for that collection
    #[arg(long, value_name = "N", requires = "against", value_parser = clap::value_parser!(u64).range(1..))]
    against_sample: Option<u64>,

    /// The form of the result [default: the one that the name after -o ends in, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write to this file, and show a summary; repeat it to get several formats from one run
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Go on with a run that was stopped, if there is one
    #[arg(long, requires = "output")]
    resume: bool,

    /// Save the work this often, for --resume
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    checkpoint: Duration,
}

const AFTER_HELP: &str = "\
A shape is a number of digits with some houses and cells, in any morph. `R147 r23c1` with 4 digits is
the junior exocet: put each digit once in rows 1, 4 and 7, and two of them in r2c1 and r3c1, and some
candidate is false however that is done. In a diagram, X is one of the cells and o another cell of the houses.

Examples:
  trawl mine hardest.txt --sample 1000
  trawl mine t.parquet --where 'NOT any_pattern' -o found.toml -o found.html
  trawl scan others.txt -o others.parquet --patterns found.toml
  trawl mine hardest.txt --against ordinary.txt --top 10
  trawl mine tridagons.txt --kind impossible --digits 3";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, with a diagram and an example of each shape
    Text,
    /// One object, whose `shapes` is a list
    Json,
    /// A pattern file, for --patterns
    Toml,
    /// For the forum; the ending is .bbcode
    Post,
    /// One page that works offline, with a chart and each shape drawn on its example
    Html,
    /// One picture, with each shape drawn on its example
    Svg,
}

fn digits(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once(['-', '–']).unwrap_or((text, text));
    let size = |text: &str| text.trim().parse().ok().filter(|size| (2..=MOST_DIGITS).contains(size));
    let range = size(least).zip(size(most)).map(|(least, most)| least..=most);
    let wanted = || format!("how many digits, from 2 to {MOST_DIGITS}, such as 3 or 3-4");
    range.filter(|range| !range.is_empty()).ok_or_else(wanted)
}

#[derive(Default)]
struct Console {
    progress: Option<Progress>,
    left_out: u64,
    resumed: bool,
}

impl Watcher for Console {
    fn begin(&mut self, pass: &'static str, done: u64, total: u64) {
        if !self.resumed && (1..total).contains(&done) {
            say(&format!("resuming: {pass}, after {} puzzles", HumanCount(done)));
            self.resumed = true;
        }
        self.progress = None;
        self.progress = Some(Progress::new(done, Some(total)).titled(pass));
    }

    fn advance(&mut self) {
        self.progress.iter().for_each(|progress| progress.advance(1));
    }

    fn left_out(&mut self, cause: anyhow::Error) {
        self.left_out += 1;
        if self.left_out <= MESSAGES {
            say(&format!("left out: {cause:#}"));
        } else if self.left_out == MESSAGES + 1 {
            say("more are left out; `trawl scan` lists them all");
        }
    }
}

fn is_file(path: &Path) -> bool {
    path != "-" && !is_device(path)
}

impl Args {
    /// Each output with its format. They are checked now, and not when all the work is done.
    fn outputs(&self) -> Result<Vec<(Option<&Path>, Format)>> {
        let one_format = self.format.is_some() && self.output.len() > 1;
        ensure!(
            !one_format,
            Usage("--format goes with one -o; several get their formats from their endings".into())
        );
        let endings = [endings(), vec![("bbcode", Format::Post)]].concat();
        let mut outputs = Vec::new();
        for (index, path) in self.output.iter().enumerate() {
            let is_repeated = self.output[..index].iter().any(|earlier| target(earlier) == target(path));
            ensure!(!is_repeated, Usage(format!("-o: {} is named twice", path.display())));
            outputs.push((Some(&**path), chosen(self.format, Some(path), &endings)?.unwrap_or(Format::Text)));
            if is_file(path) {
                Output::create(Some(path))?;
            }
        }
        outputs.extend(outputs.is_empty().then_some((None, self.format.unwrap_or(Format::Text))));
        Ok(outputs)
    }

    fn read(&self, name: String, inputs: Inputs, console: &mut Console) -> Result<Collection> {
        self.output.iter().try_for_each(|path| inputs.refuse_output(path))?;
        let records = inputs.records().map(|record| Ok(record?));
        Collection::read(name, records, title, &mut |cause| console.left_out(cause))
    }
}

/// What to call a collection. The results are made to be shared, so folders are left out.
fn name(files: &[PathBuf], condition: Option<&str>) -> String {
    let one = |file: &PathBuf| match &*file.to_string_lossy() {
        "-" => "standard input".to_owned(),
        path => file_name(path).to_owned(),
    };
    let name = match files {
        [] => "standard input".into(),
        [first, _, _, _, ..] => format!("{} and {} more", one(first), files.len() - 1),
        _ => files.iter().map(one).collect::<Vec<_>>().join(", "),
    };
    name + &condition.map(|condition| format!(" where {condition}")).unwrap_or_default()
}

pub(super) fn run(args: Args) -> Result<()> {
    let is_misplaced = args.kind == Kind::Frame && args.max_guardians.is_some();
    ensure!(!is_misplaced, Usage("--max-guardians goes with --kind impossible".into()));
    let (outputs, mut console) = (args.outputs()?, Console::default());
    let (inputs, against_where) = (args.input.open()?, args.against_where.as_deref());
    let others = (!args.against.is_empty()).then(|| args.input.open_others(&args.against, against_where));
    let others = others.transpose()?;
    let collection = args.read(name(&args.input.files, args.input.rows.as_deref()), inputs, &mut console)?;
    let collection = collection.sample(args.sample, args.seed);
    let against = others.map(|others| args.read(name(&args.against, against_where), others, &mut console));
    let against = against.transpose()?.map(|against| against.sample(args.against_sample, args.seed));
    let max_guardians = args.max_guardians.unwrap_or(8);
    let mine = Mine {
        search: Search { kind: args.kind, digits: args.digits.clone(), max_guardians, seed: args.seed },
        top: args.top,
        threads: args.threads.get(),
        output: args.output.iter().find(|path| is_file(path)).cloned(),
        resume: args.resume,
        checkpoint: args.checkpoint,
    };
    if mine.output.is_some() {
        ON_INTERRUPT.get_or_init(|| "interrupted; add --resume to go on from the last save");
    }
    let (mined, journal) = mine.run(collection, against, &mut console)?;
    drop(console);
    for &(path, format) in &outputs {
        write(path, &shown(&mined, format)?)?;
    }
    journal.discard();
    if outputs.iter().all(|(path, _)| path.is_some_and(is_file)) {
        write(None, &render::summary(&mined))?;
    }
    Ok(())
}

fn write(path: Option<&Path>, text: &str) -> Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(text.as_bytes())?;
    output.finish()
}

fn shown(mined: &Mined, format: Format) -> Result<String> {
    Ok(match format {
        Format::Text => render::text(mined),
        Format::Json => serde_json::to_string(mined)? + "\n",
        Format::Toml => render::pattern_file(mined),
        Format::Post => render::post(mined),
        Format::Html => render::page(mined)?,
        Format::Svg => render::sheet(mined),
    })
}
