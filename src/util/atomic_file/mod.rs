//! Files and directories that appear either complete or not at all.
//!
//! Output goes to a hidden temporary entry, which is flushed and then renamed. Each temporary entry
//! has a unique name, so two writers never share one. Locks only prevent duplicate work, and
//! correctness does not depend on them: some network file systems have no locks, or have locks that
//! other machines cannot see.

mod directory;
mod lock;
mod owner;
mod permissions;
mod sync;
#[cfg(all(test, unix))]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use directory::TempDirectory;
use lock::LockFileGuard;
use owner::Owner;
use tempfile::NamedTempFile;

/// Every release uses these suffixes, so each removes the stale entries of the others.
const TEMP_SUFFIX: &str = ".puzzlebase-draft";
const LOCK_SUFFIX: &str = ".puzzlebase-lock";

/// A file that is being written. It is removed if it is dropped without being published.
pub struct TempFile {
    temp: NamedTempFile,
    _lock: Option<LockFileGuard>,
}

impl TempFile {
    /// Creates an empty temporary file next to `destination`. If another process is writing the
    /// same destination, first waits until it finishes or `keep_waiting` returns false.
    pub fn create(destination: &Path, keep_waiting: impl Fn() -> bool) -> io::Result<Self> {
        let lock = LockFileGuard::acquire_lock(get_lock_path(destination), &keep_waiting);
        let temp =
            create_temp_entry(destination, |path| permissions::create_file(path, destination))?;
        lock::mark_in_use(temp.as_file());
        Ok(Self { temp, _lock: lock })
    }

    pub fn file(&self) -> &File {
        self.temp.as_file()
    }

    /// Flushes the file and renames it to `destination`, with the permissions of the file that it
    /// replaces, if any.
    pub fn publish(self, destination: &Path) -> io::Result<()> {
        permissions::copy_permissions(destination, self.file());
        self.sync_and_rename(destination)
    }

    /// Like [`publish`](Self::publish), but also removes all write permissions on Unix.
    pub fn publish_read_only(self, destination: &Path) -> io::Result<()> {
        permissions::copy_permissions(destination, self.file());
        permissions::make_read_only(self.file());
        self.sync_and_rename(destination)
    }

    fn sync_and_rename(self, destination: &Path) -> io::Result<()> {
        sync::sync_file(self.file())?;
        match fs::rename(self.temp.path(), destination) {
            Err(error) if cfg!(windows) && is_mapped_error(&error) && destination.is_file() => {
                replace_mapped_file(self.temp.path(), destination)?;
            }
            result => result?,
        }
        sync::sync_directory(parent_directory(destination));
        Ok(())
    }
}

/// Returns whether `error` is one that Windows gives for replacing a memory-mapped file.
fn is_mapped_error(error: &io::Error) -> bool {
    const ERROR_USER_MAPPED_FILE: i32 = 1224;
    error.kind() == ErrorKind::PermissionDenied
        || error.raw_os_error() == Some(ERROR_USER_MAPPED_FILE)
}

/// Replaces `destination` with `source` in two renames, because Windows can rename a file that is
/// memory-mapped but cannot delete it. The old file gets a temporary name. If it is still mapped,
/// a later [`remove_stale_temp_files`] removes it.
fn replace_mapped_file(source: &Path, destination: &Path) -> io::Result<()> {
    let old = create_temp_entry(destination, |path| fs::rename(destination, path))?;
    fs::rename(source, destination).inspect_err(|_| _ = fs::rename(old.path(), destination))
}

/// Returns the directory that contains `path`, which is `.` for a bare file name.
pub fn parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Lists the entries of `directory`, except for temporary entries and lock files.
pub fn list_entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = list_all_entries(directory)?;
    paths.retain(|path| !has_suffix(path, TEMP_SUFFIX) && !has_suffix(path, LOCK_SUFFIX));
    Ok(paths)
}

/// Removes the temporary entries and lock files that dead processes left in `directory`. Errors
/// are ignored, because a stale entry is harmless.
pub fn remove_stale_temp_files(directory: &Path) {
    for path in list_all_entries(directory).unwrap_or_default() {
        if has_suffix(&path, LOCK_SUFFIX) {
            lock::remove_if_unlocked(&path);
        } else if has_suffix(&path, TEMP_SUFFIX) && owner::is_stale(&path) {
            let _ = match is_directory(&path) {
                true => directory::recover_and_remove(&path),
                false => fs::remove_file(path),
            };
        }
    }
}

fn list_all_entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect()
}

/// Returns whether `path` is a directory, and not a symbolic link to one.
fn is_directory(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Returns whether the file name of `path` starts with a dot and ends with `suffix`.
fn has_suffix(path: &Path, suffix: &str) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") && name.ends_with(suffix.as_bytes())
}

/// Returns a dot followed by the file name of `destination`, truncated if it is long.
fn format_hidden_name(destination: &Path) -> String {
    /// Leaves space for an owner tag and a suffix within the 255 bytes of a file name.
    const MAX_BYTES: usize = 150;
    let name = destination.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}", &name[..name.floor_char_boundary(MAX_BYTES)])
}

fn get_lock_path(destination: &Path) -> PathBuf {
    destination.with_file_name(format_hidden_name(destination) + LOCK_SUFFIX)
}

/// Calls `create` with a random path `.NAME.OWNER-RANDOM.SUFFIX` next to `destination`. Dropping
/// the result removes the file at that path.
fn create_temp_entry<T>(
    destination: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    let prefix = format!("{}.{}-", format_hidden_name(destination), Owner::get_current());
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).suffix(TEMP_SUFFIX).make_in(parent_directory(destination), create)
}
