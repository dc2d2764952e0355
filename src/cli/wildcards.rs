//! `*` and `?` in the names of inputs. The shells of Windows leave them to the program.
//!
//! Only what is known to name an input is expanded, for SQL has those signs too.

use std::path::{Path, PathBuf};

use glob::MatchOptions;
use trawl_store::names::has_wildcard;

/// As a shell of Unix has them: sorted, without hidden files, and unchanged if nothing matches.
pub(super) fn expand(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let expanded = |path: &Path| (cfg!(windows) && has_wildcard(path)).then(|| matches(path)).flatten();
    paths.into_iter().flat_map(|path| expanded(&path).unwrap_or_else(|| vec![path])).collect()
}

fn matches(pattern: &Path) -> Option<Vec<PathBuf>> {
    // glob's own option for this panics at a name that is not Unicode.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found = glob::glob_with(&pattern.to_str()?.replace('[', "[[]"), options).ok()?;
    // A folder that cannot be listed is passed on, and its reader says what is wrong.
    let found = found.map(|found| found.unwrap_or_else(|error| error.path().into()));
    let found: Vec<_> = found.filter(|path| is_hidden(pattern) || !is_hidden(path)).collect();
    Some(found).filter(|found| !found.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_stand_for_themselves_and_case_does_not_count() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("old [2012]");
        std::fs::create_dir(&folder).unwrap();
        for name in ["b.TXT", "a.txt", "._a.txt", "ab.txt", "c.csv"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let named = |names: &[&str]| Some(names.iter().map(|name| folder.join(name)).collect());
        assert_eq!(matches(&folder.join("*.txt")), named(&["a.txt", "ab.txt", "b.TXT"]));
        assert_eq!(matches(&folder.join("?.txt")), named(&["a.txt", "b.TXT"]));
        assert_eq!(matches(&folder.join("._*")), named(&["._a.txt"]));
        assert_eq!(matches(&folder.join("*.zip")), None);
    }
}
