//! The command line. A subcommand is a variant below, and a file that turns its arguments into a
//! request and prints the outcome.

mod arguments;
mod canonical;
#[cfg(feature = "analysis")]
mod compare;
mod console;
mod dedupe;
mod expand;
#[cfg(feature = "analysis")]
mod export;
mod floors;
mod format;
mod generate;
mod ladder;
mod level;
mod lists;
mod manual;
mod mine;
mod minimals;
mod overview;
mod patterns;
mod print;
#[cfg(feature = "analysis")]
mod query;
mod rate;
#[cfg(feature = "analysis")]
mod report;
mod scan;
#[cfg(feature = "analysis")]
mod search;
mod show;
mod signals;
mod solve;
#[cfg(feature = "analysis")]
mod stats;
#[cfg(feature = "analysis")]
mod tables;
mod verify;
mod wildcards;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::sync::Arc;

use clap::{CommandFactory, Parser, Subcommand};
use trawl_engine::Control;
use trawl_store::output::is_closed_pipe;
use trawl_work::{Observe, Observer, Usage, parallel};

use self::console::Console;

/// Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles, by the million.
#[derive(Parser)]
#[command(name = "trawl", bin_name = "trawl", version, after_help = AFTER_HELP)]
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

`trawl help scan` explains one subcommand. To learn by example, read docs/guide.md in the archive or
the source.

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
    fn run(self, control: &Control, observer: &Observer) -> anyhow::Result<()> {
        match self {
            Self::Scan(args) => scan::run(args, control, observer),
            Self::Show(args) => show::run(args, control, observer),
            Self::Floors(args) => floors::run(args, control, observer),
            Self::Patterns(args) => patterns::run(args, observer),
            Self::Mine(args) => mine::run(args, control, observer),
            Self::Solve(args) => solve::run(args, control, observer),
            Self::Rate(args) => rate::run(args, control, observer),
            Self::Verify(args) => verify::run(args, control, observer),
            #[cfg(feature = "analysis")]
            Self::Stats(args) => stats::run(args, observer),
            #[cfg(feature = "analysis")]
            Self::Compare(args) => compare::run(args, observer),
            #[cfg(feature = "analysis")]
            Self::Report(args) => report::run(args, observer),
            #[cfg(feature = "analysis")]
            Self::Query(args) => query::run(args, observer),
            #[cfg(feature = "analysis")]
            Self::Export(args) => export::run(args, observer),
            Self::Print(args) => print::run(args, observer),
            Self::Canonical(args) => canonical::run(args, control, observer),
            Self::Dedupe(args) => dedupe::run(args, control, observer),
            Self::Expand(args) => expand::run(args, control, observer),
            Self::Minimals(args) => minimals::run(args, control, observer),
            Self::Generate(args) => generate::run(args, control, observer),
            #[cfg(feature = "analysis")]
            Self::Search(args) => search::run(args, control, observer),
            Self::Completions(args) => manual::completions(&args, Cli::command()),
            Self::Man(args) => manual::man(&args, Cli::command()),
        }
    }
}

/// Runs the program, whose name is the first argument, and gives its exit status. It takes over the
/// process's signals, and may end the process itself.
pub fn main(arguments: Vec<OsString>) -> u8 {
    #[cfg(windows)]
    if windows::has_explained(&arguments) {
        return 2;
    }
    let (command, console) = (Cli::parse_from(arguments).command, Arc::new(Console::default()));
    signals::catch(console.clone());
    let observer: Observer = console.clone();
    // Windows gives the first thread a stack of only 1 MiB.
    let runner = std::thread::Builder::new().stack_size(parallel::STACK);
    let runner = runner.spawn(move || command.run(&Control::default(), &observer));
    let outcome = runner.map(|runner| runner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    match outcome.unwrap_or_else(|error| Err(error.into())) {
        Ok(()) => 0,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            console.note(format!("error: {error:#}").into());
            if error.is::<Usage>() { 2 } else { 1 }
        }
    }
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
