//! What a path to be written stands for.

use std::path::{Path, PathBuf};
use std::{fs, iter};

use same_file::Handle;

/// Whether it is a device, a pipe or an open descriptor, which can be written to but must not be replaced.
pub fn is_device(path: &Path) -> bool {
    descriptor(path).is_some() || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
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
pub fn target(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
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

/// Where the unfinished work for an output is.
pub(crate) fn partial(output: &Path) -> PathBuf {
    target(output).with_added_extension(PARTIAL)
}

/// Where the state is of the search whose finds an output has.
pub(crate) fn search_state(output: &Path) -> PathBuf {
    let (own, of_target) = (output.with_added_extension(SEARCH), target(output).with_added_extension(SEARCH));
    if !own.exists() && of_target.exists() { of_target } else { own }
}
