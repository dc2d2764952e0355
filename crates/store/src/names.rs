//! What files are called in tables and in all else that gets shared.

use std::io;
use std::path::{MAIN_SEPARATOR, Path};

/// A path as text, with `/` between its parts on every system. A byte that is not UTF-8 is written as
/// `\xe9`, so that two names never become one.
pub fn name_of(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks
        .map(|chunk| {
            format!("{}{}", chunk.valid().replace(MAIN_SEPARATOR, "/"), chunk.invalid().escape_ascii())
        })
        .collect()
}

pub fn has_wildcard(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(|byte| b"*?".contains(byte))
}

/// Why an input could not be opened. Of a wildcard that matched nothing, Windows says that its syntax is wrong.
pub(crate) fn not_opened(path: &Path, error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::InvalidFilename if cfg!(windows) && has_wildcard(path) => {
            io::Error::new(io::ErrorKind::NotFound, "no file matches")
        }
        _ => error,
    }
}

/// The folders above an absolute path, of any system. They say who and where the user is.
pub fn folders_above(name: &str) -> &str {
    let separators: &[char] = match name.as_bytes() {
        [b'/', ..] => &['/'],
        [b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..] => &['/', '\\'],
        _ => return "",
    };
    &name[..name.trim_end_matches(separators).rfind(separators).map_or(0, |last| last + 1)]
}

/// A path without those folders.
///
/// ```
/// use trawl_store::names::shared;
///
/// assert_eq!(["/home/me/a.txt", r"C:\me\lists\", "lists/a.txt"].map(shared), ["a.txt", r"lists\", "lists/a.txt"]);
/// ```
pub fn shared(name: &str) -> &str {
    &name[folders_above(name).len()..]
}

/// The first of `name`, `name (2)` and so on that is free, from this number on.
pub fn numbered(name: &str, from: usize, is_free: impl Fn(&str) -> bool) -> String {
    let mut all = (from..).map(|number| if number == 1 { name.into() } else { format!("{name} ({number})") });
    all.find(|name| is_free(name)).expect("numbers do not end")
}

/// A name without what [`numbered`] has added.
pub fn unnumbered(name: &str) -> &str {
    match name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) {
        Some((rest, number)) if number.parse::<usize>().is_ok() => unnumbered(rest),
        _ => name,
    }
}

/// The source of a list, and what follows it for the second and later puzzles of a line, such as `#2`.
pub fn list_and_place(source: &str) -> (&str, &str) {
    let is_place = |&start: &usize| source[start + 1..].parse::<u32>().is_ok();
    source.split_at(source.rfind('#').filter(is_place).unwrap_or(source.len()))
}
