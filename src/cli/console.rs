//! Standard error: notes, and a progress bar when it is a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use trawl_work::{Message, Observe, Stage, Total, harmless};

#[derive(Default)]
pub(super) struct Console {
    /// The bar now shown. Notes come from any thread, and must not be drawn over.
    bar: Mutex<Option<ProgressBar>>,
    /// What an interruption would leave.
    kept: Mutex<Option<Message>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn style(with_total: bool) -> ProgressStyle {
    let template = match with_total {
        true => "{prefix}{wide_bar} {human_pos}/{human_len} puzzles, {rate}/s, {eta} left",
        false => "{spinner} {human_pos} puzzles, {rate}/s, {elapsed}{msg}",
    };
    let rate = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        let _ = match state.per_sec() {
            rate @ ..100.0 => write!(text, "{rate:.2}"),
            rate => write!(text, "{}", HumanCount(rate as u64)),
        };
    };
    ProgressStyle::with_template(template).expect("the template is well formed").with_key("rate", rate)
}

impl Console {
    pub fn interrupted(&self) {
        self.end();
        let kept = lock(&self.kept).take();
        self.note(kept.map_or("interrupted".into(), |kept| Message::from("interrupted; ").and(kept)));
    }

    /// Takes the bar away meanwhile.
    fn suspend(&self, write: &mut dyn FnMut()) {
        // A write may wait for ever, and so holds no lock of ours.
        let bar = lock(&self.bar).clone();
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Observe for Console {
    /// Unlike `eprintln!` it does not panic if no one listens.
    fn note(&self, note: Message) {
        let line = format!("trawl: {}\n", harmless(&note.to_string()));
        self.suspend(&mut || drop(io::stderr().write_all(line.as_bytes())));
    }

    fn news(&self, news: String) {
        self.note(news.into());
    }

    fn keeps(&self, what: Message) {
        *lock(&self.kept) = Some(what);
    }

    fn begin(&self, Stage { title, done, total, prints }: Stage) {
        if prints && io::stdout().is_terminal() {
            return;
        }
        let bar = ProgressBar::no_length().with_style(style(false)).with_position(done);
        if bar.is_hidden() {
            return;
        }
        let with_total = |bar: ProgressBar, total| {
            bar.set_length(total);
            bar.set_style(style(true));
        };
        let own = bar.clone();
        match total {
            Total::Unknown => {}
            Total::Known(total) => with_total(own, total),
            Total::Countable(count) => {
                drop(std::thread::spawn(move || count().map(|total| with_total(own, total))))
            }
        }
        if !title.is_empty() {
            bar.set_prefix(format!("{title} "));
        }
        bar.reset_eta();
        bar.enable_steady_tick(Duration::from_millis(200));
        *lock(&self.bar) = Some(bar);
    }

    fn advance(&self, puzzles: u64) {
        lock(&self.bar).iter().for_each(|bar| bar.inc(puzzles));
    }

    fn reached(&self, words: String) {
        lock(&self.bar).iter().for_each(|bar| bar.set_message(format!(", {words}")));
    }

    fn end(&self) {
        lock(&self.bar).take().iter().for_each(ProgressBar::finish_and_clear);
    }

    fn aside(&self, print: &mut dyn FnMut()) {
        if io::stdout().is_terminal() { self.suspend(print) } else { print() }
    }
}
