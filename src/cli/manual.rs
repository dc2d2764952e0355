//! `trawl completions` and `trawl man`, both made from the definition of the command line.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use trawl_store::output::Draft;

/// Print a script with which a shell completes trawl's subcommands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trawl completions bash > ~/.local/share/bash-completion/completions/trawl"
)]
pub(super) struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each subcommand too
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  trawl man | man -l -\n  trawl man --dir ~/.local/share/man/man1")]
pub(super) struct ManArgs {
    /// Write trawl.1, trawl-scan.1 and the rest into this folder
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs, mut command: Command) -> Result<()> {
    // clap_complete panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "trawl", &mut script);
    let mut output = Draft::standard();
    output.write_all(&script)?;
    output.finish()
}

pub(super) fn man(args: &ManArgs, command: Command) -> Result<()> {
    if let Some(folder) = &args.dir {
        let written =
            std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
        return written.with_context(|| format!("cannot write to {}", folder.display()));
    }
    let mut output = Draft::standard();
    clap_mangen::Man::new(command).render(&mut output)?;
    output.finish()
}
