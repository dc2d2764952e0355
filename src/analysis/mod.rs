//! All that reads a scan's tables, through polars. `docs/analysis.md` describes the subcommands.

mod attach;
pub(crate) mod compare;
mod condition;
mod engine;
pub(crate) mod export;
mod groups;
mod histogram;
mod list;
mod nulls;
mod query;
pub(crate) mod report;
pub(crate) mod row_filter;
mod rows;
pub(crate) mod sheet;
mod specimen;
mod sql;
pub(crate) mod stats;
mod study;
mod tables;

pub(crate) use attach::{Attachment, On};
pub(crate) use condition::wrong_condition;
pub(crate) use groups::By;
pub(crate) use nulls::treats_null_as_unknown;
pub(crate) use query::{Query, Target};
pub(crate) use tables::Tables;

/// Where to send what the user should know, though the answer stands.
pub(crate) type Note = fn(&str);
