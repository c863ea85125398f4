//! Operations on the host's files that run their real code as one step.
//!
//! The program cannot change a file, and these use only descriptors and buffers of their own. So
//! no other thread can tell how far one has come.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

const FILE_OPERATIONS: Shortcut = Shortcut::reduction("file-operations");

/// The methods of `Files` that take a path first, and call none of the program's code.
const ON_PATHS: [&str; 14] = [
    "exists",
    "isDirectory",
    "isReadable",
    "isRegularFile",
    "newBufferedReader",
    "newByteChannel",
    "newDirectoryStream",
    "newInputStream",
    "notExists",
    "readAllBytes",
    "readAllLines",
    "readAttributes",
    "readString",
    "size",
];

/// The bookkeeping of a channel that stays open: its buffers, and its entry in the cleaner's list.
const BOOKKEEPING: [(&str, &[&str]); 4] = [
    ("sun/nio/ch/Util", &["getTemporaryDirectBuffer", "offerFirstTemporaryDirectBuffer"]),
    ("sun/nio/fs/NativeBuffers", &["allocNativeBuffer", "getNativeBuffer", "releaseNativeBuffer"]),
    ("sun/nio/fs/UnixChannelFactory", &["newFileChannel"]),
    ("jdk/internal/misc/TerminatingThreadLocal", &["threadTerminated"]),
];

fn one_step(vm: &mut Vm) -> Outcome<()> {
    Err(if vm.assumes(FILE_OPERATIONS) { Trap::original().as_one_step() } else { Trap::original() })
}

/// Another file system, such as that of a zip file, may be changed or closed meanwhile.
fn on_path(vm: &mut Vm, path: Ref) -> Outcome<()> {
    let is_the_hosts = !path.is_null() && vm.class_of(path).name == "sun/nio/fs/UnixPath";
    if is_the_hosts { one_step(vm) } else { Err(Trap::original()) }
}

pub fn register(natives: &mut Natives) {
    for name in ON_PATHS {
        natives.class("java/nio/file/Files").add(name, ANY_DESCRIPTOR, on_path);
    }
    for (class, methods) in BOOKKEEPING {
        for method in methods {
            natives.class(class).add(method, ANY_DESCRIPTOR, one_step);
        }
    }
}
