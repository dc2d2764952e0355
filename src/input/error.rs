//! Why an input can't be read at all. A bad line is not an error but a record.

use std::{fmt, io};

/// An input that can't be read.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct Error {
    pub(super) name: String,
    pub(super) cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("damaged {0} data: {1}")]
    Damaged(&'static str, String),
    #[error("not a text file but {0}")]
    Binary(&'static str),
    #[error("no puzzle found")]
    NoPuzzle,
    #[error("no puzzle found; line {0}: {1}")]
    OnlyDamaged(u64, String),
    #[error("{0}")]
    Refused(String),
    /// The caller has all the records that it wants.
    #[error("reading was stopped")]
    Stopped,
}

impl Error {
    pub(super) fn new(name: impl fmt::Display, cause: impl Into<Cause>) -> Self {
        Self { name: name.to_string(), cause: cause.into() }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}
