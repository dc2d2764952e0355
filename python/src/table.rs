//! Reading a table that is on disk.

use std::path::PathBuf;

use arrow_ipc::writer::StreamWriter;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use trawl_store::table::{Kind, Table};

use crate::errors::exception;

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
        let open = |kind| Table::open(&path, kind);
        // A folder may hold both tables.
        let table = match findings {
            true => open(Kind::Findings),
            false if path.is_file() => open(Kind::Puzzles).or_else(|_| open(Kind::Findings)),
            false => open(Kind::Puzzles),
        };
        table?.read(columns.as_deref(), &mut |batch| {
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
