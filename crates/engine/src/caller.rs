//! A program that runs a subcommand within its own process, as the Python package does.
//!
//! Several may be running at once, so each thread knows whom it works for. A thread that starts
//! another passes that on with [`current`] and [`work_for`]. The `trawl` command has no caller.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, panic};

/// What one run has in place of a process's streams and signals.
#[derive(Default)]
pub struct Caller {
    /// Each is read where an argument has its name, in place of a file.
    lists: HashMap<String, Arc<Vec<String>>>,
    output: Mutex<Vec<u8>>,
    messages: Mutex<Vec<String>>,
    is_stopped: AtomicBool,
}

/// What the threads of a stopped run unwind with.
pub struct Stopped;

thread_local! {
    static CURRENT: OnceCell<Arc<Caller>> = const { OnceCell::new() };
}

pub fn current() -> Option<Arc<Caller>> {
    CURRENT.with(|caller| caller.get().cloned())
}

/// For the rest of this thread's life.
pub fn work_for(caller: Option<Arc<Caller>>) {
    caller.into_iter().for_each(|caller| CURRENT.with(|current| drop(current.set(caller))));
}

/// The caller's list of this name.
pub fn list(name: &str) -> Option<Arc<Vec<String>>> {
    current()?.lists.get(name).cloned()
}

/// Unwinds if the caller wants no more. Long searches call this where they look at the clock. To
/// answer as for a timeout would not do, since the null would be saved and `--resume` would keep it.
#[inline]
pub fn stop_if_asked() {
    if CURRENT.with(|caller| caller.get().is_some_and(|caller| caller.is_stopped.load(Relaxed))) {
        panic::resume_unwind(Box::new(Stopped));
    }
}

impl Caller {
    pub fn new(lists: HashMap<String, Vec<String>>) -> Self {
        let lists = lists.into_iter().map(|(name, items)| (name, Arc::new(items))).collect();
        Self { lists, ..Self::default() }
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn say(&self, text: &str) {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner).push(text.into());
    }

    pub fn take_messages(&self) -> Vec<String> {
        mem::take(&mut self.messages.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn take_output(&self) -> Vec<u8> {
        mem::take(&mut self.output.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Write for &Caller {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
