//! The library's errors as Python's own exceptions.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use sudoku_trawl::binding;

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A kind of `OSError` if the operating system refused, and otherwise `ValueError`.
pub fn exception(error: anyhow::Error) -> PyErr {
    error.downcast().unwrap_or_else(|error| match binding::io_error(&error) {
        Some(kind) => io::Error::new(kind, format!("{error:#}")).into(),
        None => value_error(format!("{error:#}")),
    })
}
