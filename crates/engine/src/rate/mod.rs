//! The ladder of techniques, and the paths and ratings that come of always taking the easiest step.
//!
//! ```
//! use trawl_engine::rate::{Ladder, Start, rate};
//!
//! // One of the five jellyfish puzzles of the thread on exotic patterns.
//! let puzzle = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8";
//! let unique = trawl_engine::solve::unique(&puzzle.parse()?)?;
//! assert_eq!(rate(&unique).er.to_string(), "5.2");
//!
//! let path = Ladder::explainer().path(&Start::new(&unique));
//! assert!(path.solved && path.steps.iter().any(|step| step.technique.name() == "jellyfish"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod dead_end;
mod ladder;
mod path;
mod ratings;
mod short;
mod solvable;
mod solver;
mod start;

pub use advice::Advice;
pub use dead_end::dead_end;
pub use ladder::Ladder;
pub use path::{Choices, Path};
pub(crate) use ratings::rate_up_to;
pub use ratings::{Demand, Limits, Outcome, Ratings, rate};
pub use short::Shortening;
pub use solvable::Solvable;
pub use start::Start;
