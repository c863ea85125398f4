//! `sun.nio.fs.UnixNativeDispatcher`: the system calls behind `java.nio.file`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use vm::{ANY_DESCRIPTOR, ClassNatives, Context, Natives, Outcome, Ref, Trap, Vm};

use super::files::calls::{self, Removal};
use super::files::{self, Call, Error, Links, OpenFile, Position, answer, error_text};
use super::refuse;
use crate::jdk::chance::orders::order_folder;
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::{Span, c_string};
use crate::system::{self, OsStrExt, OsStringExt};

pub const DISPATCHER: &str = "sun/nio/fs/UnixNativeDispatcher";

/// Each is an `Object[]` of the names and a [`Position`].
const FOLDERS: Handles = Handles("open folders");

/// `openat`, without which a `DirectoryStream` is not a secure one.
const CAPABILITIES: i32 = 1 << 1;
/// `futimens` and `lutimes`, which JDK 25 takes for granted.
const CAPABILITIES_BEFORE_25: i32 = CAPABILITIES | 1 << 3 | 1 << 4;

fn open(cx: &mut Context, address: i64, flags: i32, permissions: i32) -> Outcome<i32> {
    on_path(cx, address, |cx, path| calls::open(cx, path, flags, permissions as u32 & 0o7777))
}

fn close(cx: &mut Context, descriptor: i32) -> Outcome<()> {
    OpenFile::close(cx, descriptor);
    Ok(())
}

fn read(cx: &mut Context, descriptor: i32, address: i64, length: i32) -> Outcome<i32> {
    let into = Span::at_address(cx, address, length)?;
    on_file(cx, descriptor, |cx, file| Ok(file.read(cx, into)? as i32))
}

/// Copies the whole of a file that has just been opened.
fn copy(cx: &mut Context, to: i32, from: i32) -> Outcome<()> {
    on_file(cx, from, |cx, from| {
        let (length, to) = (from.length(cx) as usize, OpenFile::numbered(cx, to)?);
        let from = from.named()?;
        let mut bytes = Vec::new();
        // The kernel's files claim to be empty.
        loop {
            match from.bytes_at(cx, bytes.len() as u64, length.max(4096))? {
                more if more.is_empty() => return to.write(cx, &bytes),
                _ if bytes.len() > Vm::MAX_HEAP_BYTES => return Err(Error::Refused(system::EFBIG)),
                more => bytes.extend(more),
            }
        }
    })
}

fn open_folder(cx: &mut Context, address: i64) -> Outcome<i64> {
    let names = on_path(cx, address, calls::list)?;
    let names = order_folder(cx, names)?;
    Ok(new_listing(cx, &names))
}

/// The listing needs no descriptor, and the JDK no longer uses this one.
fn open_folder_by_descriptor(cx: &mut Context, descriptor: i32) -> Outcome<i64> {
    let names = on_file(cx, descriptor, |cx, folder| folder.named()?.names(cx))?;
    let names = order_folder(cx, names)?;
    OpenFile::close(cx, descriptor);
    Ok(new_listing(cx, &names))
}

fn new_listing(cx: &mut Context, names: &[Vec<u8>]) -> i64 {
    let names: Vec<Ref> = names.iter().map(|name| cx.new_byte_array(name)).collect();
    let parts = [cx.new_array_from(&names), Position::start(cx).0];
    let folder = cx.new_array_from(&parts);
    FOLDERS.open(cx, folder) as i64
}

/// The next name, or null.
fn read_folder(cx: &mut Context, handle: i64) -> Outcome<Ref> {
    let folder = FOLDERS.get(cx, handle as usize).ok_or(Error::Refused(system::EBADF));
    let folder = or_throw(cx, folder)?;
    let (names, position) = (cx.raw_element(folder, 0), Position(cx.raw_element(folder, 1)));
    let next = position.get(cx)?;
    if next as usize == cx.array_length(names) {
        return Ok(Ref::NULL);
    }
    position.set(cx, next + 1);
    Ok(cx.raw_element(names, next as usize))
}

fn close_folder(cx: &mut Context, handle: i64) -> Outcome<()> {
    FOLDERS.close(cx, handle as usize);
    Ok(())
}

fn working_directory(cx: &mut Context) -> Outcome<Ref> {
    let path = or_throw(cx, files::working_directory(cx))?;
    Ok(cx.new_byte_array(path.as_os_str().as_bytes()))
}

fn real_path(cx: &mut Context, address: i64) -> Outcome<Ref> {
    let path = on_path(cx, address, calls::real_path)?;
    Ok(cx.new_byte_array(path.as_os_str().as_bytes()))
}

fn read_link(cx: &mut Context, address: i64) -> Outcome<Ref> {
    let target = on_path(cx, address, calls::read_link)?;
    Ok(cx.new_byte_array(&target))
}

pub fn path_at(cx: &Context, address: i64) -> Outcome<PathBuf> {
    Ok(OsString::from_vec(c_string(cx, address)?).into())
}

/// The path at an address, as seen from an open folder.
pub fn path_from(cx: &mut Context, folder: i32, address: i64) -> Outcome<PathBuf> {
    let path = path_at(cx, address)?;
    if folder < 0 || path.is_absolute() {
        return Ok(path);
    }
    on_file(cx, folder, |cx, folder| folder.named()?.resolve(cx, &path))
}

/// Makes a call on the path at an address, and throws if that is refused.
pub fn on_path<T>(
    cx: &mut Context,
    address: i64,
    call: impl FnOnce(&mut Context, &Path) -> Call<T>,
) -> Outcome<T> {
    let result = call(cx, &path_at(cx, address)?);
    or_throw(cx, result)
}

