//! Identifies the process that created a temporary entry, and decides whether it has exited.
//!
//! An unlocked entry may still be in use on another machine, so each entry's name has an owner
//! tag: `machine-namespace-pid`, in hexadecimal.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use xxhash_rust::xxh3::xxh3_64;

use super::lock::{self, LockStatus};

/// The age at which an unlocked entry from this machine is stale. A new entry is locked at once.
const UNLOCKED_TIMEOUT: Duration = Duration::from_secs(60);
/// The age at which any entry that is not seen to be in use is stale. It is longer than a search
/// runs before its first write.
const UNKNOWN_OWNER_TIMEOUT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The process that created a temporary entry. It displays as the owner tag.
#[derive(Clone, Copy)]
pub struct Owner {
    /// Processes with the same value see each other's locks.
    pub machine: u64,
    /// Processes of one machine with the same value see each other's process ids.
    pub pid_namespace: u64,
    pub pid: u32,
}

impl Owner {
    pub fn get_current() -> Self {
        let pid_namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
        // A machine with no id gets a random one, which matches no other process's.
        let random_id = || RandomState::new().hash_one(());
        Self {
            machine: read_machine_id().map_or_else(random_id, |id| xxh3_64(id.as_bytes())),
            pid_namespace: xxh3_64(pid_namespace.as_os_str().as_encoded_bytes()),
            pid: std::process::id(),
        }
    }

    /// Parses the owner tag in the name of a temporary entry.
    fn from_temp_path(path: &Path) -> Option<Self> {
        let tag = Path::new(path.file_stem()?).extension()?.to_str()?;
        let mut fields = tag.split('-').map(|field| u64::from_str_radix(field, 16).ok());
        Some(Self {
            machine: fields.next()??,
            pid_namespace: fields.next()??,
            pid: fields.next()??.try_into().ok()?,
        })
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}-{:x}-{:x}", self.machine, self.pid_namespace, self.pid)
    }
}

/// Returns whether the owner of the temporary entry at `path` has exited, or false if in doubt.
pub fn is_stale(path: &Path) -> bool {
    let Ok(metadata) = path.symlink_metadata() else { return false };
    // Opening any other type of entry, such as a named pipe, could block forever.
    if !metadata.is_file() && !metadata.is_dir() {
        return false;
    }
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
    let current = Owner::get_current();
    let local_owner = Owner::from_temp_path(path).filter(|owner| owner.machine == current.machine);
    let visible_owner = local_owner.filter(|owner| owner.pid_namespace == current.pid_namespace);
    match (lock::probe_lock(path), visible_owner.and_then(|owner| is_running(owner.pid))) {
        (LockStatus::Held, _) => false,
        (_, Some(running)) => !running,
        (LockStatus::Granted, None) if local_owner.is_some() => age > UNLOCKED_TIMEOUT,
        _ => age > UNKNOWN_OWNER_TIMEOUT,
    }
}

/// Returns whether the process `pid` exists, or `None` if that cannot be determined.
#[cfg(unix)]
fn is_running(pid: u32) -> Option<bool> {
    let pid = rustix::process::Pid::from_raw(pid.try_into().ok()?)?;
    Some(rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// Returns whether the process `pid` exists, or `None` if that cannot be determined. Windows cannot
/// lock a directory, so this is the only evidence that a temporary directory is stale.
#[cfg(not(unix))]
fn is_running(pid: u32) -> Option<bool> {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let is_listed = |pid| system.process(Pid::from_u32(pid)).is_some();
    // A list that lacks this process is incomplete.
    is_listed(std::process::id()).then(|| is_listed(pid))
}

/// Reads the boot id which, unlike the host name, differs between cloned machines.
#[cfg(target_os = "linux")]
fn read_machine_id() -> Option<String> {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()
}

#[cfg(not(target_os = "linux"))]
fn read_machine_id() -> Option<String> {
    sysinfo::System::host_name().ok()
}
