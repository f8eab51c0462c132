//! Permissions of temporary entries. A replacement never grants more access than the original.
//!
//! Some file systems refuse to change a mode. The file then keeps the mode it was created with.

#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
pub use without_modes::*;

#[cfg(unix)]
mod unix {
    use std::fs::{DirBuilder, File, Permissions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;

    const GROUP_BITS: u32 = 0o070;
    const WRITE_BITS: u32 = 0o222;

    /// Creates a file at `path` that will replace `destination`.
    pub fn create_file(path: &Path, destination: &Path) -> io::Result<File> {
        let mode = if destination.exists() { 0o600 } else { 0o666 };
        let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
        copy_permissions(destination, &file);
        Ok(file)
    }

    pub fn create_private_directory(path: &Path) -> io::Result<()> {
        DirBuilder::new().mode(0o700).create(path)
    }

    /// Gives `file` the owner, group and mode of `replaced`, if that exists.
    pub fn copy_permissions(replaced: &Path, file: &File) {
        let (Ok(new), Ok(old)) = (file.metadata(), replaced.metadata()) else { return };
        if new.file_type() != old.file_type() {
            return;
        }
        let same_group = new.gid() == old.gid() || fchown(file, None, Some(old.gid())).is_ok();
        // The old group's permissions must not pass to a different group.
        let mode = if same_group { old.mode() } else { old.mode() & !GROUP_BITS };
        let _ = file.set_permissions(Permissions::from_mode(mode & 0o777));
        let _ = fchown(file, Some(old.uid()), None);
    }

    pub fn make_read_only(file: &File) {
        if let Ok(metadata) = file.metadata() {
            let _ = file.set_permissions(Permissions::from_mode(metadata.mode() & !WRITE_BITS));
        }
    }
}

/// On Windows a file inherits its directory's permissions, and a read-only file cannot be replaced.
#[cfg(not(unix))]
mod without_modes {
    use std::fs::{self, File};
    use std::io;
    use std::path::Path;

    pub fn create_file(path: &Path, _destination: &Path) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn create_private_directory(path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn copy_permissions(_replaced: &Path, _file: &File) {}

    pub fn make_read_only(_file: &File) {}
}
