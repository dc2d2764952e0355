//! The error that is the command line's fault, and not a file's.

/// Wrong usage that clap can't see. Like clap's own, it ends the program with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);
