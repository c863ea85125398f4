//! `sun.nio.ch.Net`, through which all of the JDK's sockets go.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use super::address::{Address, host_of, new_host};
use super::descriptors::{self, described_by, numbered};
use super::endpoint::{HAS_CHOSEN_PORT, Kind, LOCAL, REMOTE};
use super::options::REUSE_ADDRESS;
use super::waits::timeout_of;
use super::{datagrams, ports, step, streams, tcp};
use crate::os::refuse;

// The ways to shut a connection down, beside both.
const INPUT: i32 = 0;
const OUTPUT: i32 = 1;

fn socket(cx: &mut Context, _ipv6: bool, is_stream: bool, reuses: bool) -> Outcome<i32> {
    checking(cx).note(Premise::Network);
    let kind = if is_stream { Kind::Unconnected } else { Kind::Datagrams };
    let number = descriptors::create(cx, kind)?;
    if reuses {
        numbered(cx, number)?.set_option(cx, REUSE_ADDRESS, 1)?;
    }
    Ok(number)
}

fn bind(cx: &mut Context, descriptor: Ref, _: bool, _: bool, host: Ref, port: i32) -> Outcome<()> {
    let (socket, address) = (described_by(cx, descriptor)?, Address::of_java(cx, host, port)?);
    step(cx)?;
    ports::bind(cx, socket, address)?;
    socket.set(cx, HAS_CHOSEN_PORT, true);
    Ok(())
}

fn connect(cx: &mut Context, _ipv6: bool, descriptor: Ref, host: Ref, port: i32) -> Outcome<i32> {
    let (socket, to) =
        (described_by(cx, descriptor)?, Address::of_java(cx, host, port)?.specific());
    if socket.is_for_datagrams(cx) {
        return datagrams::connect(cx, socket, to).map(|()| 1);
    }
    tcp::connect(cx, socket, to)
}

/// Only a socket's own calls change its addresses, and the JDK orders those with this look.
fn local_address(cx: &Context, descriptor: Ref) -> Outcome<Address> {
    let socket = described_by(cx, descriptor)?;
    let local = socket.get(cx, LOCAL);
    Ok(if socket.get(cx, REMOTE) == Address::NONE { local } else { local.specific() })
}

/// A channel would refuse an IPv6 address with an exception, which the program could swallow.
fn check_address(cx: &mut Context, address: Ref) -> Outcome<Ref> {
    if !address.is_null() && cx.class_of(address).extends("java/net/InetSocketAddress") {
        let host: Ref = cx.raw_get(cx.raw_get(address, "holder"), "addr");
        if !host.is_null() {
            host_of(cx, host)?;
        }
    }
    Err(Trap::original())
}

/// For an asynchronous channel, whose socket has had an event.
fn check_connect(cx: &mut Context, number: i32) -> Outcome<()> {
    let socket = numbered(cx, number)?;
    step(cx)?;
    checking(cx).learn_from(socket.0);
    socket.take_error(cx).map_or(Ok(()), |it| Err(it.of_socket()))
}

pub fn register(natives: &mut Natives) {
    let mut net = natives.class("sun/nio/ch/Net");
    net.ignore("initIDs", "()V")
        .ignore("isIPv6Available0", "()Z")
        .ignore("shouldShutdownWriteBeforeClose0", "()Z")
        .ignore("shouldSetBothIPv4AndIPv6Options0", "()Z")
        .add("isReusePortAvailable0", "()Z", |_: &mut Context| Ok(true))
        .add("isExclusiveBindAvailable", "()I", |_: &mut Context| Ok(-1))
        .add(
            "checkAddress",
            "(Ljava/net/SocketAddress;)Ljava/net/InetSocketAddress;",
            check_address,
        )
        .add("socket0", "(ZZZZ)I", socket)
        .add("bind0", ANY_DESCRIPTOR, bind)
        .add("connect0", ANY_DESCRIPTOR, connect)
        .add("listen", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref, backlog: i32| {
            tcp::listen(cx, described_by(cx, it)?, backlog)
        })
        .add("accept", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref, new: Ref, from: Ref| {
            tcp::accept(cx, described_by(cx, it)?, new, from)
        })
        .add("pollConnect", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref, millis: i64| {
            tcp::finish_connecting(cx, described_by(cx, it)?, timeout_of(millis))
        })
        .add("shutdown", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref, how: i32| {
            tcp::shut_down(cx, described_by(cx, it)?, how != OUTPUT, how != INPUT)
        })
        .add("available", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref| {
            streams::available(cx, described_by(cx, it)?)
        })
        .add("localPort", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref| {
            Ok(i32::from(local_address(cx, it)?.port))
        })
        .add("localInetAddress", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref| {
            new_host(cx, local_address(cx, it)?.host)
        })
        .add("remotePort", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref| {
            Ok(i32::from(described_by(cx, it)?.get(cx, REMOTE).port))
        })
        .add("remoteInetAddress", ANY_DESCRIPTOR, |cx: &mut Context, it: Ref| {
            new_host(cx, described_by(cx, it)?.get(cx, REMOTE).host)
        })
        // There is never any.
        .ignore("discardOOB", ANY_DESCRIPTOR);
    let multicast = ["joinOrDrop4", "blockOrUnblock4", "setInterface4", "getInterface4"];
    refuse(&mut net, &[(&["sendOOB"], "urgent data on a socket"), (&multicast, "multicast")]);
    natives.class("sun/nio/ch/UnixAsynchronousSocketChannelImpl").add(
        "checkConnect",
        "(I)V",
        check_connect,
    );
    let mut unix = natives.class("sun/nio/ch/UnixDomainSockets");
    unix.add("init", "()Z", |_: &mut Context| Ok(true));
    refuse(&mut unix, &[(&["socket0"], "Unix domain sockets")]);
    natives
        .class("sun/net/PortConfig")
        .add("getLower0", "()I", |_: &mut Context| Ok(i32::from(*ports::EPHEMERAL.start())))
        .add("getUpper0", "()I", |_: &mut Context| Ok(i32::from(*ports::EPHEMERAL.end())));
}
