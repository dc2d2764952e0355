//! What a path to be written stands for.

use std::path::{self, Component, Path, PathBuf, Prefix};
use std::{fs, iter};

use same_file::Handle;

/// Whether it is a device, a pipe or an open descriptor, which can be written to but must not be replaced.
pub fn is_device(path: &Path) -> bool {
    descriptor(path).is_some()
        || is_windows_device(path)
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// In full, `NUL` is `\\.\NUL`. Pipes are named in the same way, and so is a drive, as in `\\.\C:\a.txt`.
fn is_windows_device(path: &Path) -> bool {
    let full = path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(start)) = full.components().next() else { return false };
    matches!(start.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// The number of the descriptor that it leads to, as `/dev/stdout` does to 1. The shell may have opened a
/// file there.
pub(super) fn descriptor(path: &Path) -> Option<u32> {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    iter::successors(Some(path.into()), next).take(MOST_LINKS).find_map(|path| {
        let (number, folder) =
            (path.file_name()?.to_str()?.parse().ok()?, folder_of(&path).canonicalize().ok()?);
        (folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd"))
            .then_some(number)
    })
}

/// The file that writing to `path` would change, with links followed.
pub(super) fn target(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// Whether writing to either would change the same file, which need not be there yet. Two names that
/// differ only in case count as one on the systems whose disks usually have it so.
pub fn is_same_target(one: &Path, other: &Path) -> bool {
    let (one, other) = (target(one), target(other));
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other
        || cfg!(any(windows, target_os = "macos"))
            && !(one.exists() || other.exists())
            && folded(&one) == folded(&other)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file is among `reads`, under any name. A pipe is never opened to find out, since that could
/// wait for ever.
pub(super) fn is_read(output: &Path, reads: &[PathBuf]) -> bool {
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(own) = open(output) else { return false };
    reads.iter().any(|read| match read.as_os_str() == "-" {
        true => Handle::stdin().is_ok_and(|input| input == own),
        false if read.is_dir() => target(output).starts_with(target(read)),
        false => open(read).is_some_and(|input| input == own),
    })
}

/// The ending of all unfinished work.
pub(crate) const PARTIAL: &str = "partial";
/// That of a search's state.
pub(crate) const SEARCH: &str = "search";
/// The state in a folder of unfinished work.
pub(crate) const STATE: &str = "state.json";

/// Messages show it, so it is spelled without the `\\?\` of Windows where it can be.
fn beside_target(output: &Path, ending: &str) -> PathBuf {
    dunce::simplified(&target(output).with_added_extension(ending)).into()
}

/// Where the unfinished work for an output is.
pub(crate) fn partial(output: &Path) -> PathBuf {
    beside_target(output, PARTIAL)
}

/// Where the state is of the search whose finds an output has.
pub(crate) fn search_state(output: &Path) -> PathBuf {
    let (own, of_target) = (output.with_added_extension(SEARCH), beside_target(output, SEARCH));
    if !own.exists() && of_target.exists() { of_target } else { own }
}
