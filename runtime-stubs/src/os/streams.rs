//! `FileDescriptor`, `FileInputStream`, `FileOutputStream` and `RandomAccessFile`.

use std::path::PathBuf;

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, TypedNative};

use super::files::{
    Error, Links, OpenFile, answer, calls, close_descriptor, descriptor_number, error_text,
};
use super::network;
use crate::jdk::lang::memory::Span;
use crate::system;

/// The mode of a `RandomAccessFile` that only reads.
const READ_ONLY: i32 = 1;
const END: i32 = -1;

/// `flags` are those of `open(2)`.
fn open(cx: &mut Context, stream: Ref, name: Ref, flags: i32) -> Outcome<()> {
    let path = PathBuf::from(cx.text(name.non_null()?));
    let opened = match answer(calls::status(cx, &path, Links::Follow))? {
        Ok(status) if status.is_folder() => Err(system::EISDIR),
        _ => answer(calls::open(cx, &path, flags, 0o666))?,
    };
    let number = opened.map_err(|errno| {
        let message = format!("{} ({})", path.display(), error_text(errno));
        Trap::raise("java/io/FileNotFoundException", message)
    })?;
    let descriptor = cx.raw_get(stream, "fd");
    cx.raw_set(descriptor, "fd", number);
    cx.raw_set(descriptor, "append", flags & system::O_APPEND != 0);
    Ok(())
}

fn open_output(cx: &mut Context, stream: Ref, name: Ref, appends: bool) -> Outcome<()> {
    let start = if appends { system::O_APPEND } else { system::O_TRUNC };
    open(cx, stream, name, system::O_WRONLY | system::O_CREAT | start)
}

fn open_for_random_access(cx: &mut Context, file: Ref, name: Ref, mode: i32) -> Outcome<()> {
    let flags =
        if mode & READ_ONLY == 0 { system::O_RDWR | system::O_CREAT } else { system::O_RDONLY };
    open(cx, file, name, flags)
}

fn read_byte(cx: &mut Context, stream: Ref) -> Outcome<i32> {
    let byte = cx.new_byte_array(&[0]);
    let count = read_bytes(cx, stream, byte, 0, 1)?;
    Ok(if count == END { END } else { cx.raw_bytes(byte)[0].into() })
}

fn read_bytes(cx: &mut Context, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<i32> {
    let into = Span::in_bytes(cx, array, start, length)?;
    if length == 0 {
        return Ok(0);
    }
    let count = file(cx, stream)?.read(cx, into)?;
    Ok(if count == 0 { END } else { count as i32 })
}

fn write_byte(cx: &mut Context, stream: Ref, byte: i32) -> Outcome<()> {
    Ok(file(cx, stream)?.write(cx, &[byte as u8])?)
}

fn write_bytes(cx: &mut Context, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let from = Span::in_bytes(cx, array, start, length)?;
    if length == 0 {
        return Ok(());
    }
    let (file, bytes) = (file(cx, stream)?, from.read(cx)?);
    Ok(file.write(cx, &bytes)?)
}

fn position(cx: &mut Context, stream: Ref) -> Outcome<i64> {
    match file(cx, stream)? {
        OpenFile::Named(file) => Ok(file.position().get(cx)? as i64),
        _ => Ok(0),
    }
}

fn seek(cx: &mut Context, stream: Ref, target: i64) -> Outcome<()> {
    let position = file(cx, stream)?.named()?.position();
    position.get(cx)?;
    position.set(cx, target as u64);
    Ok(())
}

fn skip(cx: &mut Context, stream: Ref, count: i64) -> Outcome<i64> {
    let position = file(cx, stream)?.named()?.position();
    let target = (position.get(cx)? as i64).checked_add(count).filter(|&target| target >= 0);
    position.set(cx, target.ok_or(Error::Refused(system::EINVAL))? as u64);
    Ok(count)
}

fn length(cx: &mut Context, stream: Ref) -> Outcome<i64> {
    Ok(file(cx, stream)?.length(cx))
}

fn set_length(cx: &mut Context, stream: Ref, length: i64) -> Outcome<()> {
    let file = file(cx, stream)?.named()?;
    let position = file.position().get(cx)?;
    file.resize(cx, length)?;
    file.position().set(cx, position.min(length as u64));
    Ok(())
}

/// There is no disk to write to.
fn sync(cx: &mut Context, descriptor: Ref) -> Outcome<()> {
    match descriptor_number(cx, descriptor)? {
        ..0 => Err(Trap::raise("java/io/SyncFailedException", "sync failed")),
        _ => Ok(()),
    }
}

fn is_regular_file(cx: &mut Context, stream: Ref) -> Outcome<bool> {
    let is_open = descriptor_number(cx, cx.raw_get(stream, "fd"))? >= 0;
    Ok(is_open && file(cx, stream)?.status(cx).is_some_and(|status| status.is_file()))
}

fn file(cx: &mut Context, stream: Ref) -> Outcome<OpenFile> {
    Ok(OpenFile::described_by(cx, cx.raw_get(stream, "fd"))?)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .ignore("initIDs", "()V")
        .add("getHandle", "(I)J", |_: &mut Context| Ok(-1_i64))
        .ignore("getAppend", "(I)Z")
        .add("sync", "()V", sync)
        .add_raw("close0", "()V", network::in_front_of("close0", close_descriptor.erase()));
    // No cleaner ever runs, and its list would be shared by all threads that open files.
    natives
        .class("java/io/FileCleanable")
        .ignore("register", ANY_DESCRIPTOR)
        .ignore("unregister", ANY_DESCRIPTOR);
    natives
        .class("java/io/FileInputStream")
        .ignore("initIDs", "()V")
        .add("open0", ANY_DESCRIPTOR, |cx: &mut Context, stream: Ref, name: Ref| {
            open(cx, stream, name, system::O_RDONLY)
        })
        .add("read0", "()I", read_byte)
        .add("readBytes", "([BII)I", read_bytes)
        .add("length0", "()J", length)
        .add("position0", "()J", position)
        .add("skip0", "(J)J", skip)
        .add("available0", "()I", |cx: &mut Context, stream: Ref| file(cx, stream)?.available(cx))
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
