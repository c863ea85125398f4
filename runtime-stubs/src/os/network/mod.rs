//! A loopback network that lies in the heap, and behaves as Linux's does. No call reaches the host.
//!
//! Each system call is one step, and the steps conflict with each other. Happens-before is finer:
//! it runs only through the endpoints that a call changes or learns from.
//!
//! A call that has to wait changes nothing and runs again, so it begins with [`waits::step_when`].

mod address;
mod capacity;
mod datagrams;
mod descriptors;
mod endpoint;
mod error;
mod hosts;
mod options;
mod packets;
mod pipes;
mod ports;
mod selectors;
mod sockets;
mod streams;
mod tcp;
pub mod time_wait;
mod waits;
mod wording;

pub use descriptors::{in_front_of, is_descriptor};
use execution::checking;
use vm::{Context, Natives, Outcome, Ref};
pub use wording::describe_wait;

// From `IOStatus`.
const UNAVAILABLE: i32 = -2;
/// The answer of a call whose endpoint another thread has closed. The JDK then finds that out.
const INTERRUPTED: i32 = -3;

pub fn register(natives: &mut Natives) {
    datagrams::register(natives);
    descriptors::register(natives);
    hosts::register(natives);
    options::register(natives);
    selectors::register(natives);
    sockets::register(natives);
    waits::register(natives);
}

/// Announces a system call.
fn step(cx: &mut Context) -> Outcome<()> {
    let network = network(cx)?;
    checking(cx).call_system(network)
}

/// The object that stands for the network as a whole, and for its table of ports.
fn network(cx: &mut Context) -> Outcome<Ref> {
    let class = cx.jdk_class(endpoint::CLASS)?;
    Ok(cx.mirror(class))
}

/// One of `count` things that the kernel may do. The first is what it usually does.
fn choose(cx: &mut Context, count: usize) -> Outcome<usize> {
    if count < 2 {
        return Ok(0);
    }
    let tried = u16::try_from(count).unwrap_or_else(|_| {
        checking(cx).leave_out_values();
        u16::MAX
    });
    checking(cx).choose_for_program(tried)
}
