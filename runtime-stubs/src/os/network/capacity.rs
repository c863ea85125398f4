//! How much of a write a connection takes.
//!
//! On Linux that depends on timing and on how the kernel has tuned the buffers. So it is a choice,
//! but only for a write that comes to the least that Linux takes. The figures fit its loopback device.

use vm::{Context, Outcome, Vm};

use super::choose;
use super::endpoint::{Endpoint, FIT, HAS_BEEN_CUT, IS_NON_BLOCKING, SEGMENT, SIZE, WATCHERS};
use super::options::{DEFAULT_SEND_BUFFER, RECEIVE_BUFFER, SEND_BUFFER};
use super::selectors::interests;
use super::waits::OUT;

// The values of `FIT`: whether a direction holds the least or the most that it may.
const UNDECIDED: i32 = 0;
const TIGHT: i32 = 1;
const ROOMY: i32 = 2;

/// What the send buffer is charged for a segment, beyond its bytes.
const OVERHEAD: usize = 832;
/// Once so many small writes are under way, Linux joins the next ones.
const MAX_SMALL_SEGMENTS: usize = 20;
const MAX_SEGMENT: i32 = 32_741;
/// A send buffer whose size has not been set may grow to this.
const MAX_TUNED_BUFFER: usize = 4 << 20;

/// For a new connection. A segment is half of the window that the reader offers at its start.
pub fn agree_on_segment(vm: &mut Vm, writer: Endpoint, reader: Endpoint) {
    writer.set(vm, SEGMENT, MAX_SEGMENT.min(reader.option(vm, RECEIVE_BUFFER) / 2));
}

/// How many bytes can be written before the reader has to read.
pub fn room(vm: &Vm, stream: Endpoint) -> usize {
    room_if(vm, stream, stream.get(vm, FIT))
}

/// No choice lets a write take more.
pub fn most_room(vm: &Vm, stream: Endpoint) -> usize {
    room_if(vm, stream, if stream.get(vm, FIT) == TIGHT { TIGHT } else { ROOMY })
}

/// Linux wakes a writer only when a third of its buffer is free.
pub fn is_writable(vm: &Vm, stream: Endpoint) -> bool {
    let third = match stream.get(vm, FIT) {
        TIGHT => payload(vm, stream, stream.capacity(vm, SEND_BUFFER)) / 3,
        _ => 0,
    };
    room(vm, stream) > third
}

/// How many bytes of a write of this length go through now.
pub fn choose_taken(cx: &mut Context, stream: Endpoint, length: usize) -> Outcome<usize> {
    let mut fit = stream.get(cx, FIT);
    if fit == UNDECIDED && length >= room(cx, stream) {
        fit = [TIGHT, ROOMY][choose(cx, 2)?];
    }
    let (mut taken, at_once) = (length.min(room_if(cx, stream, fit)), taken_at_once(cx, stream));
    // Any one write may be cut, which is enough to show a program that does not expect it.
    let may_be_cut = stream.get(cx, IS_NON_BLOCKING) && !stream.get(cx, HAS_BEEN_CUT);
    if may_be_cut && at_once < taken && choose(cx, 2)? == 1 {
        stream.set(cx, HAS_BEEN_CUT, true);
        taken = at_once;
    }
    stream.set(cx, FIT, fit);
    Ok(taken)
}

fn room_if(vm: &Vm, stream: Endpoint, fit: i32) -> usize {
    let sent = stream.capacity(vm, SEND_BUFFER);
    let Some(reader) = stream.peer(vm) else { return payload(vm, stream, sent) };
    let received = reader.capacity(vm, RECEIVE_BUFFER);
    let capacity = match fit {
        ROOMY => {
            let is_tuned = stream.option(vm, SEND_BUFFER) == DEFAULT_SEND_BUFFER;
            let sent = if is_tuned { MAX_TUNED_BUFFER } else { sent };
            payload(vm, stream, sent) + received.max(stream.get(vm, SEGMENT) as usize)
        }
        _ => payload(vm, stream, sent) + received / 4 * 3,
    };
    capacity.saturating_sub(reader.get(vm, SIZE) as usize)
}

/// What the send buffer alone takes, if none of what is unread has been acknowledged yet.
fn taken_at_once(vm: &Vm, stream: Endpoint) -> usize {
    let Some(reader) = stream.peer(vm) else { return usize::MAX };
    let segments = reader.packet_ends(vm).take(MAX_SMALL_SEGMENTS).count();
    let charged = reader.get(vm, SIZE) as usize + segments * OVERHEAD;
    let taken = payload(vm, stream, stream.capacity(vm, SEND_BUFFER).saturating_sub(charged));
    // A selector may have said that something fits.
    let mut watched = stream.list(vm, WATCHERS).into_iter().flat_map(|it| interests(vm, it));
    taken.max(watched.any(|it| it.member == stream && it.events & OUT != 0).into())
}

/// How many bytes go into so much of a send buffer. Linux adds whole segments while any of it is free.
fn payload(vm: &Vm, stream: Endpoint, free: usize) -> usize {
    let segment = stream.get(vm, SEGMENT) as usize;
    free.div_ceil(segment + OVERHEAD) * segment
}
