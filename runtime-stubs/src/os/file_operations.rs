//! Operations on files that run their real code atomically, up to each system call.

use execution::checking;
use vm::{Context, Outcome, Ref, Trap, TypedNative, Value, Vm};

use crate::table::atomicity::Rule::{Atomic, AtomicIf, Custom};
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::{Model, receiver};

const CHANNEL: &str = "sun/nio/ch/FileChannelImpl";
const FILES: &str = "java/nio/file/Files";
const IS_PLAIN: &str = "the paths are of the default file system";
const IS_UNDISTURBED: &str = "atomically, for a file's channel and an unshared buffer, if `no-interrupts` holds \
     too";

/// The methods of `Files` that take a path first, and call none of the program's code. The other
/// forms of `write` iterate over what the program gives them.
const ON_ONE_PATH: &str = "createDirectories createDirectory createFile delete deleteIfExists \
    getLastModifiedTime exists isDirectory isReadable isRegularFile isSymbolicLink isWritable \
    newBufferedReader newBufferedWriter newByteChannel newDirectoryStream newInputStream \
    newOutputStream notExists readAllBytes readAllLines readAttributes readString size \
    write(Ljava/nio/file/Path;[B[Ljava/nio/file/OpenOption;)Ljava/nio/file/Path;";

const ON_TWO_PATHS: &str = "\
    copy(Ljava/nio/file/Path;Ljava/nio/file/Path;[Ljava/nio/file/CopyOption;)Ljava/nio/file/Path; \
    move(Ljava/nio/file/Path;Ljava/nio/file/Path;[Ljava/nio/file/CopyOption;)Ljava/nio/file/Path;";

pub static MODEL: Model = Model::new(
    "file-operations",
    "Another thread can tell how far an operation on files has come only by the files.",
)
.rules(&[
    AtomicIf(of(FILES, ON_ONE_PATH), |cx, arguments| are_plain(cx, &arguments[..1]), IS_PLAIN),
    AtomicIf(of(FILES, ON_TWO_PATHS), |cx, arguments| are_plain(cx, &arguments[..2]), IS_PLAIN),
    Atomic(of("java/io/File$TempDirectory", "generateFile")),
    Atomic(of("java/nio/file/TempFileHelper", "generatePath")),
    // The bookkeeping of a channel that stays open: its buffers, and its entry in the cleaner's
    // list.
    Atomic(of("sun/nio/ch/Util", "getTemporaryDirectBuffer offerFirstTemporaryDirectBuffer")),
    Atomic(of("sun/nio/fs/NativeBuffers", "allocNativeBuffer getNativeBuffer releaseNativeBuffer")),
    Atomic(of("sun/nio/fs/UnixChannelFactory", "newFileChannel")),
    Atomic(of("jdk/internal/misc/TerminatingThreadLocal", "threadTerminated")),
])
.never_invalidated(
    "The operations use only descriptors and buffers of their own, and each system \
     call is a place to switch.",
);

pub static CLOSED_WHEN_IDLE: Model = Model::new(
    "idle-channels",
    "No channel is closed while another thread is in one of its operations.",
)
.rules(&[
    Custom(of(CHANNEL, "write(Ljava/nio/ByteBuffer;)I"), || write.erase(), IS_UNDISTURBED),
    Custom(
        of("java/nio/channels/spi/AbstractInterruptibleChannel", "close()V"),
        || close.erase(),
        IS_UNDISTURBED,
    ),
])
.invalidated_by(&[CallIf(
    of("sun/nio/ch/NativeThreadSet", "signalAndWait()V"),
    |cx, arguments| cx.raw_get::<i32>(receiver(arguments), "used") > 0,
    "a `close` has to wait for a thread that is in an operation",
)]);

/// Another file system, such as that of a zip file, may be changed or closed meanwhile.
fn are_plain(vm: &Vm, paths: &[u64]) -> bool {
    let mut paths = paths.iter().map(|&path| Ref::from_register(path));
    paths.all(|path| !path.is_null() && vm.class_of(path).name == "sun/nio/fs/UnixPath")
}

/// Only an interrupt or a `close` could meet a channel's bookkeeping half done.
fn on_channel<T>(cx: &mut Context) -> Outcome<T> {
    Err(if checking(cx).may_be_interrupted() {
        Trap::original()
    } else {
        CLOSED_WHEN_IDLE.original(cx)
    })
}

/// The search must see a race on the buffer.
fn write(cx: &mut Context, _channel: Ref, buffer: Ref) -> Outcome<i32> {
    if cx.is_shared(buffer) { Err(Trap::original()) } else { on_channel(cx) }
}

fn close(cx: &mut Context, channel: Ref) -> Outcome<()> {
    if cx.class_of(channel).name == CHANNEL { on_channel(cx) } else { Err(Trap::original()) }
}
