//! `trawl completions` and `trawl man`, both made from the definition of the command line.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;
use clap_mangen::Man;
use trawl_store::output::{Destination, Format, Output};

use super::format::ForceArg;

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

    #[command(flatten)]
    force: ForceArg,
}

pub(super) fn completions(args: &CompletionsArgs, mut command: Command) -> Result<()> {
    // clap_complete panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "trawl", &mut script);
    output(&Destination::default())?.write(script)
}

pub(super) fn man(args: &ManArgs, command: Command) -> Result<()> {
    let Some(folder) = &args.dir else {
        return output(&Destination::default())?.fill(|draft| Ok(Man::new(command).render(draft)?));
    };
    std::fs::create_dir_all(folder).with_context(|| format!("cannot write to {}", folder.display()))?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    command.get_subcommands().chain([&command]).cloned().map(Man::new).try_for_each(|page| {
        output(&args.force.to(Some(folder.join(page.get_filename()))))?.fill(|draft| Ok(page.render(draft)?))
    })
}

fn output(to: &Destination) -> Result<Output> {
    Output::new(to, &[Format::Text], &[])
}
