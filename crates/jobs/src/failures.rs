//! One bad record does not cost the rest.

use anyhow::{Result, anyhow, bail};
use trawl_engine::record::Record;
use trawl_work::{Observer, parallel};

/// Makes a panic in the work on a record an error of that record.
pub(crate) fn guarded<T>(record: &Record, work: impl FnOnce() -> Result<T>) -> Result<T> {
    parallel::catch(work).unwrap_or_else(|panic| {
        Err(anyhow!("{}: a fault in trawl; please report it: {panic}", record.place()))
    })
}

/// Counts the records that could not be used, where any of them fails the job in the end.
pub(crate) struct Failures<'a> {
    observer: &'a Observer,
    first: Option<anyhow::Error>,
    failed: u64,
    seen: u64,
}

impl<'a> Failures<'a> {
    pub fn new(observer: &'a Observer) -> Self {
        Self { observer, first: None, failed: 0, seen: 0 }
    }

    /// The value, or `None` once the error has been noted.
    pub fn sift<T>(&mut self, result: Result<T>) -> Option<T> {
        let note = |error: anyhow::Error| self.observer.note(format!("{error:#}").into());
        self.seen += 1;
        self.failed += u64::from(result.is_err());
        // The first error waits for a second record: if it is alone, it is the job's last word.
        self.first.take().into_iter().for_each(note);
        match result {
            Ok(value) => return Some(value),
            Err(error) if self.seen == 1 => self.first = Some(error),
            Err(error) => note(error),
        }
        None
    }

    pub(crate) fn any_used(&self) -> bool {
        self.seen > self.failed
    }

    pub fn finish(self) -> Result<()> {
        match self.first {
            Some(error) => Err(error),
            None if self.failed > 0 => bail!("{} of {} puzzles were left out", self.failed, self.seen),
            None => Ok(()),
        }
    }
}

/// Names the first bad lines of a job that goes on without them.
pub(crate) struct BadLines<'a> {
    observer: &'a Observer,
    /// What is said in place of the others.
    further: &'static str,
    pub count: u64,
}

impl<'a> BadLines<'a> {
    const NAMED: u64 = 100;

    pub fn new(further: &'static str, observer: &'a Observer) -> Self {
        Self { observer, further, count: 0 }
    }

    pub fn add(&mut self, words: String) {
        self.count += 1;
        if self.count <= Self::NAMED {
            self.observer.note(words.into());
        } else if self.count == Self::NAMED + 1 {
            self.observer.note(self.further.into());
        }
    }
}
