//! How connections begin and end.

use vm::{Context, Outcome, Ref, SECOND, Vm};

use super::address::Address;
use super::endpoint::{
    BACKLOG, CALLERS, Endpoint, HAS_CHOSEN_PORT, IS_CLOSED, IS_FINISHED, IS_INPUT_SHUT,
    IS_NON_BLOCKING, IS_OUTPUT_SHUT, KIND, Kind, LOCAL, MEMBERS, OPTIONS, PEER, REMOTE,
    WILL_LINGER,
};
use super::error::Error;
use super::options::{LINGER, RECEIVE_BUFFER};
use super::waits::{HANG_UP, IN, OUT, poll, step_when};
use super::wording::name;
use super::{INTERRUPTED, UNAVAILABLE, capacity, choose, descriptors, ports, step, time_wait};

/// Linux's `somaxconn`.
const MAX_BACKLOG: i32 = 4096;
/// How long Linux goes on trying to connect.
const CONNECT_TIMEOUT: u64 = 127 * SECOND;

pub fn listen(cx: &mut Context, socket: Endpoint, backlog: i32) -> Outcome<()> {
    step(cx)?;
    ports::announce_change(cx)?;
    ports::require_free(cx, socket, socket.get(cx, LOCAL))?;
    cx.narrate(|vm| format!("listens on {}", socket.get(vm, LOCAL)));
    socket.set(cx, KIND, Kind::Listener);
    socket.set(cx, BACKLOG, backlog.min(MAX_BACKLOG));
    socket.announce_change(cx)
}

/// As on Linux, a non-blocking socket never learns the result at once.
pub fn connect(cx: &mut Context, socket: Endpoint, to: Address) -> Outcome<i32> {
    if socket.get(cx, REMOTE) == Address::NONE {
        step(cx)?;
        if socket.get(cx, IS_CLOSED) {
            return Ok(INTERRUPTED);
        }
        call(cx, socket, to)?;
        if socket.get(cx, IS_NON_BLOCKING) {
            return Ok(UNAVAILABLE);
        }
    }
    let timeout = (socket.get(cx, KIND) == Kind::Connecting).then_some(CONNECT_TIMEOUT);
    match finish_connecting(cx, socket, timeout)? {
        true => Ok(1),
        false if socket.get(cx, IS_CLOSED) => Ok(INTERRUPTED),
        false => Err(Error::TimedOut.of_socket()),
    }
}

/// Says whether the socket has its connection, and throws if the attempt has failed.
pub fn finish_connecting(
    cx: &mut Context,
    socket: Endpoint,
    timeout: Option<u64>,
) -> Outcome<bool> {
    let events = poll(cx, socket, OUT, timeout)?;
    if events == 0 || socket.get(cx, IS_CLOSED) {
        return Ok(false);
    }
    match socket.take_error(cx).or((events & HANG_UP != 0).then_some(Error::NotConnected)) {
        Some(error) => Err(error.of_socket()),
        None => Ok(true),
    }
}

/// Fills in a `FileDescriptor`, and the first of an array of addresses.
pub fn accept(cx: &mut Context, listener: Endpoint, descriptor: Ref, from: Ref) -> Outcome<i32> {
    // This may have to initialise classes, which must not come between the step and its effect.
    Address::NONE.to_java(cx)?;
    if !step_when(cx, listener, IN)? {
        return Ok(UNAVAILABLE);
    }
    if listener.get(cx, IS_CLOSED) {
        return Ok(INTERRUPTED);
    }
    let accepted = listener.change_list(cx, MEMBERS, |queue| queue.remove(0));
    listener.announce_change(cx)?;
    accepted.announce_change(cx)?;
    cx.narrate(|vm| format!("accepts {}", name(vm, accepted)));
    let (number, address) =
        (descriptors::open(cx, accepted), accepted.get(cx, REMOTE).to_java(cx)?);
    cx.raw_set(descriptor, "fd", number);
    cx.raw_set_element(from, 0, address);
    if let Some(&next) = listener.list(cx, CALLERS).first() {
        listener.change_list(cx, CALLERS, |callers| callers.remove(0));
        establish(cx, next, listener)?;
    }
    Ok(1)
}

pub fn shut_down(cx: &mut Context, socket: Endpoint, input: bool, output: bool) -> Outcome<()> {
    step(cx)?;
    if socket.get(cx, KIND) != Kind::Connection || socket.get(cx, IS_CLOSED) {
        return Ok(());
    }
    if input {
        socket.set(cx, IS_INPUT_SHUT, true);
    }
    if output && !socket.get(cx, IS_OUTPUT_SHUT) {
        cx.narrate(|vm| format!("ends its output to {}", name(vm, socket)));
        finish(cx, socket);
    }
    socket.announce_change(cx)
}

