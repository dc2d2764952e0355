//! All that reads a scan's tables, through polars. `docs/analysis.md` describes the subcommands.

mod attach;
pub(crate) mod compare;
mod condition;
mod convert;
pub(crate) mod export;
mod for_scan;
mod groups;
mod histogram;
mod list;
mod mistakes;
mod names;
mod query;
pub(crate) mod report;
pub(crate) mod row_filter;
mod rows;
pub(crate) mod sheet;
mod specimen;
pub(crate) mod stats;
mod study;
mod tables;
mod write;

pub(crate) use attach::{Attachment, On};
pub(crate) use condition::wrong_condition;
pub(crate) use for_scan::{attached, picked};
pub(crate) use groups::By;
pub(crate) use query::Query;
pub(crate) use tables::Tables;
pub(crate) use write::Target;

/// Where to send what the user should know, though the answer stands.
pub(crate) type Note = fn(&str);
