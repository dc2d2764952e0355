//! `*` and `?` in the names of inputs. The shells of Windows leave them to the program.
//!
//! Only what is known to name an input is expanded, for SQL has those signs too.

use std::fs;
use std::path::{Component, Path, PathBuf};

use trawl_store::names::has_wildcard;
use wildmatch::WildMatch;

/// As a shell of Unix has them: sorted, without hidden files, and unchanged if nothing matches.
pub(super) fn expand(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let expanded = |path: PathBuf| {
        let found = if cfg!(windows) && has_wildcard(&path) { matches(&path) } else { Vec::new() };
        if found.is_empty() { vec![path] } else { found }
    };
    paths.into_iter().flat_map(expanded).collect()
}

// The glob crate would drop a leading `.\`, and ignore case only in ASCII.
fn matches(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        let within = |folder: &PathBuf| match part {
            Component::Normal(name) if has_wildcard(name.as_ref()) => {
                children(folder, &name.to_string_lossy())
            }
            _ => vec![folder.join(part)],
        };
        found = found.iter().flat_map(within).collect();
    }
    found.retain(|path| path.symlink_metadata().is_ok());
    found
}

fn children(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let matcher = WildMatch::new_case_insensitive(pattern);
    let is_wanted =
        |name: &str| matcher.matches(name) && (pattern.starts_with('.') || !name.starts_with('.'));
    let names = fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut names: Vec<_> = names.filter(|name| is_wanted(&name.to_string_lossy())).collect();
    names.sort();
    names.iter().map(|name| folder.join(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_stand_for_themselves_and_neither_case_nor_hidden_files_count() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("old [2012]");
        for name in ["b.TXT", "a.txt", "._a.txt", "ab.txt", "Список.csv", "x/a.txt", "y/b.txt", ".z/a.txt"]
        {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), "").unwrap();
        }
        for (pattern, names) in [
            ("**.txt", &["a.txt", "ab.txt", "b.TXT"][..]),
            ("?.txt", &["a.txt", "b.TXT"]),
            ("спис*", &["Список.csv"]),
            ("*/a.txt", &["x/a.txt"]),
            ("._*", &["._a.txt"]),
            ("*.zip", &[]),
        ] {
            let expected: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
            assert_eq!(matches(&folder.join(pattern)), expected, "{pattern}");
        }
    }
}
