//! Findings, which Python keeps as the JSON that `trawl show` gives.

use pyo3::prelude::*;
use sudoku_trawl::binding;
use sudoku_trawl::patterns::Finding;

use crate::errors::{exception, value_error};
use crate::position::Position;

fn parse(finding: &str) -> PyResult<Finding> {
    serde_json::from_str(finding).map_err(value_error)
}

/// Of a list of findings, those that `trawl show` prints, and what it says of the rest.
#[pyfunction]
pub fn digest(findings: &str, cut: bool, all: bool, names: Vec<String>) -> PyResult<(String, Vec<String>)> {
    let (shown, notes) =
        binding::digest(serde_json::from_str(findings).map_err(value_error)?, cut, all, &names);
    Ok((serde_json::to_string(&shown).map_err(value_error)?, notes))
}

/// A finding as it would be posted on the forum.
#[pyfunction]
pub fn describe(position: &Position, finding: &str) -> PyResult<String> {
    Ok(binding::text(&position.marks, Some(&parse(finding)?)))
}

/// A finding drawn on its board.
#[pyfunction]
pub fn svg(position: &Position, finding: &str) -> PyResult<String> {
    Ok(binding::svg(position.givens.as_ref(), &position.marks, Some(&parse(finding)?)))
}

/// One of our pictures as PNG.
#[pyfunction]
pub fn png(py: Python<'_>, svg: &str) -> PyResult<Vec<u8>> {
    py.detach(|| binding::png(svg)).map_err(exception)
}
