//! Keeps the system's allocator from reserving address space that the tables need.

/// Lets it set aside about so many bytes for all threads together. It otherwise takes 64 MiB for
/// each, which costs nothing unless the address space is limited.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn limit_allocator_reserves(bytes: u64) {
    const BYTES_PER_ARENA: u64 = 64 << 20;
    // The main thread's arena reserves nothing.
    let arenas = (1 + bytes / BYTES_PER_ARENA).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: it takes the allocator's lock, and any positive number of arenas is valid.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
}

/// Only glibc's allocator reserves much.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn limit_allocator_reserves(_bytes: u64) {}
