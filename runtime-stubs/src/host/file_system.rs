//! `java.io.UnixFileSystem`.

use std::ffi::CString;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Vm};

const EXISTS: i32 = 1;
const REGULAR: i32 = 2;
const DIRECTORY: i32 = 4;
const NAME_MAX: i64 = 255;

/// The natives that would change the host. Since JDK 21 their names end in `0`.
const CHANGES: [(&[&str], &str); 4] = [
    (&["createFileExclusively", "createFileExclusively0"], "creating a file"),
    (&["createDirectory", "createDirectory0"], "creating a folder"),
    (&["delete0", "rename0"], "deleting or renaming a file"),
    (
        &[
            "setPermission",
            "setPermission0",
            "setLastModifiedTime",
            "setLastModifiedTime0",
            "setReadOnly",
            "setReadOnly0",
        ],
        "changing a file's attributes",
    ),
];

/// Whether the user may read, write or execute a file, by the bits of `access(2)`.
pub fn check_access(path: &Path, mode: i32) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    if unsafe { libc::access(path.as_ptr(), mode) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// The names in a folder, sorted, so that the file system's order leaves no mark.
pub fn sorted_names(folder: &Path) -> io::Result<Vec<std::ffi::OsString>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// Resolves the links in as much of the path as exists, and tidies the rest.
fn canonicalize(vm: &mut Vm, _system: Ref, path: Ref) -> Outcome<Ref> {
    let path = PathBuf::from(vm.text(path.non_null()?));
    let split = |known: &Path| Some((known.canonicalize().ok()?, path.strip_prefix(known).ok()?));
    let (mut resolved, rest) = path.ancestors().find_map(split).unwrap_or((PathBuf::new(), &path));
    for component in rest.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            other => resolved.push(other),
        }
    }
    Ok(vm.new_string(&resolved.to_string_lossy()))
}

fn attributes(vm: &mut Vm, _system: Ref, file: Ref) -> Outcome<i32> {
    Ok(metadata(vm, file)?.map_or(0, |it| {
        EXISTS | if it.is_file() { REGULAR } else { 0 } | if it.is_dir() { DIRECTORY } else { 0 }
    }))
}

fn may_access(vm: &mut Vm, _system: Ref, file: Ref, mode: i32) -> Outcome<bool> {
    Ok(check_access(&path_of(vm, file)?, mode).is_ok())
}

fn last_modified(vm: &mut Vm, _system: Ref, file: Ref) -> Outcome<i64> {
    Ok(metadata(vm, file)?.map_or(0, |it| it.mtime() * 1000 + it.mtime_nsec() / 1_000_000))
}

fn length(vm: &mut Vm, _system: Ref, file: Ref) -> Outcome<i64> {
    Ok(metadata(vm, file)?.map_or(0, |it| it.len() as i64))
}

fn list(vm: &mut Vm, _system: Ref, folder: Ref) -> Outcome<Ref> {
    let Ok(names) = sorted_names(&path_of(vm, folder)?) else { return Ok(Ref::NULL) };
    let names: Vec<Ref> = names.iter().map(|name| vm.new_string(&name.to_string_lossy())).collect();
    Ok(vm.new_reference_array(vm.jdk_class("java/lang/String")?, &names))
}

fn metadata(vm: &Vm, file: Ref) -> Outcome<Option<Metadata>> {
    Ok(path_of(vm, file)?.metadata().ok())
}

fn path_of(vm: &Vm, file: Ref) -> Outcome<PathBuf> {
    let path = vm.text(vm.get::<Ref>(file.non_null()?, "path").non_null()?);
    Ok(path.into())
}

pub fn register(natives: &mut Natives) {
    let mut natives = natives.class("java/io/UnixFileSystem");
    natives
        .ignore("initIDs", "()V")
        .add("canonicalize0", ANY_DESCRIPTOR, canonicalize)
        .add("getBooleanAttributes0", ANY_DESCRIPTOR, attributes)
        .add("getNameMax0", ANY_DESCRIPTOR, |_: &mut Vm| Ok(NAME_MAX))
        .add("checkAccess", ANY_DESCRIPTOR, may_access)
        .add("getLastModifiedTime", ANY_DESCRIPTOR, last_modified)
        .add("getLength", ANY_DESCRIPTOR, length)
        .add("list", ANY_DESCRIPTOR, list);
    super::refuse(&mut natives, &CHANGES);
    super::refuse(&mut natives, &[(&["getSpace"], "the free space of a disk")]);
}
