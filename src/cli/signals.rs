//! Ending at Ctrl-C or SIGTERM, with no temporary file left.

use super::progress;

fn end(status: i32) -> ! {
    progress::interrupted();
    trawl_store::output::abandon_and_exit(status)
}

/// If this fails, a signal still ends the program, and only a temporary file is left.
#[cfg(unix)]
pub(super) fn catch() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
        let _ = std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                end(128 + signal)
            }
        });
    }
}

#[cfg(not(unix))]
pub(super) fn catch() {
    let _ = ctrlc::set_handler(|| end(130));
}
