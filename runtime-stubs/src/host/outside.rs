//! Other processes and the network, which the program cannot reach.

use jvm::{ANY_DESCRIPTOR, Natives, Vm};

use super::refuse;

/// The same on every run.
const PROCESS_ID: i64 = 4242;

/// The natives that the JDK calls first on its way to a socket.
const SOCKETS: [(&str, &[&str]); 3] = [
    ("sun/nio/ch/Net", &["initIDs"]),
    ("sun/nio/ch/UnixDispatcher", &["init"]),
    ("jdk/net/LinuxSocketOptions", &["quickAckSupported0"]),
];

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
    let lookups = ["getLocalHostName", "lookupAllHostAddr", "getHostByAddr", "isReachable0"];
    refuse(&mut natives.class("java/net/Inet4AddressImpl"), &[(&lookups, "looking up a host")]);
}
