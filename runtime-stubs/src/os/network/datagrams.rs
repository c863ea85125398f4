//! UDP. A datagram is lost only if nobody has its port, or the receiver's buffer is full.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use super::address::{Address, FAMILY, NATIVE_BYTES};
use super::descriptors::described_by;
use super::endpoint::{Endpoint, IS_CLOSED, KIND, Kind, LOCAL, REMOTE, SIZE};
use super::error::Error;
use super::options::RECEIVE_BUFFER;
use super::waits::{IN, step_when};
use super::wording::count_bytes;
use super::{INTERRUPTED, UNAVAILABLE, ports, step};
use crate::jdk::lang::memory::Span;
use crate::os::buffers::Buffers;

const MAX_LENGTH: usize = 65_507;

/// How Linux lays out a `struct sockaddr_in`, and one for IPv6.
const LAYOUT: [(&str, i32); 12] = [
    ("AFINET", FAMILY as i32),
    ("AFINET6", 10),
    ("sizeofSockAddr4", NATIVE_BYTES),
    ("sizeofSockAddr6", 28),
    ("sizeofFamily", 2),
    ("offsetFamily", 0),
    ("offsetSin4Port", 2),
    ("offsetSin4Addr", 4),
    ("offsetSin6Port", 2),
    ("offsetSin6Addr", 8),
    ("offsetSin6ScopeId", 24),
    ("offsetSin6FlowInfo", 4),
];

impl Endpoint {
    pub fn is_for_datagrams(self, cx: &Context) -> bool {
        self.get(cx, KIND) == Kind::Datagrams
    }
}

/// From now on the socket hears only from this address, or from all if it is none.
pub fn connect(cx: &mut Context, socket: Endpoint, to: Address) -> Outcome<()> {
    step(cx)?;
    ports::announce_change(cx)?;
    ports::bind_if_unbound(cx, socket)?;
    socket.set(cx, REMOTE, to);
    socket.announce_change(cx)
}

pub fn send(cx: &mut Context, socket: Endpoint, from: &Buffers, to: Address) -> Outcome<i32> {
    step(cx)?;
    if socket.get(cx, IS_CLOSED) {
        return Ok(INTERRUPTED);
    }
    if from.length() > MAX_LENGTH {
        return Err(Error::TooLong.of_socket());
    }
    let bytes = from.read(cx, 0..from.length())?;
    report_unreachable(cx, socket)?;
    ports::announce_look(cx)?;
    ports::bind_if_unbound(cx, socket)?;
    let sender = socket.get(cx, LOCAL).specific();
    let fate = match ports::receivers(cx, Kind::Datagrams, sender, to)[..] {
        [] => {
            if socket.get(cx, REMOTE) == to {
                socket.set_error(cx, Error::Refused);
                socket.announce_change(cx)?;
            }
            ", where no socket of the program takes them"
        }
        [full] if !has_room(cx, full, bytes.len()) => ", whose buffer has no room for them",
        [receiver] => {
            receiver.enqueue(cx, &bytes, sender)?;
            receiver.announce_change(cx)?;
            ""
        }
        _ => return Err(Trap::unsupported("a datagram to a port that several sockets share")),
    };
    cx.narrate(|_| format!("sends {} to {to}{fate}", count_bytes(bytes.len())));
    Ok(bytes.len() as i32)
}

/// An empty buffer takes a datagram of any length.
fn has_room(cx: &Context, socket: Endpoint, length: usize) -> bool {
    let size = socket.get(cx, SIZE) + socket.charge(cx, length);
    !socket.has_packets(cx) || size as usize <= socket.capacity(cx, RECEIVE_BUFFER)
}

/// Drops what does not fit. `sender` takes a `struct sockaddr_in`.
pub fn receive(
    cx: &mut Context,
    socket: Endpoint,
    into: &Buffers,
    sender: Option<&Buffers>,
) -> Outcome<i32> {
    if !step_when(cx, socket, IN)? {
        return Ok(UNAVAILABLE);
    }
    report_unreachable(cx, socket)?;
    let Some((mut bytes, from)) = socket.peek(cx).filter(|_| !socket.get(cx, IS_CLOSED)) else {
        return Ok(INTERRUPTED);
    };
    bytes.truncate(into.length());
    into.announce_filling(cx, bytes.len())?;
    // The JDK touches that memory only under the lock that it holds now.
    sender.inspect(|it| it.fill(cx, &from.to_native()));
    into.fill(cx, &bytes);
    cx.narrate(|_| format!("receives {} from {from}", count_bytes(bytes.len())));
    socket.drop_datagram(cx);
    socket.announce_change(cx)?;
    Ok(bytes.len() as i32)
}

fn report_unreachable(cx: &mut Context, socket: Endpoint) -> Outcome<()> {
    match socket.take_error(cx) {
        Some(_) => Err(Trap::raise_plain("java/net/PortUnreachableException")),
        None => Ok(()),
    }
}

fn send_to(cx: &mut Context, descriptor: Ref, address: i64, length: i32, to: i64) -> Outcome<i32> {
    let to = Span::at_address(cx, to, NATIVE_BYTES)?;
    let to = Address::of_native(to.bytes(cx))?.specific();
    send(cx, described_by(cx, descriptor)?, &Buffers::at(cx, address, length)?, to)
}

fn receive_from(
    cx: &mut Context,
    descriptor: Ref,
    address: i64,
    length: i32,
    sender: i64,
) -> Outcome<i32> {
    let (into, sender) =
        (Buffers::at(cx, address, length)?, Buffers::at(cx, sender, NATIVE_BYTES)?);
    receive(cx, described_by(cx, descriptor)?, &into, Some(&sender))
}

fn disconnect(cx: &mut Context, descriptor: Ref) -> Outcome<()> {
    let socket = described_by(cx, descriptor)?;
    connect(cx, socket, Address::NONE)?;
    // The JDK tells only a socket that is connected of a port without a receiver.
    socket.take_error(cx);
    Ok(())
}

pub fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/DatagramChannelImpl")
        .add("send0", ANY_DESCRIPTOR, send_to)
        .add("receive0", ANY_DESCRIPTOR, receive_from)
        .add("disconnect0", ANY_DESCRIPTOR, disconnect);
    natives.class("java/net/DatagramPacket").ignore("init", "()V");
    for (name, value) in LAYOUT {
        let mut class = natives.class("sun/nio/ch/NativeSocketAddress");
        class.add(name, "()I", move |_: &mut Context| Ok(value));
    }
}
