//! Dropping the puzzles that are morphs of earlier ones, or of known ones.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_engine::grid::PuzzleSet;
use trawl_store::input::{END_OF_HEADER, Input, Inputs, without_formulas};
use trawl_work::{Observer, message, usage};

use crate::lists::Unusable;
use crate::workers::Workers;
use crate::{Canonical, List, Puzzles};

pub struct Request {
    pub list: List,
    pub form: Canonical,
    /// Their morphs are left out.
    pub subtract: Puzzles,
}

/// What became of the lines.
#[derive(Default)]
pub struct Outcome {
    pub kept: u64,
    pub repeated: u64,
    pub known: u64,
    /// Those that have no form, and so were kept too.
    pub unchecked: u64,
}

/// Opens the puzzles that are to be left out of `puzzles`.
pub(crate) fn open_known(
    subtract: &Puzzles,
    puzzles: &Puzzles,
    outputs: &[&Path],
    observer: &Observer,
) -> Result<Inputs> {
    let is_piped = |puzzles: &Puzzles| puzzles.inputs.iter().any(Input::is_standard);
    ensure!(
        !is_piped(subtract) || !is_piped(puzzles),
        usage(message!("standard input cannot bring both the puzzles and ", [subtract]))
    );
    subtract.open_without(outputs, observer)
}

pub fn run(
    Request { list, form, subtract }: &Request,
    control: &Control,
    observer: &Observer,
) -> Result<Outcome> {
    let workers = Workers::new(list.threads, control)?;
    let known = open_known(&subtract.strict(list.strict), &list.puzzles, &[], observer)?;
    let (inputs, output) = list.open(&known.paths(), observer)?;
    let (is_sheet, mut output) = (output.is_sheet(), output.begin()?);
    let known = form.all(known, workers, &mut Unusable::new(list.strict, observer), observer)?;

    let (mut bad, progress) = (Unusable::new(list.strict, observer), list.progress(observer));
    let (mut seen, mut header, mut outcome) = (PuzzleSet::default(), None, Outcome::default());
    let mut is_at_top = true;
    form.each(inputs, workers, &mut |record, form| {
        progress.advance(1);
        match form {
            Ok(form) if known.contains(&form) => {
                outcome.known += 1;
                return Ok(());
            }
            Ok(form) if !seen.insert(&form) => {
                outcome.repeated += 1;
                return Ok(());
            }
            Ok(_) => outcome.kept += 1,
            // It is no morph of anything, and dropping it would lose it.
            Err(cause) => bad.add(&record, &cause)?,
        }
        let mut write = |line: &str| match is_sheet {
            true => writeln!(output, "{}", without_formulas(line, record.header.as_deref())),
            false => writeln!(output, "{line}"),
        };
        if record.header != header {
            // The lines of one file must not be read under the header of another.
            (!is_at_top)
                .then_some(END_OF_HEADER)
                .into_iter()
                .chain(record.header.as_deref())
                .try_for_each(&mut write)?;
            header.clone_from(&record.header);
        }
        is_at_top = false;
        let is_grid = record.header.is_none() && record.text.contains('\n');
        Ok(if is_grid { record.text.lines().chain([""]).try_for_each(write) } else { write(&record.text) }?)
    })?;
    output.finish()?;
    Ok(Outcome { unchecked: bad.count(), ..outcome })
}
