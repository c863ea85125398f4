//! The natives of `sun.nio.ch` that file channels need, and the JDK's module image.

use std::path::Path;

use vm::{
    ANY_DESCRIPTOR, ClassNatives, Context, Natives, Outcome, Ref, Trap, TypedNative, Value, Vm,
};

use super::buffers::Buffers;
use super::files::{OpenFile, Status, close_descriptor, descriptor_number};
use super::network;
use crate::jdk::lang::memory::{self, IMAGE_ADDRESS, Span};

const DIRECT_BUFFER: &str = "java/nio/DirectByteBuffer";

// From `IOStatus`.
pub(super) const END: i32 = -1;
const UNSUPPORTED: i64 = -4;

// From `FileChannelImpl`.
const MAP_WRITABLE: i32 = 1;
const MAP_PRIVATE: i32 = 2;

const PAGE_SIZE: i64 = 4096;

/// Linux's limits.
const MAX_VECTORS: i32 = 1024;
pub(super) const MAX_DESCRIPTORS: i32 = 1 << 20;

fn read(cx: &mut Context, descriptor: Ref, address: i64, length: i32) -> Outcome<i32> {
    let into = Span::at_address(cx, address, length)?;
    Ok(status(OpenFile::described_by(cx, descriptor)?.read(cx, into)?))
}

fn read_at(cx: &mut Context, descriptor: Ref, address: i64, length: i32, at: i64) -> Outcome<i32> {
    let into = Span::at_address(cx, address, length)?;
    Ok(status(OpenFile::described_by(cx, descriptor)?.named()?.read_at(cx, into, at as u64)?))
}

fn write(cx: &mut Context, descriptor: Ref, address: i64, length: i32) -> Outcome<i32> {
    let file = OpenFile::described_by(cx, descriptor)?;
    let bytes = Span::at_address(cx, address, length)?.read(cx)?;
    Ok(file.write(cx, &bytes).map(|()| length)?)
}

fn write_at(cx: &mut Context, descriptor: Ref, address: i64, length: i32, at: i64) -> Outcome<i32> {
    let file = OpenFile::described_by(cx, descriptor)?.named()?;
    let bytes = Span::at_address(cx, address, length)?.read(cx)?;
    Ok(file.write_at(cx, &bytes, at as u64).map(|_| length)?)
}

fn truncate(cx: &mut Context, descriptor: Ref, size: i64) -> Outcome<i32> {
    Ok(OpenFile::described_by(cx, descriptor)?.named()?.resize(cx, size).map(|()| 0)?)
}

fn read_scattered(cx: &mut Context, descriptor: Ref, address: i64, count: i32) -> Outcome<i64> {
    let buffers = Buffers::of_vectors(cx, address, count)?;
    let length = buffers.length();
    buffers.announce_filling(cx, length)?;
    let array = cx.new_byte_array(&vec![0; length]);
    let whole = Span::Array { array, start: 0, length };
    let count = OpenFile::described_by(cx, descriptor)?.read(cx, whole)?;
    let bytes = whole.first(count).bytes(cx).to_vec();
    buffers.fill(cx, &bytes);
    Ok(status(count).into())
}

fn write_gathered(cx: &mut Context, descriptor: Ref, address: i64, count: i32) -> Outcome<i64> {
    let file = OpenFile::described_by(cx, descriptor)?;
    let buffers = Buffers::of_vectors(cx, address, count)?;
    let bytes = buffers.read(cx, 0..buffers.length())?;
    Ok(file.write(cx, &bytes).map(|()| bytes.len() as i64)?)
}

/// That of a socket or a pipe never changes, so reading it is no step.
fn number_of(cx: &mut Context, descriptor: Ref) -> Outcome<i32> {
    match network::is_descriptor(cx, descriptor) {
        true => Ok(cx.raw_get(descriptor, "fd")),
        false => descriptor_number(cx, descriptor),
    }
}

/// A negative target asks for the position.
fn seek(cx: &mut Context, descriptor: Ref, target: i64) -> Outcome<i64> {
    let position = OpenFile::described_by(cx, descriptor)?.named()?.position();
    let old = position.get(cx)? as i64;
    if target >= 0 {
        position.set(cx, target as u64);
    }
    Ok(if target < 0 { old } else { target })
}

