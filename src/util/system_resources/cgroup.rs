//! The memory limits of Linux's control groups, which containers and job schedulers set.
//!
//! Groups nest. A limit applies to a group and all its descendants together, so the usage of
//! sibling groups counts against each ancestor's limit.

use std::fs;
use std::path::{Path, PathBuf};

use super::procfs::parse_field;

/// The file and key names of one version of control groups.
struct Version {
    file_system: &'static str,
    /// Version 1 has a tree for each controller. Version 2 has one tree, and names none.
    controller: &'static str,
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The keys in `memory.stat` of the caches that the kernel reclaims on demand.
    cache_keys: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        cache_keys: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        cache_keys: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// Returns the smallest unused allowance of any group that contains this process, or `None` if none
/// has a limit. `root` is the directory that contains `proc` and `sys`.
pub fn available_memory(root: &Path) -> Option<u64> {
    let memberships = read_lossy(&root.join("proc/self/cgroup"))?;
    let mounts = read_lossy(&root.join("proc/self/mountinfo"))?;
    let mut amounts = Vec::new();
    for version in &VERSIONS {
        let Some(group) = version.find_group(&memberships) else { continue };
        for (mount_root, mount_point) in mounts.lines().filter_map(|line| version.parse_mount(line))
        {
            // A container's mount exposes only the subtree under `mount_root`.
            let Ok(relative_group) = group.strip_prefix(mount_root) else { continue };
            let mount_point = root.join(mount_point.trim_start_matches('/'));
            let directories = relative_group.ancestors().map(|ancestor| mount_point.join(ancestor));
            amounts
                .extend(directories.filter_map(|directory| version.available_in_group(&directory)));
        }
    }
    amounts.into_iter().min()
}

fn read_lossy(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(file).ok()?).into_owned())
}

impl Version {
    fn has_controller(&self, controllers: &str) -> bool {
        controllers.split(',').any(|name| name == self.controller)
    }

    /// Finds this process's group in lines such as `4:memory:/slurm/job7`.
    fn find_group(&self, memberships: &str) -> Option<PathBuf> {
        memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            self.has_controller(controllers).then(|| group.into())
        })
    }

    /// Returns the root group and the mount point in a `mountinfo` line such as `40 36 0:36
    /// /docker/a1 /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory`.
    fn parse_mount<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (mount_fields, file_system_fields) = line.split_once(" - ")?;
        let (file_system, options) =
            (file_system_fields.split(' ').next()?, file_system_fields.rsplit(' ').next()?);
        let controls_memory = self.controller.is_empty() || self.has_controller(options);
        let mut paths = mount_fields.split(' ').skip(3);
        (file_system == self.file_system && controls_memory)
            .then_some((paths.next()?, paths.next()?))
    }

    /// Returns the limit of `group` minus its usage, or `None` if it has no limit, which version 2
    /// writes as `max`.
    fn available_in_group(&self, group: &Path) -> Option<u64> {
        let read_number = |file: &str| read_lossy(&group.join(file))?.trim().parse::<u64>().ok();
        let limit = self.limit_files.iter().filter_map(|file| read_number(file)).min()?;
        let statistics = read_lossy(&group.join("memory.stat")).unwrap_or_default();
        let cached = self.cache_keys.iter().filter_map(|key| parse_field(&statistics, key)).sum();
        let used = read_number(self.usage_file).unwrap_or(0).saturating_sub(cached);
        Some(limit.saturating_sub(used))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1_MOUNTS: &str = "37 36 0:33 / /sys/cpu rw - cgroup cgroup rw,cpu\n\
                             40 36 0:36 / /sys/memory rw shared:9 - cgroup cgroup rw,memory";
    const V2_MOUNT: &str = "30 23 0:26 / /sys rw - cgroup2 cgroup2 rw,nsdelegate";

    fn compute_available(memberships: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let process = [("proc/self/cgroup", memberships), ("proc/self/mountinfo", mounts)];
        for (name, text) in process.iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        available_memory(root.path())
    }

    #[test]
    fn siblings_count_against_an_ancestor_limit_but_cached_files_do_not() {
        let files = [
            ("sys/job/memory.max", "1000"),
            ("sys/job/memory.current", "900"),
            ("sys/job/memory.stat", "anon 600\nfile 300\ninactive_file 150\nactive_file 50"),
            ("sys/job/step/memory.max", "max"),
            ("sys/job/step/task/memory.max", "800"),
            ("sys/job/step/task/memory.current", "100"),
            ("sys/other/memory.max", "1"),
        ];
        assert_eq!(compute_available("0::/job/step/task", V2_MOUNT, &files), Some(300));
        assert_eq!(compute_available("0::/job/step/task", V2_MOUNT, &files[3..]), Some(700));
        assert_eq!(compute_available("0::/", V2_MOUNT, &files), None);
    }

    #[test]
    fn version_one_is_read_from_the_memory_controller() {
        let files = [
            ("sys/memory/job/memory.limit_in_bytes", "1000"),
            ("sys/memory/job/memory.usage_in_bytes", "900"),
            ("sys/memory/job/memory.stat", "inactive_file 7\ntotal_inactive_file 150"),
            ("sys/memory/job/task/memory.limit_in_bytes", "9223372036854771712"),
            ("sys/cpu/job/memory.limit_in_bytes", "1"),
        ];
        let memberships = "5:cpu:/\n4:memory:/job/task\n0::/";
        assert_eq!(compute_available(memberships, V1_MOUNTS, &files), Some(250));
    }

    #[test]
    fn container_group_is_found_at_the_mount_root() {
        let mount = "40 36 0:36 /docker/a1 /sys/memory ro - cgroup cgroup rw,memory";
        let files = [("sys/memory/memory.limit_in_bytes", "500")];
        assert_eq!(compute_available("4:memory:/docker/a1", mount, &files), Some(500));
        let files = [("sys/memory.high", "500"), ("sys/memory.current", "600")];
        assert_eq!(compute_available("0::/", V2_MOUNT, &files), Some(0));
    }
}
