//! The hunt: neighbours of seeds are made, scanned and filtered. `docs/hunting.md` describes it.

mod braids;
mod journal;
mod run;
mod sieve;
mod table;

pub(crate) use journal::Journal;
pub(crate) use run::{End, Find, Search, Standing};
pub(crate) use sieve::Sieve;
