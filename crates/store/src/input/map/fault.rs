//! Surviving SIGBUS, which a read of a map gets where another program has cut the file short.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{Ordering, compiler_fence};
use std::sync::{Once, OnceLock};
use std::{mem, ptr};

use memmap2::Mmap;

thread_local! {
    /// The addresses of the map that this thread is reading. A fault takes them away.
    static READING: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// What was done at the signal before.
static EARLIER: OnceLock<libc::sigaction> = OnceLock::new();

/// Says whether `read` has met no fault in the map. If it has, the map is of no more use.
pub fn survive(map: &Mmap, read: impl FnOnce()) -> bool {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install);
    let addresses = map.as_ptr_range();
    READING.set((addresses.start.addr(), addresses.end.addr()));
    compiler_fence(Ordering::SeqCst);
    read();
    compiler_fence(Ordering::SeqCst);
    READING.take() != (0, 0)
}

fn install() {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that SA_SIGINFO promises.
    unsafe {
        let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGBUS, &raw const action, &raw mut earlier);
        let _ = EARLIER.set(earlier);
    }
}

/// Puts zeros in the place of the whole map, and lets the read go on. Any other fault comes again, and
/// then meets the earlier handler.
extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system gives a valid `info`. The pages that are replaced all belong to the map, whose
    // owner unmaps them as it would have unmapped the file's.
    unsafe {
        let ((start, end), address) = (READING.get(), (*info).si_addr().addr());
        let page = start & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
        if (start..end).contains(&address)
            && libc::mmap(page as *mut c_void, end - page, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED
        {
            READING.set((0, 0));
        } else {
            libc::sigaction(signal, EARLIER.get().unwrap_or(&mem::zeroed()), ptr::null_mut());
        }
    }
}
