//! `sun.nio.fs.UnixNativeDispatcher`: the system calls behind `java.nio.file`.

use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::{env, io};

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use super::environment::{GROUPS, USERS, account};
use super::file_system::{check_access, sorted_names};
use super::open_file::{OpenFile, Position, error_text};
use super::refuse;
use crate::lang::handles::Handles;
use crate::lang::memory::{Span, c_string};

/// Each is an `Object[]` of the names and a [`Position`].
const FOLDERS: Handles = Handles("open folders");

const CHANGES: [(&[&str], &str); 4] = [
    (&["link0", "symlink0", "mknod0"], "creating a file"),
    (&["mkdir0"], "creating a folder"),
    (&["unlink0", "rmdir0", "rename0"], "deleting or renaming a file"),
    (&["chmod0", "chown0", "lchown0", "utimes0", "utimensat0"], "changing a file's attributes"),
];

fn open(vm: &mut Vm, address: i64, flags: i32) -> Outcome<i32> {
    let path = path_at(vm, address)?;
    let for_writing = flags & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != libc::O_RDONLY;
    let opened = match flags & libc::O_NOFOLLOW != 0 && path.is_symlink() {
        true => Err(io::Error::from_raw_os_error(libc::ELOOP)),
        false => OpenFile::open(vm, &path, for_writing)?,
    };
    or_throw(vm, opened)
}

fn close(vm: &mut Vm, descriptor: i32) -> Outcome<()> {
    OpenFile::close(vm, descriptor);
    Ok(())
}

fn read(vm: &mut Vm, descriptor: i32, address: i64, length: i32) -> Outcome<i32> {
    let into = Span::at_address(vm, address, length)?;
    Ok(OpenFile::numbered(vm, descriptor)?.read(vm, into)? as i32)
}

fn stat(vm: &mut Vm, address: i64, attributes: Ref) -> Outcome<()> {
    let metadata = or_throw(vm, path_at(vm, address)?.metadata())?;
    fill_attributes(vm, attributes, &metadata);
    Ok(())
}

fn stat_or_errno(vm: &mut Vm, address: i64, attributes: Ref) -> Outcome<i32> {
    let metadata = path_at(vm, address)?.metadata();
    Ok(errno(metadata.map(|metadata| fill_attributes(vm, attributes, &metadata))))
}

fn stat_link(vm: &mut Vm, address: i64, attributes: Ref) -> Outcome<()> {
    let metadata = or_throw(vm, path_at(vm, address)?.symlink_metadata())?;
    fill_attributes(vm, attributes, &metadata);
    Ok(())
}

fn stat_open_file(vm: &mut Vm, descriptor: i32, attributes: Ref) -> Outcome<()> {
    let metadata = OpenFile::numbered(vm, descriptor)?.metadata()?;
    fill_attributes(vm, attributes, &metadata);
    Ok(())
}

fn fill_attributes(vm: &mut Vm, attributes: Ref, file: &Metadata) {
    for (name, value) in [
        ("st_mode", file.mode()),
        ("st_nlink", file.nlink() as u32),
        ("st_uid", file.uid()),
        ("st_gid", file.gid()),
    ] {
        vm.set(attributes, name, value as i32);
    }
    for (name, value) in [
        ("st_ino", file.ino() as i64),
        ("st_dev", file.dev() as i64),
        ("st_rdev", file.rdev() as i64),
        ("st_size", file.size() as i64),
        ("st_mtime_sec", file.mtime()),
        ("st_mtime_nsec", file.mtime_nsec()),
        ("st_ctime_sec", file.ctime()),
        ("st_ctime_nsec", file.ctime_nsec()),
        // The host's time of access would let one execution see another's reads.
        ("st_atime_sec", file.mtime()),
        ("st_atime_nsec", file.mtime_nsec()),
    ] {
        vm.set(attributes, name, value);
    }
}

fn open_folder(vm: &mut Vm, address: i64) -> Outcome<i64> {
    let names = or_throw(vm, sorted_names(&path_at(vm, address)?))?;
    let names: Vec<Ref> = names.iter().map(|name| vm.new_byte_array(name.as_bytes())).collect();
    let parts = [vm.new_array_from(&names), Position::start(vm).0];
    let folder = vm.new_array_from(&parts);
    Ok(FOLDERS.open(vm, folder) as i64)
}

