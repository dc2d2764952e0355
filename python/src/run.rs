//! The long calls. They let go of the GIL, and end at Ctrl-C.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use arrow_ipc::writer::StreamWriter;
use pyo3::exceptions::{PyBaseException, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use sudoku_trawl::binding::{Ended, Run, Table};

use crate::errors::exception;

/// Python's signal handlers get their turn this often.
const TURN: Duration = Duration::from_millis(50);
/// A stopped run has so long to put its files in order. One that waits for a pipe or a lock is left to end later.
const GRACE: Duration = Duration::from_secs(2);

/// The output, the messages, and the exception for an exit status that is not 0.
type Outcome = (String, Vec<String>, Option<Py<PyBaseException>>);

/// Runs a subcommand. An argument that is the name of one of the lists stands for its items.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    arguments: Vec<OsString>,
    lists: HashMap<String, Vec<String>>,
) -> PyResult<Outcome> {
    let mut run = Run::start(arguments, lists)?;
    let Ended { output, messages, outcome } = loop {
        if let Some(ended) = py.detach(|| run.wait(TURN)) {
            break ended;
        }
        if let Err(interrupt) = py.check_signals() {
            run.stop();
            py.detach(|| run.wait(GRACE));
            return Err(interrupt);
        }
    };
    let fault = |panic| PyRuntimeError::new_err(format!("a fault in trawl; please report it: {panic}"));
    let error = outcome.map_err(fault)?.err().map(|error| exception(error).into_value(py));
    Ok((String::from_utf8(output)?, messages, error))
}

/// Hands a table to `take` a row group at a time, each as an Arrow stream.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    columns: Option<Vec<String>>,
    findings: bool,
    take: Py<PyAny>,
) -> PyResult<()> {
    let read = || {
        Table::open(&path, findings)?.read(columns.as_deref(), &mut |batch| {
            let bytes = Vec::with_capacity(batch.get_array_memory_size());
            let mut stream = StreamWriter::try_new(bytes, batch.schema_ref())?;
            stream.write(&batch)?;
            let bytes = stream.into_inner()?;
            Python::attach(|py| {
                take.call1(py, (PyBytes::new(py, &bytes),)).and_then(|_| py.check_signals())
            })?;
            Ok(())
        })
    };
    py.detach(read).map_err(exception)
}
