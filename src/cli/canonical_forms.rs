//! Reading puzzles with their canonical forms, for `canonical`, `dedupe` and `search`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::{InputArgs, ThreadArgs};
use super::output::Output;
use super::progress::{MESSAGES, Progress, say};
use crate::dedupe::{Canonical, PuzzleSet};
use crate::input::{Inputs, Record};
use crate::output::{LIST_ENDINGS, check_ending};

/// What `canonical` and `dedupe` both take.
#[derive(clap::Args)]
pub(super) struct Common {
    #[command(flatten)]
    pub input: InputArgs,

    /// Write to this file rather than to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Place singles first, so that close relatives have the same form
    #[arg(long)]
    expanded: bool,

    /// Fail at the first line that is not a puzzle
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub threads: ThreadArgs,
}

impl Common {
    pub fn form(&self) -> Canonical {
        if self.expanded { Canonical::Expanded } else { Canonical::Minlex }
    }

    /// Opens the puzzles and the output, which may be neither one of them nor one of `others`.
    pub fn open(&self, others: Option<&Inputs>) -> Result<(Inputs, Output)> {
        let inputs = self.input.open()?;
        if let Some(path) = &self.output {
            others.into_iter().chain([&inputs]).try_for_each(|inputs| inputs.refuse_output(path))?;
            check_ending(path, LIST_ENDINGS)?;
        }
        Ok((inputs, Output::create(self.output.as_deref())?))
    }

    pub fn bad_lines(&self) -> BadLines {
        BadLines { strict: self.strict, count: 0 }
    }

    pub fn progress(&self) -> Option<Progress> {
        Progress::beside(self.output.as_deref(), None)
    }
}

/// Names the lines that cannot be used.
#[derive(Default)]
pub(super) struct BadLines {
    strict: bool,
    pub count: u64,
}

impl BadLines {
    pub fn add(&mut self, record: &Record, cause: &str) -> Result<()> {
        if self.strict {
            bail!("{}: {cause} (--strict)", record.place());
        }
        self.count += 1;
        if self.count <= MESSAGES {
            say(&format!("{}: {cause}", record.place()));
        } else if self.count == MESSAGES + 1 {
            say("further bad lines are not named");
        }
        Ok(())
    }
}

/// Collections whose puzzles are not wanted.
#[derive(clap::Args)]
pub(super) struct SubtractArgs {
    /// Leave out the morphs of the puzzles in this file or folder; may be given several times
    #[arg(long, value_name = "KNOWN")]
    subtract: Vec<PathBuf>,
}

impl SubtractArgs {
    pub fn open(&self, beside: &InputArgs) -> Result<Inputs> {
        let is_piped = |files: &[PathBuf]| files.iter().any(|file| file == "-");
        if is_piped(&self.subtract) && (beside.files.is_empty() || is_piped(&beside.files)) {
            bail!(super::Usage("standard input cannot bring both the puzzles and --subtract".into()));
        }
        Ok(Inputs::list(&self.subtract, true)?.mmap(!beside.no_mmap).on_note(say))
    }
}

/// The forms of all the puzzles of `inputs`.
pub(super) fn forms(
    inputs: Inputs,
    form: Canonical,
    threads: &ThreadArgs,
    bad: &mut BadLines,
) -> Result<PuzzleSet> {
    let mut forms = PuzzleSet::default();
    let progress = Progress::new(0, None);
    form.each(inputs, threads.get(), |record, form| {
        progress.advance(1);
        form.map_or_else(
            |cause| bad.add(&record, &cause),
            |form| {
                forms.insert(&form);
                Ok(())
            },
        )
    })?;
    Ok(forms)
}
