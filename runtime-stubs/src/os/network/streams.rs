//! Reading and writing a connection or a pipe.

use vm::{Context, Outcome, Trap};

use super::address::Address;
use super::endpoint::{
    Endpoint, IS_CLOSED, IS_FINISHED, IS_INPUT_SHUT, IS_NON_BLOCKING, IS_OUTPUT_SHUT, KIND, Kind,
    PROMISED, SIZE, WRITTEN,
};
use super::error::Error;
use super::options::RECEIVE_BUFFER;
use super::waits::{IN, OUT, step_when};
use super::wording::{count_bytes, name};
use super::{INTERRUPTED, UNAVAILABLE, capacity, choose, pipes, step, tcp, time_wait};
use crate::os::buffers::Buffers;
use crate::os::channels::END;

/// A longer write arrives in several packets, as does one that the reader's buffer cannot take.
const MAX_SEGMENT: usize = 1 << 15;

pub fn read(cx: &mut Context, stream: Endpoint, into: &Buffers) -> Outcome<i32> {
    if !step_when(cx, stream, IN)? {
        return Ok(UNAVAILABLE);
    }
    if stream.get(cx, IS_CLOSED) {
        return Ok(INTERRUPTED);
    }
    stream.announce_change(cx)?;
    if !stream.has_packets(cx) {
        return match (!stream.get(cx, IS_FINISHED)).then(|| stream.take_error(cx)).flatten() {
            Some(Error::Reset) => {
                Err(Trap::raise("sun/net/ConnectionResetException", "Connection reset"))
            }
            Some(error) => Err(error.of_transfer()),
            None => Ok(END),
        };
    }
    let most = into.length().min(stream.get(cx, SIZE) as usize);
    into.announce_filling(cx, most)?;
    let count = choose_arrived(cx, stream, stream.get(cx, PROMISED) as usize, most)?;
    cx.narrate(|vm| {
        let rest = if count < most { ", as the rest has not arrived" } else { "" };
        format!("reads {} from {}{rest}", count_bytes(count), name(vm, stream))
    });
    let bytes = stream.dequeue_bytes(cx, count);
    into.fill(cx, &bytes);
    Ok(count as i32)
}

/// Each call shows at least one more write, so that a loop which waits for all of them ends.
pub fn available(cx: &mut Context, stream: Endpoint) -> Outcome<i32> {
    step(cx)?;
    stream.announce_change(cx)?;
    let (least, most) = (stream.get(cx, PROMISED) + 1, stream.get(cx, SIZE));
    let count = choose_arrived(cx, stream, least as usize, most as usize)? as i32;
    stream.set(cx, PROMISED, count);
    Ok(count)
}

/// A blocking write takes a step each time that there is room, until it has written all.
pub fn write(cx: &mut Context, stream: Endpoint, from: &Buffers) -> Outcome<i32> {
    loop {
        let written = stream.get(cx, WRITTEN) as usize;
        let count = write_part(cx, stream, from, written)?;
        let total = written + count.max(0) as usize;
        if count <= 0 || total == from.length() || stream.get(cx, IS_NON_BLOCKING) {
            stream.set(cx, WRITTEN, 0);
            return Ok(if total > 0 { total as i32 } else { count });
        }
        stream.set(cx, WRITTEN, total as i32);
        cx.next_action();
    }
}

fn write_part(cx: &mut Context, stream: Endpoint, from: &Buffers, start: usize) -> Outcome<i32> {
    let (left, is_pipe) = (from.length() - start, stream.get(cx, KIND) == Kind::PipeSink);
    // Only the beginning of a write can join a pipe's last page.
    let joining = if start == 0 { left } else { 0 };
    let (room, most) = match is_pipe {
        true => [pipes::room(cx, stream, joining); 2].into(),
        false => (capacity::room(cx, stream), capacity::most_room(cx, stream)),
    };
    // With too little room to count as writable, a new write still takes what fits.
    if start == 0 && (left <= room || room > 0 && stream.get(cx, IS_NON_BLOCKING)) {
        step(cx)?;
    } else if !step_when(cx, stream, OUT)? {
        return Ok(UNAVAILABLE);
    }
    if stream.get(cx, IS_CLOSED) {
        return Ok(INTERRUPTED);
    }
    stream.announce_change(cx)?;
    if stream.get(cx, IS_OUTPUT_SHUT) || is_pipe && stream.peer(cx).is_none() {
        // What has been written is reported first, and the error by the next call.
        return match start {
            0 => Err(stream.take_error(cx).unwrap_or(Error::BrokenPipe).of_transfer()),
            _ => Ok(0),
        };
    }
    let mut bytes = from.read(cx, start..start + left.min(most))?;
    if !is_pipe {
        bytes.truncate(capacity::choose_taken(cx, stream, bytes.len())?);
    }
    cx.narrate(|vm| format!("writes {} to {}", count_bytes(bytes.len()), name(vm, stream)));
    let is_deaf = |it: &Endpoint| it.get(cx, IS_INPUT_SHUT) && it.get(cx, IS_OUTPUT_SHUT);
    match stream.peer(cx) {
        Some(source) if is_pipe => pipes::fill(cx, source, &bytes, joining)?,
        Some(peer) if !is_deaf(&peer) => {
            for segment in bytes.chunks(MAX_SEGMENT.min(peer.option(cx, RECEIVE_BUFFER) as usize)) {
                peer.enqueue(cx, segment, Address::NONE)?;
            }
        }
        // The writer learns only from the answer that nobody will read this.
        peer => {
            [Some(stream), peer].into_iter().flatten().for_each(|it| tcp::reset(cx, it));
            time_wait::end_for_peer_of(cx, stream);
        }
    }
    Ok(bytes.len() as i32)
}

/// How many bytes a call finds, up to `most`: on a connection, any whole number of the writes that
/// has at least `least`.
fn choose_arrived(cx: &mut Context, stream: Endpoint, least: usize, most: usize) -> Outcome<usize> {
    let mut counts = vec![most];
    if stream.get(cx, KIND) == Kind::Connection {
        counts.extend(stream.packet_ends(cx).take_while(|&it| it < most).filter(|&it| it >= least));
    }
    Ok(counts[choose(cx, counts.len())?])
}
