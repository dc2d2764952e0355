//! Mining a collection, pass by pass.

mod collection;
mod journal;
mod run;

pub(crate) use collection::Collection;
pub(crate) use run::{Mine, Watcher};
