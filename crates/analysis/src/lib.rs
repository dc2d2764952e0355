//! All that reads a scan's tables, through polars. `docs/analysis.md` describes the subcommands.

use trawl_store::input::Attachment;
mod attach;
pub mod compare;
mod condition;
mod convert;
pub mod export;
mod for_scan;
mod groups;
mod histogram;
mod kin_tally;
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

pub use attach::On;
pub use condition::wrong_sql;
pub use for_scan::{Lists, picked};
pub use groups::By;
pub use names::is_own_column;
pub use query::Query;
pub use tables::Tables;
