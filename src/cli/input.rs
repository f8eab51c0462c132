//! Reads text from arguments, files and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;
use crate::model::MAX_POSITION_BYTES;
use crate::registry::{AnyPosition, PuzzleInfo};

/// The help for a POSITION argument.
pub const POSITION_HELP: &str =
    "A built-in name, a one-line position, a file, or - for standard input";

/// Whether any argument starts with `-` and is not shaped like an option. Only then may POSITION
/// start with `-`, or it would accept mistyped options.
pub fn has_dashed_position() -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase());
    std::env::args_os().any(|argument| {
        let argument = argument.to_string_lossy();
        let name = argument.split('=').next().unwrap_or_default();
        let is_option = name.strip_prefix("--").is_some_and(|name| name.split('-').all(is_word));
        name.starts_with('-') && name.len() > 2 && !is_option
    })
}

/// Converts a failure to read the file `path` into an input error.
pub fn to_read_error(path: &str, cause: io::Error) -> Error {
    Error::Position(format!("cannot read {path}: {cause}"))
}

/// Opens the file `path`, or standard input for `-`. UTF-16 with a byte-order mark becomes UTF-8.
pub fn open_text(path: &str) -> Result<impl Read + use<>> {
    let source: Box<dyn Read> = match path {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|cause| to_read_error(path, cause))?),
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// Whether a POSITION names a file or standard input. A built-in name takes precedence.
pub fn is_file(puzzle: &PuzzleInfo, argument: &str) -> bool {
    let is_built_in = puzzle.built_in().iter().any(|built_in| built_in.name == argument);
    !is_built_in && (argument == "-" || Path::new(argument).exists())
}

/// Reads at most `max_bytes + 1` bytes of `path`, so that the caller can detect a longer text.
pub fn read_limited_text(path: &str, max_bytes: u64) -> Result<String> {
    let (mut source, mut bytes) = (open_text(path)?.take(max_bytes + 1), Vec::new());
    source.read_to_end(&mut bytes).map_err(|cause| to_read_error(path, cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Reads the position that a POSITION argument gives or names.
pub fn read_position(puzzle: &PuzzleInfo, argument: &str) -> Result<AnyPosition> {
    if !is_file(puzzle, argument) {
        let extension = Path::new(argument).extension().unwrap_or_default().to_ascii_lowercase();
        if ["txt", "sav", "dat", "csv", "jsonl"].map(Into::into).contains(&extension) {
            return Err(Error::Position(format!("there is no file {argument}")).into());
        }
        return Ok(puzzle.parse(argument)?);
    }
    let position = puzzle.parse(&read_limited_text(argument, MAX_POSITION_BYTES as u64)?);
    if argument == "-" { Ok(position?) } else { position.with_context(|| argument.to_owned()) }
}
