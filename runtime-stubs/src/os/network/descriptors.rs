//! The descriptors of the network, and the natives that take one of any kind.

use vm::{ANY_DESCRIPTOR, Context, Native, Natives, Outcome, Ref, Trap, TypedNative, Value, Vm};

use super::endpoint::{Endpoint, HAS_CHOSEN_PORT, IS_CLOSED, IS_NON_BLOCKING, KIND, Kind, REMOTE};
use super::wording::name;
use super::{UNAVAILABLE, datagrams, pipes, ports, selectors, step, streams, tcp};
use crate::jdk::lang::handles::Handles;
use crate::jdk::lang::memory::Span;
use crate::os::buffers::Buffers;

const ENDPOINTS: Handles = Handles("endpoints");
/// Those below are for files.
const FIRST_DESCRIPTOR: i32 = 1 << 19;

/// The natives of a dispatcher that files have as well.
const TRANSFERS: [&str; 5] = ["read0", "write0", "readv0", "writev0", "close0"];

/// Whether a `FileDescriptor` is one of the network's.
pub fn is_descriptor(vm: &Vm, descriptor: Ref) -> bool {
    !descriptor.is_null() && vm.raw_get::<i32>(descriptor, "fd") >= FIRST_DESCRIPTOR
}

/// Makes one of the [`TRANSFERS`] serve the network too, as the JDK uses those of files for pipes.
pub fn in_front_of(name: &str, of_file: Native) -> Native {
    let own = transfer(name);
    Box::new(move |cx, arguments| match is_descriptor(cx, Ref::from_register(arguments[0])) {
        true => own(cx, arguments),
        false => of_file(cx, arguments),
    })
}

/// The number in a `FileDescriptor` of the network never changes, so reading it is no access.
pub(super) fn described_by(vm: &Vm, descriptor: Ref) -> Outcome<Endpoint> {
    numbered(vm, vm.raw_get(descriptor.non_null()?, "fd"))
}

pub(super) fn numbered(vm: &Vm, number: i32) -> Outcome<Endpoint> {
    let found =
        usize::try_from(number - FIRST_DESCRIPTOR).ok().and_then(|it| ENDPOINTS.get(vm, it));
    found.map(Endpoint).ok_or_else(|| Trap::raise("java/io/IOException", "Bad file descriptor"))
}

pub(super) fn open_endpoints(vm: &Vm) -> impl Iterator<Item = Endpoint> {
    ENDPOINTS.all(vm).map(Endpoint)
}

/// A step that makes an endpoint, and returns its descriptor.
pub(super) fn create(cx: &mut Context, kind: Kind) -> Outcome<i32> {
    step(cx)?;
    let endpoint = Endpoint::new(cx, kind)?;
    Ok(open(cx, endpoint))
}

pub(super) fn open(vm: &mut Vm, endpoint: Endpoint) -> i32 {
    FIRST_DESCRIPTOR + ENDPOINTS.open(vm, endpoint.0) as i32
}

/// Ends the calls that other threads are making on the endpoint. As on Linux, those keep it open to
/// everyone else. The last of them to return closes it.
fn close_early(cx: &mut Context, endpoint: Endpoint) -> Outcome<()> {
    step(cx)?;
    cx.narrate(|vm| format!("begins to close {}, which another thread uses", name(vm, endpoint)));
    endpoint.set(cx, IS_CLOSED, true);
    endpoint.announce_change(cx)
}

fn close(cx: &mut Context, number: i32) -> Outcome<()> {
    let endpoint = numbered(cx, number)?;
    step(cx)?;
    endpoint.announce_change(cx)?;
    if endpoint.get(cx, KIND) != Kind::Signal {
        cx.narrate(|vm| format!("closes {}", name(vm, endpoint)));
    }
    if endpoint.get(cx, HAS_CHOSEN_PORT) && endpoint.get(cx, KIND) != Kind::Connection {
        ports::announce_change(cx)?;
    }
    tcp::hang_up(cx, endpoint)?;
    selectors::forget(cx, endpoint);
    ENDPOINTS.close(cx, (number - FIRST_DESCRIPTOR) as usize);
    Ok(())
}

fn read(cx: &mut Context, descriptor: Ref, into: Buffers) -> Outcome<i32> {
    match described_by(cx, descriptor)? {
        socket if socket.is_for_datagrams(cx) => datagrams::receive(cx, socket, &into, None),
        stream => streams::read(cx, stream, &into),
    }
}

