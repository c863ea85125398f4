//! The addresses of the loopback network, and their forms in Java and in C.

use std::fmt;
use std::net::Ipv4Addr;

use classfile::descriptor::BasicType;
use vm::{Context, Outcome, Ref, Trap, Value, Vm};

/// `AF_INET`.
pub const FAMILY: u8 = 2;
/// The size of a `struct sockaddr_in`.
pub const NATIVE_BYTES: i32 = 16;

const INET4: &str = "java/net/Inet4Address";

/// Its host is on the loopback network, or is the wildcard. A port of zero is none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub host: Ipv4Addr,
    pub port: u16,
}

impl Address {
    pub const NONE: Self = Self { host: Ipv4Addr::UNSPECIFIED, port: 0 };

    /// For an `InetAddress`.
    pub fn of_java(vm: &Vm, host: Ref, port: i32) -> Outcome<Self> {
        Self::checked(host_of(vm, host)?, port as u16)
    }

    /// For a `struct sockaddr_in`.
    pub fn of_native(bytes: &[u8]) -> Outcome<Self> {
        let host = Ipv4Addr::new(bytes[4], bytes[5], bytes[6], bytes[7]);
        Self::checked(host, u16::from_be_bytes([bytes[2], bytes[3]]))
    }

    pub fn to_native(self) -> Vec<u8> {
        [&[FAMILY, 0][..], &self.port.to_be_bytes(), &self.host.octets(), &[0; 8]].concat()
    }

    /// An `InetSocketAddress`.
    pub fn to_java(self, cx: &mut Context) -> Outcome<Ref> {
        let host = new_host(cx, self.host)?;
        let holder = "java/net/InetSocketAddress$InetSocketAddressHolder";
        let (address, holder) = new_with_holder(cx, "java/net/InetSocketAddress", holder)?;
        cx.raw_set(holder, "addr", host);
        cx.raw_set(holder, "port", i32::from(self.port));
        Ok(address)
    }

    /// As one end of a connection, the wildcard stands for the local host.
    pub fn specific(self) -> Self {
        if self.host.is_unspecified() { Self { host: Ipv4Addr::LOCALHOST, ..self } } else { self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.port == other.port
            && (self.host == other.host
                || self.host.is_unspecified()
                || other.host.is_unspecified())
    }

    /// The one place that decides what lies outside.
    pub fn checked(host: Ipv4Addr, port: u16) -> Outcome<Self> {
        let is_broadcast = host == Ipv4Addr::new(127, 255, 255, 255);
        if host.is_loopback() && !is_broadcast || host.is_unspecified() {
            return Ok(Self { host, port });
        }
        Err(Trap::unsupported(format!("the address {host}, which is not the local host's")))
    }
}

impl Value for Address {
    const TYPE: BasicType = BasicType::Long;

    fn from_register(bits: u64) -> Self {
        Self { host: Ipv4Addr::from_bits((bits >> 32) as u32), port: bits as u16 }
    }

    fn to_register(self) -> u64 {
        u64::from(self.host.to_bits()) << 32 | u64::from(self.port)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host {
            Ipv4Addr::LOCALHOST | Ipv4Addr::UNSPECIFIED => write!(out, "port {}", self.port),
            host => write!(out, "{host}:{}", self.port),
        }
    }
}

/// The value of an `InetAddress`.
pub fn host_of(vm: &Vm, host: Ref) -> Outcome<Ipv4Addr> {
    if vm.class_of(host.non_null()?).name != INET4 {
        return Err(Trap::unsupported("sockets with an IPv6 address"));
    }
    Ok(Ipv4Addr::from_bits(vm.raw_get::<i32>(vm.raw_get(host, "holder"), "address") as u32))
}

/// An `InetAddress` without a name.
pub fn new_host(cx: &mut Context, host: Ipv4Addr) -> Outcome<Ref> {
    const IPV4: i32 = 1;
    let (address, holder) = new_with_holder(cx, INET4, "java/net/InetAddress$InetAddressHolder")?;
    cx.raw_set(holder, "address", host.to_bits() as i32);
    cx.raw_set(holder, "family", IPV4);
    Ok(address)
}

fn new_with_holder(cx: &mut Context, class: &str, holder: &str) -> Outcome<(Ref, Ref)> {
    let object = cx.new_object(cx.jdk_class(class)?)?;
    let holder = cx.new_object(cx.jdk_class(holder)?)?;
    cx.raw_set(object, "holder", holder);
    Ok((object, holder))
}