/// The next name, or null.
fn read_folder(vm: &mut Vm, handle: i64) -> Outcome<Ref> {
    let folder = FOLDERS.get(vm, handle as usize).ok_or(io::Error::from_raw_os_error(libc::EBADF));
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

/// The name of a user or group. For one that is not listed, the JDK takes the number.
fn account_name(vm: &mut Vm, list: &str, id: i32) -> Outcome<Ref> {
    let entry = account(list, id as u32).ok_or(io::Error::from_raw_os_error(libc::ENOENT));
    let entry = or_throw(vm, entry)?;
    Ok(vm.new_byte_array(entry[0].as_bytes()))
}

fn path_at(vm: &Vm, address: i64) -> Outcome<PathBuf> {
    Ok(OsString::from_vec(c_string(vm, address)?).into())
}

fn path_bytes(vm: &mut Vm, path: io::Result<PathBuf>) -> Outcome<Ref> {
    let path = or_throw(vm, path)?;
    Ok(vm.new_byte_array(path.as_os_str().as_bytes()))
}

fn errno(result: io::Result<()>) -> i32 {
    result.map_or_else(|error| error.raw_os_error().unwrap_or(libc::EINVAL), |()| 0)
}

/// The JDK turns a `UnixException` into another at once, and reads only its number.
fn or_throw<T>(vm: &mut Vm, result: io::Result<T>) -> Outcome<T> {
    result.or_else(|error| {
        let exception = vm.new_object(vm.jdk_class("sun/nio/fs/UnixException")?)?;
        vm.set(exception, "errno", errno(Err(error)));
        Err(Trap::throw(exception))
    })
}

pub fn register(natives: &mut Natives) {
    let mut linux = natives.class("sun/nio/fs/LinuxNativeDispatcher");
    refuse(linux.ignore("init", "()V"), &[(&["setmntent0"], "the list of mounted disks")]);
    refuse(
        &mut natives.class("sun/nio/fs/LinuxWatchService"),
        &[(&["eventSize"], "watching files")],
    );
    let mut natives = natives.class("sun/nio/fs/UnixNativeDispatcher");
    natives
        // With no optional capability, the JDK needs none of the calls relative to a folder.
        .ignore("init", "()I")
        .ignore("fchmodatNoFollowSupported0", "()Z")
        .add("getcwd", "()[B", |vm: &mut Vm| path_bytes(vm, env::current_dir()))
        .add("open0", "(JII)I", open)
        .add("close0", "(I)V", close)
        .add("read", "(IJI)I", read)
        .add("stat0", "(JLsun/nio/fs/UnixFileAttributes;)V", stat)
        .add("stat0", "(JLsun/nio/fs/UnixFileAttributes;)I", stat_or_errno)
        .add("stat1", "(J)I", |vm: &mut Vm, address: i64| {
            Ok(path_at(vm, address)?.metadata().map_or(0, |it| it.mode() as i32))
        })
        .add("lstat0", ANY_DESCRIPTOR, stat_link)
        .add("fstat", ANY_DESCRIPTOR, stat_open_file)
        .add("exists0", "(J)Z", |vm: &mut Vm, address: i64| Ok(path_at(vm, address)?.exists()))
        .add("access0", "(JI)V", |vm: &mut Vm, address: i64, mode: i32| {
            or_throw(vm, check_access(&path_at(vm, address)?, mode))
        })
        .add("access0", "(JI)I", |vm: &mut Vm, address: i64, mode: i32| {
            Ok(errno(check_access(&path_at(vm, address)?, mode)))
        })
        .add("realpath0", "(J)[B", |vm: &mut Vm, address: i64| {
            path_bytes(vm, path_at(vm, address)?.canonicalize())
        })
        .add("readlink0", "(J)[B", |vm: &mut Vm, address: i64| {
            path_bytes(vm, path_at(vm, address)?.read_link())
        })
        .add("opendir0", "(J)J", open_folder)
        .add("readdir", "(J)[B", read_folder)
        .add("closedir", "(J)V", close_folder)
        .add("getpwuid", "(I)[B", |vm: &mut Vm, id: i32| account_name(vm, USERS, id))
        .add("getgrgid", "(I)[B", |vm: &mut Vm, id: i32| account_name(vm, GROUPS, id))
        .add("strerror", "(I)[B", |vm: &mut Vm, errno: i32| {
            Ok(vm.new_byte_array(error_text(&io::Error::from_raw_os_error(errno)).as_bytes()))
        });
    refuse(&mut natives, &CHANGES);
    refuse(&mut natives, &[(&["statvfs0"], "the free space of a disk")]);
}
