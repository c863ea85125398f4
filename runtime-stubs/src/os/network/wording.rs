//! How reports speak of the network.

use vm::{Ref, Vm};

use super::endpoint::{Endpoint, KIND, Kind, LOCAL, REMOTE};
use super::selectors;
use super::waits::{IN, OUT};

/// A selector's wait names at most so many channels.
const MAX_NAMED: usize = 4;

/// What follows the name of a thread that waits for these events of an endpoint.
pub fn describe_wait(vm: &Vm, endpoint: Ref, events: i32) -> String {
    let endpoint = Endpoint(endpoint);
    if endpoint.get(vm, KIND) != Kind::Selector {
        return format!("waits to {}", purpose(vm, endpoint, events));
    }
    let interests = selectors::interests(vm, endpoint).into_iter();
    let of_channels = interests.filter(|it| it.member.get(vm, KIND) != Kind::Signal);
    let awake = of_channels.filter(|it| it.events & (IN | OUT) != 0);
    let mut purposes = Vec::from_iter(awake.map(|it| purpose(vm, it.member, it.events)));
    if purposes.len() > MAX_NAMED {
        let others = purposes.drain(MAX_NAMED - 1..).count();
        purposes.push(format!("use {others} more channels"));
    }
    match purposes.is_empty() {
        true => "waits in a selector that watches no channel".to_owned(),
        false => format!("waits in a selector to {}", purposes.join(", or to ")),
    }
}

pub(super) fn name(vm: &Vm, endpoint: Endpoint) -> String {
    let (local, remote) = (endpoint.get(vm, LOCAL), endpoint.get(vm, REMOTE));
    match endpoint.get(vm, KIND) {
        Kind::Connection => format!("the connection of {local} with {remote}"),
        Kind::Listener => format!("the listener on {local}"),
        Kind::PipeSource | Kind::PipeSink => "a pipe".to_owned(),
        Kind::Selector | Kind::Signal => "a selector".to_owned(),
        _ if local.port == 0 => "a socket".to_owned(),
        _ => format!("the socket on {local}"),
    }
}

pub(super) fn count_bytes(count: usize) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

fn purpose(vm: &Vm, endpoint: Endpoint, events: i32) -> String {
    match endpoint.get(vm, KIND) {
        Kind::Listener => format!("accept a connection on {}", endpoint.get(vm, LOCAL)),
        Kind::Connecting => {
            format!("connect to {}, whose backlog is full", endpoint.get(vm, REMOTE))
        }
        Kind::Datagrams => format!("receive a datagram on {}", endpoint.get(vm, LOCAL)),
        _ if events & OUT != 0 => format!("write to {}, which is full", name(vm, endpoint)),
        _ => format!("read from {}", name(vm, endpoint)),
    }
}
