//! The detectors. Each is a pure function of a [`Context`] that hands [`Finding`]s to a callback.
//!
//! A pattern is its own file, with its search and a [`Pattern`] for its evidence; its check in
//! [`verify`](crate::verify); and its entry in `list.rs`.
//!
//! ```
//! use trawl_engine::patterns::{Context, Family, Flag, survey};
//!
//! // Fata Morgana, by tarek.
//! let puzzle = "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........";
//! let unique = trawl_engine::solve::unique(&puzzle.parse()?)?;
//! let found = survey(&Context::new(&unique), Family::DEFAULT);
//! assert_eq!(found.flag(Flag::JuniorExocet), Some(true));
//! assert_eq!(found.flag(Flag::Rank0), Some(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod context;
mod declare;
mod defined;
mod detectors;
mod exocet;
mod finding;
mod flag;
mod floors;
mod guardians;
mod impossible;
mod list;
mod lookout;
mod loops;
mod rank0;
mod selection;
mod sink;
mod survey;
mod symmetry;
#[cfg(test)]
mod tests;
mod tridagon;

pub use context::Context;
pub use defined::{Defined, Definition, Kind, Named, Review, Written, parse_file, review, write_file};
pub use detectors::{findings, virus_chains};
pub use exocet::{
    AbiLoop, ComplementaryPairs, DoubleExocet, Exocet, ExocetKind, ExocetScenarios, PartialExocet, Rectangle,
    Target, WiderExocet, WiderTarget,
};
pub use finding::{Finding, Pattern, Standing};
pub use flag::UnknownFamily;
pub use floors::{Frame, NamedFrame};
pub use guardians::{Impossible, Scenarios};
pub(crate) use impossible::has_cyclic_tridagon;
pub use impossible::{LIST as IMPOSSIBLE_PATTERNS, fewest_guardians, listed};
pub use list::{Evidence, Family, Flag};
pub(crate) use list::{family_of, with_pattern_techniques, with_patterns};
pub use lookout::Sought;
pub(crate) use lookout::{Lookout, Sighting, Source};
pub use loops::{Link, Loop, LoopScenarios, PairScenarios, VirusChain};
pub use rank0::{Certificate, Form, MultiFish};
pub use selection::{Detectors, FINDINGS_LIMIT, Selection};
pub use survey::{Sum, Survey, survey};
pub use symmetry::{Symmetry, SymmetryClass};
pub use tridagon::Tridagon;
