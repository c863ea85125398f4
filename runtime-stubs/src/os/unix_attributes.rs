//! The system calls of `sun.nio.fs` that read and change a file's attributes.

use execution::checking;
use vm::{ANY_DESCRIPTOR, ClassNatives, Context, Natives, Outcome, Ref, Trap, Vm};

use super::environment::{GROUPS, USERS, account, account_named};
use super::files::{Attribute, Error, Links, Status, answer, calls};
use super::refuse;
use super::unix_dispatcher::{DISPATCHER, on_file, on_path, or_throw, path_at, path_from};
use crate::jdk::lang::memory::c_string;
use crate::system;

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// The JDK reads this field only where the time of creation is known, which it is not here. So it
/// can say that the other times are stamps.
const IS_STAMPED: &str = "st_birthtime_sec";

fn stat(cx: &mut Context, address: i64, attributes: Ref, links: Links) -> Outcome<()> {
    let status = on_path(cx, address, |cx, path| calls::status(cx, path, links))?;
    fill(cx, attributes, status);
    Ok(())
}

fn stat_in_folder(
    cx: &mut Context,
    folder: i32,
    at: i64,
    flags: i32,
    attributes: Ref,
) -> Outcome<()> {
    let path = path_from(cx, folder, at)?;
    let status = calls::status(cx, &path, links_by(flags));
    or_throw(cx, status).map(|status| fill(cx, attributes, status))
}

fn links_by(flags: i32) -> Links {
    if flags & system::AT_SYMLINK_NOFOLLOW == 0 { Links::Follow } else { Links::Keep }
}

fn stat_or_errno(cx: &mut Context, address: i64, attributes: Ref) -> Outcome<i32> {
    let status = answer(calls::status(cx, &path_at(cx, address)?, Links::Follow))?;
    Ok(status.map(|status| fill(cx, attributes, status)).err().unwrap_or(0))
}

fn mode_or_zero(cx: &mut Context, address: i64) -> Outcome<i32> {
    let status = answer(calls::status(cx, &path_at(cx, address)?, Links::Follow))?;
    Ok(status.map_or(0, |it| it.mode as i32))
}

fn stat_open_file(cx: &mut Context, descriptor: i32, attributes: Ref) -> Outcome<()> {
    let status = on_file(cx, descriptor, |cx, file| Ok(file.status(cx)))?;
    let status = status.ok_or_else(|| Trap::unsupported("the attributes of a standard stream"))?;
    fill(cx, attributes, status);
    Ok(())
}

fn fill(vm: &mut Vm, attributes: Ref, file: Status) {
    for (name, value) in [
        ("st_mode", file.mode),
        ("st_nlink", file.links),
        ("st_uid", file.user),
        ("st_gid", file.group),
    ] {
        vm.raw_set(attributes, name, value as i32);
    }
    for (name, value) in [
        ("st_ino", file.number),
        ("st_dev", file.device),
        ("st_size", file.size),
        (IS_STAMPED, file.is_stamped.into()),
    ] {
        vm.raw_set(attributes, name, value);
    }
    for (seconds, nanos, time) in [
        ("st_mtime_sec", "st_mtime_nsec", file.modified),
        ("st_ctime_sec", "st_ctime_nsec", file.modified),
        ("st_atime_sec", "st_atime_nsec", file.accessed),
    ] {
        vm.raw_set(attributes, seconds, time.div_euclid(NANOS_PER_SECOND));
        vm.raw_set(attributes, nanos, time.rem_euclid(NANOS_PER_SECOND));
    }
}

fn read_time(cx: &mut Context, attributes: Ref) -> Outcome<()> {
    if cx.raw_get::<i64>(attributes, IS_STAMPED) != 0 {
        checking(cx).read_time_stamps()?;
    }
    Err(Trap::original())
}

fn change(cx: &mut Context, address: i64, links: Links, attribute: Attribute) -> Outcome<()> {
    on_path(cx, address, |cx, path| calls::change(cx, path, links, attribute))
}

fn change_open_file(cx: &mut Context, descriptor: i32, attribute: Attribute) -> Outcome<()> {
    on_file(cx, descriptor, |cx, file| file.named()?.change(cx, attribute))
}

fn permissions(mode: i32) -> Attribute {
    Attribute::Permissions { cleared: 0o7777, set: mode as u32 }
}

