//! The miner's passes over its puzzles.

use anyhow::{Context as _, Result, anyhow, bail};
use indicatif::HumanCount;
use trawl_engine::mine::count::{self, Known};
use trawl_engine::mine::{Entry, Mined, Search, Shape, tally};
use trawl_engine::patterns::{Context, Definition};
use trawl_engine::solve::{Budget, unique};
use trawl_work::{Observer, Progress, Stage, Total, parallel};

use super::collection::Collection;
use super::saved::{Pass, Saved, State};
use crate::failures::BadLines;
use crate::workers::Workers;

pub(super) struct Passes<'a> {
    saved: Saved,
    workers: Workers<'a>,
    bad: BadLines<'a>,
    observer: &'a Observer,
}

impl<'a> Passes<'a> {
    pub fn new(saved: Saved, workers: Workers<'a>, bad: BadLines<'a>, observer: &'a Observer) -> Self {
        Self { saved, workers, bad, observer }
    }

    /// The saved work is to be discarded once the result is written.
    pub fn run(
        mut self,
        search: &Search,
        top: usize,
        mut mined: Collection,
        mut against: Option<Collection>,
    ) -> Result<(Mined, Saved)> {
        self.search(&mut mined, search)?;
        if self.saved.state.searched.left_out == mined.len() {
            self.saved.discard();
            bail!("{}: no puzzle has exactly one solution", mined.name);
        }
        let ranking = self.saved.rank(top)?;
        let define = |&(shape, _): &(Shape, u64)| {
            let written = shape.written(search.kind, search.max_guardians);
            Definition::new(written, &mut Budget::default()).map_err(|(_, cause)| anyhow!(cause))
        };
        let definitions: Vec<_> = ranking.leading.iter().map(define).collect::<Result<_>>()?;
        self.count(&mut mined, &definitions)?;
        against.iter_mut().try_for_each(|against| self.compare(against, &definitions))?;
        let State { searched, compared, ref tally, .. } = self.saved.state;
        let against = against.map(|against| against.used(compared));
        Ok((Mined::new(search, mined.used(searched), against, &ranking, tally), self.saved))
    }

    fn search(&mut self, mined: &mut Collection, search: &Search) -> Result<()> {
        let work = |context: &Context<'_>| search.meet(context);
        self.go_through(
            mined,
            "searching",
            |state| &mut state.searched,
            work,
            |saved, _, met| {
                saved.state.tally.with_shape += u64::from(!met.shapes.is_empty());
                saved.state.tally.cut += u64::from(met.cut);
                met.shapes.into_iter().try_for_each(|shape| saved.note(shape))
            },
        )
    }

    fn count(&mut self, mined: &mut Collection, definitions: &[Definition]) -> Result<()> {
        self.saved.state.tally.counts.resize_with(definitions.len(), Default::default);
        self.saved.state.tally.profiles.resize_with(definitions.len(), Default::default);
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
            |saved, entry, (found, known)| {
                let has = found.iter().map(|own| own.as_ref().map(Option::is_some).map_err(|&cause| cause));
                tally::count(&mut saved.state.tally.counts, has);
                let found: Vec<_> = found.iter().map(|own| own.as_ref().ok()?.as_ref()).collect();
                tally::describe(&mut saved.state.tally.profiles, entry, &known, &found);
                Ok(())
            },
        )
    }

    fn compare(&mut self, against: &mut Collection, definitions: &[Definition]) -> Result<()> {
        self.saved.state.tally.against.resize_with(definitions.len(), Default::default);
        let work = |context: &Context<'_>| -> Vec<_> {
            definitions.iter().map(|definition| count::has(definition, context)).collect()
        };
        self.go_through(
            against,
            "comparing",
            |state| &mut state.compared,
            work,
            |saved, _, has| {
                tally::count(&mut saved.state.tally.against, has);
                Ok(())
            },
        )
    }

    /// Does `work` on each puzzle that this pass has yet to do, and hands the results to `take` in order.
    fn go_through<R: Send>(
        &mut self,
        collection: &mut Collection,
        title: &'static str,
        pass: fn(&mut State) -> &mut Pass,
        work: impl Fn(&Context<'_>) -> R + Sync,
        mut take: impl FnMut(&mut Saved, &Entry, R) -> Result<()>,
    ) -> Result<()> {
        let (done, total, control) =
            (pass(&mut self.saved.state).done, collection.len(), self.workers.control);
        if (1..total).contains(&done) {
            self.observer.note(format!("resuming: {title}, after {} puzzles", HumanCount(done)).into());
        }
        let progress =
            Progress::begin(self.observer, Stage { title, done, total: Total::Known(total), prints: false });
        let examine = |entry: Result<Entry>| {
            let entry = entry?;
            let result = parallel::catch(|| {
                unique(&entry.puzzle).map(|unique| work(&Context::new(&unique).until(control)))
            });
            let result = result.map_err(|panic| anyhow!("a fault in trawl; please report it: {panic}"));
            anyhow::Ok((result.with_context(|| entry.place())?, entry))
        };
        self.workers.map(parallel::Ready(collection.entries(done)?), examine, |examined| {
            match examined? {
                (Ok(result), entry) => take(&mut self.saved, &entry, result)?,
                (Err(cause), entry) => {
                    pass(&mut self.saved.state).left_out += 1;
                    // The first pass over these puzzles has said so.
                    if title != "counting" {
                        self.bad.add(format!("left out: {}: {cause}", entry.place()));
                    }
                }
            }
            pass(&mut self.saved.state).done += 1;
            progress.advance(1);
            self.saved.save_if_due()
        })?;
        self.saved.save()
    }
}
