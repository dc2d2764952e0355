//! `trawl query`

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;
use trawl_analysis::sheet::Format;
use trawl_analysis::{Query, Tables, Target};
use trawl_store::table::Kind;

use super::Usage;
use super::format::{chosen, endings};
use super::progress::say;
use super::tables::{self, AttachArgs};

/// Ask a question in SQL
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "trawl query [OPTIONS] <TABLE>... <SQL>")]
pub(super) struct Args {
    /// Tables made by `trawl scan`, and then the query, which calls them `puzzles`. @FILE reads the query from a file
    #[arg(value_name = "TABLE... SQL", required = true)]
    arguments: Vec<PathBuf>,

    /// A table made by `trawl scan --findings`. The query calls it `findings`, and can join it on `source` and `line`
    #[arg(long, value_name = "TABLE")]
    findings: Vec<PathBuf>,

    #[command(flatten)]
    attach: AttachArgs,

    /// The form of the result [default: text, unless -o ends in .csv, .json, .md or .parquet]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
The SQL is DuckDB's: a query gets the answer that DuckDB gives, or a refusal that says why.

Examples:
  trawl query hardest.parquet \"SELECT clues, count(*) AS n FROM puzzles WHERE exocet GROUP BY clues ORDER BY clues\"
  trawl query hardest.parquet \"SELECT * FROM puzzles WHERE er = 11.9\" -o top.parquet
  trawl query hardest.parquet --findings findings.parquet \\
    \"SELECT er, pattern, size FROM puzzles JOIN findings USING (source, line) WHERE pure\"";

pub(super) fn run(args: Args) -> Result<()> {
    // As two arguments of clap's, no option could stand between them.
    let Some((sql, paths @ [_, ..])) = args.arguments.split_last() else {
        return Err(Usage("name a table, and then the query in quotes".into()).into());
    };
    let sql = super::arguments::sql(&sql.to_string_lossy()).map_err(Usage)?;
    let puzzles = args.attach.open(paths)?;
    let findings = Tables::open(&args.findings, Kind::Findings, say)?;
    let query = Query::new(&sql, &puzzles, (!args.findings.is_empty()).then_some(&findings))?;
    let file = args.output.as_deref().filter(|&path| path != "-");
    file.iter().try_for_each(|path| findings.refuse_output(path))?;
    let mut output = tables::output(&puzzles, file)?;
    let as_rows = endings().into_iter().map(|(ending, format)| (ending, Target::Rows(format)));
    let endings: Vec<_> = as_rows.chain([("parquet", Target::Parquet)]).collect();
    let target = chosen(args.format.map(Target::Rows), file, &endings)?;
    let rows = query.write(target.unwrap_or(Target::Rows(Format::Text)), &mut output)?;
    output.finish()?;
    match (file, rows) {
        (Some(path), 1) => say(&format!("{}: 1 row", path.display())),
        (Some(path), _) => say(&format!("{}: {} rows", path.display(), HumanCount(rows))),
        (None, 0) => say("no row matches"),
        (None, _) => {}
    }
    Ok(())
}
