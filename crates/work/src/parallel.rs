//! A parallel map that keeps the order and holds little in memory.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use anyhow::{Context, Result};
use rayon::iter::{ParallelBridge, ParallelIterator};

/// A batch should take about this long: enough to hide the cost of handing it over, and so little
/// that the threads finish together.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: usize = 256;
/// The stack of every thread that does work, in bytes.
pub const STACK: usize = 8 << 20;

/// One thread for each core.
pub fn cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

pub fn pool(threads: NonZeroUsize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).stack_size(STACK);
    pool.build().with_context(|| format!("cannot start {threads} threads"))
}

/// Runs `work` on each item on so many threads, and gives the results to `take` in the items' order,
/// on the calling thread. An error from `take` stops the work.
///
/// Items go out in batches of at most what `size_hint` promises, so that none waits for a later one
/// that a pipe has yet to bring. An iterator that promises nothing is served one by one.
pub fn map_in_order<T: Send, R: Send>(
    mut items: impl Iterator<Item = T> + Send,
    threads: NonZeroUsize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if threads.get() == 1 {
        // Handing results to another thread would only cost time, and take from a second core.
        return items.map(work).try_for_each(take);
    }
    let (work, waiting) = (&work, &Mutex::new(VecDeque::new()));
    let mut next_batch = move |size: usize| -> Option<Batch<'_>> {
        let first = items.next()?;
        let more = items.size_hint().0.min(size - 1);
        let batch: Vec<T> = iter::once(first).chain(items.by_ref().take(more)).collect();
        let results = Arc::new(Mutex::new(Vec::new()));
        lock(waiting).push_back(Arc::clone(&results));
        Some(Box::new(move |stopped| {
            let count = batch.len();
            *lock(&results) = batch.into_iter().take_while(|_| !stopped.load(Relaxed)).map(work).collect();
            count
        }))
    };
    let mut take_batch = || {
        let results = lock(waiting).pop_front().unwrap_or_default();
        let results = mem::take(&mut *lock(&results));
        results.into_iter().try_for_each(&mut take)
    };
    run_in_order(threads, &mut next_batch, &mut take_batch)
}

/// The work on some items, which ends early once the flag is set. It returns how many there were.
type Batch<'a> = Box<dyn FnOnce(&AtomicBool) -> usize + Send + 'a>;

/// Calls `take` once for each batch, in their order, when that batch is done. This knows no type of
/// item, so that its threads and channels are compiled once and not for every caller.
fn run_in_order<'a>(
    threads: NonZeroUsize,
    next_batch: &mut (dyn FnMut(usize) -> Option<Batch<'a>> + Send),
    take: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let pool = pool(threads)?;
    // Each batch queues a place before it is begun. That keeps the order, and bounds how far the
    // work runs ahead of a slow item.
    let (queue, places) = mpsc::sync_channel(64 + 4 * threads.get());
    let (size, stopped) = (&AtomicUsize::new(1), &AtomicBool::new(false));
    let batches = iter::from_fn(move || {
        let batch = next_batch(size.load(Relaxed))?;
        let (done, place) = mpsc::sync_channel(1);
        queue.send(place).ok()?;
        Some((batch, done))
    });
    let run = |(batch, done): (Batch<'a>, mpsc::SyncSender<()>)| {
        let start = Instant::now();
        let count = batch(stopped);
        let fitting = BATCH_TIME.as_nanos() * count as u128 / start.elapsed().as_nanos().max(1);
        let largest = LARGEST_BATCH.min(2 * size.load(Relaxed));
        size.store(fitting.clamp(1, largest as u128) as usize, Relaxed);
        done.send(()).ok()
    };
    thread::scope(|scope| {
        let workers = scope.spawn(|| pool.install(|| batches.par_bridge().try_for_each(run)));
        let taken = places.into_iter().map_while(|place| place.recv().ok()).try_for_each(|()| take());
        stopped.store(true, Relaxed);
        workers.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
        taken
    })
}

/// No lock is held during work, so a panic leaves none of them half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Items that never keep us waiting, so that [`map_in_order`] may batch them freely.
pub struct Ready<I>(pub I);

impl<I: Iterator> Iterator for Ready<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (LARGEST_BATCH, None)
    }
}

/// Turns a panic into its message, so that a fault of ours on one puzzle costs that puzzle only.
pub fn catch<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const THREE: NonZeroUsize = NonZeroUsize::new(3).unwrap();

    #[test]
    fn results_keep_the_order_of_uneven_work() {
        let work = |item: u64| {
            if item.is_multiple_of(1000) {
                thread::sleep(Duration::from_millis(3));
            }
            item * 2
        };
        let mut results = Vec::new();
        let take = |result| {
            results.push(result);
            Ok(())
        };
        map_in_order(0..20_000, THREE, work, take).unwrap();
        assert!(results.into_iter().eq((0..20_000).map(|item| item * 2)));
    }

    #[test]
    fn an_error_stops_endless_work() {
        let take = |item| if item < 500 { Ok(()) } else { Err(anyhow::anyhow!("enough at {item}")) };
        assert_eq!(map_in_order(0u64.., THREE, |item| item, take).unwrap_err().to_string(), "enough at 500");
    }

    #[test]
    fn a_result_does_not_wait_for_the_next_item() {
        let (sender, items) = mpsc::channel();
        sender.send(0).unwrap();
        let (mut sender, mut last) = (Some(sender), 0);
        let answer = |item| {
            last = item;
            sender = sender.take().filter(|sender| item < 50 && sender.send(item + 1).is_ok());
            Ok(())
        };
        map_in_order(items.into_iter(), THREE, |item| item, answer).unwrap();
        assert_eq!(last, 50);
    }

    #[test]
    #[should_panic(expected = "item 70")]
    fn an_uncaught_panic_is_not_taken_for_the_end() {
        let _ = map_in_order(0u64.., THREE, |item| assert!(item != 70, "item {item}"), |()| Ok(()));
    }
}
