//! `sun.nio.fs.UnixNativeDispatcher`: the system calls behind `java.nio.file`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jvm::{ANY_DESCRIPTOR, ClassNatives, Natives, Outcome, Ref, Trap, Vm};

use super::files::calls::{self, Removal};
use super::files::{self, Call, Error, Links, OpenFile, Position, answer, error_text};
use super::refuse;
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

fn open(vm: &mut Vm, address: i64, flags: i32, permissions: i32) -> Outcome<i32> {
    on_path(vm, address, |vm, path| calls::open(vm, path, flags, permissions as u32 & 0o7777))
}

fn close(vm: &mut Vm, descriptor: i32) -> Outcome<()> {
    OpenFile::close(vm, descriptor);
    Ok(())
}

fn read(vm: &mut Vm, descriptor: i32, address: i64, length: i32) -> Outcome<i32> {
    let into = Span::at_address(vm, address, length)?;
    on_file(vm, descriptor, |vm, file| Ok(file.read(vm, into)? as i32))
}

/// Copies the whole of a file that has just been opened.
fn copy(vm: &mut Vm, to: i32, from: i32) -> Outcome<()> {
    on_file(vm, from, |vm, from| {
        let (length, to) = (from.length(vm) as usize, OpenFile::numbered(vm, to)?);
        let from = from.named()?;
        let mut bytes = Vec::new();
        // The kernel's files claim to be empty.
        loop {
            match from.bytes_at(vm, bytes.len() as u64, length.max(4096))? {
                more if more.is_empty() => return to.write(vm, &bytes),
                _ if bytes.len() > Vm::MAX_HEAP_BYTES => return Err(Error::Refused(system::EFBIG)),
                more => bytes.extend(more),
            }
        }
    })
}

fn open_folder(vm: &mut Vm, address: i64) -> Outcome<i64> {
    let names = on_path(vm, address, calls::list)?;
    Ok(new_listing(vm, &names))
}

/// The listing needs no descriptor, and the JDK no longer uses this one.
fn open_folder_by_descriptor(vm: &mut Vm, descriptor: i32) -> Outcome<i64> {
    let names = on_file(vm, descriptor, |vm, folder| folder.named()?.names(vm))?;
    OpenFile::close(vm, descriptor);
    Ok(new_listing(vm, &names))
}

fn new_listing(vm: &mut Vm, names: &BTreeSet<Vec<u8>>) -> i64 {
    let names: Vec<Ref> = names.iter().map(|name| vm.new_byte_array(name)).collect();
    let parts = [vm.new_array_from(&names), Position::start(vm).0];
    let folder = vm.new_array_from(&parts);
    FOLDERS.open(vm, folder) as i64
}

/// The next name, or null.
fn read_folder(vm: &mut Vm, handle: i64) -> Outcome<Ref> {
    let folder = FOLDERS.get(vm, handle as usize).ok_or(Error::Refused(system::EBADF));
    let folder = or_throw(vm, folder)?;
    let (names, position) = (vm.element(folder, 0), Position(vm.element(folder, 1)));
    let next = position.get(vm)?;
    if next as usize == vm.array_length(names) {
        return Ok(Ref::NULL);
    }
    position.set(vm, next + 1);
    Ok(vm.element(names, next as usize))
}

fn close_folder(vm: &mut Vm, handle: i64) -> Outcome<()> {
    FOLDERS.close(vm, handle as usize);
    Ok(())
}

fn working_directory(vm: &mut Vm) -> Outcome<Ref> {
    let path = or_throw(vm, files::working_directory(vm))?;
    Ok(vm.new_byte_array(path.as_os_str().as_bytes()))
}

fn real_path(vm: &mut Vm, address: i64) -> Outcome<Ref> {
    let path = on_path(vm, address, calls::real_path)?;
    Ok(vm.new_byte_array(path.as_os_str().as_bytes()))
}

fn read_link(vm: &mut Vm, address: i64) -> Outcome<Ref> {
    let target = on_path(vm, address, calls::read_link)?;
    Ok(vm.new_byte_array(&target))
}

pub fn path_at(vm: &Vm, address: i64) -> Outcome<PathBuf> {
    Ok(OsString::from_vec(c_string(vm, address)?).into())
}

/// The path at an address, as seen from an open folder.
pub fn path_from(vm: &mut Vm, folder: i32, address: i64) -> Outcome<PathBuf> {
    let path = path_at(vm, address)?;
    if folder < 0 || path.is_absolute() {
        return Ok(path);
    }
    on_file(vm, folder, |vm, folder| folder.named()?.resolve(vm, &path))
}

/// Makes a call on the path at an address, and throws if that is refused.
pub fn on_path<T>(
    vm: &mut Vm,
    address: i64,
    call: impl FnOnce(&mut Vm, &Path) -> Call<T>,
) -> Outcome<T> {
    let result = call(vm, &path_at(vm, address)?);
    or_throw(vm, result)
}

/// The same for a descriptor.
pub fn on_file<T>(
    vm: &mut Vm,
    descriptor: i32,
    call: impl FnOnce(&mut Vm, OpenFile) -> Call<T>,
) -> Outcome<T> {
    let result = OpenFile::numbered(vm, descriptor).and_then(|file| call(vm, file));
    or_throw(vm, result)
}

