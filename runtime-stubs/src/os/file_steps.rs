//! Operations on files that run their real code as one step, up to each system call.
//!
//! These use only descriptors and buffers of their own. So another thread can tell how far one has
//! come only by the files, and the calls on those are places to switch of their own.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

const FILE_OPERATIONS: Shortcut = Shortcut::reduction("file-operations");

/// No channel is closed while another thread is in one of its operations.
const CLOSED_WHEN_IDLE: Shortcut = Shortcut::reduction("idle-channels");

const CHANNEL: &str = "sun/nio/ch/FileChannelImpl";

/// The methods of `Files` that take a path first, and call none of the program's code.
const ON_PATHS: &[&str] = &[
    "createDirectories",
    "createDirectory",
    "createFile",
    "delete",
    "deleteIfExists",
    "getLastModifiedTime",
    "exists",
    "isDirectory",
    "isReadable",
    "isRegularFile",
    "isSymbolicLink",
    "isWritable",
    "newBufferedReader",
    "newBufferedWriter",
    "newByteChannel",
    "newDirectoryStream",
    "newInputStream",
    "newOutputStream",
    "notExists",
    "readAllBytes",
    "readAllLines",
    "readAttributes",
    "readString",
    "size",
];

/// Those that take two paths first.
const ON_TWO_PATHS: [&str; 2] = ["copy", "move"];
const TWO_PATHS: &str =
    "(Ljava/nio/file/Path;Ljava/nio/file/Path;[Ljava/nio/file/CopyOption;)Ljava/nio/file/Path;";

/// The other forms of `write` iterate over what the program gives them.
const WRITE_BYTES: &str = "(Ljava/nio/file/Path;[B[Ljava/nio/file/OpenOption;)Ljava/nio/file/Path;";

/// The names of temporary files, and the bookkeeping of a channel that stays open: its buffers, and
/// its entry in the cleaner's list.
const BOOKKEEPING: [(&str, &[&str]); 6] = [
    ("java/io/File$TempDirectory", &["generateFile"]),
    ("java/nio/file/TempFileHelper", &["generatePath"]),
    ("sun/nio/ch/Util", &["getTemporaryDirectBuffer", "offerFirstTemporaryDirectBuffer"]),
    ("sun/nio/fs/NativeBuffers", &["allocNativeBuffer", "getNativeBuffer", "releaseNativeBuffer"]),
    ("sun/nio/fs/UnixChannelFactory", &["newFileChannel"]),
    ("jdk/internal/misc/TerminatingThreadLocal", &["threadTerminated"]),
];

fn one_step(vm: &mut Vm) -> Outcome<Ref> {
    Err(if vm.assumes(FILE_OPERATIONS) { Trap::original().as_one_step() } else { Trap::original() })
}

/// Another file system, such as that of a zip file, may be changed or closed meanwhile.
fn on_paths(vm: &mut Vm, paths: &[Ref]) -> Outcome<Ref> {
    let is_plain = |&path: &Ref| !path.is_null() && vm.class_of(path).name == "sun/nio/fs/UnixPath";
    if paths.iter().all(is_plain) { one_step(vm) } else { Err(Trap::original()) }
}

/// Only an interrupt or a `close` could meet a channel's bookkeeping half done.
fn on_channel<T>(vm: &mut Vm) -> Outcome<T> {
    let is_step = !vm.may_be_interrupted() && vm.assumes(CLOSED_WHEN_IDLE);
    Err(if is_step { Trap::original().as_one_step() } else { Trap::original() })
}

/// The search must see a race on the buffer.
fn write(vm: &mut Vm, _channel: Ref, buffer: Ref) -> Outcome<i32> {
    if vm.is_shared(buffer) { Err(Trap::original()) } else { on_channel(vm) }
}

fn close(vm: &mut Vm, channel: Ref) -> Outcome<()> {
    if vm.class_of(channel).name == CHANNEL { on_channel(vm) } else { Err(Trap::original()) }
}

/// A `close` waits for the threads that are in an operation.
fn await_operations(vm: &mut Vm, threads: Ref) -> Outcome<()> {
    if vm.get::<i32>(threads, "used") > 0 {
        vm.revoke(CLOSED_WHEN_IDLE)?;
    }
    Err(Trap::original())
}

pub fn register(natives: &mut Natives) {
    natives.class(CHANNEL).add("write", "(Ljava/nio/ByteBuffer;)I", write);
    natives.class("java/nio/channels/spi/AbstractInterruptibleChannel").add("close", "()V", close);
    natives.class("sun/nio/ch/NativeThreadSet").add("signalAndWait", "()V", await_operations);
    let mut files = natives.class("java/nio/file/Files");
    for name in ON_PATHS {
        files.add(name, ANY_DESCRIPTOR, |vm: &mut Vm, path: Ref| on_paths(vm, &[path]));
    }
    for name in ON_TWO_PATHS {
        files.add(name, TWO_PATHS, |vm: &mut Vm, from: Ref, to: Ref| on_paths(vm, &[from, to]));
    }
    files.add("write", WRITE_BYTES, |vm: &mut Vm, path: Ref| on_paths(vm, &[path]));
    for (class, methods) in BOOKKEEPING {
        for method in methods {
            natives.class(class).add(method, ANY_DESCRIPTOR, one_step);
        }
    }
}
