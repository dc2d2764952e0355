//! Ending at Ctrl-C, SIGTERM or SIGHUP, with no temporary file left.
//!
//! The process ends at once, as saved work must allow for anyway. To let a job wind down would let it
//! take the end of a pipe, whose writer got the same signal, for the end of its input.

use std::process;
use std::sync::Arc;

use super::console::Console;

fn tidy_up(console: &Console) {
    console.interrupted();
    trawl_store::output::abandon();
}

/// If this fails, a signal still ends the program, and only a temporary file is left.
#[cfg(unix)]
pub(super) fn catch(console: Arc<Console>) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let caught = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(caught) {
        let _ = std::thread::Builder::new().spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            tidy_up(&console);
            // A shell ends its loop only if the command has died of the signal.
            if signal != SIGTERM {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            process::exit(128 + signal)
        });
    }
}

/// As it is under `nohup`, and for a script's command in the background.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut present) == 0
            && present.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows calls the handler on a thread of its own, at Ctrl-C or Ctrl-Break and when the window is closed.
/// In that last case it ends the process as soon as the handler returns, so the work is done within it.
#[cfg(windows)]
pub(super) fn catch(console: Arc<Console>) {
    static CONSOLE: std::sync::OnceLock<Arc<Console>> = std::sync::OnceLock::new();
    extern "system" fn handler(_event: u32) -> windows_sys::core::BOOL {
        CONSOLE.get().inspect(|console| tidy_up(console));
        process::exit(130)
    }
    let _ = CONSOLE.set(console);
    // SAFETY: the handler lasts as long as the process, and may run on any thread.
    unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handler), 1) };
}
