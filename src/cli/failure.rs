//! Formats errors for the command line, and maps them to exit statuses.

use std::io::{self, ErrorKind};

use super::output::print_note;
use crate::Error;

/// A mistake in how the command was called.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn usage_error(message: impl Into<String>) -> anyhow::Error {
    Usage(message.into()).into()
}

/// Formats a library error, with options written as flags and with the command that resolves it.
pub fn format_error(error: &Error) -> String {
    match error {
        Error::Option { name, problem } => format!("--{} {problem}", name.replace('_', "-")),
        Error::Exists { replaceable: true, .. } => format!("{error}, or replace it with --force"),
        Error::Damaged { .. } => {
            format!("{error}. Run `puzzlebase generate` for it again, or delete it")
        }
        Error::Missing(table) => {
            let alternative = match table.accepts_reachable {
                true => "Add --reachable to cover only what the position can reach, or build",
                false => "Build",
            };
            format!("{error}. {alternative} it with:\n  {}", table.command())
        }
        _ => error.to_string(),
    }
}

/// Prints an error, and gives its exit status. A closed pipe is not a failure.
pub fn report_error(error: &anyhow::Error) -> u8 {
    let library_error = error.downcast_ref::<Error>();
    let io_error = match library_error {
        Some(Error::Write(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    if io_error.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
        return 0;
    }
    let mut messages = Vec::new();
    for cause in error.chain() {
        // A library error's message already includes that of its source.
        if let Some(error) = cause.downcast_ref() {
            messages.push(format_error(error));
            break;
        }
        messages.push(cause.to_string());
    }
    print_note(format_args!("error: {}", messages.join(": ")));
    if error.is::<Usage>() || library_error.is_some_and(Error::is_input) { 2 } else { 1 }
}
