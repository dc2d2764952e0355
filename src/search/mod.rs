//! The hunt: neighbours of seeds are made, scanned and filtered. `docs/hunting.md` describes it.

mod journal;
mod run;
mod sieve;

pub(crate) use journal::Journal;
pub(crate) use run::{End, Search, Standing};
pub(crate) use sieve::Sieve;
