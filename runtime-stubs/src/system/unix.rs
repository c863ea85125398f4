//! Linux and macOS.

use std::ffi::{CString, c_void};
use std::fs::Metadata;
pub use std::os::unix::ffi::{OsStrExt, OsStringExt};
pub use std::os::unix::fs::FileExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{io, ptr};

use rustix::fs::{Access, AtFlags, OFlags};
use rustix::io::Errno;
use rustix::process::{getgid, getgroups, getuid};
use rustix::stdio::stdin;

use super::FileFacts;

// The JDK for a system passes and expects that system's own values, as Java's `int`.
pub const AT_REMOVEDIR: i32 = AtFlags::REMOVEDIR.bits() as i32;
pub const AT_SYMLINK_NOFOLLOW: i32 = AtFlags::SYMLINK_NOFOLLOW.bits() as i32;

pub const O_APPEND: i32 = OFlags::APPEND.bits() as i32;
pub const O_CREAT: i32 = OFlags::CREATE.bits() as i32;
pub const O_EXCL: i32 = OFlags::EXCL.bits() as i32;
pub const O_NOFOLLOW: i32 = OFlags::NOFOLLOW.bits() as i32;
pub const O_RDONLY: i32 = OFlags::RDONLY.bits() as i32;
pub const O_RDWR: i32 = OFlags::RDWR.bits() as i32;
pub const O_TRUNC: i32 = OFlags::TRUNC.bits() as i32;
pub const O_WRONLY: i32 = OFlags::WRONLY.bits() as i32;

pub const EACCES: i32 = Errno::ACCESS.raw_os_error();
pub const EBADF: i32 = Errno::BADF.raw_os_error();
pub const EEXIST: i32 = Errno::EXIST.raw_os_error();
pub const EFBIG: i32 = Errno::FBIG.raw_os_error();
pub const EINVAL: i32 = Errno::INVAL.raw_os_error();
pub const EISDIR: i32 = Errno::ISDIR.raw_os_error();
pub const ELOOP: i32 = Errno::LOOP.raw_os_error();
pub const ENAMETOOLONG: i32 = Errno::NAMETOOLONG.raw_os_error();
pub const ENODATA: i32 = Errno::NODATA.raw_os_error();
pub const ENOENT: i32 = Errno::NOENT.raw_os_error();
pub const ENOTDIR: i32 = Errno::NOTDIR.raw_os_error();
pub const ENOTEMPTY: i32 = Errno::NOTEMPTY.raw_os_error();
pub const EPERM: i32 = Errno::PERM.raw_os_error();
pub const ESPIPE: i32 = Errno::SPIPE.raw_os_error();

pub fn user_id() -> u32 {
    getuid().as_raw()
}

pub fn group_id() -> u32 {
    getgid().as_raw()
}

/// Whether it is the user's own group, or a supplementary one.
pub fn is_in_group(group: u32) -> bool {
    group == group_id() || getgroups().is_ok_and(|all| all.iter().any(|it| it.as_raw() == group))
}

pub fn kernel_version() -> String {
    rustix::system::uname().release().to_string_lossy().into_owned()
}

#[allow(unsafe_code, reason = "only the C library knows its locales")]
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
    Ok(rustix::fs::access(path, Access::from_bits_retain(wanted as _))?)
}

/// How many bytes of standard input can be read without waiting.
pub fn available_input() -> i32 {
    rustix::io::ioctl_fionread(stdin()).map_or(0, |count| count as i32)
}

/// Rust's own reader would read ahead, and so make [`available_input`] wrong.
pub fn read_input(bytes: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::io::read(stdin(), bytes)?)
}

/// The address of a function in the `libjava` of a JDK, which stays loaded.
#[allow(unsafe_code, reason = "loading a library runs its code")]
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