/// `unit` is in nanoseconds.
fn times(accessed: i64, modified: i64, unit: i64) -> Attribute {
    let accessed = Some(accessed.saturating_mul(unit));
    Attribute::Times { accessed, modified: modified.saturating_mul(unit) }
}

/// The JDK calls `utimensat` only relative to the working directory.
fn set_times_at(
    cx: &mut Context,
    _: i32,
    at: i64,
    accessed: i64,
    modified: i64,
    flags: i32,
) -> Outcome<()> {
    change(cx, at, links_by(flags), times(accessed, modified, 1))
}

fn register_changes(natives: &mut ClassNatives) {
    for (owner, time, links) in
        [("chown0", "utimes0", Links::Follow), ("lchown0", "lutimes0", Links::Keep)]
    {
        natives
            .add(owner, "(JII)V", move |cx: &mut Context, address: i64, user: i32, group: i32| {
                change(cx, address, links, Attribute::Owner { user, group })
            })
            .add(
                time,
                "(JJJ)V",
                move |cx: &mut Context, address: i64, accessed: i64, modified: i64| {
                    change(cx, address, links, times(accessed, modified, 1000))
                },
            );
    }
    natives
        .add("utimensat0", "(IJJJI)V", set_times_at)
        .add("chmod0", "(JI)V", |cx: &mut Context, address: i64, mode: i32| {
            change(cx, address, Links::Follow, permissions(mode))
        })
        .add("fchmod", "(II)V", |cx: &mut Context, descriptor: i32, mode: i32| {
            change_open_file(cx, descriptor, permissions(mode))
        })
        .add("fchown", "(III)V", |cx: &mut Context, descriptor: i32, user: i32, group: i32| {
            change_open_file(cx, descriptor, Attribute::Owner { user, group })
        })
        .add(
            "futimens",
            "(IJJ)V",
            |cx: &mut Context, descriptor: i32, accessed: i64, modified: i64| {
                change_open_file(cx, descriptor, times(accessed, modified, 1))
            },
        );
}

/// For a number that is not listed the JDK takes its digits, and for such a name it expects -1.
fn register_accounts(natives: &mut ClassNatives) {
    for (list, by_id, by_name) in
        [(USERS, "getpwuid", "getpwnam0"), (GROUPS, "getgrgid", "getgrnam0")]
    {
        natives
            .add(by_id, "(I)[B", move |cx: &mut Context, id: i32| {
                let entry =
                    or_throw(cx, account(list, id as u32).ok_or(Error::Refused(system::ENOENT)))?;
                Ok(cx.new_byte_array(entry[0].as_bytes()))
            })
            .add(by_name, "(J)I", move |cx: &mut Context, name: i64| {
                let id = account_named(list, &String::from_utf8_lossy(&c_string(cx, name)?));
                Ok(id.map_or(-1, |id| id as i32))
            });
    }
}

pub fn register(natives: &mut Natives) {
    for name in ["lastModifiedTime", "lastAccessTime", "ctime"] {
        natives.class("sun/nio/fs/UnixFileAttributes").add(name, ANY_DESCRIPTOR, read_time);
    }
    let mut natives = natives.class(DISPATCHER);
    for (name, links) in [("stat0", Links::Follow), ("lstat0", Links::Keep)] {
        let descriptor = "(JLsun/nio/fs/UnixFileAttributes;)V";
        natives.add(name, descriptor, move |cx: &mut Context, address: i64, attributes: Ref| {
            stat(cx, address, attributes, links)
        });
    }
    natives
        .add("stat0", "(JLsun/nio/fs/UnixFileAttributes;)I", stat_or_errno)
        .add("fstatat0", ANY_DESCRIPTOR, stat_in_folder)
        .add("stat1", "(J)I", mode_or_zero)
        .add("fstat", ANY_DESCRIPTOR, stat_open_file)
        // No file has extended attributes, in which Linux keeps those of DOS too.
        .ignore("flistxattr", ANY_DESCRIPTOR)
        .add("fgetxattr0", ANY_DESCRIPTOR, |cx: &mut Context| {
            or_throw::<i32>(cx, Err(Error::Refused(system::ENODATA)))
        });
    register_changes(&mut natives);
    register_accounts(&mut natives);
    refuse(&mut natives, &[(&["fsetxattr0", "fremovexattr0"], "a file's extended attributes")]);
}
