//! All that reads a scan's tables, through polars. `docs/analysis.md` describes the subcommands.

mod attach;
mod condition;
mod engine;
mod groups;
mod histogram;
mod list;
pub(crate) mod sheet;
pub(crate) mod stats;
mod tables;

pub(crate) use attach::Attachment;
pub(crate) use groups::By;
pub(crate) use tables::Tables;

/// Where to send what the user should know, though the answer stands.
pub(crate) type Note = fn(&str);
