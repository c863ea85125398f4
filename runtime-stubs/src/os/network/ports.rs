//! Which socket has which port. The sockets themselves are the table.

use std::ops::RangeInclusive;

use execution::checking;
use vm::{Context, Outcome, Ref, Vm};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::address::Address;
use super::descriptors::open_endpoints;
use super::endpoint::{Endpoint, KIND, Kind, LOCAL, REMOTE};
use super::error::Error;
use super::options::{REUSE_ADDRESS, REUSE_PORT};
use super::{network, time_wait};

/// The ports that Linux hands out.
pub const EPHEMERAL: RangeInclusive<u16> = 32768..=60999;
/// Far from the round numbers that a program is likely to ask for.
const FIRST_PORT: u16 = 41001;

/// The key of the port that was last handed out. As on Linux, a port that has become free is not
/// the next: a program may look for two free ports in a row, or tell connections by their ports.
const LAST_PORT: &str = "last port";

/// Gives the socket an address. For a port of zero, it gets one that is free.
pub fn bind(cx: &mut Context, socket: Endpoint, mut address: Address) -> Outcome<()> {
    if address.port == 0 {
        let seed = checking(cx).arbitrary()?;
        address.port = next_port(cx, seed).ok_or_else(|| Error::NoAddress.of_socket())?;
    } else {
        announce_change(cx)?;
        require_free(cx, socket, address)?;
        if !socket.is_for_datagrams(cx) && time_wait::is_taken(cx, socket, address)? {
            return Err(Error::AddressInUse.of_socket());
        }
    }
    socket.set(cx, LOCAL, address);
    Ok(())
}

pub fn bind_if_unbound(cx: &mut Context, socket: Endpoint) -> Outcome<()> {
    if socket.get(cx, LOCAL).port == 0 { bind(cx, socket, Address::NONE) } else { Ok(()) }
}

/// Fails unless the socket may share the address with all others that have it.
pub fn require_free(vm: &Vm, socket: Endpoint, address: Address) -> Outcome<()> {
    let is_udp = |it: Endpoint| it.get(vm, KIND) == Kind::Datagrams;
    let conflicts = |other: Endpoint| {
        let both_have = |option| [socket, other].iter().all(|it| it.option(vm, option) != 0);
        let may_share = both_have(REUSE_PORT)
            || both_have(REUSE_ADDRESS) && other.get(vm, KIND) != Kind::Listener;
        other != socket
            && is_udp(other) == is_udp(socket)
            && other.get(vm, LOCAL).overlaps(address)
            && !may_share
    };
    if open_endpoints(vm).any(conflicts) { Err(Error::AddressInUse.of_socket()) } else { Ok(()) }
}

/// The sockets of this kind that take what `from` sends to `to`, and fit it most closely.
pub fn receivers(vm: &Vm, kind: Kind, from: Address, to: Address) -> Vec<Endpoint> {
    let takes = |it: &Endpoint| {
        it.get(vm, KIND) == kind
            && to.port != 0
            && it.get(vm, LOCAL).overlaps(to)
            && [Address::NONE, from].contains(&it.get(vm, REMOTE))
    };
    let closeness = |it: &Endpoint| (it.get(vm, LOCAL) == to, it.get(vm, REMOTE) == from);
    let mut sockets = Vec::from_iter(open_endpoints(vm).filter(takes));
    let closest = sockets.iter().map(closeness).max();
    sockets.retain(|it| Some(closeness(it)) == closest);
    sockets
}

/// For a step that takes or frees a port.
pub fn announce_change(cx: &mut Context) -> Outcome<()> {
    let table = network(cx)?;
    checking(cx).act_on(table);
    Ok(())
}

/// For a step that finds out who has a port.
pub fn announce_look(cx: &mut Context) -> Outcome<()> {
    let table = network(cx)?;
    checking(cx).learn_from(table);
    Ok(())
}

/// Ports ascend only with the seed of a proof. Linux picks them at random.
fn next_port(vm: &mut Vm, seed: u64) -> Option<u16> {
    let last = match vm.table_get(LAST_PORT) {
        Ref::NULL => FIRST_PORT - 1,
        port => vm.raw_element(port, 0),
    };
    let ends = open_endpoints(vm).flat_map(|it| [it.get(vm, LOCAL), it.get(vm, REMOTE)]);
    let used = Vec::from_iter(ends.map(|it| it.port));
    let count = EPHEMERAL.len();
    let leap = match seed {
        0 => 0,
        _ => xxh3_64_with_seed(LAST_PORT.as_bytes(), seed) as usize % (count - 1),
    };
    let from_last = EPHEMERAL.cycle().skip(usize::from(last - EPHEMERAL.start()));
    let port = from_last.skip(1 + leap).take(count).find(|it| !used.contains(it))?;
    let noted = vm.new_array_from(&[port]);
    vm.table_put(LAST_PORT, noted);
    Some(port)
}
