//! The jobs' errors as Python's own exceptions.

use std::error::Error;
use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use trawl_store::input;
use trawl_work::{Message, Usage};

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// With keywords for options.
pub fn spelled(message: &Message) -> String {
    message.spelled(|option| if option == "with" { "`with_`".into() } else { format!("`{option}`") })
}

/// A kind of `OSError` if the operating system refused, and otherwise `ValueError`.
pub fn exception(error: anyhow::Error) -> PyErr {
    let words = |cause: &(dyn Error + 'static)| {
        let message = cause.downcast_ref().or(cause.downcast_ref().map(|Usage(message)| message));
        message.map_or_else(|| cause.to_string(), spelled)
    };
    let refusal = |cause: &(dyn Error + 'static)| match cause.downcast_ref::<input::Error>() {
        Some(error) => error.io_error(),
        None => cause.downcast_ref().map(io::Error::kind),
    };
    error.downcast().unwrap_or_else(|error| {
        let text = error.chain().map(words).collect::<Vec<_>>().join(": ");
        match error.chain().find_map(refusal) {
            Some(kind) => io::Error::new(kind, text).into(),
            None => value_error(text),
        }
    })
}
