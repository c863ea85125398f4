//! `FileDescriptor`, `FileInputStream`, `FileOutputStream` and `RandomAccessFile`.

use std::path::PathBuf;

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

use super::files::{
    Error, Links, OpenFile, answer, calls, close_descriptor, descriptor_number, error_text,
};
use crate::jdk::lang::memory::Span;
use crate::system;

/// The mode of a `RandomAccessFile` that only reads.
const READ_ONLY: i32 = 1;
const END: i32 = -1;

/// `flags` are those of `open(2)`.
fn open(vm: &mut Vm, stream: Ref, name: Ref, flags: i32) -> Outcome<()> {
    let path = PathBuf::from(vm.text(name.non_null()?));
    let opened = match answer(calls::status(vm, &path, Links::Follow))? {
        Ok(status) if status.is_folder() => Err(system::EISDIR),
        _ => answer(calls::open(vm, &path, flags, 0o666))?,
    };
    let number = opened.map_err(|errno| {
        let message = format!("{} ({})", path.display(), error_text(errno));
        Trap::raise("java/io/FileNotFoundException", message)
    })?;
    let descriptor = vm.get(stream, "fd");
    vm.set(descriptor, "fd", number);
    vm.set(descriptor, "append", flags & system::O_APPEND != 0);
    Ok(())
}

fn open_output(vm: &mut Vm, stream: Ref, name: Ref, appends: bool) -> Outcome<()> {
    let start = if appends { system::O_APPEND } else { system::O_TRUNC };
    open(vm, stream, name, system::O_WRONLY | system::O_CREAT | start)
}

fn open_for_random_access(vm: &mut Vm, file: Ref, name: Ref, mode: i32) -> Outcome<()> {
    let flags =
        if mode & READ_ONLY == 0 { system::O_RDWR | system::O_CREAT } else { system::O_RDONLY };
    open(vm, file, name, flags)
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
    Ok(file(vm, stream)?.write(vm, &[byte as u8])?)
}

fn write_bytes(vm: &mut Vm, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let from = Span::in_bytes(vm, array, start, length)?;
    if length == 0 {
        return Ok(());
    }
    let (file, bytes) = (file(vm, stream)?, from.read(vm)?);
    Ok(file.write(vm, &bytes)?)
}

fn position(vm: &mut Vm, stream: Ref) -> Outcome<i64> {
    match file(vm, stream)? {
        OpenFile::Named(file) => Ok(file.position().get(vm)? as i64),
        _ => Ok(0),
    }
}

fn seek(vm: &mut Vm, stream: Ref, target: i64) -> Outcome<()> {
    let position = file(vm, stream)?.named()?.position();
    position.get(vm)?;
    position.set(vm, target as u64);
    Ok(())
}

fn skip(vm: &mut Vm, stream: Ref, count: i64) -> Outcome<i64> {
    let position = file(vm, stream)?.named()?.position();
    let target = (position.get(vm)? as i64).checked_add(count).filter(|&target| target >= 0);
    position.set(vm, target.ok_or(Error::Refused(system::EINVAL))? as u64);
    Ok(count)
}

fn length(vm: &mut Vm, stream: Ref) -> Outcome<i64> {
    Ok(file(vm, stream)?.length(vm))
}

fn set_length(vm: &mut Vm, stream: Ref, length: i64) -> Outcome<()> {
    let file = file(vm, stream)?.named()?;
    let position = file.position().get(vm)?;
    file.resize(vm, length)?;
    file.position().set(vm, position.min(length as u64));
    Ok(())
}

/// There is no disk to write to.
fn sync(vm: &mut Vm, descriptor: Ref) -> Outcome<()> {
    match descriptor_number(vm, descriptor)? {
        ..0 => Err(Trap::raise("java/io/SyncFailedException", "sync failed")),
        _ => Ok(()),
    }
}

fn is_regular_file(vm: &mut Vm, stream: Ref) -> Outcome<bool> {
    let is_open = descriptor_number(vm, vm.get(stream, "fd"))? >= 0;
    Ok(is_open && file(vm, stream)?.status(vm).is_some_and(|status| status.is_file()))
}

fn file(vm: &mut Vm, stream: Ref) -> Outcome<OpenFile> {
    Ok(OpenFile::described_by(vm, vm.get(stream, "fd"))?)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .ignore("initIDs", "()V")
        .add("getHandle", "(I)J", |_: &mut Vm| Ok(-1_i64))
        .ignore("getAppend", "(I)Z")
        .add("sync", "()V", sync)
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
            open(vm, stream, name, system::O_RDONLY)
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
        .add("open0", ANY_DESCRIPTOR, open_output)
        .add("write", "(IZ)V", write_byte)
        .add("writeBytes", "([BIIZ)V", write_bytes);
    natives
        .class("java/io/RandomAccessFile")
        .ignore("initIDs", "()V")
        .add("open0", ANY_DESCRIPTOR, open_for_random_access)
        .add("read0", "()I", read_byte)
        .add("readBytes", "([BII)I", read_bytes)
        .add("write0", "(I)V", write_byte)
        .add("writeBytes", "([BII)V", write_bytes)
        .add("getFilePointer", "()J", position)
        .add("seek0", "(J)V", seek)
        .add("length", "()J", length)
        .add("setLength", "(J)V", set_length);
}
