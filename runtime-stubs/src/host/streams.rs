//! `FileDescriptor`, `FileInputStream`, `FileOutputStream` and `RandomAccessFile`.

use std::io;
use std::path::PathBuf;

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use super::open_file::{
    OpenFile, close_descriptor, descriptor_number, errno_exception, error_text,
};
use crate::lang::memory::Span;

/// The mode of a `RandomAccessFile` that only reads.
const READ_ONLY: i32 = 1;
const END: i32 = -1;

fn open(vm: &mut Vm, stream: Ref, name: Ref, for_writing: bool) -> Outcome<()> {
    let path = PathBuf::from(vm.text(name.non_null()?));
    let opened = match path.is_dir() {
        true => Err(io::Error::from_raw_os_error(libc::EISDIR)),
        false => OpenFile::open(vm, &path, for_writing)?,
    };
    let number = opened.map_err(|error| {
        let message = format!("{} ({})", path.display(), error_text(&error));
        Trap::raise("java/io/FileNotFoundException", message)
    })?;
    vm.set(vm.get(stream, "fd"), "fd", number);
    Ok(())
}

fn read_byte(vm: &mut Vm, stream: Ref) -> Outcome<i32> {
    let byte = vm.new_byte_array(&[0]);
    let count = read_bytes(vm, stream, byte, 0, 1)?;
    Ok(if count == END { END } else { vm.array_bytes(byte)[0].into() })
}

fn read_bytes(vm: &mut Vm, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<i32> {
    let into = Span::in_bytes(vm, array, start, length)?;
    if length == 0 {
        return Ok(0);
    }
    let count = file(vm, stream)?.read(vm, into)?;
    Ok(if count == 0 { END } else { count as i32 })
}

fn write_byte(vm: &mut Vm, stream: Ref, byte: i32) -> Outcome<()> {
    file(vm, stream)?.write(vm, &[byte as u8])
}

fn write_bytes(vm: &mut Vm, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let from = Span::in_bytes(vm, array, start, length)?;
    if length == 0 {
        return Ok(());
    }
    let (file, bytes) = (file(vm, stream)?, from.read(vm)?);
    file.write(vm, &bytes)
}

fn position(vm: &mut Vm, stream: Ref) -> Outcome<i64> {
    match file(vm, stream)? {
        OpenFile::Named { position, .. } => Ok(position.get(vm)? as i64),
        _ => Ok(0),
    }
}

fn seek(vm: &mut Vm, stream: Ref, target: i64) -> Outcome<()> {
    let position = file(vm, stream)?.position()?;
    position.get(vm)?;
    position.set(vm, target as u64);
    Ok(())
}

fn skip(vm: &mut Vm, stream: Ref, count: i64) -> Outcome<i64> {
    let position = file(vm, stream)?.position()?;
    let target = (position.get(vm)? as i64).checked_add(count).filter(|&target| target >= 0);
    position.set(vm, target.ok_or_else(|| errno_exception(libc::EINVAL))? as u64);
    Ok(count)
}

fn length(vm: &mut Vm, stream: Ref) -> Outcome<i64> {
    file(vm, stream)?.length()
}

fn is_regular_file(vm: &mut Vm, stream: Ref) -> Outcome<bool> {
    let number = descriptor_number(vm, vm.get(stream, "fd"))?;
    Ok(matches!(OpenFile::numbered(vm, number), Ok(OpenFile::Named { path, .. }) if path.is_file()))
}

fn file(vm: &mut Vm, stream: Ref) -> Outcome<OpenFile> {
    OpenFile::described_by(vm, vm.get(stream, "fd"))
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .ignore("initIDs", "()V")
        .add("getHandle", "(I)J", |_: &mut Vm| Ok(-1_i64))
        .ignore("getAppend", "(I)Z")
        .add("close0", "()V", close_descriptor);
    // No cleaner ever runs, and its list would be shared by all threads that open files.
    natives
        .class("java/io/FileCleanable")
        .ignore("register", ANY_DESCRIPTOR)
        .ignore("unregister", ANY_DESCRIPTOR);
    natives
        .class("java/io/FileInputStream")
        .ignore("initIDs", "()V")
        .add("open0", ANY_DESCRIPTOR, |vm: &mut Vm, stream: Ref, name: Ref| {
            open(vm, stream, name, false)
        })
        .add("read0", "()I", read_byte)
        .add("readBytes", "([BII)I", read_bytes)
        .add("length0", "()J", length)
        .add("position0", "()J", position)
        .add("skip0", "(J)J", skip)
        .add("available0", "()I", |vm: &mut Vm, stream: Ref| file(vm, stream)?.available(vm))
        .add("isRegularFile0", ANY_DESCRIPTOR, is_regular_file);
    natives
        .class("java/io/FileOutputStream")
        .ignore("initIDs", "()V")
        .add("open0", ANY_DESCRIPTOR, |vm: &mut Vm, stream: Ref, name: Ref| {
            open(vm, stream, name, true)
        })
        .add("write", "(IZ)V", write_byte)
        .add("writeBytes", "([BIIZ)V", write_bytes);
    natives
        .class("java/io/RandomAccessFile")
        .ignore("initIDs", "()V")
        .add("open0", ANY_DESCRIPTOR, |vm: &mut Vm, stream: Ref, name: Ref, mode: i32| {
            open(vm, stream, name, mode & READ_ONLY == 0)
        })
        .add("read0", "()I", read_byte)
        .add("readBytes", "([BII)I", read_bytes)
        .add("write0", "(I)V", write_byte)
        .add("writeBytes", "([BII)V", write_bytes)
        .add("getFilePointer", "()J", position)
        .add("seek0", "(J)V", seek)
        .add("length", "()J", length);
}
