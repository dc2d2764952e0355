//! `trawl canonical`

use std::io::Write;

use anyhow::Result;
use indicatif::HumanCount;

use super::canonical_forms::Common;
use super::progress::say;

/// Print each puzzle's minlex: the least string among its morphs, which all of them share
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    common: Common,
}

const EXAMPLES: &str = "\
Examples:
  trawl canonical puzzles.txt
  trawl canonical puzzles.txt --expanded -o expanded.txt";

pub(super) fn run(Args { common }: Args) -> Result<()> {
    let (inputs, mut output) = common.open(None)?;
    let (mut bad, progress) = (common.bad_lines(), common.progress());
    common.form().each(inputs, common.threads.get(), |record, form| {
        progress.iter().for_each(|progress| progress.advance(1));
        match form {
            Ok(form) => output.write_all(&form.to_bytes())?,
            // An empty line keeps the output in step with the input.
            Err(cause) => bad.add(&record, &cause)?,
        }
        Ok(writeln!(output)?)
    })?;
    if bad.count > 0 {
        say(&format!("lines left empty: {}", HumanCount(bad.count)));
    }
    output.finish()
}
