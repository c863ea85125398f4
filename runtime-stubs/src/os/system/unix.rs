//! Linux and macOS.

use std::ffi::{CStr, CString, c_void};
use std::fs::Metadata;
pub use std::os::unix::ffi::{OsStrExt, OsStringExt};
pub use std::os::unix::fs::FileExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{io, ptr};

// The JDK for a system passes that system's own values.
pub use libc::{AT_REMOVEDIR, AT_SYMLINK_NOFOLLOW, O_NOFOLLOW};

use super::FileFacts;

pub fn user_id() -> u32 {
    // SAFETY: it takes no arguments and cannot fail.
    unsafe { libc::getuid() }
}

pub fn group_id() -> u32 {
    // SAFETY: it takes no arguments and cannot fail.
    unsafe { libc::getgid() }
}

/// Whether it is the user's own group, or a supplementary one.
pub fn is_in_group(group: u32) -> bool {
    // SAFETY: a size of zero only asks for the count.
    let count = unsafe { libc::getgroups(0, ptr::null_mut()) }.max(0);
    let mut groups = vec![group_id(); count as usize];
    // SAFETY: the list has room for so many.
    unsafe { libc::getgroups(count, groups.as_mut_ptr()) };
    group == group_id() || groups.contains(&group)
}

pub fn kernel_version() -> String {
    // SAFETY: all zeros is a value of `utsname`, and its fields stay C strings whatever `uname` does.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        CStr::from_ptr(names.release.as_ptr()).to_string_lossy().into_owned()
    }
}

pub fn is_locale_installed(name: &str) -> bool {
    let Ok(name) = CString::new(name) else { return false };
    // SAFETY: the name is a C string, and the new locale is freed once and not used.
    unsafe {
        let locale = libc::newlocale(libc::LC_CTYPE_MASK, name.as_ptr(), ptr::null_mut());
        if !locale.is_null() {
            libc::freelocale(locale);
        }
        !locale.is_null()
    }
}

pub fn facts_of(file: &Metadata, _path: &Path) -> FileFacts {
    FileFacts {
        mode: file.mode(),
        links: file.nlink() as u32,
        owner: (file.uid(), file.gid()),
        device: file.dev() as i64,
        number: file.ino() as i64,
        modified: file.mtime().saturating_mul(1_000_000_000).saturating_add(file.mtime_nsec()),
    }
}

/// As `access(2)`.
pub fn access(path: &Path, wanted: i32) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    let is_granted = unsafe { libc::access(path.as_ptr(), wanted) } == 0;
    if is_granted { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// How many bytes of standard input can be read without waiting.
pub fn available_input() -> i32 {
    let mut count: libc::c_int = 0;
    // SAFETY: this request writes one int, and nothing if it fails.
    unsafe { libc::ioctl(libc::STDIN_FILENO, libc::FIONREAD, &raw mut count) };
    count
}

/// Rust's own reader would read ahead, and so make [`available_input`] wrong.
pub fn read_input(bytes: &mut [u8]) -> io::Result<usize> {
    // SAFETY: the buffer has room for so many bytes.
    let count = unsafe { libc::read(libc::STDIN_FILENO, bytes.as_mut_ptr().cast(), bytes.len()) };
    usize::try_from(count).map_err(|_| io::Error::last_os_error())
}

/// The address of a function in the `libjava` of a JDK, which stays loaded.
pub fn function_of_jdk(home: &Path, name: &str) -> Option<*mut c_void> {
    let load = |library: &str| {
        let path = home.join(library).with_extension(std::env::consts::DLL_EXTENSION);
        let path = CString::new(path.as_os_str().as_bytes()).ok()?;
        // SAFETY: the path is a C string. Loading these libraries starts no VM.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) };
        (!handle.is_null()).then_some(handle)
    };
    // The second library is linked against the first, and does not know where that is.
    load("lib/server/libjvm");
    let (library, name) = (load("lib/libjava")?, CString::new(name).ok()?);
    // SAFETY: the library is open, and the name is a C string.
    let address = unsafe { libc::dlsym(library, name.as_ptr()) };
    (!address.is_null()).then_some(address)
}
