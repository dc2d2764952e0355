//! Why an input can't be read at all. A bad line is not an error but a record.

use std::{fmt, io};

/// An input that can't be read.
#[derive(Debug, thiserror::Error)]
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
    /// Unlike other binary data, it may well hold puzzles.
    #[error("not a text file but {0}")]
    Unread(&'static str),
    #[error("no puzzle found")]
    NoPuzzle,
    #[error("no puzzle found: {0}")]
    NothingLikeOne(String),
    #[error("no puzzle found; line {0}: {1}")]
    OnlyDamaged(u64, String),
    #[error("{0}")]
    Refused(String),
    /// It names its file itself.
    #[error("{0:#}")]
    Table(anyhow::Error),
    /// The caller has all the records that it wants.
    #[error("reading was stopped")]
    Stopped,
}

impl Error {
    pub(super) fn new(name: impl fmt::Display, cause: impl Into<Cause>) -> Self {
        Self { name: name.to_string(), cause: cause.into() }
    }

    /// The operating system's failure, if that is the cause.
    pub fn io_error(&self) -> Option<io::ErrorKind> {
        match &self.cause {
            Cause::Io(error) => Some(error.kind()),
            Cause::Table(error) => error.downcast_ref().map(io::Error::kind),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Table(_) => self.cause.fmt(f),
            cause => write!(f, "{}: {cause}", self.name),
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}
