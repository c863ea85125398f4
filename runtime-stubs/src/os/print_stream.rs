//! `java.io.PrintStream`, for the standard output and error that the JDK starts with.
//!
//! Printing leaves no mark in the heap and, until the program locks one of the streams itself,
//! takes no lock. The JDK's code runs for every other stream, and for the rare cases.

use jvm::{ANY_DESCRIPTOR, Mode, Natives, Outcome, Ref, Stream, Trap, Vm};

use crate::jdk::lang::memory::Span;
use crate::models::program::{FIXED_SETTINGS, UNOBSERVED_THREAD_STATES};
use crate::support::Support;
use crate::table::Model;
use crate::table::invalidation::Invalidation::Event;

pub static UNLOCKED: Model = Model::new(
    "unlocked-streams",
    "Nobody locks the standard streams, so each print is atomic without their lock.",
)
.invalidated_by(&[Event("locking `System.out` or `System.err`")]);

const KEY: &str = "standard streams";
const PRINTING: Support = Support("jdk/internal/heddle/Printing");
const FORMAT: &str = "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;";
const FORMAT_IN: &str =
    "(Ljava/util/Locale;Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;";

/// The last phase of the boot, by when the properties and the streams have been made.
fn init_phase_3(vm: &mut Vm) -> Outcome<()> {
    let system = vm.jdk_class("java/lang/System")?;
    let properties = vm.get_static(system, "props");
    FIXED_SETTINGS.watch_lock(vm, properties);
    let streams: [Ref; 2] = ["out", "err"].map(|name| vm.get_static(system, name));
    for stream in streams {
        let lock = lock_of(vm, stream);
        UNLOCKED.watch_lock(vm, lock);
    }
    let streams = vm.new_array_from(&streams);
    vm.table_put(KEY, streams);
    Err(Trap::original())
}

/// Whether what is printed to `System.out` and `System.err` can reach neither the program nor the
/// outcomes.
pub fn is_console_unseen(vm: &mut Vm) -> bool {
    let system = vm.jdk_class("java/lang/System").expect("the boot has loaded it");
    let streams: [Ref; 2] = ["out", "err"].map(|name| vm.get_static(system, name));
    let stays = !vm.is_searching() || FIXED_SETTINGS.holds(vm);
    stays && !vm.keeps_output() && vm.elements::<Ref>(vm.table_get(KEY)) == streams
}

/// Where a standard stream writes to, if it is open and holds nothing back. Any other stream runs
/// the JDK's code.
fn destination(vm: &Vm, stream: Ref) -> Outcome<Stream> {
    let destination = match vm.table_get(KEY) {
        Ref::NULL => return Err(Trap::original()),
        streams if vm.element::<Ref>(streams, 0) == stream => Stream::Output,
        streams if vm.element::<Ref>(streams, 1) == stream => Stream::Error,
        _ => return Err(Trap::original()),
    };
    // Only `write(int)` leaves bytes in the buffer.
    let buffer: Ref = vm.get(stream, "out");
    let is_direct = !buffer.is_null() && vm.get::<i32>(buffer, "count") == 0;
    if is_direct { Ok(destination) } else { Err(Trap::original()) }
}

fn print(vm: &mut Vm, stream: Ref, mut text: Vec<u16>, ends_line: bool) -> Outcome<()> {
    let destination = destination(vm, stream)?;
    if ends_line {
        let separator = vm.get_static(vm.jdk_class("java/lang/System")?, "lineSeparator");
        text.extend(vm.text_utf16(separator));
    }
    // Another thread may hold the lock, and be halfway through closing the stream.
    if needs_lock(vm, stream) {
        let text = vm.new_string_utf16(&text);
        return Err(PRINTING.tail_call(vm, "printLocked", &[stream, text]));
    }
    // The JDK's encoder keeps the first half of a surrogate pair until the next print.
    let encoder: Ref = vm.get(vm.get(stream, "charOut"), "se");
    if text.last().is_some_and(|unit| (0xd800..0xdc00).contains(unit))
        || vm.get(encoder, "haveLeftoverChar")
        || vm.class_of(vm.get(encoder, "cs")).name != "sun/nio/cs/UTF_8"
    {
        return Err(Trap::original());
    }
    let text: String = char::decode_utf16(text).map(|it| it.unwrap_or('?')).collect();
    vm.await_free_monitor(lock_of(vm, stream))?;
    vm.write_output(destination, text.as_bytes())
}

