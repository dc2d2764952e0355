//! One run of the miner, pass by pass.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Map, Value, json};
use trawl_engine::mine::count::{self, Known};
use trawl_engine::mine::{Entry, Mined, Search, Shape, tally};
use trawl_engine::patterns::{Context, Definition};
use trawl_engine::solve::{Budget, unique};
use trawl_work::parallel;

use super::collection::Collection;
use super::journal::{Journal, Pass, State};

pub(crate) struct Mine {
    pub search: Search,
    /// So many shapes are counted exactly.
    pub top: usize,
    pub threads: NonZeroUsize,
    /// The file beside which the work is saved.
    pub output: Option<PathBuf>,
    pub resume: bool,
    /// The longest time between two saves.
    pub checkpoint: Duration,
}

/// Is told how the mining goes.
pub(crate) trait Watcher {
    /// A pass begins, with `done` puzzles from an earlier run.
    fn begin(&mut self, pass: &'static str, done: u64, total: u64);
    fn advance(&mut self);
    fn left_out(&mut self, cause: anyhow::Error);
}

struct Passes<'a> {
    journal: Journal,
    threads: NonZeroUsize,
    watcher: &'a mut dyn Watcher,
}

impl Mine {
    /// The journal is to be discarded once the result is written.
    pub fn run(
        &self,
        mut mined: Collection,
        mut against: Option<Collection>,
        watcher: &mut dyn Watcher,
    ) -> Result<(Mined, Journal)> {
        for collection in against.iter().chain([&mined]) {
            ensure!(collection.len() > 0, "{}: there is no puzzle to mine", collection.name);
        }
        let journal = match &self.output {
            Some(path) => {
                Journal::beside(path, self.job(&mined, against.as_ref()), self.resume, self.checkpoint)?
            }
            None => Journal::temporary()?,
        };
        let mut passes = Passes { journal, threads: self.threads, watcher };
        passes.search(&mut mined, &self.search)?;
        if passes.journal.state.searched.left_out == mined.len() {
            passes.journal.discard();
            return Err(anyhow!("{}: no puzzle has exactly one solution", mined.name));
        }
        let ranking = passes.journal.rank(self.top)?;
        let define = |&(shape, _): &(Shape, u64)| {
            let written = shape.written(self.search.kind, self.search.max_guardians);
            Definition::new(written, &mut Budget::default()).map_err(|(_, cause)| anyhow!(cause))
        };
        let definitions: Vec<_> = ranking.leading.iter().map(define).collect::<Result<_>>()?;
        passes.count(&mut mined, &definitions)?;
        against.iter_mut().try_for_each(|against| passes.compare(against, &definitions))?;
        let State { searched, compared, ref tally, .. } = passes.journal.state;
        let against = against.map(|against| against.used(compared));
        let result = Mined::new(&self.search, mined.used(searched), against, &ranking, tally);
        Ok((result, passes.journal))
    }

    /// Its keys are what a refusal to resume names.
    fn job(&self, mined: &Collection, against: Option<&Collection>) -> Map<String, Value> {
        let Search { kind, digits, max_guardians, seed } = &self.search;
        let job = [
            ("version", json!(env!("CARGO_PKG_VERSION"))),
            ("puzzles", json!(mined.digest)),
            ("--sample", json!(mined.len())),
            ("--against", json!(against.map(|against| (&against.digest, against.len())))),
            ("--kind", json!(kind)),
            ("--digits", json!(digits)),
            ("--max-guardians", json!(max_guardians)),
            ("--seed", json!(seed)),
            ("--top", json!(self.top)),
        ];
        job.into_iter().map(|(what, value)| (what.into(), value)).collect()
    }
}

impl Passes<'_> {
    fn search(&mut self, mined: &mut Collection, search: &Search) -> Result<()> {
        let work = |context: &Context<'_>| search.meet(context);
        self.go_through(
            mined,
            "searching",
            |state| &mut state.searched,
            work,
            |journal, _, met| {
                journal.state.tally.with_shape += u64::from(!met.shapes.is_empty());
                journal.state.tally.cut += u64::from(met.cut);
                met.shapes.into_iter().try_for_each(|shape| journal.note(shape))
            },
        )
    }

    fn count(&mut self, mined: &mut Collection, definitions: &[Definition]) -> Result<()> {
        self.journal.state.tally.counts.resize_with(definitions.len(), Default::default);
        self.journal.state.tally.profiles.resize_with(definitions.len(), Default::default);
        let work = |context: &Context<'_>| {
            let found = count::occurrences(definitions, context);
            let has_any = found.iter().any(|own| matches!(own, Ok(Some(_))));
            (found, if has_any { Known::new(context) } else { Known::default() })
        };
        self.go_through(
            mined,
            "counting",
            |state| &mut state.counted,
            work,
            |journal, entry, (found, known)| {
                let has = found.iter().map(|own| own.as_ref().map(Option::is_some).map_err(|&cause| cause));
                tally::count(&mut journal.state.tally.counts, has);
                let found: Vec<_> = found.iter().map(|own| own.as_ref().ok()?.as_ref()).collect();
                tally::describe(&mut journal.state.tally.profiles, entry, &known, &found);
                Ok(())
            },
        )
    }

    fn compare(&mut self, against: &mut Collection, definitions: &[Definition]) -> Result<()> {
        self.journal.state.tally.against.resize_with(definitions.len(), Default::default);
        let work = |context: &Context<'_>| -> Vec<_> {
            definitions.iter().map(|definition| count::has(definition, context)).collect()
        };
        self.go_through(
            against,
            "comparing",
            |state| &mut state.compared,
            work,
            |journal, _, has| {
                tally::count(&mut journal.state.tally.against, has);
                Ok(())
            },
        )
    }

    /// Does `work` on each puzzle that this pass has yet to do, and hands the results to `take` in order.
    fn go_through<R: Send>(
        &mut self,
        collection: &mut Collection,
        name: &'static str,
        pass: fn(&mut State) -> &mut Pass,
        work: impl Fn(&Context<'_>) -> R + Sync,
        mut take: impl FnMut(&mut Journal, &Entry, R) -> Result<()>,
    ) -> Result<()> {
        let done = pass(&mut self.journal.state).done;
        self.watcher.begin(name, done, collection.len());
        let examine = |entry: Result<Entry>| {
            let entry = entry?;
            let result = parallel::catch(|| unique(&entry.puzzle).map(|unique| work(&Context::new(&unique))));
            let result = result.map_err(|panic| anyhow!("a fault in trawl; please report it: {panic}"));
            anyhow::Ok((result.with_context(|| entry.place())?, entry))
        };
        parallel::map_in_order(
            parallel::Ready(collection.entries(done)?),
            self.threads,
            examine,
            |examined| {
                match examined? {
                    (Ok(result), entry) => take(&mut self.journal, &entry, result)?,
                    (Err(cause), entry) => {
                        pass(&mut self.journal.state).left_out += 1;
                        // The first pass over these puzzles has said so.
                        if name != "counting" {
                            self.watcher.left_out(anyhow::Error::new(cause).context(entry.place()));
                        }
                    }
                }
                pass(&mut self.journal.state).done += 1;
                self.watcher.advance();
                self.journal.save_if_due()
            },
        )?;
        self.journal.save()
    }
}
