//! Flushes files and directories to stable storage, on the file systems that support it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Flushes `file`. An error means that data may be lost: lack of support for flushing is not one.
pub fn sync_file(file: &File) -> io::Result<()> {
    let result = file.sync_all();
    // On macOS `sync_all` is `F_FULLFSYNC`. SMB shares reject that, but do support `fsync`.
    #[cfg(target_vendor = "apple")]
    let result = match result {
        Err(error) if is_unsupported(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        other => other,
    };
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Returns whether `error` means that the file system does not implement the operation.
fn is_unsupported(error: &io::Error) -> bool {
    /// The codes for which the standard library has no `ErrorKind`.
    const OS_CODES: &[i32] = cfg_select! {
        // On macOS `ENOTSUP` (45) differs from `EOPNOTSUPP` (102).
        unix => &[
            rustix::io::Errno::NOTSUP.raw_os_error(),
            rustix::io::Errno::NOTTY.raw_os_error(),
        ],
        // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
        windows => &[1, 50],
        _ => &[],
    };
    matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported)
        || error.raw_os_error().is_some_and(|code| OS_CODES.contains(&code))
}

/// Flushes the entry names in `directory`. Errors are ignored, because Windows and many network
/// file systems cannot flush a directory.
pub fn sync_directory(directory: &Path) {
    let _ = File::open(directory).and_then(|handle| sync_file(&handle));
}

/// Flushes every file and directory under `root`.
pub fn sync_tree(root: &Path) -> io::Result<()> {
    let (mut files, mut directories) = (Vec::new(), Vec::new());
    let mut pending = vec![root.to_owned()];
    while let Some(directory) = pending.pop() {
        for entry in fs::read_dir(&directory)? {
            let entry = entry?;
            let list = if entry.file_type()?.is_dir() { &mut pending } else { &mut files };
            list.push(entry.path());
        }
        directories.push(directory);
    }
    // Each flush waits for the disk, so with many files it is faster to flush their file system.
    #[cfg(target_os = "linux")]
    if files.len() > 64 && rustix::fs::syncfs(File::open(root)?).is_ok() {
        return Ok(());
    }
    for file in files {
        // Windows flushes only a handle that has write access.
        sync_file(&File::options().write(true).open(file)?)?;
    }
    directories.iter().for_each(|directory| sync_directory(directory));
    Ok(())
}
