//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;

pub use crate::util::humanize::{format_bytes as size, format_count};

/// Prints a line. Unlike `println!`, it returns a closed pipe as an error.
pub fn print_line(text: impl Display) -> Result<()> {
    Ok(io::stdout().write_all(format!("{text}\n").as_bytes())?)
}

/// Prints a line on standard error, and ignores a failure to do so.
pub fn print_note(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
