//! Results as people read them.

pub(crate) mod answer;
pub(crate) mod braids;
pub(crate) mod digest;
mod eliminations;
pub(crate) mod escape;
mod evidence;
mod exocet;
mod judged;
pub(crate) mod mined;
pub(crate) mod path;
pub(crate) mod pdf;
pub(crate) mod percent;
pub(crate) mod pictures;
mod player;
pub(crate) mod png;
pub(crate) mod serate;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod title;
mod wrap;

/// For the foot of `templates/page.html`, the frame that every page extends.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
