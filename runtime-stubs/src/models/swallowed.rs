//! Keeps track of assertion errors that tasks throw into futures, to warn of those never read.

use execution::{checking, rules};
use vm::{ANY_DESCRIPTOR, Context, Native, Natives, Outcome, Ref, Trap, Value, Vm};

use crate::table::receiver;

/// The state's list of those that nobody has read yet.
const UNREAD: &str = "unread failures";

/// A task that fails in a loop must not make every state new.
const MAX_UNREAD: usize = 4;

/// Warns of each unread failure. To be called as the program ends.
pub fn warn(cx: &mut Context) {
    for failure in unread(cx) {
        checking(cx).warn_of_swallowed(failure);
    }
}

fn unread(vm: &Vm) -> Vec<Ref> {
    let list = vm.table_get(UNREAD);
    if list.is_null() { Vec::new() } else { vm.raw_elements(list) }
}

fn store(vm: &mut Vm, failures: &[Ref]) {
    let list = if failures.is_empty() { Ref::NULL } else { vm.new_array_from(failures) };
    vm.table_put(UNREAD, list);
}

/// The assertion error that a throwable or a `CompletableFuture`'s result is, or wraps.
fn assertion_in(vm: &Vm, object: Ref) -> Option<Ref> {
    let class = (!object.is_null()).then(|| vm.class_of(object))?;
    match class.name.strip_prefix("java/util/concurrent/") {
        Some("CompletableFuture$AltResult" | "ForkJoinTask$Aux") => {
            assertion_in(vm, vm.raw_get(object, "ex"))
        }
        Some("CompletionException") => Some(vm.raw_get::<Ref>(object, "cause"))
            .filter(|&it| it != object)
            .and_then(|it| assertion_in(vm, it)),
        _ => class.extends("java/lang/AssertionError").then_some(object),
    }
}

/// Notes that a throwable is about to be stored in a future.
pub(super) fn note_stored(cx: &mut Context, throwable: Ref) {
    let Some(failure) = assertion_in(cx, throwable).filter(|_| !rules(cx).is_plain_run()) else {
        return;
    };
    let mut failures = unread(cx);
    if !failures.contains(&failure) && failures.len() < MAX_UNREAD {
        failures.push(failure);
        store(cx, &failures);
    }
}

fn note_read(cx: &mut Context, outcome: Ref) {
    let Some(failure) = assertion_in(cx, outcome) else { return };
    let mut failures = unread(cx);
    if failures.contains(&failure) {
        failures.retain(|&other| other != failure);
        store(cx, &failures);
    }
}

/// A native that hands what `find` finds to `note`, then runs the method's real code.
fn noting(
    note: fn(&mut Context, Ref),
    find: impl Fn(&Vm, &[u64]) -> Ref + Send + Sync + 'static,
) -> Native {
    Box::new(move |cx, arguments| -> Outcome<u64> {
        note(cx, find(cx, arguments));
        Err(Trap::original())
    })
}

/// What `encodeThrowable` stores, unless it only passes on the failure of an earlier stage.
fn new_failure(vm: &Vm, arguments: &[u64]) -> Ref {
    let throwable = Ref::from_register(arguments[0]);
    let earlier = arguments.get(1).and_then(|&it| assertion_in(vm, Ref::from_register(it)));
    if earlier == assertion_in(vm, throwable) { Ref::NULL } else { throwable }
}

fn argument(position: usize) -> impl Fn(&Vm, &[u64]) -> Ref {
    move |_, arguments| Ref::from_register(arguments[position])
}

fn field(name: &'static str) -> impl Fn(&Vm, &[u64]) -> Ref {
    move |cx, arguments| cx.raw_get(receiver(arguments), name)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("java/util/concurrent/FutureTask")
        .add_raw("report", ANY_DESCRIPTOR, noting(note_read, field("outcome")))
        .add_raw("exceptionNow", ANY_DESCRIPTOR, noting(note_read, field("outcome")));
    natives
        .class("java/util/concurrent/ForkJoinTask")
        .add_raw("trySetThrown", ANY_DESCRIPTOR, noting(note_stored, argument(1)))
        .add_raw("getThrowableException", ANY_DESCRIPTOR, noting(note_read, field("aux")))
        .add_raw("getException", ANY_DESCRIPTOR, noting(note_read, field("aux")));
    let mut completable = natives.class("java/util/concurrent/CompletableFuture");
    completable
        .add_raw("encodeThrowable", ANY_DESCRIPTOR, noting(note_stored, new_failure))
        .add_raw("reportGet", ANY_DESCRIPTOR, noting(note_read, argument(0)))
        .add_raw("reportJoin", ANY_DESCRIPTOR, noting(note_read, argument(0)))
        .add_raw("exceptionNow", ANY_DESCRIPTOR, noting(note_read, field("result")));
    for handler in ["uniHandle", "uniExceptionally", "uniWhenComplete"] {
        completable.add_raw(handler, ANY_DESCRIPTOR, noting(note_read, argument(1)));
    }
}