/// The same for a descriptor.
pub fn on_file<T>(
    cx: &mut Context,
    descriptor: i32,
    call: impl FnOnce(&mut Context, OpenFile) -> Call<T>,
) -> Outcome<T> {
    let result = OpenFile::numbered(cx, descriptor).and_then(|file| call(cx, file));
    or_throw(cx, result)
}

/// The JDK turns a `UnixException` into another at once, and reads only its number.
pub fn or_throw<T>(cx: &mut Context, result: Call<T>) -> Outcome<T> {
    answer(result)?.or_else(|errno| {
        let exception = cx.new_object(cx.jdk_class("sun/nio/fs/UnixException")?)?;
        cx.raw_set(exception, "errno", errno);
        Err(Trap::throw(exception))
    })
}

fn register_names(natives: &mut ClassNatives) {
    for (name, expected) in [("unlink0", Removal::File), ("rmdir0", Removal::Folder)] {
        natives.add(name, "(J)V", move |cx: &mut Context, address: i64| {
            on_path(cx, address, |cx, path| calls::remove(cx, path, expected))
        });
    }
    natives
        .add("mkdir0", "(JI)V", |cx: &mut Context, address: i64, permissions: i32| {
            on_path(cx, address, |cx, path| {
                calls::make_folder(cx, path, permissions as u32 & 0o7777)
            })
        })
        .add("rename0", "(JJ)V", |cx: &mut Context, from: i64, to: i64| {
            on_path(cx, from, |cx, from| calls::rename(cx, from, &path_at(cx, to)?))
        })
        .add("link0", "(JJ)V", |cx: &mut Context, existing: i64, new: i64| {
            on_path(cx, new, |cx, new| calls::make_hard_link(cx, new, &path_at(cx, existing)?))
        })
        .add("symlink0", "(JJ)V", |cx: &mut Context, target: i64, new: i64| {
            on_path(cx, new, |cx, new| calls::make_symbolic_link(cx, new, &c_string(cx, target)?))
        })
        .add("exists0", "(J)Z", |cx: &mut Context, address: i64| {
            Ok(answer(calls::find(cx, &path_at(cx, address)?, Links::Follow))?.is_ok())
        })
        .add("access0", "(JI)V", |cx: &mut Context, address: i64, wanted: i32| {
            on_path(cx, address, |cx, path| calls::check_access(cx, path, wanted))
        })
        .add("access0", "(JI)I", |cx: &mut Context, address: i64, wanted: i32| {
            Ok(answer(calls::check_access(cx, &path_at(cx, address)?, wanted))?.err().unwrap_or(0))
        })
        .add("realpath0", "(J)[B", real_path)
        .add("readlink0", "(J)[B", read_link)
        .add("opendir0", "(J)J", open_folder)
        .add("readdir", "(J)[B", read_folder)
        .add("closedir", "(J)V", close_folder);
}

/// The calls of a `SecureDirectoryStream`.
fn register_relative(natives: &mut ClassNatives) {
    natives
        .add("dup", "(I)I", |cx: &mut Context, descriptor: i32| {
            let duplicate = OpenFile::duplicate(cx, descriptor);
            or_throw(cx, duplicate)
        })
        .add("fdopendir", "(I)J", open_folder_by_descriptor)
        .add(
            "openat0",
            "(IJII)I",
            |cx: &mut Context, folder: i32, at: i64, flags: i32, mode: i32| {
                let path = path_from(cx, folder, at)?;
                let opened = calls::open(cx, &path, flags, mode as u32 & 0o7777);
                or_throw(cx, opened)
            },
        )
        .add("unlinkat0", "(IJI)V", |cx: &mut Context, folder: i32, at: i64, flags: i32| {
            let path = path_from(cx, folder, at)?;
            let expected =
                if flags & system::AT_REMOVEDIR == 0 { Removal::File } else { Removal::Folder };
            let removed = calls::remove(cx, &path, expected);
            or_throw(cx, removed)
        })
        .add("renameat0", "(IJIJ)V", |cx: &mut Context, old: i32, from: i64, new: i32, to: i64| {
            let (from, to) = (path_from(cx, old, from)?, path_from(cx, new, to)?);
            let renamed = calls::rename(cx, &from, &to);
            or_throw(cx, renamed)
        });
}

pub fn register(natives: &mut Natives) {
    let mut linux = natives.class("sun/nio/fs/LinuxNativeDispatcher");
    linux.ignore("init", "()V").ignore("posix_fadvise", ANY_DESCRIPTOR).add(
        "directCopy0",
        "(IIJ)I",
        |cx: &mut Context, to: i32, from: i32| copy(cx, to, from).map(|()| 0),
    );
    refuse(&mut linux, &[(&["setmntent0"], "the list of mounted disks")]);
    natives.class("sun/nio/fs/UnixCopyFile").add("transfer", "(IIJ)V", copy);
    refuse(
        &mut natives.class("sun/nio/fs/LinuxWatchService"),
        &[(&["eventSize"], "watching files")],
    );
    let mut natives = natives.class(DISPATCHER);
    natives
        .add("init", "()I", |cx: &mut Context| {
            Ok(if cx.jdk_release() < 25 { CAPABILITIES_BEFORE_25 } else { CAPABILITIES })
        })
        .ignore("fchmodatNoFollowSupported0", "()Z")
        .add("getcwd", "()[B", working_directory)
        .add("open0", "(JII)I", open)
        .add("close0", "(I)V", close)
        .add("read", "(IJI)I", read)
        .add("strerror", "(I)[B", |cx: &mut Context, errno: i32| {
            Ok(cx.new_byte_array(error_text(errno).as_bytes()))
        });
    register_names(&mut natives);
    register_relative(&mut natives);
    refuse(
        &mut natives,
        &[(&["statvfs0"], "the free space of a disk"), (&["mknod0"], "creating a device or pipe")],
    );
}
