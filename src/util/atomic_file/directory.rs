//! Atomic creation or replacement of a directory's contents.
//!
//! A new directory is published by one rename. An existing one must remain, since it may be a mount
//! point or a process's working directory. The temporary directory is then created inside it, and
//! the entries are swapped:
//!
//! 1. The old entries move to the temporary directory's `leaving`.
//! 2. `leaving` is renamed `replaced`. This commits the swap.
//! 3. The entries of `new` move to the destination.
//!
//! If the swap is interrupted, [`recover_and_remove`] rolls it back or completes it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::lock::{self, LockFileGuard};
use super::sync::{sync_directory, sync_tree};
use super::{
    TEMP_SUFFIX, create_temp_entry, get_lock_path, has_suffix, is_directory, list_all_entries,
    list_entries, parent_directory, permissions,
};

pub(super) const NEW_ENTRIES: &str = "new";
pub(super) const MOVING_OUT: &str = "leaving";
pub(super) const REPLACED: &str = "replaced";

/// A directory that is being filled. It is removed if it is dropped without being published.
pub struct TempDirectory {
    /// The hidden directory that contains `new`.
    root: PathBuf,
    /// The directory that the caller fills.
    new: PathBuf,
    /// Holds the lock that marks `root` as in use. Windows cannot open a directory as a file.
    _in_use_handle: Option<File>,
    _lock: Option<LockFileGuard>,
}

impl TempDirectory {
    /// Creates an empty temporary directory: inside `destination` if that exists, and otherwise
    /// next to it.
    pub fn create(destination: &Path) -> io::Result<Self> {
        let sibling = if destination.is_dir() { &destination.join("set") } else { destination };
        let lock = LockFileGuard::acquire_lock(get_lock_path(sibling), &|| true);
        let mut entry = create_temp_entry(sibling, permissions::create_private_directory)?;
        // `Drop` removes the directory, after recovering from an unfinished swap.
        entry.disable_cleanup(true);
        let root = entry.path().to_owned();
        let in_use_handle = File::open(&root).ok().inspect(lock::mark_in_use);
        let directory =
            Self { new: root.join(NEW_ENTRIES), root, _in_use_handle: in_use_handle, _lock: lock };
        fs::create_dir(&directory.new)?;
        Ok(directory)
    }

    /// The directory in which to write the new entries.
    pub fn path(&self) -> &Path {
        &self.new
    }

    /// Flushes the new entries, and makes them the only entries of `destination`.
    pub fn publish(mut self, destination: &Path) -> io::Result<()> {
        sync_tree(&self.new)?;
        if !destination.is_dir() {
            fs::rename(&self.new, destination)?;
            sync_directory(parent_directory(destination));
            return Ok(());
        }
        // `root` is already inside, unless `destination` was created after it.
        let inner_root = destination.join(get_file_name(&self.root));
        if !inner_root.exists() {
            fs::rename(&self.root, &inner_root)?;
        }
        (self.new, self.root) = (inner_root.join(NEW_ENTRIES), inner_root);
        self.swap_entries(destination)
    }

    /// Replaces the entries of `directory` by the three steps in the module documentation.
    fn swap_entries(&self, directory: &Path) -> io::Result<()> {
        for entry in list_all_entries(&self.new)? {
            if let Ok(file) = File::open(&entry) {
                permissions::copy_permissions(&directory.join(get_file_name(&entry)), &file);
            }
        }
        let moving_out = self.root.join(MOVING_OUT);
        fs::create_dir(&moving_out)?;
        self.check_no_concurrent_swap(directory)?;
        move_entries(list_entries(directory)?, &moving_out)?;
        fs::rename(moving_out, self.root.join(REPLACED))?;
        sync_directory(&self.root);
        move_entries(list_all_entries(&self.new)?, directory)
    }

    /// Fails if another process is swapping the entries of `directory`, which can happen where
    /// locks do not work. Each process creates its `leaving` before this check, so at least one of
    /// them sees the other.
    fn check_no_concurrent_swap(&self, directory: &Path) -> io::Result<()> {
        let is_swapping = |entry: &PathBuf| {
            has_suffix(entry, TEMP_SUFFIX)
                && entry.file_name() != self.root.file_name()
                && [MOVING_OUT, REPLACED].iter().any(|step| entry.join(step).exists())
        };
        match list_all_entries(directory)?.into_iter().find(is_swapping) {
            None => Ok(()),
            Some(other) => Err(io::Error::new(
                ErrorKind::ResourceBusy,
                format!("another process is replacing its files through {}", other.display()),
            )),
        }
    }
}

impl Drop for TempDirectory {
    fn drop(&mut self) {
        let _ = recover_and_remove(&self.root);
    }
}

/// Rolls back or completes an unfinished swap, and then removes the temporary directory `root`.
/// After an error, `root` remains.
pub(super) fn recover_and_remove(root: &Path) -> io::Result<()> {
    let [new, moving_out, replaced] =
        [NEW_ENTRIES, MOVING_OUT, REPLACED].map(|name| root.join(name));
    if is_directory(&moving_out) {
        move_entries(list_all_entries(&moving_out)?, parent_directory(root))?;
    } else if is_directory(&replaced) && is_directory(&new) {
        move_entries(list_all_entries(&new)?, parent_directory(root))?;
        // The remaining old entries must not be mistaken for a swap in progress.
        fs::rename(replaced, new.join(REPLACED))?;
    }
    fs::remove_dir_all(root)
}

fn get_file_name(path: &Path) -> &Path {
    Path::new(path.file_name().unwrap_or_default())
}

/// Moves `entries` into `directory`. Fails instead of overwriting anything.
fn move_entries(entries: Vec<PathBuf>, directory: &Path) -> io::Result<()> {
    for entry in entries {
        let target = directory.join(get_file_name(&entry));
        if target.symlink_metadata().is_ok() {
            let message = format!("{} already exists", target.display());
            return Err(io::Error::new(ErrorKind::AlreadyExists, message));
        }
        fs::rename(entry, target)?;
    }
    sync_directory(directory);
    Ok(())
}
