//! The output formats.

use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A file format for a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A JSON object on each line.
    Jsonl,
    /// Comma-separated values under a header.
    Csv,
    /// Typed columns.
    Parquet,
    /// One printable page, with the solutions last.
    Html,
    /// A directory for each distance, and a file for each instance in the puzzle's own form.
    Native,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Jsonl, Self::Csv, Self::Parquet, Self::Html, Self::Native];

    /// The format's name, which is also the extension of its files.
    pub fn name(self) -> &'static str {
        ["jsonl", "csv", "parquet", "html", "native"][self as usize]
    }

    /// Infers the format from the extension of `path`.
    pub fn from_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "htm" => Some(Self::Html),
            "json" | "ndjson" | "txt" => Some(Self::Jsonl),
            extension => extension.parse().ok(),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = Self::ALL.map(Self::name).join(", ");
        let format = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        format.ok_or_else(|| Error::option("format", format!("cannot be `{name}`: try {names}")))
    }
}
