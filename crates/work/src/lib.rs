//! What all work shares, whatever it is about: threads, messages, and whoever hears of its progress.

mod harmless;
mod message;
mod observer;
pub mod parallel;

pub use harmless::harmless;
pub use message::{Message, Usage, usage};
pub use observer::{Observe, Observer, Progress, Stage, Total, unheard};
