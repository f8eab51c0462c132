//! Linux's per-process memory limits: `ulimit -v` (address space) and `ulimit -d` (data segment).

use rustix::process::{Resource, getrlimit};

use super::procfs::read_byte_count;

/// The default stack size of a Rust thread.
const STACK_BYTES: u64 = 2 << 20;
/// The address space that glibc reserves for each malloc arena after the first.
const ARENA_BYTES: u64 = 64 << 20;

/// Returns the bytes that can still be allocated, or `None` if neither limit is set.
pub fn available_memory() -> Option<u64> {
    let arena_count = limit_malloc_arenas();
    let compute_headroom = |resource, usage_key, extra_arena_count: u64| {
        let limit = getrlimit(resource).current?;
        // The workers of a new pool, and one thread that waits for them.
        let thread_count = rayon::current_num_threads() as u64 + 1;
        let reserved =
            thread_count * STACK_BYTES + extra_arena_count.min(thread_count) * ARENA_BYTES;
        let usage = read_byte_count("/proc/self/status", usage_key).unwrap_or(0);
        let unused = limit.saturating_sub(usage);
        // `reserved` is an upper bound, so small jobs are still allowed when it exceeds `unused`.
        Some(unused.saturating_sub(reserved).max(unused / 8))
    };
    let address_space = compute_headroom(Resource::As, "VmSize:", arena_count - 1);
    let data_segment = compute_headroom(Resource::Data, "VmData:", 0);
    address_space.into_iter().chain(data_segment).min()
}

/// Under `ulimit -v`, limits glibc to one malloc arena per GiB of address space, and returns that
/// number. Without such a limit, it changes nothing and returns `u64::MAX`.
///
/// By default each thread gets an arena of its own, so a few idle threads can use up a small limit.
/// A thread that then cannot reserve an arena maps a whole page for every allocation.
pub fn limit_malloc_arenas() -> u64 {
    let Some(limit) = getrlimit(Resource::As).current else { return u64::MAX };
    let arena_count = (limit >> 30).clamp(1, 1024);
    #[cfg(target_env = "gnu")]
    // SAFETY: `mallopt` takes no pointers, and sets the parameter while it holds the malloc lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, arena_count as libc::c_int);
    }
    arena_count
}
