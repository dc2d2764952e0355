//! Standard error: messages, and a progress bar when it is a terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use trawl_engine::caller;
use trawl_store::input::Inputs;

/// How many bad lines of the input are named.
pub(super) const MESSAGES: u64 = 100;

/// The bar now shown. Messages come from any thread, and must not be drawn over.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What we print quotes the input, which is not to steer the terminal.
pub(super) fn without_escapes(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Writes a message. Unlike `eprintln!` it does not panic if no one listens.
pub(super) fn say(text: &str) {
    let text = without_escapes(text);
    if let Some(caller) = caller::current() {
        return caller.say(&text);
    }
    let write = || drop(io::stderr().write_all(format!("trawl: {text}\n").as_bytes()));
    match &*shown() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// What to say on Ctrl-C, if there is more to say than that it happened.
pub(super) static ON_INTERRUPT: OnceLock<&str> = OnceLock::new();

pub(super) fn interrupted() {
    shown().take().inspect(|bar| bar.finish_and_clear());
    say(ON_INTERRUPT.get().unwrap_or(&"interrupted"));
}

/// Counts puzzles done, and shows their rate and the time left. It goes when dropped.
pub(super) struct Progress(ProgressBar);

fn style(with_total: bool) -> ProgressStyle {
    let template = match with_total {
        true => "{prefix}{wide_bar} {human_pos}/{human_len} puzzles, {rate}/s, {eta} left",
        false => "{spinner} {human_pos} puzzles, {rate}/s, {elapsed}",
    };
    let rate = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        let _ = match state.per_sec() {
            rate @ ..100.0 => write!(text, "{rate:.2}"),
            rate => write!(text, "{}", HumanCount(rate as u64)),
        };
    };
    ProgressStyle::with_template(template).expect("the template is well formed").with_key("rate", rate)
}

impl Progress {
    pub fn new(done: u64, total: Option<u64>) -> Self {
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        if caller::current().is_some() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        let bar = bar.with_style(style(total.is_some())).with_position(done);
        if !bar.is_hidden() {
            bar.reset_eta();
            bar.enable_steady_tick(Duration::from_millis(200));
            *shown() = Some(bar.clone());
        }
        Self(bar)
    }

    /// `None` if the results, which go to `output`, would be printed over the bar.
    pub fn beside(output: Option<&Path>, total: Option<u64>) -> Option<Self> {
        let is_shared = output.is_none_or(|path| path == "-") && io::stdout().is_terminal();
        (!is_shared).then(|| Self::new(0, total))
    }

    /// Over all the records of `inputs`. If the bar is shown they are counted meanwhile, which takes
    /// a thousandth of a scan's time; a pipe's can't be.
    pub fn over(inputs: &Arc<Inputs>, done: u64) -> Self {
        let progress = Self::new(done, None);
        if !progress.0.is_hidden() && !inputs.has_pipe() {
            let (inputs, bar) = (inputs.clone(), progress.0.clone());
            std::thread::spawn(move || {
                if let Ok(census) = inputs.census() {
                    bar.set_length(census.records);
                    bar.set_style(style(true));
                }
            });
        }
        progress
    }

    /// Says which of several passes this is.
    pub fn titled(self, title: &str) -> Self {
        self.0.set_prefix(format!("{title} "));
        self
    }

    pub fn advance(&self, puzzles: u64) {
        self.0.inc(puzzles);
    }

    /// Takes the bar away while something is written to the same terminal.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        if io::IsTerminal::is_terminal(&io::stdout()) { self.0.suspend(write) } else { write() }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        shown().take();
        self.0.finish_and_clear();
    }
}
