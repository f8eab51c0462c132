//! How much memory and disk space this process can still use. An amount that cannot be determined
//! is reported as `u64::MAX`.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod ulimit;

use std::io;
use std::path::Path;

/// Returns the bytes of memory that are available within the limits of the machine, of this
/// process's control groups and of its `ulimit`s.
#[cfg(target_os = "linux")]
pub fn available_memory() -> u64 {
    let amounts = [
        procfs::read_byte_count("/proc/meminfo", "MemAvailable:"),
        cgroup::available_memory(Path::new("/")),
        ulimit::available_memory(),
    ];
    amounts.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Returns the bytes of physical memory that are free or hold only cached files.
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
pub fn available_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // On macOS, `System::available_memory` includes the active pages of other processes, whereas
    // `used_memory` is Activity Monitor's "Memory Used". On Windows the two agree.
    match system.total_memory() {
        0 => u64::MAX,
        total => total.saturating_sub(system.used_memory()),
    }
}

/// Returns half of the 32-bit address space, which is also the largest possible allocation.
#[cfg(target_family = "wasm")]
pub fn available_memory() -> u64 {
    2 << 30
}

/// Returns whether this process has a `ulimit` on its address space or data segment.
pub fn has_ulimit() -> bool {
    cfg_select! {
        target_os = "linux" => ulimit::available_memory().is_some(),
        _ => false,
    }
}

/// Keeps the allocator's reservations small under `ulimit -v`. Call it before starting threads.
#[cfg(feature = "cli")]
pub fn configure_allocator() {
    #[cfg(target_os = "linux")]
    ulimit::limit_malloc_arenas();
}

/// Returns the bytes that an unprivileged user can still write in `directory`.
#[cfg(not(target_family = "wasm"))]
pub fn available_disk(directory: &Path) -> io::Result<u64> {
    directory.metadata()?;
    // Some network and FUSE mounts report no size, or a size of zero.
    let volume = fs4::statvfs(directory).ok().filter(|volume| volume.total_space() > 0);
    Ok(volume.map_or(u64::MAX, |volume| volume.available_space()))
}

/// Fails, because WebAssembly has no file system.
#[cfg(target_family = "wasm")]
pub fn available_disk(_directory: &Path) -> io::Result<u64> {
    Err(io::ErrorKind::Unsupported.into())
}