fn map(cx: &mut Context, descriptor: Ref, mode: i32, start: i64, length: i64) -> Outcome<i64> {
    let file = OpenFile::described_by(cx, descriptor)?.named()?;
    let part = start as usize..(start + length) as usize;
    if mode == MAP_PRIVATE || is_transferring(cx) {
        Ok(file.copy_to_memory(cx, part)?)
    } else {
        Ok(file.map(cx, part, mode == MAP_WRITABLE)?)
    }
}

/// The program's own mappings stay, as no cleaner runs.
fn unmap(cx: &mut Context, address: i64) -> Outcome<i32> {
    if is_transferring(cx) { memory::free(cx, address).map(|()| 0) } else { Ok(0) }
}

/// Whether the JDK maps a file only to copy from it.
fn is_transferring(vm: &Vm) -> bool {
    let mut library = vm.frames().map(|place| place.method).take_while(|it| it.class.is_system);
    library.any(|method| method.name.starts_with("transfer"))
}

/// Fills in a `FileKey`.
fn identify(cx: &mut Context, key: Ref, descriptor: Ref) -> Outcome<()> {
    let file = lockable(cx, descriptor)?;
    cx.raw_set(key, "st_dev", file.device);
    cx.raw_set(key, "st_ino", file.number);
    Ok(())
}

fn identify_in_array(cx: &mut Context, descriptor: Ref, key: Ref) -> Outcome<()> {
    let file = lockable(cx, descriptor)?;
    cx.raw_set_element(key, 0, file.device);
    cx.raw_set_element(key, 1, file.number);
    Ok(())
}

fn lockable(cx: &mut Context, descriptor: Ref) -> Outcome<Status> {
    let status = OpenFile::described_by(cx, descriptor)?.status(cx);
    status.ok_or_else(|| Trap::unsupported("a lock on a standard stream"))
}

fn status(count: usize) -> i32 {
    if count == 0 { END } else { count as i32 }
}

/// A direct buffer over the running JDK's `lib/modules`, or null for any other image.
fn map_image(cx: &mut Context, path: Ref) -> Outcome<Ref> {
    let jdk = &cx.launch().jdk;
    if Path::new(&cx.text(path.non_null()?)) != jdk.home().join("lib/modules") {
        return Ok(Ref::NULL);
    }
    let wrap = cx.jdk_method("jdk/internal/heddle/Buffers", "wrap", "(JI)Ljava/nio/ByteBuffer;")?;
    let length = jdk.image_bytes().len() as i32;
    Err(Trap::tail_call(wrap, &[IMAGE_ADDRESS.to_register(), length.to_register()]))
}

fn construct_buffer(cx: &mut Context, buffer: Ref, address: i64, length: i64) -> Outcome<()> {
    let descriptor = if cx.jdk_release() < 21 { "(JI)V" } else { "(JJ)V" };
    let constructor = cx.jdk_method(DIRECT_BUFFER, "<init>", descriptor)?;
    Err(Trap::tail_call(constructor, &[buffer.to_register(), address as u64, length as u64]))
}

fn register_dispatcher(natives: &mut ClassNatives) {
    for (name, of_file) in [
        ("read0", read.erase()),
        ("write0", write.erase()),
        ("readv0", read_scattered.erase()),
        ("writev0", write_gathered.erase()),
        ("close0", close_descriptor.erase()),
    ] {
        natives.add_raw(name, ANY_DESCRIPTOR, network::in_front_of(name, of_file));
    }
    natives
        .ignore("init", "()V")
        .ignore("init0", "()V")
        .add("pread0", ANY_DESCRIPTOR, read_at)
        .add("pwrite0", ANY_DESCRIPTOR, write_at)
        .add("truncate0", ANY_DESCRIPTOR, truncate)
        .add("seek0", ANY_DESCRIPTOR, seek)
        .add("size0", ANY_DESCRIPTOR, |cx: &mut Context, descriptor: Ref| {
            Ok(OpenFile::described_by(cx, descriptor)?.length(cx))
        })
        .add("available0", ANY_DESCRIPTOR, |cx: &mut Context, descriptor: Ref| {
            OpenFile::described_by(cx, descriptor)?.available(cx)
        })
        .add("isOther0", ANY_DESCRIPTOR, |cx: &mut Context, descriptor: Ref| {
            let status = OpenFile::described_by(cx, descriptor)?.status(cx);
            Ok(!status.is_some_and(|it| it.is_file() || it.is_folder()))
        })
        .ignore("force0", ANY_DESCRIPTOR)
        // No other process holds a lock, and the JDK itself keeps track of the program's.
        .ignore("lock0", ANY_DESCRIPTOR)
        .ignore("release0", ANY_DESCRIPTOR)
        .ignore("canTransferToFromOverlappedMap0", "()Z")
        .add("allocationGranularity0", "()J", |_: &mut Context| Ok(PAGE_SIZE))
        .add("map0", ANY_DESCRIPTOR, map)
        .add("unmap0", "(JJ)I", unmap)
        // The JDK then copies by reading and writing.
        .add("transferTo0", ANY_DESCRIPTOR, |_: &mut Context| Ok(UNSUPPORTED))
        .add("transferFrom0", ANY_DESCRIPTOR, |_: &mut Context| Ok(UNSUPPORTED));
}

