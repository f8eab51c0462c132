//! Converts the library's errors to Python exceptions.

use std::io;

use puzzlebase::MissingTable;
use pyo3::create_exception;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

create_exception!(
    puzzlebase,
    Error,
    PyRuntimeError,
    "A table is damaged, or the work is too large."
);
create_exception!(
    puzzlebase,
    MissingTableError,
    Error,
    "The answer needs a table that is too large to build without a call to generate()."
);

/// Converts the error of a library result to a Python exception.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for puzzlebase::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| convert_error(error, ""))
    }
}

/// Returns the exception for an error in the item at `index` of a batch.
pub fn convert_item_error(index: usize, error: puzzlebase::Error) -> PyErr {
    convert_error(error, &format!("item {index}: "))
}

/// Returns the exception for `error`, with `prefix` before its message.
fn convert_error(error: puzzlebase::Error, prefix: &str) -> PyErr {
    use puzzlebase::Error::{Damaged, Exists, File, Missing, Write};
    let message = format!("{prefix}{error}");
    match error {
        Exists { replaceable: true, .. } => {
            PyValueError::new_err(message + ", or replace it with force=True")
        }
        _ if error.is_input() => PyValueError::new_err(message),
        Missing(table) => MissingTableError::new_err(format!(
            "{message}. Build it with:\n  {}",
            format_generate_call(&table)
        )),
        Damaged { .. } => Error::new_err(message + ". Call generate() for it again, or delete it"),
        File { cause, .. } | Write(cause) => convert_io_error(&cause, message),
        _ => Error::new_err(message),
    }
}

/// Returns an `OSError`. Given the error code, its constructor picks the matching subclass.
fn convert_io_error(cause: &io::Error, message: String) -> PyErr {
    match cause.raw_os_error() {
        // A Win32 code is the fourth argument, `winerror`, from which Python derives `errno`.
        Some(code) if cfg!(windows) => PyOSError::new_err((0, message, None::<String>, code)),
        Some(errno) => PyOSError::new_err((errno, message)),
        None => PyOSError::new_err(message),
    }
}

/// The Python call that generates a missing table.
fn format_generate_call(table: &MissingTable) -> String {
    // A JSON string is also a Python string literal.
    let quote = |text: &str| serde_json::Value::from(text).to_string();
    let MissingTable { puzzle, metric, .. } = table;
    let directory = table.directory.as_ref().map(|path| quote(&path.to_string_lossy()));
    let directory = directory.unwrap_or("None".into());
    let keywords = table.options.options().map(|(name, value)| format!("{name}={}", quote(value)));
    let arguments =
        Vec::from_iter(table.position.as_deref().map(quote).into_iter().chain(keywords));
    format!(
        r#"puzzlebase.Tablebase("{puzzle}", metric="{metric}", folder={directory}).generate({})"#,
        arguments.join(", ")
    )
}
