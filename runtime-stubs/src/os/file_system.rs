//! `java.io.UnixFileSystem`. Its methods tell only whether a call succeeded.

use std::path::{Component, Path, PathBuf};

use execution::checking;
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Vm};

use super::files::calls::{self, Removal};
use super::files::{Attribute, Call, Error, Links, OpenFile, Status, answer};
use crate::jdk::chance::orders::order_folder;
use crate::system;

const EXISTS: i32 = 1;
const REGULAR: i32 = 2;
const DIRECTORY: i32 = 4;
const NAME_MAX: i64 = 255;
const NANOS_PER_MILLI: i64 = 1_000_000;

/// Resolves the links in as much of the path as exists, and tidies the rest.
fn canonicalize(cx: &mut Context, _system: Ref, path: Ref) -> Outcome<Ref> {
    let path = PathBuf::from(cx.text(path.non_null()?));
    let (mut resolved, mut rest) = (PathBuf::new(), path.as_path());
    for known in path.ancestors() {
        if let Ok(real) = answer(calls::real_path(cx, known))? {
            (resolved, rest) = (real, path.strip_prefix(known).expect("it is an ancestor"));
            break;
        }
    }
    for component in rest.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            other => resolved.push(other),
        }
    }
    Ok(cx.new_string(&resolved.to_string_lossy()))
}

fn attributes(cx: &mut Context, _system: Ref, file: Ref) -> Outcome<i32> {
    Ok(status(cx, file)?.map_or(0, |it| {
        EXISTS | if it.is_file() { REGULAR } else { 0 } | if it.is_folder() { DIRECTORY } else { 0 }
    }))
}

fn may_access(cx: &mut Context, _system: Ref, file: Ref, wanted: i32) -> Outcome<bool> {
    succeeds(cx, file, |cx, path| calls::check_access(cx, path, wanted))
}

fn last_modified(cx: &mut Context, _system: Ref, file: Ref) -> Outcome<i64> {
    let Some(status) = status(cx, file)? else { return Ok(0) };
    if status.is_stamped {
        checking(cx).read_time_stamps()?;
    }
    Ok(status.modified.div_euclid(NANOS_PER_MILLI))
}

fn length(cx: &mut Context, _system: Ref, file: Ref) -> Outcome<i64> {
    Ok(status(cx, file)?.map_or(0, |it| it.size))
}

fn list(cx: &mut Context, _system: Ref, folder: Ref) -> Outcome<Ref> {
    let Ok(names) = answer(calls::list(cx, &path_of(cx, folder)?))? else { return Ok(Ref::NULL) };
    let names = order_folder(cx, names)?;
    let names: Vec<String> = names.iter().map(|it| String::from_utf8_lossy(it).into()).collect();
    Ok(cx.new_strings(&names))
}

fn create_file(cx: &mut Context, _system: Ref, path: Ref) -> Outcome<bool> {
    let path = PathBuf::from(cx.text(path.non_null()?));
    match calls::open(cx, &path, system::O_RDWR | system::O_CREAT | system::O_EXCL, 0o666) {
        Err(Error::Refused(system::EEXIST)) => Ok(false),
        opened => {
            OpenFile::close(cx, opened?);
            Ok(true)
        }
    }
}

fn create_folder(cx: &mut Context, _system: Ref, folder: Ref) -> Outcome<bool> {
    succeeds(cx, folder, |cx, path| calls::make_folder(cx, path, 0o777))
}

fn delete(cx: &mut Context, _system: Ref, file: Ref) -> Outcome<bool> {
    succeeds(cx, file, |cx, path| calls::remove(cx, path, Removal::Either))
}

fn rename(cx: &mut Context, _system: Ref, from: Ref, to: Ref) -> Outcome<bool> {
    let to = path_of(cx, to)?;
    succeeds(cx, from, |cx, from| calls::rename(cx, from, &to))
}

fn set_permission(
    cx: &mut Context,
    _system: Ref,
    file: Ref,
    access: i32,
    is_granted: bool,
    is_for_owner_only: bool,
) -> Outcome<bool> {
    let bits = access as u32 * if is_for_owner_only { 0o100 } else { 0o111 };
    change(
        cx,
        file,
        Attribute::Permissions { cleared: bits, set: if is_granted { bits } else { 0 } },
    )
}

fn set_read_only(cx: &mut Context, _system: Ref, file: Ref) -> Outcome<bool> {
    change(cx, file, Attribute::Permissions { cleared: 0o222, set: 0 })
}

fn set_last_modified(cx: &mut Context, _system: Ref, file: Ref, millis: i64) -> Outcome<bool> {
    let modified = millis.saturating_mul(NANOS_PER_MILLI);
    change(cx, file, Attribute::Times { accessed: None, modified })
}

fn change(cx: &mut Context, file: Ref, attribute: Attribute) -> Outcome<bool> {
    succeeds(cx, file, |cx, path| calls::change(cx, path, Links::Follow, attribute))
}

fn succeeds(
    cx: &mut Context,
    file: Ref,
    call: impl FnOnce(&mut Context, &Path) -> Call<()>,
) -> Outcome<bool> {
    Ok(answer(call(cx, &path_of(cx, file)?))?.is_ok())
}

fn status(cx: &mut Context, file: Ref) -> Outcome<Option<Status>> {
    Ok(answer(calls::status(cx, &path_of(cx, file)?, Links::Follow))?.ok())
}

/// Since JDK 25 the empty path stands for the working directory.
fn path_of(vm: &Vm, file: Ref) -> Outcome<PathBuf> {
    let path = vm.text(vm.raw_get::<Ref>(file.non_null()?, "path").non_null()?);
    Ok(if path.is_empty() && vm.jdk_release() >= 25 { ".".into() } else { path.into() })
}

pub fn register(natives: &mut Natives) {
    let mut natives = natives.class("java/io/UnixFileSystem");
    natives
        .ignore("initIDs", "()V")
        .add("canonicalize0", ANY_DESCRIPTOR, canonicalize)
        .add("getBooleanAttributes0", ANY_DESCRIPTOR, attributes)
        .add("getNameMax0", ANY_DESCRIPTOR, |_: &mut Context| Ok(NAME_MAX))
        .add("checkAccess", ANY_DESCRIPTOR, may_access)
        .add("getLastModifiedTime", ANY_DESCRIPTOR, last_modified)
        .add("getLength", ANY_DESCRIPTOR, length)
        .add("list", ANY_DESCRIPTOR, list)
        .add("createFileExclusively", ANY_DESCRIPTOR, create_file)
        .add("createDirectory", ANY_DESCRIPTOR, create_folder)
        .add("delete0", ANY_DESCRIPTOR, delete)
        .add("rename0", ANY_DESCRIPTOR, rename)
        .add("setPermission", ANY_DESCRIPTOR, set_permission)
        .add("setReadOnly", ANY_DESCRIPTOR, set_read_only)
        .add("setLastModifiedTime", ANY_DESCRIPTOR, set_last_modified);
    super::refuse(&mut natives, &[(&["getSpace"], "the free space of a disk")]);
}
