//! The program's host, which has one name and one interface, and knows of no other host.

use std::net::Ipv4Addr;

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Value};

use super::address::{Address, host_of, new_host};

const HOST_NAME: &str = "localhost";

const INET_ADDRESS: &str = "java/net/InetAddress";
const INTERFACE: &str = "java/net/NetworkInterface";
const INTERFACE_NAME: &str = "lo";
const INTERFACE_INDEX: i32 = 1;
const PREFIX_LENGTH: i16 = 8;
const MTU: i32 = 65_536;

fn addresses_of(cx: &mut Context, _resolver: Ref, name: Ref) -> Outcome<Ref> {
    let text = cx.text(name.non_null()?);
    if !text.eq_ignore_ascii_case(HOST_NAME) {
        return Err(Trap::unsupported(format!("looking up the host {text}")));
    }
    let host = new_host(cx, Ipv4Addr::LOCALHOST)?;
    let holder = cx.raw_get(host, "holder");
    cx.raw_set(holder, "hostName", name);
    cx.raw_set(holder, "originalHostName", name);
    array_of(cx, INET_ADDRESS, &[host])
}

fn name_of(cx: &mut Context, _resolver: Ref, address: Ref) -> Outcome<Ref> {
    match host_in(cx, address)? {
        Ipv4Addr::LOCALHOST => Ok(cx.new_string(HOST_NAME)),
        _ => Err(Trap::raise_plain("java/net/UnknownHostException")),
    }
}

/// For the bytes of an address, which must be one of the local host's.
fn host_in(cx: &Context, address: Ref) -> Outcome<Ipv4Addr> {
    match <[u8; 4]>::try_from(cx.raw_bytes(address.non_null()?)) {
        Ok(octets) => Ok(Address::checked(octets.into(), 0)?.host),
        Err(_) => Err(Trap::unsupported("looking up the name of an IPv6 address")),
    }
}

fn new_interface(cx: &mut Context) -> Outcome<Ref> {
    const BINDING: &str = "java/net/InterfaceAddress";
    let (host, binding) =
        (new_host(cx, Ipv4Addr::LOCALHOST)?, cx.new_object(cx.jdk_class(BINDING)?)?);
    cx.raw_set(binding, "address", host);
    cx.raw_set(binding, "maskLength", PREFIX_LENGTH);
    let (interface, name) = (cx.new_object(cx.jdk_class(INTERFACE)?)?, cx.literal(INTERFACE_NAME));
    let fields = [
        ("name", name),
        ("displayName", name),
        ("addrs", array_of(cx, INET_ADDRESS, &[host])?),
        ("bindings", array_of(cx, BINDING, &[binding])?),
        ("childs", array_of(cx, INTERFACE, &[])?),
    ];
    fields.into_iter().for_each(|(field, value)| cx.raw_set(interface, field, value));
    cx.raw_set(interface, "index", INTERFACE_INDEX);
    Ok(interface)
}

fn interface_if(cx: &mut Context, is_meant: bool) -> Outcome<Ref> {
    if is_meant { new_interface(cx) } else { Ok(Ref::NULL) }
}

fn is_of_interface(cx: &mut Context, host: Ref) -> Outcome<bool> {
    Ok(host_of(cx, host).is_ok_and(|it| it == Ipv4Addr::LOCALHOST))
}

fn array_of(cx: &mut Context, class: &str, elements: &[Ref]) -> Outcome<Ref> {
    let class = cx.jdk_class(class)?;
    Ok(cx.new_reference_array(class, elements))
}

pub fn register(natives: &mut Natives) {
    // Addresses are plain values, until one is used.
    for class in [INET_ADDRESS, "java/net/Inet4Address", "java/net/Inet6Address"] {
        natives.class(class).ignore("init", "()V");
    }
    natives
        .class(INET_ADDRESS)
        .add("isIPv4Available", "()Z", |_: &mut Context| Ok(true))
        .ignore("isIPv6Supported", "()Z");
    natives.class("java/net/InetAddressImplFactory").ignore("isIPv6Supported", ANY_DESCRIPTOR);
    natives
        .class("java/net/Inet4AddressImpl")
        .add("getLocalHostName", ANY_DESCRIPTOR, |cx: &mut Context| Ok(cx.new_string(HOST_NAME)))
        .add("lookupAllHostAddr", "(Ljava/lang/String;)[Ljava/net/InetAddress;", addresses_of)
        .add("getHostByAddr", ANY_DESCRIPTOR, name_of)
        .add("isReachable0", ANY_DESCRIPTOR, |cx: &mut Context, _: Ref, address: Ref| {
            host_in(cx, address).map(|_| true)
        });
    // Without IPv6 the JDK would answer by itself that no such host can be reached.
    natives.class("java/net/Inet4AddressImpl").guard("isReachable", ANY_DESCRIPTOR, |cx, it| {
        host_of(cx, Ref::from_register(it[1])).map(drop)
    });
    natives
        .class(INTERFACE)
        .ignore("init", "()V")
        .add("getAll", ANY_DESCRIPTOR, |cx: &mut Context| {
            let interface = new_interface(cx)?;
            array_of(cx, INTERFACE, &[interface])
        })
        .add("getByName0", ANY_DESCRIPTOR, |cx: &mut Context, name: Ref| {
            interface_if(cx, cx.text(name) == INTERFACE_NAME)
        })
        .add("getByIndex0", ANY_DESCRIPTOR, |cx: &mut Context, index: i32| {
            interface_if(cx, index == INTERFACE_INDEX)
        })
        .add("getByInetAddress0", ANY_DESCRIPTOR, |cx: &mut Context, host: Ref| {
            is_of_interface(cx, host).and_then(|is_meant| interface_if(cx, is_meant))
        })
        .add("boundInetAddress0", ANY_DESCRIPTOR, is_of_interface)
        .add("isUp0", ANY_DESCRIPTOR, |_: &mut Context| Ok(true))
        .add("isLoopback0", ANY_DESCRIPTOR, |_: &mut Context| Ok(true))
        .add("getMTU0", ANY_DESCRIPTOR, |_: &mut Context| Ok(MTU))
        .ignore("supportsMulticast0", ANY_DESCRIPTOR)
        .ignore("isP2P0", ANY_DESCRIPTOR)
        .ignore("getMacAddr0", ANY_DESCRIPTOR);
    // The system names no proxies.
    natives.class("sun/net/spi/DefaultProxySelector").ignore("init", "()Z");
}
