//! `trawl search`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_engine::catalogue::Extra;
use trawl_jobs::Sql;
use trawl_jobs::search::{self, ADD, RANDOM, REMOVE, Request, duration};
use trawl_work::Observer;

use super::arguments::{InputArgs, PatternArgs, ThreadArgs, count, extra};
use super::format::ForceArg;
use super::lists::SubtractArgs;

/// Hunt for new puzzles by changing a few clues of known ones
///
/// This is the forum's {-n+m} search. From each seed it removes n clues and adds m, in every way. A
/// result is a find if it has one solution, meets --where, and is not a puzzle already seen in
/// disguise.
///
/// With --maximize it climbs: it picks its own moves, and always searches around the best puzzles
/// so far, also those that fail --where. Its puzzles are minimal, unless it must --keep-cells, and
/// those that are equal after singles count as one. Write them to a table to get their scores, and
/// `trawl report` draws the climb.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES, mut_arg("files", |files| files.value_name("SEEDS")))]
#[command(mut_arg("rows", |rows| rows.long("seeds-where")))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The SQL condition that a find must meet. It may name any column that `scan` works out. @FILE reads it from a file
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<Sql>,

    /// Climb towards the highest value of this SQL expression, such as own_er, which is our Sudoku Explainer
    /// rating. Without --where, a find is a puzzle that gets in among the 100 best so far
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    maximize: Option<Sql>,

    /// Start from this many random puzzles. Then no seeds need be named, and standard input is not read
    #[arg(long, value_name = "N", value_parser = count(RANDOM))]
    random: Option<usize>,

    /// Another number gives other random puzzles, and another climb [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Keep the clues in their cells and change only digits, as in the forum's Patterns Game
    #[arg(long)]
    keep_cells: bool,

    #[command(flatten)]
    patterns: PatternArgs,

    /// How many clues to remove, if the search does not climb [default: 1]
    #[arg(long, value_name = "N", value_parser = count(REMOVE))]
    remove: Option<usize>,

    /// How many clues to add [default: 1, or with --keep-cells as many as are removed]
    #[arg(long, value_name = "M", value_parser = count(ADD))]
    add: Option<usize>,

    /// Search around the finds too, after the seeds
    #[arg(long)]
    feed_back: bool,

    /// Spread the finds over the seeds: take at most this many from each seed, and from each find that is fed back
    #[arg(long, value_name = "N")]
    per_parent: Option<NonZeroUsize>,

    #[command(flatten)]
    subtract: SubtractArgs,

    /// Stop at this many finds, and fail if there are fewer
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    /// Stop after this long: 90s, 10m, 2h or 7d
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    time: Duration,

    /// Write the finds to this file as they come, and the state to FILE.search. A name that ends in
    /// .parquet gets a table: each find with its parent, its flags, the columns of --where and any score
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,

    /// Add these columns to a table of finds. The columns that --where and --maximize name are always added
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true, value_parser = extra())]
    with: Vec<Extra>,

    /// Go on with the finds in FILE even if --subtract now has some of them. Otherwise the same command goes on by itself
    #[arg(long, requires = "output")]
    resume: bool,

    #[command(flatten)]
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl search --random 1000 --maximize own_er -o finds.parquet
  trawl search seeds.txt --maximize own_er --where 'own_er >= 11' --time 2h -o finds.parquet
  trawl search seed.txt --keep-cells --maximize own_ed --where minimal -o game.parquet
  trawl search seeds.txt --where 'double_exocet AND te_depth = 2' --feed-back -o finds.txt
  trawl search seeds.txt --where 'sk_loop AND minimal' --remove 2 --add 2 --time 2h -o finds.txt
  trawl search seeds.txt --where 'bxb >= 7' --per-parent 2 --feed-back -o finds.parquet
  trawl search seeds.txt --where 'te_depth >= 3' --subtract known.txt --count 100";

pub(super) fn run(args: Args, control: &Control, observer: &Observer) -> Result<()> {
    let request = Request {
        subtract: args.subtract.get(&args.input),
        seeds: if args.random.is_some() { args.input.named() } else { args.input.get()? },
        random: args.random,
        seed: args.seed,
        condition: args.condition,
        maximize: args.maximize,
        patterns: args.patterns.get(),
        remove: args.remove,
        add: args.add,
        keep_cells: args.keep_cells,
        feed_back: args.feed_back,
        per_parent: args.per_parent,
        count: args.count,
        time: args.time,
        output: args.force.to(args.output),
        with: args.with,
        resume: args.resume,
        threads: args.threads.count,
    };
    let outcome = search::run(&request, control, observer)?;
    ensure!(!outcome.is_short, outcome.words);
    observer.note(outcome.words);
    Ok(())
}
