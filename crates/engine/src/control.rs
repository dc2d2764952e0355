//! The one way to end work early.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A deadline, and the wish to stop. The default has neither, and lets work run to its end.
///
/// A long search asks [`is_over`](Self::is_over) now and then, and gives up. Past a deadline it says
/// so in its result. After a stop, its result means nothing and must be dropped.
#[derive(Clone, Debug, Default)]
pub struct Control {
    stop: Option<Arc<AtomicBool>>,
    deadline: Option<Instant>,
}

impl Control {
    /// One that another thread may [`stop`](Self::stop) through a clone.
    pub fn stoppable() -> Self {
        Self { stop: Some(Arc::default()), deadline: None }
    }

    /// Ends all work under this control, and under those that were made from it.
    pub fn stop(&self) {
        self.stop.iter().for_each(|stop| stop.store(true, Relaxed));
    }

    /// The same, for at most so long from now.
    #[must_use]
    pub fn within(&self, time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { stop: self.stop.clone(), deadline: deadline.into_iter().chain(self.deadline).min() }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }

    /// Whether it is stopped, or the time has run out.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.is_stopped() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_reaches_every_part_and_a_deadline_only_its_own() {
        let whole = Control::stoppable();
        let (late, open) = (whole.within(Some(Duration::ZERO)), whole.within(Some(Duration::MAX)));
        assert!(late.is_over() && !late.is_stopped() && !whole.is_over() && !open.is_over());
        assert!(late.within(Some(Duration::from_secs(3600))).is_over());
        whole.stop();
        assert!(late.is_stopped() && open.is_over());
    }
}
