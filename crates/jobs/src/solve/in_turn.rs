//! Text from several threads, each working on one puzzle, in the puzzles' order and as early as can be.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use trawl_store::output::Draft;

pub(super) struct InTurn(Mutex<State>);

struct State {
    output: Draft,
    /// What stands between two puzzles' texts.
    gap: &'static str,
    /// The number of the puzzle whose text is written at once.
    turn: usize,
    /// That of the last puzzle that had any text.
    written: Option<usize>,
    /// The text of later puzzles, and whether it is all.
    waiting: HashMap<usize, (String, bool)>,
    failure: Option<io::Error>,
}

impl InTurn {
    pub fn new(output: Draft, gap: &'static str) -> Self {
        Self(Mutex::new(State {
            output,
            gap,
            turn: 0,
            written: None,
            waiting: HashMap::new(),
            failure: None,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds to the text of the puzzle with this number, counted from 0, and says whether more is wanted.
    pub fn add(&self, number: usize, text: &str, is_last: bool) -> bool {
        let state = &mut *self.state();
        let own = state.waiting.entry(number).or_default();
        own.0 += text;
        own.1 = is_last;
        while let Some((text, is_last)) = state.waiting.remove(&state.turn) {
            if !text.is_empty() && state.failure.is_none() {
                let is_next = state.written.replace(state.turn).is_some_and(|last| last != state.turn);
                let gap = if is_next { state.gap } else { "" };
                state.failure = write!(state.output, "{gap}{text}").and_then(|()| state.output.flush()).err();
            }
            state.turn += usize::from(is_last);
        }
        state.failure.is_none()
    }

    /// Fails if some text could not be written.
    pub fn check(&self) -> io::Result<()> {
        self.state()
            .failure
            .as_ref()
            .map_or(Ok(()), |failure| Err(io::Error::new(failure.kind(), failure.to_string())))
    }

    /// An earlier file is not given up for no text at all.
    pub fn finish(self) -> anyhow::Result<()> {
        let state = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.written.map_or(Ok(()), |_| state.output.finish())
    }
}
