//! The output path of a set, and the checks that protect existing files.

use std::fs;
use std::path::PathBuf;

use super::{Format, card};
use crate::dataset::Export;
use crate::error::{Error, Result, WithPath};
use crate::util::atomic_file;

/// Where and how to [save](crate::Instances::save) a set.
#[derive(Clone, Debug)]
pub struct Destination {
    /// A file; or a directory, for several splits or for the native format.
    pub path: PathBuf,
    /// The format of the rows. The default follows the path's extension, or else is JSON Lines.
    pub format: Option<Format>,
    /// Whether to replace an existing file, or a directory that holds only an earlier set.
    pub overwrite: bool,
}

impl Destination {
    /// A file or directory that must not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), format: None, overwrite: false }
    }

    /// Fails if `request` cannot be saved here. Saving checks too; this lets a caller fail early.
    pub fn check<P>(&self, request: &Export<P>) -> Result<()> {
        self.resolve_format(request.has_several_files()).map(drop)
    }

    /// Returns the format, and whether the output is a directory. Fails if the extension is
    /// unknown, or if saving would destroy data.
    pub(super) fn resolve_format(&self, has_several_files: bool) -> Result<(Format, bool)> {
        let format = match (self.format.or(Format::from_path(&self.path)), self.path.extension()) {
            (Some(format), _) => format,
            (None, Some(extension)) if !has_several_files => {
                let problem = format!(
                    "has the extension `{}`, which is not a format: end it in .jsonl, .csv, \
                     .parquet or .html, or name the format",
                    extension.display()
                );
                return Err(Error::option("out", problem));
            }
            (None, _) => Format::Jsonl,
        };
        let is_directory = has_several_files || format == Format::Native;
        self.check_existing_path(is_directory).map(|()| (format, is_directory))
    }

    /// Fails if the path exists and may not be replaced.
    fn check_existing_path(&self, is_directory: bool) -> Result<()> {
        let path = &self.path;
        let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(()) };
        let reject =
            |problem, replaceable| Err(Error::Exists { path: path.clone(), problem, replaceable });
        if is_directory {
            if !metadata.is_dir() {
                return reject("exists, and is not a directory", false);
            }
            // A killed process may have left temporary files while it replaced the contents.
            atomic_file::remove_stale_temp_files(path);
            let entries = atomic_file::list_entries(path).with_path(path)?;
            if entries.is_empty() {
                return Ok(());
            } else if !card::lists_all_entries(path, &entries) {
                return reject(
                    "has files that are not from an export: choose a new directory",
                    false,
                );
            }
        } else if !metadata.is_file() {
            return reject("exists, and is not a regular file", false);
        }
        if self.overwrite { Ok(()) } else { reject("exists: choose another name", true) }
    }
}