/// The JDK turns a `UnixException` into another at once, and reads only its number.
pub fn or_throw<T>(vm: &mut Vm, result: Call<T>) -> Outcome<T> {
    answer(result)?.or_else(|errno| {
        let exception = vm.new_object(vm.jdk_class("sun/nio/fs/UnixException")?)?;
        vm.set(exception, "errno", errno);
        Err(Trap::throw(exception))
    })
}

fn register_names(natives: &mut ClassNatives) {
    for (name, expected) in [("unlink0", Removal::File), ("rmdir0", Removal::Folder)] {
        natives.add(name, "(J)V", move |vm: &mut Vm, address: i64| {
            on_path(vm, address, |vm, path| calls::remove(vm, path, expected))
        });
    }
    natives
        .add("mkdir0", "(JI)V", |vm: &mut Vm, address: i64, permissions: i32| {
            on_path(vm, address, |vm, path| {
                calls::make_folder(vm, path, permissions as u32 & 0o7777)
            })
        })
        .add("rename0", "(JJ)V", |vm: &mut Vm, from: i64, to: i64| {
            on_path(vm, from, |vm, from| calls::rename(vm, from, &path_at(vm, to)?))
        })
        .add("link0", "(JJ)V", |vm: &mut Vm, existing: i64, new: i64| {
            on_path(vm, new, |vm, new| calls::make_hard_link(vm, new, &path_at(vm, existing)?))
        })
        .add("symlink0", "(JJ)V", |vm: &mut Vm, target: i64, new: i64| {
            on_path(vm, new, |vm, new| calls::make_symbolic_link(vm, new, &c_string(vm, target)?))
        })
        .add("exists0", "(J)Z", |vm: &mut Vm, address: i64| {
            Ok(answer(calls::find(vm, &path_at(vm, address)?, Links::Follow))?.is_ok())
        })
        .add("access0", "(JI)V", |vm: &mut Vm, address: i64, wanted: i32| {
            on_path(vm, address, |vm, path| calls::check_access(vm, path, wanted))
        })
        .add("access0", "(JI)I", |vm: &mut Vm, address: i64, wanted: i32| {
            Ok(answer(calls::check_access(vm, &path_at(vm, address)?, wanted))?.err().unwrap_or(0))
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
        .add("dup", "(I)I", |vm: &mut Vm, descriptor: i32| {
            let duplicate = OpenFile::duplicate(vm, descriptor);
            or_throw(vm, duplicate)
        })
        .add("fdopendir", "(I)J", open_folder_by_descriptor)
        .add("openat0", "(IJII)I", |vm: &mut Vm, folder: i32, at: i64, flags: i32, mode: i32| {
            let path = path_from(vm, folder, at)?;
            let opened = calls::open(vm, &path, flags, mode as u32 & 0o7777);
            or_throw(vm, opened)
        })
        .add("unlinkat0", "(IJI)V", |vm: &mut Vm, folder: i32, at: i64, flags: i32| {
            let path = path_from(vm, folder, at)?;
            let expected =
                if flags & system::AT_REMOVEDIR == 0 { Removal::File } else { Removal::Folder };
            let removed = calls::remove(vm, &path, expected);
            or_throw(vm, removed)
        })
        .add("renameat0", "(IJIJ)V", |vm: &mut Vm, old: i32, from: i64, new: i32, to: i64| {
            let (from, to) = (path_from(vm, old, from)?, path_from(vm, new, to)?);
            let renamed = calls::rename(vm, &from, &to);
            or_throw(vm, renamed)
        });
}

pub fn register(natives: &mut Natives) {
    let mut linux = natives.class("sun/nio/fs/LinuxNativeDispatcher");
    linux.ignore("init", "()V").ignore("posix_fadvise", ANY_DESCRIPTOR).add(
        "directCopy0",
        "(IIJ)I",
        |vm: &mut Vm, to: i32, from: i32| copy(vm, to, from).map(|()| 0),
    );
    refuse(&mut linux, &[(&["setmntent0"], "the list of mounted disks")]);
    natives.class("sun/nio/fs/UnixCopyFile").add("transfer", "(IIJ)V", copy);
    refuse(
        &mut natives.class("sun/nio/fs/LinuxWatchService"),
        &[(&["eventSize"], "watching files")],
    );
    let mut natives = natives.class(DISPATCHER);
    natives
        .add("init", "()I", |vm: &mut Vm| {
            Ok(if vm.jdk_release() < 25 { CAPABILITIES_BEFORE_25 } else { CAPABILITIES })
        })
        .ignore("fchmodatNoFollowSupported0", "()Z")
        .add("getcwd", "()[B", working_directory)
        .add("open0", "(JII)I", open)
        .add("close0", "(I)V", close)
        .add("read", "(IJI)I", read)
        .add("strerror", "(I)[B", |vm: &mut Vm, errno: i32| {
            Ok(vm.new_byte_array(error_text(errno).as_bytes()))
        });
    register_names(&mut natives);
    register_relative(&mut natives);
    refuse(
        &mut natives,
        &[(&["statvfs0"], "the free space of a disk"), (&["mknod0"], "creating a device or pipe")],
    );
}
