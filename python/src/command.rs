//! The whole command `trawl`, for the wheel's script.

use std::ffi::OsString;
use std::{panic, process};

use pyo3::prelude::*;

/// That of a Rust program that has panicked.
const PANICKED: u8 = 101;

/// Runs `trawl` with these arguments, and ends the process as the binary does. That flushes Rust's standard
/// output, of which Python knows nothing.
#[pyfunction]
pub fn command(arguments: Vec<OsString>) {
    let arguments = ["trawl".into()].into_iter().chain(arguments).collect();
    process::exit(panic::catch_unwind(|| sudoku_trawl::cli::main(arguments)).unwrap_or(PANICKED).into())
}
