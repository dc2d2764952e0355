//! The jobs that the command and the Python package offer. Each module has a `Request`, which is plain
//! data, and `run(&request, &control, &observer)`.
//!
//! The [`Control`](trawl_engine::Control) alone ends a job early, and the
//! [`Observer`](trawl_work::Observer) hears of its notes and its progress. Results go to the request's
//! destination, and what is to be said of them comes back as the outcome. A job that makes no long search,
//! such as `stats` or `print`, takes no control.

pub mod canonical;
#[cfg(feature = "analysis")]
pub mod compare;
pub mod dedupe;
pub mod expand;
#[cfg(feature = "analysis")]
pub mod export;
pub mod floors;
pub mod generate;
pub mod mine;
pub mod minimals;
pub mod patterns;
pub mod print;
#[cfg(feature = "analysis")]
pub mod query;
#[cfg(feature = "analysis")]
pub mod report;
#[cfg(feature = "analysis")]
pub mod stats;

pub mod rate;
pub mod scan;
#[cfg(feature = "analysis")]
pub mod search;
pub mod show;
pub mod solve;
pub mod verify;

mod checks;
mod drawing;
mod failures;
mod forms;
mod lists;
mod puzzles;
mod scales;
mod sql;
mod subject;
#[cfg(feature = "analysis")]
mod tables;
mod techniques;
mod with_sql;
mod workers;

pub use checks::seconds;
pub use forms::Canonical;
pub use lists::{List, Many};
pub use puzzles::Puzzles;
pub use scales::{LevelOptions, MOST_MISSING, Scale};
pub use sql::Sql;
#[cfg(feature = "analysis")]
pub use tables::About;
pub use techniques::Techniques;
pub use workers::THREADS;
