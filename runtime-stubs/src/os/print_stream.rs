//! `java.io.PrintStream`, for the standard output and error that the JDK starts with.
//!
//! Printing leaves no mark in the heap and, until the program locks one of the streams itself,
//! takes no lock. The JDK's code runs for every other stream, and for the rare cases.

use execution::{Stream, checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Mode, Natives, Outcome, Ref, Trap, Vm};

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
fn init_phase_3(cx: &mut Context) -> Outcome<()> {
    let system = cx.jdk_class("java/lang/System")?;
    let properties = cx.raw_get_static(system, "props");
    FIXED_SETTINGS.watch_lock(cx, properties);
    let streams: [Ref; 2] = ["out", "err"].map(|name| cx.raw_get_static(system, name));
    for stream in streams {
        let lock = lock_of(cx, stream);
        UNLOCKED.watch_lock(cx, lock);
    }
    let streams = cx.new_array_from(&streams);
    cx.table_put(KEY, streams);
    Err(Trap::original())
}

/// Whether what is printed to `System.out` and `System.err` can reach neither the program nor the
/// outcomes.
pub fn is_console_unseen(cx: &mut Context) -> bool {
    let system = cx.jdk_class("java/lang/System").expect("the boot has loaded it");
    let streams: [Ref; 2] = ["out", "err"].map(|name| cx.raw_get_static(system, name));
    let stays = !rules(cx).is_searching(cx) || FIXED_SETTINGS.holds(cx);
    stays && !rules(cx).keeps_output() && cx.raw_elements::<Ref>(cx.table_get(KEY)) == streams
}

/// Whether it is one of the streams that `System.out` and `System.err` were at first.
pub fn is_standard_stream(vm: &Vm, stream: Ref) -> bool {
    vm.raw_elements::<Ref>(vm.table_get(KEY)).contains(&stream)
}

/// Where a standard stream writes to, if it is open and holds nothing back. Any other stream runs
/// the JDK's code.
fn destination(vm: &Vm, stream: Ref) -> Outcome<Stream> {
    let destination = match vm.table_get(KEY) {
        Ref::NULL => return Err(Trap::original()),
        streams if vm.raw_element::<Ref>(streams, 0) == stream => Stream::Output,
        streams if vm.raw_element::<Ref>(streams, 1) == stream => Stream::Error,
        _ => return Err(Trap::original()),
    };
    // Only `write(int)` leaves bytes in the buffer.
    let buffer: Ref = vm.raw_get(stream, "out");
    let is_direct = !buffer.is_null() && vm.raw_get::<i32>(buffer, "count") == 0;
    if is_direct { Ok(destination) } else { Err(Trap::original()) }
}

fn print(cx: &mut Context, stream: Ref, mut text: Vec<u16>, ends_line: bool) -> Outcome<()> {
    let destination = destination(cx, stream)?;
    if ends_line {
        let system = cx.jdk_class("java/lang/System")?;
        let separator = cx.raw_get_static(system, "lineSeparator");
        text.extend(cx.text_utf16(separator));
    }
    // Another thread may hold the lock, and be halfway through closing the stream.
    if needs_lock(cx, stream) {
        let text = cx.new_string_utf16(&text);
        return Err(PRINTING.tail_call(cx, "printLocked", &[stream, text]));
    }
    // The JDK's encoder keeps the first half of a surrogate pair until the next print.
    let encoder: Ref = cx.raw_get(cx.raw_get(stream, "charOut"), "se");
    if text.last().is_some_and(|unit| (0xd800..0xdc00).contains(unit))
        || cx.raw_get(encoder, "haveLeftoverChar")
        || cx.class_of(cx.raw_get(encoder, "cs")).name != "sun/nio/cs/UTF_8"
    {
        return Err(Trap::original());
    }
    let text: String = char::decode_utf16(text).map(|it| it.unwrap_or('?')).collect();
    pass_lock(cx, stream)?;
    checking(cx).write_output(destination, text.as_bytes())
}

/// Stands for taking the stream's lock, and giving it back.
fn pass_lock(cx: &mut Context, stream: Ref) -> Outcome<()> {
    let lock = lock_of(cx, stream);
    cx.block_while_held(lock)?;
    checking(cx).ordered_if_reordering()?;
    cx.await_free_monitor(lock)
}

