//! One bad record does not cost the rest.

use anyhow::{Result, anyhow, bail};
use trawl_store::input::Record;
use trawl_work::parallel;

use super::progress::say;

/// Makes a panic in the work on a record an error of that record.
pub(super) fn guarded<T>(record: &Record, work: impl FnOnce() -> Result<T>) -> Result<T> {
    parallel::catch(work).unwrap_or_else(|panic| {
        Err(anyhow!("{}: a fault in trawl; please report it: {panic}", record.place()))
    })
}

/// Counts the records that could not be used.
#[derive(Default)]
pub(super) struct Failures {
    first: Option<anyhow::Error>,
    failed: u64,
    seen: u64,
}

impl Failures {
    /// The value, or `None` once the error has been noted.
    pub fn sift<T>(&mut self, result: Result<T>) -> Option<T> {
        self.seen += 1;
        self.failed += u64::from(result.is_err());
        // The first error waits for a second record: if it is alone, it is the program's last word.
        if let Some(error) = self.first.take() {
            say(&format!("{error:#}"));
        }
        match result {
            Ok(value) => return Some(value),
            Err(error) if self.seen == 1 => self.first = Some(error),
            Err(error) => say(&format!("{error:#}")),
        }
        None
    }

    pub fn any_used(&self) -> bool {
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
