//! Results as people read them: text, SVG, PNG, HTML and PDF. It opens no file.

pub mod answer;
pub mod braids;
pub mod digest;
pub mod escape;
mod judged;
pub mod mined;
pub mod page;
pub mod path;
pub mod pdf;
pub mod percent;
pub mod pictures;
mod player;
pub mod png;
pub mod serate;
pub mod svg;
pub mod text;
pub mod title;
mod wrap;

/// For the foot of `templates/page.html`, the frame that every page extends.
const VERSION: &str = env!("CARGO_PKG_VERSION");
