//! Socket options. Those without a constant here are kept, and have no effect.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Vm};

use super::descriptors::{described_by, numbered};
use super::endpoint::{Endpoint, KIND, Kind, OPTIONS};
use super::error::Error;
use super::step;

/// Linux's level and name.
pub type SocketOption = (i32, i32);

pub const REUSE_ADDRESS: SocketOption = (1, 2);
pub const SEND_BUFFER: SocketOption = (1, 7);
pub const RECEIVE_BUFFER: SocketOption = (1, 8);
pub const LINGER: SocketOption = (1, 13);
pub const REUSE_PORT: SocketOption = (1, 15);
const KEEP_IDLE: SocketOption = (6, 4);
const KEEP_INTERVAL: SocketOption = (6, 5);
const KEEP_COUNT: SocketOption = (6, 6);
const QUICK_ACK: SocketOption = (6, 12);
const DONT_FRAGMENT: SocketOption = (0, 10);

/// Each with its default. The size of a buffer is what Java shows, which is half of Linux's.
const DEFAULTS: [(SocketOption, i32); 17] = [
    (REUSE_ADDRESS, 0),
    (SEND_BUFFER, DEFAULT_SEND_BUFFER),
    (RECEIVE_BUFFER, 65_536),
    (LINGER, -1),
    (REUSE_PORT, 0),
    (KEEP_IDLE, 7200),
    (KEEP_INTERVAL, 75),
    (KEEP_COUNT, 9),
    (QUICK_ACK, 1),
    (DONT_FRAGMENT, 0),
    // `SO_BROADCAST`, `SO_KEEPALIVE`, `SO_OOBINLINE` and `TCP_NODELAY`.
    ((1, 6), 0),
    ((1, 9), 0),
    ((1, 10), 0),
    ((6, 1), 0),
    // `IP_TOS`, `IP_MULTICAST_TTL` and `IP_MULTICAST_LOOP`.
    ((0, 1), 0),
    ((0, 33), 1),
    ((0, 34), 1),
];

/// It is more than can be set.
pub const DEFAULT_SEND_BUFFER: i32 = 1_313_280;
const DATAGRAM_BUFFER: i32 = 106_496;
const MAX_BUFFER: i32 = 212_992;

/// The getters and setters of `jdk.net.ExtendedSocketOptions`.
const EXTENDED: [(&str, &str, SocketOption); 5] = [
    ("getTcpKeepAliveTime0", "setTcpKeepAliveTime0", KEEP_IDLE),
    ("getTcpKeepAliveIntvl0", "setTcpKeepAliveIntvl0", KEEP_INTERVAL),
    ("getTcpKeepAliveProbes0", "setTcpKeepAliveProbes0", KEEP_COUNT),
    ("getQuickAck0", "setQuickAck0", QUICK_ACK),
    ("getIpDontFragment0", "setIpDontFragment0", DONT_FRAGMENT),
];

impl Endpoint {
    pub fn option(self, vm: &Vm, option: SocketOption) -> i32 {
        self.value_at(vm, position(option).expect("it is one of the constants"))
    }

    /// How many bytes one of its buffers holds.
    pub fn capacity(self, vm: &Vm, buffer: SocketOption) -> usize {
        2 * self.option(vm, buffer) as usize
    }

    /// The array is never changed, since an accepted socket shares that of its listener.
    pub fn set_option(self, vm: &mut Vm, option: SocketOption, value: i32) -> Outcome<()> {
        let mut values = Vec::from_iter((0..DEFAULTS.len()).map(|it| self.value_at(vm, it)));
        values[position(option)?] = match option {
            SEND_BUFFER => value.clamp(2304, MAX_BUFFER),
            RECEIVE_BUFFER => value.clamp(1152, MAX_BUFFER),
            KEEP_IDLE | KEEP_INTERVAL | KEEP_COUNT if value < 1 => {
                return Err(Error::Invalid.of_socket());
            }
            _ => value,
        };
        let values = vm.new_array_from(&values);
        self.set(vm, OPTIONS, values);
        Ok(())
    }

    fn value_at(self, vm: &Vm, position: usize) -> i32 {
        match (self.get(vm, OPTIONS), DEFAULTS[position]) {
            (Ref::NULL, (SEND_BUFFER | RECEIVE_BUFFER, _))
                if self.get(vm, KIND) == Kind::Datagrams =>
            {
                DATAGRAM_BUFFER
            }
            (Ref::NULL, (_, default)) => default,
            (values, _) => vm.raw_element(values, position),
        }
    }
}

fn position(option: SocketOption) -> Outcome<usize> {
    let position = DEFAULTS.iter().position(|it| it.0 == option);
    position.ok_or_else(|| Trap::unsupported(format!("the socket option {option:?}")))
}

fn get(cx: &mut Context, socket: Endpoint, option: SocketOption) -> Outcome<i32> {
    step(cx)?;
    Ok(socket.value_at(cx, position(option)?))
}

fn set(cx: &mut Context, socket: Endpoint, option: SocketOption, value: i32) -> Outcome<()> {
    step(cx)?;
    socket.announce_change(cx)?;
    socket.set_option(cx, option, value)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/Net")
        .add(
            "getIntOption0",
            ANY_DESCRIPTOR,
            |cx: &mut Context, descriptor: Ref, _: bool, level: i32, name: i32| {
                get(cx, described_by(cx, descriptor)?, (level, name))
            },
        )
        .add(
            "setIntOption0",
            ANY_DESCRIPTOR,
            |cx: &mut Context, descriptor: Ref, _: bool, level: i32, name: i32, value: i32| {
                set(cx, described_by(cx, descriptor)?, (level, name), value)
            },
        );
    let mut extended = natives.class("jdk/net/LinuxSocketOptions");
    extended
        .add("keepAliveOptionsSupported0", "()Z", |_: &mut Context| Ok(true))
        .add("quickAckSupported0", "()Z", |_: &mut Context| Ok(true))
        .add("incomingNapiIdSupported0", "()Z", |_: &mut Context| Ok(true))
        // The loopback device has no such queue.
        .ignore("getIncomingNapiId0", "(I)I");
    for (getter, setter, option) in EXTENDED {
        extended
            .add(getter, ANY_DESCRIPTOR, move |cx: &mut Context, number: i32| {
                get(cx, numbered(cx, number)?, option)
            })
            .add(setter, ANY_DESCRIPTOR, move |cx: &mut Context, number: i32, value: i32| {
                set(cx, numbered(cx, number)?, option, value)
            });
    }
}
