//! Results as people read them.

pub(crate) mod answer;
mod evidence;
mod path;
pub(crate) mod pdf;
pub(crate) mod pictures;
mod player;
pub(crate) mod serate;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod title;

/// For the foot of `templates/page.html`, the frame that every page extends.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
