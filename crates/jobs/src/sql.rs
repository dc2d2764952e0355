//! SQL as a request has it.

use std::path::PathBuf;
use std::str::FromStr;

use trawl_store::input::Input;

const MOST_MEBIBYTES: u64 = 16;

#[derive(Clone, Debug)]
pub struct Sql {
    pub text: String,
    /// That from which it was read, and which no output may therefore replace.
    pub file: Option<PathBuf>,
}

/// As it is typed, or after `@` the name of a file that has it: a shell passes on only so much.
impl FromStr for Sql {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let Some(name) = argument.strip_prefix('@') else {
            return Ok(Self { text: argument.into(), file: None });
        };
        match Input::Path(name.into()).text(MOST_MEBIBYTES).map_err(|error| format!("{error:#}"))? {
            (text, None) => Ok(Self { text: text.trim().into(), file: Some(name.into()) }),
            (_, Some(undecoded)) => Err(undecoded),
        }
    }
}

/// Of those that were read from one.
pub(crate) fn files<'a>(all: impl IntoIterator<Item = &'a Sql>) -> Vec<PathBuf> {
    all.into_iter().filter_map(|sql| sql.file.clone()).collect()
}
