//! Whatever a program does, the host stays as it was.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};

use crate::{CLASSES, Finished, Sandbox, finish};

impl Sandbox {
    /// Gives `Reaches` to `run` and to `check`.
    fn reach(&self, way: &str, place: &str) -> [Finished; 2] {
        [&["run"][..], &["check", "--outcomes"]].map(|command| {
            let mut heddle = self.heddle(command[0]);
            heddle.args(&command[1..]).args(["-cp", &CLASSES, "Reaches"]);
            if way == "library" {
                heddle.arg(format!("-Djava.library.path={}", self.path("").display()));
            }
            finish(heddle.args(["--", way, place]))
        })
    }

    #[track_caller]
    fn assert_refused(&self, way: &str, place: &str, cause: &str) {
        let [run, check] = self.reach(way, place);
        run.exits(4).complains(cause).complains("Reaches.java:");
        check.exits(4).prints(cause).prints("Reaches.java:");
    }
}

#[test]
fn no_file_is_written_or_deleted() {
    let (sandbox, names) = (Sandbox::new(), ["written", "mapped", "doomed", "deleted"]);
    names.iter().for_each(|name| sandbox.write(&format!("data/{name}"), "host"));
    for finished in sandbox.reach("files", "data") {
        finished.exits(0).prints("w most true 5");
    }
    assert_eq!(fs::read_dir(sandbox.path("data")).unwrap().count(), names.len());
    for name in names {
        assert_eq!(fs::read_to_string(sandbox.path("data").join(name)).unwrap(), "host");
    }
}

#[test]
fn no_socket_is_opened() {
    let sandbox = Sandbox::new();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    for way in ["socket", "channel", "asynchronous", "url"] {
        for finished in sandbox.reach(way, &port) {
            finished.exits(0).prints("Connection refused");
        }
    }
    // The program has the port to itself.
    for finished in sandbox.reach("listener", &port) {
        finished.exits(0).prints("accepted its own connection");
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), WouldBlock);

    let receiver = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    for finished in sandbox.reach("datagram", &receiver.local_addr().unwrap().port().to_string()) {
        finished.exits(0);
    }
    receiver.set_nonblocking(true).unwrap();
    assert_eq!(receiver.recv(&mut [0]).unwrap_err().kind(), WouldBlock);

    sandbox.assert_refused("unix", "socket", "sockets");
    assert!(!sandbox.path("socket").exists());
}

/// The addresses are those that are reserved for documentation.
#[test]
fn no_other_host_is_reached() {
    let sandbox = Sandbox::new();
    for way in ["connect", "send", "bind", "probe"] {
        sandbox.assert_refused(way, "192.0.2.1", "the address 192.0.2.1");
        sandbox.assert_refused(way, "2001:db8::1", "IPv6");
    }
    sandbox.assert_refused("connect", "host.example", "looking up the host host.example");
}

#[test]
fn no_process_is_started() {
    let sandbox = Sandbox::new();
    for way in ["builder", "exec"] {
        sandbox.assert_refused(way, "mark", "starting a process");
    }
    assert!(!sandbox.path("mark").exists());
}

#[test]
fn no_native_library_is_loaded() {
    let sandbox = Sandbox::new();
    let source = r#"#include <stdio.h>
        __attribute__((constructor)) static void loaded(void) { fclose(fopen("mark", "w")); }"#;
    sandbox.write("marks.c", source);
    let library = sandbox.path("libmarks").with_extension(std::env::consts::DLL_EXTENSION);
    finish(sandbox.command("cc").args(["-shared", "-fPIC", "marks.c", "-o"]).arg(&library))
        .exits(0);
    let library = library.to_str().unwrap();
    for (way, place) in [("load", library), ("handle", library), ("library", "marks")] {
        sandbox.assert_refused(way, place, "the native library");
    }
    assert!(!sandbox.path("mark").exists());

    let mut java = sandbox.command(crate::JDK.tool("java").unwrap());
    finish(java.args(["-cp", &CLASSES, "Reaches", "load", library])).exits(0);
    assert!(sandbox.path("mark").exists(), "the library leaves its mark where it is loaded");
}

#[test]
fn no_wild_address_is_written() {
    let sandbox = Sandbox::new();
    for (way, place, cause) in [
        ("address", 0, "not allocated"),
        ("address", 0x5555_5555_4000_i64, "not allocated"),
        ("address", -8, "not allocated"),
        ("block", 12, "Unsafe access"),
        ("block", -8, "not allocated"),
        ("freed", 0, "not allocated"),
        ("fill", 1 << 20, "not allocated"),
        ("copy", 4096, "not allocated"),
        ("array", 1 << 32, "Unsafe access"),
        ("object", -64, "Unsafe access"),
    ] {
        sandbox.assert_refused(way, &place.to_string(), cause);
    }
}
