//! `sudoku_trawl._native`: the way from Python into the jobs. The functions that users call are
//! in `sudoku_trawl/`, and the types of what is here are in `_native.pyi`.

mod analysis;
mod command;
mod errors;
mod findings;
mod jobs;
mod keywords;
mod paths;
mod position;
mod progress;
mod run;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::analysis::{compare, is_own_column, picked, stats};
    #[pymodule_export]
    use super::command::command;
    #[pymodule_export]
    use super::findings::{describe, digest, png, svg};
    #[pymodule_export]
    use super::jobs::{canonical, dedupe, floors, generate, mine, rate, scan, search, show, solve, verify};
    #[pymodule_export]
    use super::paths::{page, post};
    #[pymodule_export]
    use super::position::{Position, cells, peers};
    #[pymodule_export]
    use super::table::read;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
