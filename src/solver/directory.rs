//! The names of the files in a tables directory.
//!
//! A complete table is `NAME.pzb`. A partial table, which holds only what one position can reach,
//! is `NAME+HASH.pzb`. While a large table is built, it has files `NAME.PARTITION.checkpoint`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result, WithPath};
use crate::table::{EXTENSION, TableFile};
use crate::util::atomic_file::parent_directory;

const CHECKPOINT_EXTENSION: &str = "checkpoint";

/// The default tables directory: `puzzlebase` in the platform's data directory.
pub fn default_directory() -> Option<PathBuf> {
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("puzzlebase"))
}

/// A file in a tables directory.
#[derive(Debug)]
#[non_exhaustive]
pub struct TableInfo {
    /// The file's path.
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// The puzzle that its header names or, if that is unreadable, the first word of its name.
    pub puzzle: String,
    /// Its metric and one of its positions (for a catalog, its description), or
    /// the error from reading its header.
    pub contents: Result<(String, String), Error>,
}

impl TableInfo {
    /// Whether it is a table of the puzzle with this name, going by its header or its file name.
    pub fn belongs_to(&self, puzzle: &str) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        self.puzzle == puzzle || name.strip_prefix(puzzle).is_some_and(|rest| rest.starts_with('-'))
    }
}

/// The table files in a directory, sorted by name. A directory that does not exist has none.
pub fn list_table_files(directory: &Path) -> Result<Vec<TableInfo>> {
    let describe_table = |path: PathBuf| {
        let metadata = TableFile::open(&path).map(|file| file.metadata().clone());
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let puzzle = match &metadata {
            Ok(metadata) => metadata.puzzle.clone(),
            Err(_) => name.split('-').next().unwrap_or_default().into(),
        };
        let contents = metadata.map(|metadata| (metadata.metric, metadata.sample));
        let bytes = fs::metadata(&path).map_or(0, |file| file.len());
        TableInfo { path, bytes, puzzle, contents }
    };
    Ok(list_files(directory, "", EXTENSION)?.into_iter().map(describe_table).collect())
}

/// The path of a table. For a partial one, `index_hash` is the hash of its index.
pub fn get_table_path(directory: &Path, name: &str, index_hash: Option<u64>) -> PathBuf {
    let suffix = index_hash.map_or(String::new(), |hash| format!("+{hash:016x}"));
    directory.join(format!("{name}{suffix}.{EXTENSION}"))
}

pub fn list_partial_tables(directory: &Path, name: &str) -> Result<Vec<PathBuf>> {
    list_files(directory, &format!("{name}+"), EXTENSION)
}

/// The checkpoint of one `partition` of a table: one slice, in one process.
pub fn get_checkpoint_path(table_path: &Path, partition: &str) -> PathBuf {
    table_path.with_extension(format!("{partition}.{CHECKPOINT_EXTENSION}"))
}

pub fn list_checkpoints(table_path: &Path) -> impl Iterator<Item = PathBuf> {
    let prefix = format!("{}.", table_path.file_stem().unwrap_or_default().display());
    list_files(parent_directory(table_path), &prefix, CHECKPOINT_EXTENSION).into_iter().flatten()
}

/// Removes the table's checkpoints whose partition passes `should_remove`. Failures are ignored,
/// because a leftover checkpoint only takes disk space.
pub fn remove_checkpoints(table_path: &Path, should_remove: impl Fn(&str) -> bool) {
    for path in list_checkpoints(table_path) {
        let partition = path.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str());
        if should_remove(partition.unwrap_or_default()) {
            let _ = fs::remove_file(path);
        }
    }
}

/// The sorted paths in `directory` whose names have `prefix` and `extension`.
pub fn list_files(directory: &Path, prefix: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_path(directory)?,
    };
    let has_prefix = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(prefix);
    let mut paths = Vec::from_iter(entries.flatten().filter(has_prefix).map(|entry| entry.path()));
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}
