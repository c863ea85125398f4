//! Other processes and the network, which the program cannot reach.

use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap};

use super::refuse;

/// The same on every run.
pub const PROCESS_ID: i64 = 4242;

/// The program's host has this name and address, and knows no other.
const HOST_NAME: &str = "localhost";
const HOST_ADDRESS: [u8; 4] = [127, 0, 0, 1];

/// The natives that the JDK calls first on its way to a socket.
const SOCKETS: [(&str, &[&str]); 5] = [
    ("sun/nio/ch/EPoll", &["eventSize"]),
    ("sun/nio/ch/Net", &["initIDs"]),
    ("sun/nio/ch/UnixDispatcher", &["init"]),
    ("sun/nio/ch/UnixDomainSockets", &["init"]),
    ("jdk/net/LinuxSocketOptions", &["quickAckSupported0"]),
];

fn addresses_of(cx: &mut Context, _resolver: Ref, name: Ref) -> Outcome<Ref> {
    let name = cx.text(name.non_null()?);
    if name != HOST_NAME {
        return Err(Trap::unsupported(format!("looking up the host {name}")));
    }
    let own =
        cx.jdk_method("jdk/internal/heddle/Addresses", "ofLocalHost", "()[Ljava/net/InetAddress;")?;
    Err(Trap::tail_call(own, &[]))
}

fn name_of(cx: &mut Context, _resolver: Ref, address: Ref) -> Outcome<Ref> {
    if cx.raw_bytes(address.non_null()?) != HOST_ADDRESS {
        return Err(Trap::unsupported("looking up the name of a host"));
    }
    Ok(cx.new_string(HOST_NAME))
}

pub fn register(natives: &mut Natives) {
    let mut process = natives.class("java/lang/ProcessImpl");
    refuse(process.ignore("init", "()V"), &[(&["forkAndExec"], "starting a process")]);
    for (class, first_natives) in SOCKETS {
        refuse(&mut natives.class(class), &[(first_natives, "sockets")]);
    }
    natives
        .class("java/lang/ProcessHandleImpl")
        .ignore("initNative", "()V")
        .add("getCurrentPid0", "()J", |_: &mut Context| Ok(PROCESS_ID))
        // Zero is an unknown start time, and -1 a process that does not exist.
        .add("isAlive0", "(J)J", |_: &mut Context, id: i64| Ok(-i64::from(id != PROCESS_ID)));

    // Addresses are plain values, until one is looked up.
    for class in ["java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address"] {
        natives.class(class).ignore("init", "()V");
    }
    natives
        .class("java/net/InetAddress")
        .add("isIPv4Available", "()Z", |_: &mut Context| Ok(true))
        .ignore("isIPv6Supported", "()Z");
    natives.class("java/net/InetAddressImplFactory").ignore("isIPv6Supported", ANY_DESCRIPTOR);
    let mut resolver = natives.class("java/net/Inet4AddressImpl");
    resolver
        .add("getLocalHostName", ANY_DESCRIPTOR, |cx: &mut Context| Ok(cx.new_string(HOST_NAME)))
        .add("lookupAllHostAddr", "(Ljava/lang/String;)[Ljava/net/InetAddress;", addresses_of)
        .add("getHostByAddr", ANY_DESCRIPTOR, name_of);
    refuse(&mut resolver, &[(&["isReachable0"], "probing a host")]);
    refuse(&mut natives.class("java/net/NetworkInterface"), &[(&["init"], "network interfaces")]);
}
