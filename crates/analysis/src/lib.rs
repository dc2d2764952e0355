//! All that reads a scan's tables, through polars. `docs/analysis.md` describes the subcommands.

mod attach;
pub mod compare;
mod condition;
mod convert;
pub mod export;
mod for_scan;
mod groups;
mod histogram;
mod list;
mod mistakes;
mod names;
mod query;
pub mod report;
pub mod row_filter;
mod rows;
pub mod sheet;
mod specimen;
pub mod stats;
mod study;
mod tables;
mod write;

pub use attach::{Attachment, On};
pub use condition::wrong_condition;
pub use for_scan::{attached, picked};
pub use groups::By;
pub use query::Query;
pub use tables::Tables;
pub use write::Target;

/// Where to send what the user should know, though the answer stands.
pub type Note = fn(&str);
