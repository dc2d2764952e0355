//! Ending at Ctrl-C or SIGTERM, with no temporary file left.
//!
//! The process ends at once, as saved work must allow for anyway. To let a job wind down would let it
//! take the end of a pipe, whose writer got the same signal, for the end of its input.

use std::sync::Arc;

use super::console::Console;

fn end(console: &Console, status: i32) -> ! {
    console.interrupted();
    trawl_store::output::abandon_and_exit(status)
}

/// If this fails, a signal still ends the program, and only a temporary file is left.
#[cfg(unix)]
pub(super) fn catch(console: Arc<Console>) {
    use signal_hook::consts::{SIGINT, SIGTERM};
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
        let _ = std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                end(&console, 128 + signal)
            }
        });
    }
}

#[cfg(not(unix))]
pub(super) fn catch(console: Arc<Console>) {
    let _ = ctrlc::set_handler(move || end(&console, 130));
}