fn write(cx: &mut Context, descriptor: Ref, from: Buffers) -> Outcome<i32> {
    match described_by(cx, descriptor)? {
        socket if socket.is_for_datagrams(cx) => {
            datagrams::send(cx, socket, &from, socket.get(cx, REMOTE))
        }
        stream => streams::write(cx, stream, &from),
    }
}

fn transfer(name: &str) -> Native {
    let call = if name.starts_with("read") { read } else { write };
    match name {
        "close0" => (|cx: &mut Context, it: Ref| close(cx, cx.raw_get(it, "fd"))).erase(),
        "readv0" | "writev0" => (move |cx: &mut Context, it: Ref, address: i64, count: i32| {
            call(cx, it, Buffers::of_vectors(cx, address, count)?).map(i64::from)
        })
        .erase(),
        _ => (move |cx: &mut Context, it: Ref, address: i64, length: i32| {
            call(cx, it, Buffers::at(cx, address, length)?)
        })
        .erase(),
    }
}

fn configure_blocking(cx: &mut Context, descriptor: Ref, is_blocking: bool) -> Outcome<()> {
    let endpoint = described_by(cx, descriptor)?;
    // The JDK lets only one thread at a time change the mode.
    if endpoint.get(cx, IS_NON_BLOCKING) != is_blocking {
        return Ok(());
    }
    step(cx)?;
    endpoint.set(cx, IS_NON_BLOCKING, !is_blocking);
    endpoint.announce_change(cx)
}

/// Returns the descriptor of the source in the high half, and that of the sink in the low one.
fn make_pipe(cx: &mut Context, is_blocking: bool) -> Outcome<i64> {
    step(cx)?;
    let ends = [Endpoint::new(cx, Kind::PipeSource)?, Endpoint::new(cx, Kind::PipeSink)?];
    ends[0].pair_with(cx, ends[1]);
    let [source, sink] = ends.map(|end| {
        end.set(cx, IS_NON_BLOCKING, !is_blocking);
        i64::from(open(cx, end))
    });
    Ok(source << 32 | sink)
}

/// A buffer of a native's own.
fn scratch(vm: &mut Vm, bytes: &[u8]) -> Buffers {
    Span::Array { array: vm.new_byte_array(bytes), start: 0, length: bytes.len() }.into()
}

fn write_byte(cx: &mut Context, number: i32, byte: i8) -> Outcome<i32> {
    let from = scratch(cx, &[byte as u8]);
    streams::write(cx, numbered(cx, number)?, &from)
}

/// Reads up to `most` bytes for nothing, and says how many there were.
fn discard(cx: &mut Context, number: i32, most: usize) -> Outcome<i32> {
    let endpoint = numbered(cx, number)?;
    if endpoint.get(cx, KIND) == Kind::Signal {
        return selectors::set_signal(cx, endpoint, false).map(i32::from);
    }
    let into = scratch(cx, &vec![0; most]);
    streams::read(cx, endpoint, &into).map(|count| if count == UNAVAILABLE { 0 } else { count })
}

pub(super) fn register(natives: &mut Natives) {
    for class in ["sun/nio/ch/SocketDispatcher", "sun/nio/ch/DatagramDispatcher"] {
        for name in TRANSFERS {
            natives.class(class).add_raw(name, ANY_DESCRIPTOR, transfer(name));
        }
    }
    natives.class("sun/nio/ch/UnixDispatcher").ignore("init", "()V").add_raw(
        "close0",
        ANY_DESCRIPTOR,
        transfer("close0"),
    );
    // JDK 17 has the first of these classes alone.
    for class in [
        "sun/nio/ch/FileDispatcherImpl",
        "sun/nio/ch/UnixFileDispatcherImpl",
        "sun/nio/ch/UnixDispatcher",
    ] {
        natives.class(class).add("closeIntFD", "(I)V", close).add(
            "preClose0",
            ANY_DESCRIPTOR,
            |cx: &mut Context, descriptor: Ref| close_early(cx, described_by(cx, descriptor)?),
        );
    }
    natives
        .class("sun/nio/ch/IOUtil")
        .add("configureBlocking", ANY_DESCRIPTOR, configure_blocking)
        .add("makePipe", "(Z)J", make_pipe)
        .add("write1", "(IB)I", write_byte)
        .add("drain1", "(I)I", |cx: &mut Context, number: i32| discard(cx, number, 1))
        .add("drain", "(I)Z", |cx: &mut Context, number: i32| {
            Ok(discard(cx, number, pipes::PAGE)? > 0)
        });
}
