//! What would be lost if an output were written. `docs/scanning.md` has the rule.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::paths::{PARTIAL, SEARCH, STATE, folder_of, partial, search_state, target};
use super::{Format, ending};
use crate::part::{Part, is_parquet};
use crate::table::Metadata;

/// What a job may carry on with, and not lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Earlier {
    /// The unfinished work in `OUT.partial`.
    Work,
    /// A search's finds, or its state before the first.
    Finds,
    /// A table that is costly or has grown.
    Table,
}

pub(super) struct Loss {
    /// `None` if no job carries on with it.
    pub earlier: Option<Earlier>,
    /// They follow the output's name.
    pub words: String,
}

/// All that is at stake if a file of this format is written at `path`.
pub(super) fn losses(path: &Path, format: Format) -> Vec<Loss> {
    let loss = |earlier, words: &str| Loss { earlier, words: words.into() };
    let (mut losses, work) = (Vec::new(), partial(path));
    if is_saved_work(path) {
        losses.push(loss(None, "is the saved work of another job"));
    }
    if is_filled(&work) || state(&work.join(STATE)).is_some() {
        let words = format!("has the unfinished work of another job beside it, in {}", beside(path, PARTIAL));
        losses.push(loss(Some(Earlier::Work), &words));
    }
    // The file is not yet the search's own while that waits for its first find.
    let search = state(&search_state(path)).filter(|_| path.is_file());
    let has_finds = search.as_ref().is_some_and(|state| state["waiting"] != true) && is_filled(path);
    if !is_parquet(path) {
        losses.extend(has_finds.then(|| loss(Some(Earlier::Finds), "holds the finds of a search")));
    } else {
        let part = Part::open(path).ok();
        let table = match part.as_ref().map(|part| part.groups().sum::<usize>()) {
            Some(1) => "is a table of 1 row".into(),
            Some(rows) => format!("is a table of {rows} rows"),
            None => "is a table".into(),
        };
        if format != Format::Parquet {
            losses.push(loss(None, &format!("{table}, and the new output is no table")));
        }
        losses.extend(worth(part).map(|(earlier, why)| loss(Some(earlier), &format!("{table}{why}"))));
    }
    if search.is_some_and(|state| state["standing"]["finds"] == 0) {
        let words = format!("has the saved work of a search beside it, in {}", beside(path, SEARCH));
        losses.push(loss(Some(Earlier::Finds), &words));
    }
    losses
}

/// Why a table is worth keeping, if it is. It is `None` if it cannot be opened.
fn worth(part: Option<Part>) -> Option<(Earlier, String)> {
    let metadata = part.as_ref().and_then(|part| Metadata::read(part.description()?).ok());
    let why = match (&part, metadata) {
        (Some(part), _) if part.groups().sum::<usize>() == 0 => return None,
        (Some(part), Some(metadata)) if metadata.is_of_search() && part.is_original() => {
            return Some((Earlier::Finds, ", the finds of a search".into()));
        }
        (_, Some(metadata)) if metadata.has_grown() => " that has grown".into(),
        _ => match part.and_then(|part| part.minutes()) {
            Some(0) => return None,
            Some(1) => " that took over a minute".into(),
            Some(minutes) => format!(" that took {minutes} minutes"),
            None => " whose cost is not known".into(),
        },
    };
    Some((Earlier::Table, why))
}

fn beside(path: &Path, ending: &str) -> String {
    format!("{}.{ending}", path.display())
}

pub(crate) fn is_filled(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// That of a damaged file is null.
fn json(path: &Path) -> Option<Value> {
    Some(serde_json::from_slice(&fs::read(path).ok()?).unwrap_or_default())
}

/// A job's state, unless it says that there is no work.
fn state(path: &Path) -> Option<Value> {
    json(path).filter(|state| state["empty"] != true)
}

/// Whether the file itself is a part of some job's saved work.
fn is_saved_work(path: &Path) -> bool {
    let has_ending = |path: &Path, wanted| ending(path).as_deref() == Some(wanted);
    let path = &target(path);
    is_filled(path)
        && (has_ending(path, PARTIAL)
            || has_ending(folder_of(path), PARTIAL)
            || has_ending(path, SEARCH) && is_search_state(path))
}

/// By what it holds, since a file of the user's may have such a name.
pub(super) fn is_search_state(path: &Path) -> bool {
    json(path).is_some_and(|state| state["standing"].is_object())
}
