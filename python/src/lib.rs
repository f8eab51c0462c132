//! `puzzlebase._native`: the library, as the Python package calls it.
//!
//! `puzzlebase/_native.pyi` has the signatures. Keywords and result types are on the Python side.

mod batch;
mod errors;
mod images;
mod progress;
mod requests;
mod rl;
mod tables;
mod threads;

use pyo3::prelude::*;

// `threads::PerProcess` and the unchecked array views in `rl` rely on the GIL.
#[pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};
    use std::path::PathBuf;

    use puzzlebase::{EXPORT_OPTIONS, PUZZLES};
    use pyo3::prelude::*;
    use serde_json::{Value, json};

    #[pymodule_export]
    use crate::errors::{Error, MissingTableError};
    #[pymodule_export]
    use crate::images::{render_frame, render_png};
    #[pymodule_export]
    use crate::rl::{Environment, InstancePool, VectorEnvironment};
    #[pymodule_export]
    use crate::tables::Tables;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn get_default_directory() -> Option<PathBuf> {
        puzzlebase::default_directory()
    }

    /// Returns the registry as JSON, in the form that `_registry.py` reads.
    #[pyfunction]
    fn describe_puzzles() -> String {
        let descriptions = PUZZLES.iter().map(|puzzle| {
            json!({
                "name": puzzle.name,
                "metrics": Vec::from_iter(puzzle.metrics.iter().map(|(metric, _)| metric)),
                "options": Vec::from_iter(puzzle.options.iter().map(|option| option.name)),
                "training": puzzle.training_config(),
            })
        });
        Value::from_iter(descriptions).to_string()
    }

    /// Returns the name and the form, such as `WxH`, of every option that takes a value.
    #[pyfunction]
    fn list_option_forms() -> Vec<(&'static str, &'static str)> {
        let scope_options = PUZZLES.iter().flat_map(|puzzle| puzzle.options);
        let export_forms =
            EXPORT_OPTIONS.iter().filter_map(|option| Some((option.name, option.form?)));
        scope_options.map(|option| (option.name, option.form)).chain(export_forms).collect()
    }

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| puzzlebase::cli::main(arguments));
        // Python's exit does not flush Rust's buffer.
        if io::stdout().flush().is_ok() { status } else { status.max(1) }
    }
}
