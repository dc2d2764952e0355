//! `trawl dedupe`

use std::io::Write;

use anyhow::Result;
use indicatif::HumanCount;
use trawl_engine::grid::PuzzleSet;

use super::canonical_forms::{FormArgs, SubtractArgs, forms};
use super::lists::ListArgs;
use super::progress::say;

/// Drop the puzzles that are morphs of earlier ones
///
/// A morph of a puzzle is the same puzzle in disguise, with its digits relabelled and its rows and
/// columns reordered or transposed. The lines that are kept are printed as they were written.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    form: FormArgs,

    #[command(flatten)]
    subtract: SubtractArgs,
}

const EXAMPLES: &str = "\
Examples:
  trawl dedupe old.txt new.txt -o all.txt
  trawl dedupe finds.txt --subtract ph_2010.zip
  trawl dedupe puzzles.txt --expanded";

pub(super) fn run(Args { list, form, subtract }: Args) -> Result<()> {
    let known = subtract.open(&list.input)?;
    let (inputs, mut output) = list.open(Some(&known))?;
    let known = forms(known, form.get(), &list.threads, &mut list.bad_lines())?;

    let (mut bad, progress) = (list.bad_lines(), list.progress());
    let (mut seen, mut header) = (PuzzleSet::default(), None);
    let (mut kept, mut repeated, mut subtracted) = (0, 0, 0);
    form.get().each(inputs, list.threads.get(), |record, form| {
        progress.iter().for_each(|progress| progress.advance(1));
        match form {
            Ok(form) if known.contains(&form) => {
                subtracted += 1;
                return Ok(());
            }
            Ok(form) if !seen.insert(&form) => {
                repeated += 1;
                return Ok(());
            }
            Ok(_) => kept += 1,
            // It is no morph of anything, and dropping it would lose it.
            Err(cause) => bad.add(&record, &cause)?,
        }
        if let Some(line) = record.header.as_ref().filter(|_| record.header != header) {
            writeln!(output, "{line}")?;
            header.clone_from(&record.header);
        }
        let is_grid = record.header.is_none() && record.text.contains('\n');
        Ok(writeln!(output, "{}{}", record.text, if is_grid { "\n" } else { "" })?)
    })?;
    drop(progress);
    output.finish()?;
    let mut summary = format!("{} kept, {} repeated", HumanCount(kept), HumanCount(repeated));
    for (count, what) in [(subtracted, "known"), (bad.count, "passed on unchecked")] {
        if count > 0 {
            summary += &format!(", {} {what}", HumanCount(count));
        }
    }
    say(&summary);
    Ok(())
}