fn print_string(vm: &mut Vm, stream: Ref, string: Ref, ends_line: bool) -> Outcome<()> {
    destination(vm, stream)?;
    print(vm, stream, vm.text_utf16(string.non_null()?), ends_line)
}

fn print_chars(vm: &mut Vm, stream: Ref, chars: Ref, ends_line: bool) -> Outcome<()> {
    destination(vm, stream)?;
    vm.access_elements(chars, 0..vm.array_length(chars.non_null()?), Mode::Read)?;
    print(vm, stream, vm.elements(chars), ends_line)
}

fn write(vm: &mut Vm, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let destination = destination(vm, stream)?;
    let span = Span::in_bytes(vm, array, start, length).map_err(|_| Trap::original())?;
    let bytes = span.read(vm)?;
    if needs_lock(vm, stream) {
        let bytes = vm.new_byte_array(&bytes);
        return Err(PRINTING.tail_call(vm, "writeLocked", &[stream, bytes]));
    }
    vm.await_free_monitor(lock_of(vm, stream))?;
    vm.write_output(destination, &bytes)
}

fn flush(vm: &mut Vm, stream: Ref) -> Outcome<()> {
    destination(vm, stream)?;
    if needs_lock(vm, stream) {
        Err(Trap::original())
    } else {
        vm.await_free_monitor(lock_of(vm, stream))
    }
}

fn format(vm: &mut Vm, stream: Ref, format: Ref, values: Ref) -> Outcome<Ref> {
    destination(vm, stream)?;
    Err(PRINTING.tail_call(vm, "format", &[stream, format, values]))
}

fn format_in(vm: &mut Vm, stream: Ref, locale: Ref, format: Ref, values: Ref) -> Outcome<Ref> {
    destination(vm, stream)?;
    Err(PRINTING.tail_call(vm, "formatIn", &[stream, locale, format, values]))
}

fn needs_lock(vm: &mut Vm, stream: Ref) -> bool {
    // `getState` can show a thread that waits for the lock.
    let is_unseen = UNLOCKED.holds(vm) && UNOBSERVED_THREAD_STATES.holds(vm);
    vm.is_searching() && !vm.holds_lock(lock_of(vm, stream)) && !is_unseen
}

/// The object whose monitor makes a print atomic. On JDK 21 that is not the stream itself.
fn lock_of(vm: &Vm, stream: Ref) -> Ref {
    let has_own_lock = vm.class_of(stream).field_named("lock").is_some();
    let lock = if has_own_lock { vm.get(stream, "lock") } else { Ref::NULL };
    if lock.is_null() { stream } else { lock }
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/System").add("initPhase3", "()V", init_phase_3);
    // On JDK 21 streams have one of these. Its own monitor serves as well as its ReentrantLock.
    natives
        .class("jdk/internal/misc/InternalLock")
        .add("lock", "()V", Vm::enter_monitor)
        .add("unlock", "()V", Vm::exit_monitor)
        .add("isHeldByCurrentThread", "()Z", |vm: &mut Vm, lock: Ref| Ok(vm.holds_lock(lock)))
        .add("tryLock", "()Z", |_: &mut Vm| {
            Err::<bool, _>(Trap::unsupported("a test of a stream's lock"))
        });
    natives
        .class(PRINTING.0)
        .add("lockOf", ANY_DESCRIPTOR, |vm: &mut Vm, stream: Ref| Ok(lock_of(vm, stream)));

    let mut natives = natives.class("java/io/PrintStream");
    for (name, ends_line) in [("write", false), ("writeln", true)] {
        natives
            .add(name, "(Ljava/lang/String;)V", move |vm: &mut Vm, stream: Ref, string: Ref| {
                print_string(vm, stream, string, ends_line)
            })
            .add(name, "([C)V", move |vm: &mut Vm, stream: Ref, chars: Ref| {
                print_chars(vm, stream, chars, ends_line)
            });
    }
    natives
        .add("newLine", "()V", |vm: &mut Vm, stream: Ref| print(vm, stream, Vec::new(), true))
        .add("write", "([BII)V", write)
        .add("flush", "()V", flush)
        .add("format", FORMAT, format)
        .add("format", FORMAT_IN, format_in);
}
