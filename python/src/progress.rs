//! What a job tells, kept until Python asks. A job's threads never call Python.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{mem, thread};

use trawl_work::{Message, Observe, Stage, Total};

use crate::errors::spelled;

/// The stage's number, which is 0 while there is none, its title, how many puzzles are done and of how
/// many, and what it has reached.
pub type Standing = (u64, &'static str, u64, Option<u64>, String);

#[derive(Default)]
pub struct Listener(Mutex<Heard>);

#[derive(Default)]
struct Heard {
    notes: Vec<String>,
    /// How many have begun.
    stages: u64,
    stage: Option<Stage>,
    /// The stage's total, once it has been asked for and is known.
    total: Arc<OnceLock<u64>>,
    reached: String,
}

impl Listener {
    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_notes(&self) -> Vec<String> {
        mem::take(&mut self.heard().notes)
    }

    /// The puzzles are counted only for one who asks.
    pub fn standing(&self) -> Standing {
        let Heard { stages, stage: Some(stage), total, reached, .. } = &mut *self.heard() else {
            return Standing::default();
        };
        match (mem::take(&mut stage.total), total.clone()) {
            (Total::Unknown, _) => {}
            (Total::Known(known), total) => _ = total.set(known),
            (Total::Countable(count), total) => {
                _ = thread::Builder::new().spawn(move || count().map(|counted| total.set(counted)));
            }
        }
        (*stages, stage.title, stage.done, total.get().copied(), reached.clone())
    }
}

impl Observe for Listener {
    fn note(&self, note: Message) {
        self.heard().notes.push(spelled(&note));
    }

    fn begin(&self, stage: Stage) {
        let mut heard = self.heard();
        heard.stages += 1;
        (heard.stage, heard.total, heard.reached) = (Some(stage), Arc::default(), String::new());
    }

    fn advance(&self, puzzles: u64) {
        self.heard().stage.iter_mut().for_each(|stage| stage.done += puzzles);
    }

    fn reached(&self, words: String) {
        self.heard().reached = words;
    }

    fn end(&self) {
        self.heard().stage = None;
    }
}
