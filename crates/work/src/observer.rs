//! The one way in which work tells how it goes.

use std::sync::Arc;

use crate::Message;

/// Hears of notes and of progress, from any thread. It cannot change a result.
pub trait Observe: Send + Sync {
    /// Something that the user should know, though the work goes on.
    fn note(&self, note: Message);

    /// How the work goes, for one who watches. Nothing is amiss.
    fn news(&self, _news: String) {}

    /// What would be left, and how to go on with it, if the work were interrupted from now on.
    fn keeps(&self, _what: Message) {}

    /// There is one stage at a time. A job begins it through [`Progress`].
    fn begin(&self, _stage: Stage) {}
    fn advance(&self, _puzzles: u64) {}
    /// What the stage has reached, in a few words that replace the last.
    fn reached(&self, _words: String) {}
    fn end(&self) {}

    /// Calls `print`, which may write to standard output while a stage is shown.
    fn aside(&self, print: &mut dyn FnMut()) {
        print();
    }
}

pub type Observer = Arc<dyn Observe>;

/// One that hears nothing.
pub fn unheard() -> Observer {
    struct Unheard;
    impl Observe for Unheard {
        fn note(&self, _: Message) {}
    }
    Arc::new(Unheard)
}

/// One pass over some puzzles.
#[derive(Default)]
pub struct Stage {
    /// Empty unless the job has several.
    pub title: &'static str,
    /// By an earlier run.
    pub done: u64,
    pub total: Total,
    /// Whether results go to standard output meanwhile, with no call of [`Observe::aside`].
    pub prints: bool,
}

/// How many puzzles a stage has.
#[derive(Default)]
pub enum Total {
    #[default]
    Unknown,
    Known(u64),
    /// For an observer that thinks it worth another pass over the input.
    Countable(Box<dyn FnOnce() -> Option<u64> + Send>),
}

/// A stage, which ends when this is dropped.
pub struct Progress<'a>(&'a Observer);

impl<'a> Progress<'a> {
    pub fn begin(observer: &'a Observer, stage: Stage) -> Self {
        observer.begin(stage);
        Self(observer)
    }

    pub fn advance(&self, puzzles: u64) {
        self.0.advance(puzzles);
    }

    pub fn reached(&self, words: String) {
        self.0.reached(words);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