fn print_string(cx: &mut Context, stream: Ref, string: Ref, ends_line: bool) -> Outcome<()> {
    destination(cx, stream)?;
    print(cx, stream, cx.text_utf16(string.non_null()?), ends_line)
}

fn print_chars(cx: &mut Context, stream: Ref, chars: Ref, ends_line: bool) -> Outcome<()> {
    destination(cx, stream)?;
    cx.announce_elements(chars, 0..cx.array_length(chars.non_null()?), Mode::Read)?;
    print(cx, stream, cx.raw_elements(chars), ends_line)
}

fn write(cx: &mut Context, stream: Ref, array: Ref, start: i32, length: i32) -> Outcome<()> {
    let destination = destination(cx, stream)?;
    let span = Span::in_bytes(cx, array, start, length).map_err(|_| Trap::original())?;
    let bytes = span.read(cx)?;
    if needs_lock(cx, stream) {
        let bytes = cx.new_byte_array(&bytes);
        return Err(PRINTING.tail_call(cx, "writeLocked", &[stream, bytes]));
    }
    pass_lock(cx, stream)?;
    checking(cx).write_output(destination, &bytes)
}

fn flush(cx: &mut Context, stream: Ref) -> Outcome<()> {
    destination(cx, stream)?;
    if needs_lock(cx, stream) { Err(Trap::original()) } else { pass_lock(cx, stream) }
}

fn format(cx: &mut Context, stream: Ref, format: Ref, values: Ref) -> Outcome<Ref> {
    destination(cx, stream)?;
    Err(PRINTING.tail_call(cx, "format", &[stream, format, values]))
}

fn format_in(cx: &mut Context, stream: Ref, locale: Ref, format: Ref, values: Ref) -> Outcome<Ref> {
    destination(cx, stream)?;
    Err(PRINTING.tail_call(cx, "formatIn", &[stream, locale, format, values]))
}

fn needs_lock(cx: &mut Context, stream: Ref) -> bool {
    // `getState` can show a thread that waits for the lock.
    let is_unseen = UNLOCKED.holds(cx) && UNOBSERVED_THREAD_STATES.holds(cx);
    rules(cx).is_searching(cx) && !cx.holds_lock(lock_of(cx, stream)) && !is_unseen
}

/// The object whose monitor makes a print atomic. On JDK 21 that is not the stream itself.
fn lock_of(vm: &Vm, stream: Ref) -> Ref {
    let has_own_lock = vm.class_of(stream).field_named("lock").is_some();
    let lock = if has_own_lock { vm.raw_get(stream, "lock") } else { Ref::NULL };
    if lock.is_null() { stream } else { lock }
}

pub fn register(natives: &mut Natives) {
    natives.class("java/lang/System").add("initPhase3", "()V", init_phase_3);
    // On JDK 21 streams have one of these. Its own monitor serves as well as its ReentrantLock.
    natives
        .class("jdk/internal/misc/InternalLock")
        .add("lock", "()V", |cx: &mut Context, lock: Ref| cx.enter_monitor(lock))
        .add("unlock", "()V", |cx: &mut Context, lock: Ref| cx.exit_monitor(lock))
        .add("isHeldByCurrentThread", "()Z", |cx: &mut Context, lock: Ref| Ok(cx.holds_lock(lock)))
        .add("tryLock", "()Z", |_: &mut Context| {
            Err::<bool, _>(Trap::unsupported("a test of a stream's lock"))
        });
    natives
        .class(PRINTING.0)
        .add("lockOf", ANY_DESCRIPTOR, |cx: &mut Context, stream: Ref| Ok(lock_of(cx, stream)));

    let mut natives = natives.class("java/io/PrintStream");
    for (name, ends_line) in [("write", false), ("writeln", true)] {
        natives
            .add(
                name,
                "(Ljava/lang/String;)V",
                move |cx: &mut Context, stream: Ref, string: Ref| {
                    print_string(cx, stream, string, ends_line)
                },
            )
            .add(name, "([C)V", move |cx: &mut Context, stream: Ref, chars: Ref| {
                print_chars(cx, stream, chars, ends_line)
            });
    }
    natives
        .add("newLine", "()V", |cx: &mut Context, stream: Ref| print(cx, stream, Vec::new(), true))
        .add("write", "([BII)V", write)
        .add("flush", "()V", flush)
        .add("format", FORMAT, format)
        .add("format", FORMAT_IN, format_in);
}
