//! Huge pages for large tables, which otherwise spend a third of their time in page faults.

#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

/// Asks the system to back a table with huge pages as it fills, if its capacity is large. Only a hint.
pub fn on_huge_pages<T>(table: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    let (address, size) = (table.as_ptr().addr(), table.capacity() * size_of::<T>());
    #[cfg(target_os = "linux")]
    if size >= HUGE_PAGE {
        let (start, end) = (address / HUGE_PAGE * HUGE_PAGE, (address + size).next_multiple_of(HUGE_PAGE));
        // SAFETY: this advice changes no contents and no permissions, so it may cover any memory, or none.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
    table
}
