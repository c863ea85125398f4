//! What an endpoint is ready for, and the waits for that.

use execution::checking;
use vm::{ANY_DESCRIPTOR, Blocker, Context, MILLISECOND, Natives, Outcome, Ref, Vm};

use super::descriptors::{described_by, numbered};
use super::endpoint::{
    Endpoint, IS_CLOSED, IS_FINISHED, IS_INPUT_SHUT, IS_NON_BLOCKING, IS_OUTPUT_SHUT, KIND, Kind,
    MEMBERS, SIZE,
};
use super::{capacity, pipes, selectors, step};

// The events of `poll(2)`. The last two come without being asked for.
pub const IN: i32 = 1;
pub const OUT: i32 = 4;
const ERROR: i32 = 8;
pub const HANG_UP: i32 = 16;
const INVALID: i32 = 32;

/// Those of the `wanted` events that an endpoint has now.
pub fn events(vm: &Vm, endpoint: Endpoint, wanted: i32) -> i32 {
    let given = |condition: bool, events: i32| if condition { events } else { 0 };
    let readable = given(endpoint.has_packets(vm), IN);
    let events = match endpoint.get(vm, KIND) {
        _ if endpoint.get(vm, IS_CLOSED) => HANG_UP,
        Kind::Unconnected => OUT | HANG_UP,
        Kind::Connecting => 0,
        Kind::Listener => given(!endpoint.list(vm, MEMBERS).is_empty(), IN),
        Kind::Connection => {
            let has_ended = endpoint.get(vm, IS_INPUT_SHUT) || endpoint.get(vm, IS_FINISHED);
            let is_shut = endpoint.get(vm, IS_OUTPUT_SHUT);
            readable
                | given(has_ended, IN)
                | given(is_shut || capacity::is_writable(vm, endpoint), OUT)
                | given(has_ended && is_shut, HANG_UP)
        }
        Kind::Datagrams => readable | OUT,
        Kind::PipeSource => readable | given(endpoint.peer(vm).is_none(), HANG_UP),
        Kind::PipeSink => {
            given(pipes::is_writable(vm, endpoint), OUT) | given(endpoint.peer(vm).is_none(), ERROR)
        }
        Kind::Selector => given(!selectors::ready(vm, endpoint).is_empty(), IN),
        Kind::Signal => given(endpoint.get(vm, SIZE) > 0, IN),
    };
    (events | given(endpoint.error(vm).is_some(), ERROR)) & (wanted | ERROR | HANG_UP)
}

/// Announces a call that waits for an event unless the endpoint is non-blocking, and says whether
/// there is one.
pub fn step_when(cx: &mut Context, endpoint: Endpoint, wanted: i32) -> Outcome<bool> {
    let timeout = endpoint.get(cx, IS_NON_BLOCKING).then_some(0);
    Ok(poll(cx, endpoint, wanted, timeout)? != 0)
}

/// The same with a timeout in nanoseconds. Returns the events, or none if it has passed.
pub fn poll(
    cx: &mut Context,
    endpoint: Endpoint,
    wanted: i32,
    timeout: Option<u64>,
) -> Outcome<i32> {
    wait(cx, endpoint, wanted, timeout, false)
}

/// A negative number of milliseconds is no timeout.
pub fn timeout_of(millis: i64) -> Option<u64> {
    u64::try_from(millis).ok().map(|it| it.saturating_mul(MILLISECOND))
}

fn wait(
    cx: &mut Context,
    endpoint: Endpoint,
    wanted: i32,
    timeout: Option<u64>,
    parks: bool,
) -> Outcome<i32> {
    let events = events(cx, endpoint, wanted);
    if events == 0 && timeout != Some(0) && !(parks && cx.is_interrupted()) {
        // Whether the timer starts, and whether it expires, depends on the other steps.
        if timeout.is_some() && cx.time_left().is_none() {
            step(cx)?;
        }
        let blocker = Blocker::SystemCall { object: endpoint.0, events: wanted, parks };
        cx.await_wakeup(blocker, timeout)?;
    }
    step(cx)?;
    // Had this thread come first, it might have timed out.
    if timeout.is_some_and(|it| it > 0) || cx.time_left().is_some() {
        checking(cx).announce_late_read();
    }
    checking(cx).learn_from(endpoint.0);
    cx.stop_timer();
    Ok(events)
}

/// The wait of a virtual thread. The JDK would start threads of its own to watch the descriptor.
fn park(cx: &mut Context, number: i32, wanted: i32, nanos: i64) -> Outcome<()> {
    let timeout = Some(nanos as u64).filter(|&it| it > 0);
    wait(cx, numbered(cx, number)?, wanted, timeout, true).map(drop)
}

pub fn register(natives: &mut Natives) {
    let mut net = natives.class("sun/nio/ch/Net");
    net.add(
        "poll",
        ANY_DESCRIPTOR,
        |cx: &mut Context, descriptor: Ref, wanted: i32, millis: i64| {
            poll(cx, described_by(cx, descriptor)?, wanted, timeout_of(millis))
        },
    );
    for (name, event) in [
        ("pollinValue", IN),
        ("polloutValue", OUT),
        ("pollconnValue", OUT),
        ("pollerrValue", ERROR),
        ("pollhupValue", HANG_UP),
        ("pollnvalValue", INVALID),
    ] {
        net.add(name, "()S", move |_: &mut Context| Ok(event as i16));
    }
    natives
        .class("sun/nio/ch/Poller")
        .ignore("<clinit>", "()V")
        .add("poll", "(IIJLjava/util/function/BooleanSupplier;)V", park)
        .add("pollSelector", "(IJ)V", |cx: &mut Context, number: i32, nanos: i64| {
            park(cx, number, IN, nanos)
        })
        // It follows a `shutdown`, which ends the wait by itself.
        .ignore("stopPoll", ANY_DESCRIPTOR);
}
