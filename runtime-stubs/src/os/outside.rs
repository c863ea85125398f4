//! Other processes and the network, which the program cannot reach.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Trap, Vm};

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

fn addresses_of(vm: &mut Vm, _resolver: Ref, name: Ref) -> Outcome<Ref> {
    let name = vm.text(name.non_null()?);
    if name != HOST_NAME {
        return Err(Trap::unsupported(format!("looking up the host {name}")));
    }
    let own =
        vm.jdk_method("jdk/internal/heddle/Addresses", "ofLocalHost", "()[Ljava/net/InetAddress;")?;
    Err(Trap::tail_call(own, &[]))
}

fn name_of(vm: &mut Vm, _resolver: Ref, address: Ref) -> Outcome<Ref> {
    if vm.array_bytes(address.non_null()?) != HOST_ADDRESS {
        return Err(Trap::unsupported("looking up the name of a host"));
    }
    Ok(vm.new_string(HOST_NAME))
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
        .add("getCurrentPid0", "()J", |_: &mut Vm| Ok(PROCESS_ID))
        // Zero is an unknown start time, and -1 a process that does not exist.
        .add("isAlive0", "(J)J", |_: &mut Vm, id: i64| Ok(-i64::from(id != PROCESS_ID)));

    // Addresses are plain values, until one is looked up.
    for class in ["java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address"] {
        natives.class(class).ignore("init", "()V");
    }
    natives
        .class("java/net/InetAddress")
        .add("isIPv4Available", "()Z", |_: &mut Vm| Ok(true))
        .ignore("isIPv6Supported", "()Z");
    natives.class("java/net/InetAddressImplFactory").ignore("isIPv6Supported", ANY_DESCRIPTOR);
    let mut resolver = natives.class("java/net/Inet4AddressImpl");
    resolver
        .add("getLocalHostName", ANY_DESCRIPTOR, |vm: &mut Vm| Ok(vm.new_string(HOST_NAME)))
        .add("lookupAllHostAddr", "(Ljava/lang/String;)[Ljava/net/InetAddress;", addresses_of)
        .add("getHostByAddr", ANY_DESCRIPTOR, name_of);
    refuse(&mut resolver, &[(&["isReachable0"], "probing a host")]);
    refuse(&mut natives.class("java/net/NetworkInterface"), &[(&["init"], "network interfaces")]);
}
