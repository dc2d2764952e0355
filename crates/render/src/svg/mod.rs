//! Boards as SVG, with whatever is to be pointed out on them and a legend.
//!
//! A picture has no id, style sheet or script, so a page may inline any number of them. Colour
//! never stands alone: each role also has its own kind of line, shape or letter.

mod geometry;
mod legend;
mod live;
mod paint;
mod patterns;
mod picture;
mod sheet;
mod steps;
mod text;

pub use live::{LiveBoard, Overlay};
pub use patterns::patterns;
pub use picture::Picture;
pub use sheet::{Group, MOST_BOARDS, Sheet};
pub(crate) use steps::step_figure;
pub use trawl_engine::figure::{Figure, Mark, Pen};
