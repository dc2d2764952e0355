//! Dropping the puzzles that repeat earlier ones, or known ones.

mod dropped;
mod held;
mod kept;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_engine::kin::Likeness;
use trawl_store::input::{Input, Inputs};
use trawl_store::output::{Destination, Format, Output, Place, is_same_target, unless_closed_pipe};
use trawl_work::{Observer, message, usage};

use self::held::HeldList;
use self::kept::KeptLines;
use crate::forms::each;
use crate::lists::Unusable;
use crate::workers::Workers;
use crate::{Canonical, List, Puzzles};

pub struct Request {
    pub list: List,
    pub form: Canonical,
    /// Whether all of a kin group are repeats, whatever the form.
    pub kin: bool,
    /// Their repeats are left out.
    pub subtract: Puzzles,
    /// Where to say what each dropped line repeats. On standard output it takes the place of the kept lines.
    pub dropped: Option<Place>,
}

/// What became of the lines.
#[derive(Default)]
pub struct Outcome {
    pub kept: u64,
    pub repeated: u64,
    pub known: u64,
    /// Those that have no form, and so were kept too.
    pub unchecked: u64,
    /// If the request has `kin` or `dropped`.
    held: Option<HeldList>,
}

/// A line that was kept.
pub struct Kept<'a> {
    pub source: &'a str,
    pub line: u64,
    /// None if it was passed on unchecked, or has no clue.
    pub puzzle: Option<&'a Puzzle>,
    /// As it was written.
    pub text: &'a str,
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

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<Outcome> {
    let Request { list, subtract, .. } = request;
    let workers = Workers::new(list.threads, control)?;
    let known = open_known(&subtract.strict(list.strict), &list.puzzles, &[], observer)?;
    let (inputs, output) = list.open(&known.paths(), observer)?;
    if !request.kin && request.dropped.is_none() {
        return request.stream([inputs, known], &output, workers, observer);
    }
    let dropped = request.open_dropped(&[inputs.paths(), known.paths()].concat())?;
    let likeness = match request.form {
        _ if request.kin => Likeness::Kin,
        Canonical::Minlex => Likeness::Morphs,
        Canonical::Expanded => Likeness::AfterSingles,
    };
    let held = HeldList::read([inputs, known], likeness, list.strict, workers, observer)?;
    let outcome = Outcome::of(&held);
    let write_kept = || {
        let mut kept = KeptLines::begin(&output)?;
        for (_, line) in held.kept() {
            kept.write(&line.text, &line.header)?;
        }
        kept.finish()
    };
    if !output.is_standard() || !dropped.as_ref().is_some_and(Output::is_standard) {
        // A reader that has had enough of one output does not cost the other.
        unless_closed_pipe(write_kept())?;
    } else if outcome.kept + outcome.unchecked > 0 {
        observer.note("only the dropped lines are printed; -o FILE saves those that are kept".into());
    }
    dropped.iter().try_for_each(|output| dropped::write(&held, output))?;
    Ok(Outcome { held: Some(held), ..outcome })
}

impl Request {
    fn open_dropped(&self, reads: &[PathBuf]) -> Result<Option<Output>> {
        let Some(place) = self.dropped.clone() else { return Ok(None) };
        if let Some((own, other)) = place.file().zip(self.list.output.place.file()) {
            ensure!(
                !is_same_target(own, other),
                usage(format!("{}: the kept lines and the dropped ones need a file each", own.display()))
            );
        }
        let to = Destination { place, format: None, force: self.list.output.force };
        Output::new(&to, &[Format::List], reads).map(Some)
    }

    /// Writes each line as soon as it is read, and holds nothing but the forms.
    fn stream(
        &self,
        [inputs, known]: [Inputs; 2],
        output: &Output,
        workers: Workers<'_>,
        observer: &Observer,
    ) -> Result<Outcome> {
        let (Self { list, form, .. }, mut kept) = (self, KeptLines::begin(output)?);
        let known = form.all(known, workers, &mut Unusable::new(list.strict, observer), observer)?;
        let (mut bad, progress) = (Unusable::new(list.strict, observer), list.progress(observer));
        let (mut seen, mut outcome) = (PuzzleSet::default(), Outcome::default());
        each(inputs, workers, &|record| form.of(record), &mut |record, form| {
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
            kept.write(&record.text, &record.header)
        })?;
        kept.finish()?;
        Ok(Outcome { unchecked: bad.count(), ..outcome })
    }
}

impl Outcome {
    fn of(list: &HeldList) -> Self {
        let repeats = || list.repeats.of.iter().flatten();
        let known = repeats().filter(|repeat| list.is_known(repeat.original)).count() as u64;
        let (dropped, unchecked) = (repeats().count() as u64, list.unchecked);
        Self {
            kept: list.lines.len() as u64 - dropped - unchecked,
            repeated: dropped - known,
            known,
            unchecked,
            held: None,
        }
    }

    /// Empty unless the request has `kin` or `dropped`, for otherwise no line is held.
    pub fn kept_lines(&self) -> impl Iterator<Item = Kept<'_>> {
        self.held.iter().flat_map(|list| {
            list.kept().map(|(row, own)| {
                let (source, line) = list.places.of(row);
                let puzzle = Some(&list.repeats.puzzles[row]).filter(|&puzzle| *puzzle != Puzzle::EMPTY);
                Kept { source, line, puzzle, text: &own.text }
            })
        })
    }

    /// The table of `dropped`: the names of its columns, and then its rows.
    pub fn dropped_lines(&self) -> impl Iterator<Item = Vec<String>> {
        let names = dropped::COLUMNS.split(' ').map(Into::into).collect();
        std::iter::once(names).chain(self.held.iter().flat_map(dropped::rows))
    }
}
