//! The puzzles that a search starts from, and those that it must not find.

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_engine::generate::{Generator, Wanted};
use trawl_engine::grid::{Puzzle, PuzzleSet};
use trawl_engine::record::{Content, Record};
use trawl_store::input::Inputs;
use trawl_work::{Observer, Progress, Stage, Total};

use crate::lists::Unusable;
use crate::workers::Workers;
use crate::{Canonical, forms};

pub(super) struct Seeds {
    pub inputs: Inputs,
    /// So many random puzzles follow those, made from this seed.
    pub random: (usize, u64),
    /// Whether each must have one solution.
    pub must_be_unique: bool,
}

/// That which `trawl generate` makes with this seed after so many others.
pub(super) fn random_puzzle(seed: u64, number: u64) -> Puzzle {
    let made =
        Generator::new(Wanted::default()).ok().and_then(|any| any.attempt(seed, number, &Control::default()));
    made.expect("where nothing is wanted, no attempt fails")
}

impl Seeds {
    /// The seeds, no two of them with one form, and the forms of those and of the known puzzles.
    pub fn read(
        self,
        known: Inputs,
        form: Canonical,
        workers: Workers<'_>,
        observer: &Observer,
    ) -> Result<(Vec<Puzzle>, PuzzleSet)> {
        self.inputs.probe()?;
        let mut bad = Unusable::new(false, observer);
        let mut known = form.all(known, workers, &mut bad, observer)?;
        let (mut seeds, mut seen) = (Vec::new(), PuzzleSet::default());
        let mut take = |record: Record, form: Result<Puzzle, String>| {
            match (form, &record.content) {
                (Ok(form), Content::Puzzle(seed)) if seen.insert(&form) => {
                    known.insert(&form);
                    seeds.push(*seed);
                }
                (Ok(_), _) => {}
                (Err(cause), _) => bad.add(&record, &cause)?,
            }
            Ok(())
        };
        let form_of = |record: &Record| {
            self.must_be_unique.then(|| forms::unique_of(record)).transpose().and_then(|_| form.of(record))
        };
        forms::each(self.inputs, workers, &form_of, &mut take)?;

        let (count, seed) = self.random;
        let stage = Stage { title: "random seeds", total: Total::Known(count as u64), ..Stage::default() };
        let progress = Progress::begin(observer, stage);
        let make = |number| {
            progress.advance(1);
            let puzzle = random_puzzle(seed, number);
            let record = Record::new("random".into(), number + 1, String::new(), Content::Puzzle(puzzle));
            (form.of(&record), record)
        };
        workers.map(0..count as u64, make, |(form, record)| take(record, form))?;
        ensure!(!seeds.is_empty(), "there is no puzzle to start from");
        Ok((seeds, known))
    }
}