pub fn register(natives: &mut Natives) {
    register_dispatcher(&mut natives.class("sun/nio/ch/FileDispatcherImpl"));
    register_dispatcher(&mut natives.class("sun/nio/ch/UnixFileDispatcherImpl"));
    // Since JDK 21 these are the dispatcher's.
    natives
        .class("sun/nio/ch/FileChannelImpl")
        .add("initIDs", "()J", |_: &mut Context| Ok(PAGE_SIZE))
        .add("maxDirectTransferSize0", "()I", |_: &mut Context| Ok(i32::MAX))
        .add("transferTo0", ANY_DESCRIPTOR, |_: &mut Context| Ok(UNSUPPORTED))
        .add(
            "map0",
            "(IJJZ)J",
            |cx: &mut Context, channel: Ref, mode: i32, start: i64, length: i64| {
                map(cx, cx.raw_get(channel, "fd"), mode, start, length)
            },
        )
        .add("unmap0", "(JJ)I", unmap);
    natives
        .class("sun/nio/ch/IOUtil")
        .ignore("initIDs", "()V")
        .add("iovMax", "()I", |_: &mut Context| Ok(MAX_VECTORS))
        .add("writevMax", "()J", |_: &mut Context| Ok(i64::from(i32::MAX)))
        .add("fdLimit", "()I", |_: &mut Context| Ok(MAX_DESCRIPTORS))
        .add("fdVal", ANY_DESCRIPTOR, number_of)
        .add("setfdVal", ANY_DESCRIPTOR, |cx: &mut Context, descriptor: Ref, number: i32| {
            cx.set(descriptor, "fd", number)
        });
    natives
        .class("sun/nio/ch/FileKey")
        .ignore("initIDs", "()V")
        .add("init", "(Ljava/io/FileDescriptor;)V", identify)
        .add("init", "(Ljava/io/FileDescriptor;[J)V", identify_in_array);
    // A mapping is always in memory.
    natives
        .class("java/nio/MappedMemoryUtils")
        .ignore("registerNatives", "()V")
        .add("isLoaded0", "(JJJ)Z", |_: &mut Context| Ok(true))
        .ignore("load0", "(JJ)V")
        .ignore("unload0", "(JJ)V")
        .ignore("force0", ANY_DESCRIPTOR);
    // Closing a socket ends every wait on it, so no thread has to be signalled, or counts as virtual.
    natives
        .class("sun/nio/ch/NativeThread")
        .ignore("init", "()V")
        .ignore("supportPendingSignals0", "()Z")
        .add("current", "()J", |_: &mut Context| Ok(1_i64))
        .add("current0", "()J", |_: &mut Context| Ok(1_i64))
        .ignore("signal", "(J)V");
    natives
        .class("jdk/internal/heddle/Buffers")
        .add("allocate", ANY_DESCRIPTOR, |cx: &mut Context| {
            cx.new_object(cx.jdk_class(DIRECT_BUFFER)?)
        })
        .add("construct", ANY_DESCRIPTOR, construct_buffer);
    natives.class("jdk/internal/jimage/NativeImageBuffer").add(
        "getNativeMap",
        ANY_DESCRIPTOR,
        map_image,
    );
}
