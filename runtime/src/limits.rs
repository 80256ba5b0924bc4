//! How much memory the machine, a container and `ulimit` let this process have, and how to live within that.

use std::alloc::{GlobalAlloc, Layout};
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use memmap2::MmapMut;
use mimalloc::MiMalloc;

/// What `sysexits.h` has for a failure of the system.
const EXIT_OUT_OF_MEMORY: i32 = 71;

/// How many bytes the process can touch before the system kills it.
pub(crate) fn memory() -> usize {
    static MEMORY: OnceLock<usize> = OnceLock::new();
    *MEMORY.get_or_init(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        control_group_limit(&groups, Path::new("/sys/fs/cgroup")).unwrap_or(usize::MAX).min(physical_memory())
    })
}

/// How many bytes the process can reserve, touched or not: the lower of `ulimit -v` and `ulimit -d`.
pub(crate) fn address_space() -> usize {
    static SPACE: OnceLock<usize> = OnceLock::new();
    let current = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call writes only to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur as usize
    };
    *SPACE.get_or_init(|| current(libc::RLIMIT_AS).min(current(libc::RLIMIT_DATA)))
}

fn physical_memory() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    let (pages, page_size) = unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
    usize::try_from(pages).map_or(usize::MAX, |pages| pages.saturating_mul(page_size as usize))
}

/// The lowest limit on the process's control group or one around it. `groups` is the text of `/proc/self/cgroup`.
///
/// A container may be told its group's full path and yet have that group mounted as the root, which is looked at last.
fn control_group_limit(groups: &str, mount: &Path) -> Option<usize> {
    let lowest = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(lowest).min()
}

/// `wanted`, halved until the system would grant twice as much just now.
pub fn affordable(wanted: usize) -> usize {
    let mut sizes = std::iter::successors(Some(wanted), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.find(|size| MmapMut::map_anon(2 * size).is_ok()).unwrap_or(0)
}

/// For the start of a process. Under a limit on its address space, stops glibc from reserving 64 MB for each thread.
pub fn save_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_space() != usize::MAX {
        // SAFETY: this only tunes `malloc`.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// A global allocator that says so and exits when the system refuses memory, where Rust would abort.
pub struct Allocator;

// SAFETY: each method is mimalloc's, except that it does not return if that fails.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the promises that mimalloc needs.
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: likewise.
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: likewise.
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit_out_of_memory() } else { block }
}

#[cold]
fn exit_out_of_memory() -> ! {
    let message = "error: the system has no more memory\n";
    // SAFETY: the bytes are the message's. Neither call allocates or takes a lock.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(EXIT_OUT_OF_MEMORY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(groups: &str, files: &[(&str, &str)]) -> Option<usize> {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        control_group_limit(groups, mount.path())
    }

    #[test]
    fn the_lowest_limit_around_the_group_holds() {
        let files = [("a/b/c/memory.max", "max\n"), ("a/b/memory.max", "700\n"), ("a/memory.max", "500\n")];
        assert_eq!(limit("0::/a/b/c\n", &files), Some(500));
        assert_eq!(limit("0::/other\n", &files), None);
        assert_eq!(limit("0::/\n", &[("memory.max", "300\n")]), Some(300));
    }

    #[test]
    fn a_version_1_container_has_its_group_as_the_root() {
        let groups = "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/\n";
        assert_eq!(limit(groups, &[("memory/memory.limit_in_bytes", "900\n")]), Some(900));
    }
}
