//! The command line. A subcommand is one file here, with `Args` and `run`, and a variant below.

mod arguments;
mod canonical;
mod canonical_forms;
#[cfg(feature = "analysis")]
mod compare;
mod dedupe;
mod drawing;
mod expand;
#[cfg(feature = "analysis")]
mod export;
mod failures;
mod floors;
mod format;
mod generate;
mod in_turn;
mod ladder;
mod lists;
mod manual;
mod mine;
mod minimals;
mod output;
mod overview;
mod partial;
mod patterns;
mod print;
mod progress;
#[cfg(feature = "analysis")]
mod query;
mod rate;
mod rated_lines;
#[cfg(feature = "analysis")]
mod report;
mod scan;
#[cfg(feature = "analysis")]
mod search;
mod show;
mod signals;
mod solve;
mod solve_braids;
#[cfg(feature = "analysis")]
mod stats;
mod subject;
#[cfg(feature = "analysis")]
mod tables;
mod verify;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use trawl_work::usage::Usage;

/// Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles, by the million.
#[derive(Parser)]
#[command(name = "trawl", version, after_help = AFTER_HELP)]
#[command(help_template = overview::template(&Command::augment_subcommands(clap::Command::new("trawl"))))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  trawl scan puzzles.txt -o puzzles.parquet
  trawl stats puzzles.parquet
  trawl show puzzles.parquet --where sk_loop -o loops.html

`trawl help scan` explains one subcommand. To learn by example, read docs/guide.md.

Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted, 143 terminated.";

#[derive(Subcommand)]
enum Command {
    Scan(scan::Args),
    Show(show::Args),
    Floors(floors::Args),
    Patterns(patterns::Args),
    Mine(mine::Args),
    Solve(solve::Args),
    Rate(rate::Args),
    Verify(verify::Args),
    #[cfg(feature = "analysis")]
    Stats(stats::Args),
    #[cfg(feature = "analysis")]
    Compare(compare::Args),
    #[cfg(feature = "analysis")]
    Report(report::Args),
    #[cfg(feature = "analysis")]
    Query(query::Args),
    #[cfg(feature = "analysis")]
    Export(export::Args),
    Print(print::Args),
    Canonical(canonical::Args),
    Dedupe(dedupe::Args),
    Expand(expand::Args),
    Minimals(minimals::Args),
    Generate(generate::Args),
    #[cfg(feature = "analysis")]
    Search(search::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Scan(args) => scan::run(args),
            Self::Show(args) => show::run(args),
            Self::Floors(args) => floors::run(args),
            Self::Patterns(args) => patterns::run(args),
            Self::Mine(args) => mine::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Rate(args) => rate::run(args),
            Self::Verify(args) => verify::run(args),
            #[cfg(feature = "analysis")]
            Self::Stats(args) => stats::run(args),
            #[cfg(feature = "analysis")]
            Self::Compare(args) => compare::run(args),
            #[cfg(feature = "analysis")]
            Self::Report(args) => report::run(args),
            #[cfg(feature = "analysis")]
            Self::Query(args) => query::run(args),
            #[cfg(feature = "analysis")]
            Self::Export(args) => export::run(args),
            Self::Print(args) => print::run(args),
            Self::Canonical(args) => canonical::run(args),
            Self::Dedupe(args) => dedupe::run(args),
            Self::Expand(args) => expand::run(args),
            Self::Minimals(args) => minimals::run(args),
            Self::Generate(args) => generate::run(args),
            #[cfg(feature = "analysis")]
            Self::Search(args) => search::run(args),
            Self::Completions(args) => manual::completions(&args, Cli::command()),
            Self::Man(args) => manual::man(&args, Cli::command()),
        }
    }
}

/// Runs the program.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    signals::catch();
    // Windows gives the first thread a stack of only 1 MiB.
    let runner = std::thread::Builder::new().stack_size(trawl_work::parallel::STACK).spawn(|| command.run());
    let outcome = runner.map(|runner| runner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    match outcome.unwrap_or_else(|error| Err(error.into())) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads our output, `head` perhaps, has had enough.
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            progress::say(&format!("error: {error:#}"));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

/// Runs a subcommand for a [caller](trawl_engine::caller), whose signals and whose process are left alone.
pub(crate) fn run(arguments: Vec<OsString>) -> anyhow::Result<()> {
    let cli = Cli::try_parse_from(["trawl".into()].into_iter().chain(arguments)).map_err(|error| {
        // Below the cause stands advice for a shell.
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        Usage(cause.lines().map(str::trim).collect::<Vec<_>>().join(" "))
    })?;
    cli.command.run()
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let json = || error.downcast_ref::<serde_json::Error>()?.io_error_kind();
    error.downcast_ref().map(io::Error::kind).or_else(json) == Some(io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subcommand_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands_mut() {
            let example = format!("trawl {} ", command.get_name());
            let help = command.render_long_help().to_string();
            assert!(help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&example)), "{help}");
        }
    }
}
