//! `sudoku_trawl._native`: the way from Python into the library. The functions that users call are
//! in `sudoku_trawl/`, and the types of what is here are in `_native.pyi`.

mod errors;
mod findings;
mod position;
mod run;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::findings::{describe, digest, png, svg};
    #[pymodule_export]
    use super::position::{Position, cells, check_one, peers};
    #[pymodule_export]
    use super::run::{read, run};

    #[pymodule_export]
    const VERSION: &str = sudoku_trawl::binding::VERSION;
}
