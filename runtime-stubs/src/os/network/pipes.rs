//! What a pipe holds. As on Linux, that is sixteen pages, which need not be full. Each is a packet.

use vm::{Outcome, Vm};

use super::address::Address;
use super::endpoint::Endpoint;

/// A write of at most so many bytes is never split.
pub const PAGE: usize = 4096;
const PAGES: usize = 16;

pub fn is_writable(vm: &Vm, sink: Endpoint) -> bool {
    room(vm, sink, 0) > 0
}

/// How many bytes can be written without waiting, by a write that begins with this length.
pub fn room(vm: &Vm, sink: Endpoint, length: usize) -> usize {
    sink.peer(vm).map_or(usize::MAX, |source| {
        joined(vm, source, length) + (PAGES - source.packet_ends(vm).count()) * PAGE
    })
}

/// Adds the `bytes` for which [`room`] has been asked with `length`.
pub fn fill(vm: &mut Vm, source: Endpoint, bytes: &[u8], length: usize) -> Outcome<()> {
    let (joined, rest) = bytes.split_at(joined(vm, source, length));
    if !joined.is_empty() {
        source.extend_last(vm, joined);
    }
    rest.chunks(PAGE).try_for_each(|page| source.enqueue(vm, page, Address::NONE))
}

/// What a write has beyond whole pages goes into the last page, if all of that fits.
fn joined(vm: &Vm, source: Endpoint, length: usize) -> usize {
    let odd = length % PAGE;
    source.last_length(vm).filter(|last| last + odd <= PAGE).map_or(0, |_| odd)
}
