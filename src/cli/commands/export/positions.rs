//! Reads `export`'s POSITION: one position that selects a space, or a list to export unchanged.

use anyhow::{Context, Result};

use crate::cli::failure::usage_error;
use crate::cli::input;
use crate::parse::lists::PositionList;
use crate::registry::{AnyPosition, AnyTablebase};
use crate::util::humanize::format_bytes;

/// The longest list, which is held in memory.
const MAX_LIST_BYTES: u64 = 32_000_000;

pub fn read_positions(tables: &AnyTablebase, argument: &str) -> Result<PositionList<AnyPosition>> {
    if !input::is_file(tables.puzzle(), argument) {
        return input::read_position(tables.puzzle(), argument).map(PositionList::Single);
    }
    let text = input::read_limited_text(argument, MAX_LIST_BYTES)?;
    let name = if argument == "-" { "standard input" } else { argument };
    if text.len() as u64 > MAX_LIST_BYTES {
        let limit = format_bytes(MAX_LIST_BYTES);
        return Err(usage_error(format!("{name} is too long: the limit is {limit}")));
    }
    tables.parse_list(&text).with_context(|| name.to_owned())
}
