//! The terminal's capabilities.

use std::io::{self, IsTerminal};

/// Whether standard output should have colour. See <https://no-color.org>.
pub fn has_colour() -> bool {
    io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The columns of standard output: `COLUMNS`, or the terminal's, or 80.
pub fn get_width() -> usize {
    let configured = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || {
        io::stdout().is_terminal().then(crossterm::terminal::size)?.ok().map(|size| size.0.into())
    };
    configured.or_else(measured).filter(|&columns| columns > 0).unwrap_or(80)
}