/// What the closing of an endpoint does to others. Its change has been announced.
pub fn hang_up(cx: &mut Context, socket: Endpoint) -> Outcome<()> {
    match (socket.get(cx, KIND), socket.peer(cx)) {
        (Kind::Listener, _) => {
            for unaccepted in socket.change_list(cx, MEMBERS, std::mem::take) {
                unaccepted.announce_change(cx)?;
                if let Some(client) = unaccepted.peer(cx) {
                    reset(cx, client);
                    client.set(cx, PEER, Ref::NULL);
                }
            }
            for caller in socket.change_list(cx, CALLERS, std::mem::take) {
                refuse(cx, caller)?;
            }
        }
        (Kind::Connecting, Some(listener)) => {
            listener.change_list(cx, CALLERS, |callers| callers.retain(|&it| it != socket));
        }
        (Kind::Connection, _) => close_connection(cx, socket)?,
        (_, Some(other_end)) => other_end.set(cx, PEER, Ref::NULL),
        (_, None) => {}
    }
    socket.set(cx, PEER, Ref::NULL);
    Ok(())
}

/// The socket learns that the other end is gone. What was still in that one's buffer is lost.
pub fn reset(vm: &mut Vm, socket: Endpoint) {
    let is_finished = socket.get(vm, IS_FINISHED);
    if is_finished && socket.get(vm, IS_OUTPUT_SHUT) {
        return;
    }
    socket.truncate(vm, socket.capacity(vm, RECEIVE_BUFFER));
    socket.set_error(vm, if is_finished { Error::BrokenPipe } else { Error::Reset });
    socket.set(vm, WILL_LINGER, false);
    socket.set(vm, IS_INPUT_SHUT, true);
    socket.set(vm, IS_OUTPUT_SHUT, true);
}

fn close_connection(cx: &mut Context, socket: Endpoint) -> Outcome<()> {
    let peer = socket.peer(cx);
    if socket.has_packets(cx) || socket.option(cx, LINGER) == 0 {
        match peer {
            Some(peer) => reset(cx, peer),
            None => time_wait::end_for_peer_of(cx, socket),
        }
    } else {
        finish(cx, socket);
        time_wait::begin(cx, socket)?;
    }
    peer.into_iter().for_each(|it| it.set(cx, PEER, Ref::NULL));
    Ok(())
}

fn finish(cx: &mut Context, socket: Endpoint) {
    if socket.get(cx, IS_OUTPUT_SHUT) {
        return;
    }
    if !socket.get(cx, IS_FINISHED) {
        time_wait::note_first_end(cx, socket);
    }
    socket.set(cx, IS_OUTPUT_SHUT, true);
    socket.peer(cx).into_iter().for_each(|peer| peer.set(cx, IS_FINISHED, true));
}

fn call(cx: &mut Context, socket: Endpoint, to: Address) -> Outcome<()> {
    ports::announce_look(cx)?;
    let listeners = ports::receivers(cx, Kind::Listener, Address::NONE, to);
    let listener = listeners.get(choose(cx, listeners.len())?).copied();
    ports::bind_if_unbound(cx, socket)?;
    let local = socket.get(cx, LOCAL).specific();
    socket.set(cx, LOCAL, local);
    socket.set(cx, REMOTE, to);
    let Some(listener) = listener else {
        cx.narrate(|_| format!("is refused at {to}, on which no socket of the program listens"));
        return refuse(cx, socket);
    };
    cx.narrate(|_| format!("connects {local} to {to}"));
    // Linux takes one more than the backlog.
    if listener.list(cx, MEMBERS).len() as i32 <= listener.get(cx, BACKLOG) {
        return establish(cx, socket, listener);
    }
    listener.change_list(cx, CALLERS, |callers| callers.push(socket));
    socket.set(cx, KIND, Kind::Connecting);
    socket.set(cx, PEER, listener.0);
    socket.announce_change(cx)
}

fn establish(cx: &mut Context, client: Endpoint, listener: Endpoint) -> Outcome<()> {
    let server = Endpoint::new(cx, Kind::Connection)?;
    let (options, local, remote) =
        (listener.get(cx, OPTIONS), client.get(cx, REMOTE), client.get(cx, LOCAL));
    server.set(cx, OPTIONS, options);
    server.set(cx, LOCAL, local);
    server.set(cx, REMOTE, remote);
    server.set(cx, HAS_CHOSEN_PORT, true);
    client.set(cx, KIND, Kind::Connection);
    client.pair_with(cx, server);
    capacity::agree_on_segment(cx, client, server);
    capacity::agree_on_segment(cx, server, client);
    listener.change_list(cx, MEMBERS, |queue| queue.push(server));
    listener.announce_change(cx)?;
    client.announce_change(cx)
}

fn refuse(cx: &mut Context, client: Endpoint) -> Outcome<()> {
    client.set(cx, KIND, Kind::Unconnected);
    client.set(cx, PEER, Ref::NULL);
    client.set_error(cx, Error::Refused);
    client.announce_change(cx)
}
