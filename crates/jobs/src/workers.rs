//! The threads of a job, which end when it is stopped.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use trawl_engine::Control;
use trawl_work::parallel;

use crate::checks::within;

/// How many a request may ask for. Without a number, it gets one for each core.
pub const THREADS: RangeInclusive<u64> = 1..=4096;

#[derive(Clone, Copy)]
pub(crate) struct Workers<'a> {
    pub threads: NonZeroUsize,
    pub control: &'a Control,
}

impl<'a> Workers<'a> {
    pub fn new(threads: Option<usize>, control: &'a Control) -> Result<Self> {
        within("threads", threads, THREADS)?;
        Ok(Self { threads: threads.and_then(NonZeroUsize::new).unwrap_or_else(parallel::cores), control })
    }

    /// As [`parallel::map_in_order`]. What was worked out after a stop never reaches `take`, which
    /// might save it for `--resume` to keep.
    pub fn map<T: Send, R: Send>(
        self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let work = |item| (!self.control.is_stopped()).then(|| work(item));
        parallel::map_in_order(items, self.threads, work, |result| {
            self.check()?;
            result.map_or(Ok(()), &mut take)
        })
    }

    /// Fails if the job is stopped.
    pub fn check(self) -> Result<()> {
        ensure!(!self.control.is_stopped(), "the job was stopped");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_result_is_taken_from_work_that_a_stop_may_have_cut_short() {
        for threads in [1, 3] {
            let (control, mut taken) = (Control::stoppable(), Vec::new());
            let work = |item: u64| {
                if item == 500 {
                    control.stop();
                }
                (item, control.is_stopped())
            };
            let take = |result| {
                taken.push(result);
                Ok(())
            };
            assert!(Workers::new(Some(threads), &control).unwrap().map(0.., work, take).is_err());
            assert!(taken.len() <= 500 && taken.iter().zip(0..).all(|(&own, item)| own == (item, false)));
        }
    }
}
