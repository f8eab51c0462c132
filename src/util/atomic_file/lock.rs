//! Advisory file locks. The operating system releases a process's locks however it exits.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The result of trying to acquire a lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockStatus {
    /// No process that is visible to this machine held the lock.
    Granted,
    /// Another handle holds the lock.
    Held,
    /// The file system has no locks, or the file cannot be opened.
    Unknown,
}

#[cfg(test)]
thread_local! {
    /// Overrides the result of every attempt, to simulate a file system with broken locks.
    pub static MOCK_LOCK_STATUS: std::cell::Cell<Option<LockStatus>> = const { std::cell::Cell::new(None) };
}

/// Tries to lock `file` with `request`, without blocking.
fn try_lock(file: &File, request: fn(&File) -> Result<(), TryLockError>) -> LockStatus {
    #[cfg(test)]
    if let Some(status) = MOCK_LOCK_STATUS.get() {
        return status;
    }
    match request(file) {
        Ok(()) => LockStatus::Granted,
        Err(TryLockError::WouldBlock) => LockStatus::Held,
        Err(TryLockError::Error(_)) => LockStatus::Unknown,
    }
}

/// Locks a new temporary entry for as long as `file` is open.
pub fn mark_in_use(file: &File) {
    // Only `probe_lock` can hold the lock, and only briefly.
    if try_lock(file, File::try_lock) == LockStatus::Held {
        let _ = file.lock();
    }
}

/// Tests whether the temporary entry at `path` is locked by [`mark_in_use`].
pub fn probe_lock(path: &Path) -> LockStatus {
    File::open(path).map_or(LockStatus::Unknown, |file| try_lock(&file, File::try_lock_shared))
}

/// Exclusive access to a destination: a locked, empty file, which is removed on drop.
pub struct LockFileGuard {
    path: PathBuf,
    locked: File,
}

impl LockFileGuard {
    /// Waits for the lock file at `path` while `keep_waiting` returns true. Returns `None` if the
    /// wait is abandoned or the file cannot be opened, and the caller then proceeds without the
    /// lock.
    pub fn acquire_lock(path: PathBuf, keep_waiting: &dyn Fn() -> bool) -> Option<Self> {
        /// Each writer that gets the lock first costs one attempt.
        const MAX_ATTEMPTS: usize = 1000;
        for _ in 0..MAX_ATTEMPTS {
            let file = match File::create_new(&path) {
                Ok(file) => file,
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return None,
                Err(_) => match open_existing(&path) {
                    Some(file) => file,
                    None if path.symlink_metadata().is_ok() => return None,
                    None => continue,
                },
            };
            while try_lock(&file, File::try_lock) == LockStatus::Held {
                keep_waiting().then(|| std::thread::sleep(Duration::from_millis(5)))?;
            }
            // The previous holder removes the file, so `file` may no longer be the lock file.
            if is_same_file(&path, &file) {
                return Some(Self { path, locked: file });
            }
        }
        None
    }
}

impl Drop for LockFileGuard {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        // Closing is not enough: a child process that was forked meanwhile shares the handle.
        let _ = self.locked.unlock();
    }
}

/// Removes the lock file at `path`, unless a process is seen to hold it.
pub fn remove_if_unlocked(path: &Path) {
    if let Some(file) = open_existing(path)
        && try_lock(&file, File::try_lock) != LockStatus::Held
        && is_same_file(path, &file)
    {
        let _ = fs::remove_file(path);
    }
}

/// Opens a regular file with write access, which NFS requires for an exclusive lock.
fn open_existing(path: &Path) -> Option<File> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    File::options().write(true).open(path).ok()
}

/// Returns whether `path` still refers to the open `file`.
#[cfg(unix)]
fn is_same_file(path: &Path, file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let (Ok(path_metadata), Ok(file_metadata)) = (path.metadata(), file.metadata()) else {
        return false;
    };
    (path_metadata.dev(), path_metadata.ino()) == (file_metadata.dev(), file_metadata.ino())
}

/// Approximates the comparison, since the standard library has no stable file id on Windows. A
/// wrong result only lets two writers do the same work.
#[cfg(not(unix))]
fn is_same_file(path: &Path, _file: &File) -> bool {
    path.exists()
}

#[cfg(all(test, unix))]
#[test]
fn lock_is_released_even_if_a_forked_child_has_the_file_open() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("lock");
    let guard = LockFileGuard::acquire_lock(path.clone(), &|| true).unwrap();
    let (_inherited_handle, waiter) =
        (guard.locked.try_clone().unwrap(), File::open(path).unwrap());
    assert_eq!(try_lock(&waiter, File::try_lock), LockStatus::Held);
    drop(guard);
    assert_eq!(try_lock(&waiter, File::try_lock), LockStatus::Granted);
}
