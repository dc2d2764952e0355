//! `trawl query`

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;
use trawl_jobs::Sql;
use trawl_jobs::query::{self, Request};
use trawl_store::output::Destination;
use trawl_work::{Observer, usage};

use super::format::{ForceArg, FormatArg, formats};
use super::tables::{AttachArgs, FORMATS};
use super::wildcards;

/// Ask a question in SQL
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "trawl query [OPTIONS] <TABLE>... <SQL>")]
#[command(mut_arg("format", |arg| formats(FORMATS)(arg).help(FORMAT)))]
pub(super) struct Args {
    /// Tables made by `trawl scan`, and then the query, which calls them `puzzles`. @FILE reads the query from a file
    #[arg(value_name = "TABLE|SQL", required = true)]
    arguments: Vec<PathBuf>,

    /// A table made by `trawl scan --findings`. The query calls it `findings`, and can join it on `source` and `line`
    #[arg(long, value_name = "TABLE")]
    findings: Vec<PathBuf>,

    #[command(flatten)]
    attach: AttachArgs,

    #[command(flatten)]
    format: FormatArg,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: ForceArg,
}

const FORMAT: &str = "The form of the result [default: text, unless -o ends in .csv, .json, .md or .parquet]";

const EXAMPLES: &str = "\
The SQL is DuckDB's: a query gets the answer that DuckDB gives, or a refusal that says why.

Examples:
  trawl query hardest.parquet \"SELECT clues, count(*) AS n FROM puzzles WHERE exocet GROUP BY clues ORDER BY clues\"
  trawl query hardest.parquet \"SELECT * FROM puzzles WHERE er = 11.9\" -o top.parquet
  trawl query hardest.parquet --findings findings.parquet \\
    \"SELECT er, pattern, size FROM puzzles JOIN findings USING (source, line) WHERE pure\"";

pub(super) fn run(args: Args, observer: &Observer) -> Result<()> {
    // As two arguments of clap's, no option could stand between them.
    let Some((sql, paths @ [_, ..])) = args.arguments.split_last() else {
        return Err(usage("name a table, and then the query in quotes"));
    };
    let sql = sql.to_string_lossy().parse::<Sql>().map_err(usage)?;
    let output = Destination { format: args.format.format, ..args.force.to(args.output) };
    let about = args.attach.about(paths.into(), None);
    let request = Request { about, findings: wildcards::expand(args.findings), sql, output };
    let note = match (query::run(&request, observer)?, request.output.place.path()) {
        (1, Some(path)) => format!("{}: 1 row", path.display()),
        (rows, Some(path)) => format!("{}: {} rows", path.display(), HumanCount(rows)),
        (0, None) => "no row matches".into(),
        (_, None) => return Ok(()),
    };
    observer.note(note.into());
    Ok(())
}
