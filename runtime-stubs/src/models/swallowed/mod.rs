//! Keeps track of the failures that tasks throw into futures, until somebody reads them.

mod jdk;
mod libraries;

use execution::{Check, Unread, checking, is_assertion, rules};
use vm::frame_flags::INTERRUPTED;
use vm::{ClassRef, Context, MethodRef, Native, Natives, Outcome, Ref, SECOND, Trap, Value, Vm};

use crate::jdk::threads::{await_rest, has_company};

const FUTURE_TASK: &str = "java/util/concurrent/FutureTask";
const FORK_JOIN_TASK: &str = "java/util/concurrent/ForkJoinTask";
const COMPLETABLE: &str = "java/util/concurrent/CompletableFuture";

/// The keys of the state's list of entries, and of a flag that a test's have been judged.
const UNREAD: &str = "unread failures";
const JUDGED: &str = "unread failures judged";

/// A task that fails in a loop must not make every state new. Of more failures from one place, the
/// first and the latest are kept.
const MAX_ALIKE: usize = 64;

/// `FutureTask.state` from its cancellation on.
const CANCELLED: i32 = 4;

#[derive(Clone, Copy)]
struct Entry {
    /// Null for a task that has been given up, and has not failed so far.
    throwable: Ref,
    /// The future, or null if it is sure to take the throwable.
    task: Ref,
    /// The task was interrupted, or `invokeAny` has given it up.
    is_unwanted: bool,
}

/// To be called as the program ends, once other threads have had their chance to go first.
pub fn judge_at_exit(cx: &mut Context) -> Outcome<()> {
    // A test's are judged when the threads that it leaves behind have come to rest.
    let is_early = rules(cx).has_test_ended(cx) && has_company(cx);
    if !is_tracking(cx) || is_early || cx.has_flag(JUDGED) || is_completing(cx) {
        return Ok(());
    }
    judge(cx)
}

/// To be called when a test has returned. A task may still be about to fail, or to be heard, so
/// this waits for the other threads. That takes states, and most tests can do without.
pub fn judge_after_test(cx: &mut Context) -> Outcome<()> {
    let is_waiting = cx.time_left().is_some();
    if !is_tracking(cx) || !is_waiting && !has_company(cx) {
        return Ok(());
    }
    let unread = unread(cx);
    let has_assertion = unread.iter().any(|it| !it.is_excused && is_assertion(cx, it.throwable));
    if !is_waiting && !has_assertion && !checking(cx).may_leave_unread(!unread.is_empty())? {
        return Ok(());
    }
    await_rest(cx, if has_assertion { 1 } else { SECOND })?;
    judge(cx)?;
    store(cx, &[]);
    cx.set_flag(JUDGED, true);
    Ok(())
}

/// For a thread that learns of an interrupt. What its task throws from now on may be the answer.
pub fn note_interrupt(cx: &mut Context) {
    if !is_tracking(cx) {
        return;
    }
    let stack = &mut cx.running.stack;
    if let Some(depth) = stack.frames.iter().rposition(|it| runs_task(it.body.method)) {
        stack.frames[depth].flags |= INTERRUPTED;
        stack.untouched = stack.untouched.min(depth);
    }
}

fn is_tracking(cx: &Context) -> bool {
    let rules = rules(cx);
    !rules.has_one_schedule() && rules.failures.include(Check::Unread)
}

fn runs_task(method: MethodRef) -> bool {
    match method.class.name {
        FUTURE_TASK => matches!(method.name, "run" | "runAndReset"),
        FORK_JOIN_TASK => method.name == "doExec",
        name => (name.starts_with(COMPLETABLE) || libraries::is_task(name)) && method.name == "run",
    }
}

/// Whether a daemon is on its way from a stage's failure to the stage that handles it. It can
/// always get there first, and that end is the one to judge.
fn is_completing(vm: &Vm) -> bool {
    let mut others = (0..vm.state.threads.len()).filter(|&it| it != vm.running.thread);
    !entries(vm).is_empty()
        && others.any(|thread| {
            let top = vm.state.threads[thread].stack.frames.last();
            top.is_some_and(|it| it.body.method.class.name.starts_with(COMPLETABLE))
                && vm.state.threads[thread].stack.places().all(|it| !waits(it.method))
        })
}

fn waits(method: MethodRef) -> bool {
    method.class.name == COMPLETABLE && matches!(method.name, "waitingGet" | "timedGet")
}

fn judge(cx: &mut Context) -> Outcome<()> {
    let unread = unread(cx);
    checking(cx).judge_unread(&unread)
}

fn unread(vm: &Vm) -> Vec<Unread> {
    let failures = entries(vm).into_iter().filter(|it| !it.throwable.is_null());
    let unread = failures.map(|Entry { throwable, task, is_unwanted }| {
        let is_too_late = !task.is_null() && is_done_otherwise(vm, task, throwable);
        let is_excused = is_too_late || is_unwanted && !is_assertion(vm, throwable);
        Unread { throwable, is_excused }
    });
    unread.collect()
}

/// Whether a cancellation or another outcome has got to the future before the throwable.
fn is_done_otherwise(vm: &Vm, future: Ref, throwable: Ref) -> bool {
    let holds_other = |name| failure_in(vm, vm.raw_get(future, name)) != throwable;
    match vm.class_of(future) {
        class if class.extends(FUTURE_TASK) => vm.raw_get::<i32>(future, "state") >= CANCELLED,
        class if class.extends(FORK_JOIN_TASK) => {
            vm.raw_get::<i32>(future, "status") < 0 && holds_other("aux")
        }
        class => {
            let name = libraries::outcome_field(class).unwrap_or("result");
            !vm.raw_get::<Ref>(future, name).is_null() && holds_other(name)
        }
    }
}

fn entries(vm: &Vm) -> Vec<Entry> {
    let list = vm.table_get(UNREAD);
    let words = if list.is_null() { Vec::new() } else { vm.raw_elements::<Ref>(list) };
    let entry = |it: &[Ref]| Entry { throwable: it[0], task: it[1], is_unwanted: !it[2].is_null() };
    words.chunks_exact(3).map(entry).collect()
}

fn store(vm: &mut Vm, entries: &[Entry]) {
    let flag = |is_set| if is_set { vm.state.base.table } else { Ref::NULL };
    let words = entries.iter().flat_map(|it| [it.throwable, it.task, flag(it.is_unwanted)]);
    let words: Vec<Ref> = words.collect();
    let list = if words.is_empty() { Ref::NULL } else { vm.new_array_from(&words) };
    vm.table_put(UNREAD, list);
}

fn add(vm: &mut Vm, entry: Entry) {
    let place_of = |throwable: Ref| {
        let backtrace = (!throwable.is_null()).then(|| vm.raw_get::<Ref>(throwable, "backtrace"));
        backtrace.filter(|it| !it.is_null()).map(|it| vm.raw_elements::<i32>(it))
    };
    let (mut entries, place) = (entries(vm), place_of(entry.throwable));
    let alike = (0..entries.len()).filter(|&it| place_of(entries[it].throwable) == place);
    let alike: Vec<usize> = alike.collect();
    if alike.len() >= MAX_ALIKE {
        entries.remove(alike[MAX_ALIKE / 2]);
    }
    entries.push(entry);
    store(vm, &entries);
}

/// The throwable that an object is, or that a future's wrappers hold. Null if there is none.
fn failure_in(vm: &Vm, object: Ref) -> Ref {
    let name_of = |it: Ref| vm.class_of(it).name.strip_prefix("java/util/concurrent/");
    let is_wrapper = |it| matches!(name_of(it), Some("CompletionException" | "ExecutionException"));
    if object.is_null() {
        return object;
    }
    match name_of(object) {
        Some("CompletableFuture$AltResult" | "ForkJoinTask$Aux") => {
            failure_in(vm, vm.raw_get(object, "ex"))
        }
        _ if vm.class_of(object).extends("java/lang/Throwable") => {
            vm.with_causes(object).find(|&it| !is_wrapper(it)).unwrap_or(object)
        }
        _ => libraries::failure_field(vm.class_of(object))
            .map_or(Ref::NULL, |name| failure_in(vm, vm.raw_get(object, name))),
    }
}

/// Whether a throwable is unchecked, and no mere sign of a cancellation.
fn is_failure(class: ClassRef) -> bool {
    (class.extends("java/lang/RuntimeException") || class.extends("java/lang/Error"))
        && !class.extends("java/util/concurrent/CancellationException")
}

fn was_interrupted(vm: &Vm, throwable: Ref) -> bool {
    const SIGNS: [&str; 3] = [
        "java/lang/InterruptedException",
        "java/io/InterruptedIOException",
        "java/nio/channels/ClosedByInterruptException",
    ];
    let is_sign = |it| SIGNS.iter().any(|sign| vm.class_of(it).extends(sign));
    vm.is_interrupted()
        || vm.running.stack.frames.iter().any(|frame| frame.flags & INTERRUPTED != 0)
        || vm.with_causes(throwable).any(is_sign)
}

/// Notes that a throwable is about to be stored in a future. `task` is as in an [`Entry`].
pub(super) fn note_stored(cx: &mut Context, task: Ref, stored: Ref) -> Outcome<()> {
    let throwable = failure_in(cx, stored);
    if throwable.is_null() || !is_tracking(cx) {
        return Ok(());
    }
    let (class, known) = (cx.class_of(throwable), entries(cx));
    if !is_failure(class)
        || rules(cx).failures.ignore(class)
        || known.iter().any(|it| it.throwable == throwable)
        || rules(cx).is_other_test_running(cx)
    {
        return Ok(());
    }
    let is_given_up = known.iter().any(|it| it.throwable.is_null() && it.task == task);
    let is_unwanted = is_given_up || was_interrupted(cx, throwable);
    if cx.has_flag(JUDGED) {
        let is_excused = !task.is_null() && is_done_otherwise(cx, task, throwable);
        return checking(cx).judge_late(Unread { throwable, is_excused });
    }
    if rules(cx).has_test_ended(cx) {
        checking(cx).may_leave_unread(true)?;
    }
    add(cx, Entry { throwable, task, is_unwanted });
    Ok(())
}

fn note_read(cx: &mut Context, outcome: Ref) {
    let throwable = failure_in(cx, outcome);
    let mut entries = if throwable.is_null() { Vec::new() } else { entries(cx) };
    if let Some(position) = entries.iter().position(|it| it.throwable == throwable) {
        entries.remove(position);
        store(cx, &entries);
    }
}

/// A program that hands an exception on means to. It never means an assertion to fail.
fn handed_over(cx: &mut Context, future: Ref, throwable: Ref) -> Outcome<()> {
    let failure = failure_in(cx, throwable);
    if failure.is_null() || !is_assertion(cx, failure) {
        return Ok(());
    }
    note_stored(cx, future, failure)
}

fn argument(arguments: &[u64], position: usize) -> Ref {
    Ref::from_register(arguments[position])
}

/// A native that runs `note`, and then the method's real code.
fn noting(note: impl Fn(&mut Context, &[u64]) -> Outcome<()> + Send + Sync + 'static) -> Native {
    Box::new(move |cx, arguments| note(cx, arguments).and(Err(Trap::original())))
}

/// For a method that begins by looking whether a future has failed, and acts on that.
fn looking(find: impl Fn(&Vm, &[u64]) -> Ref + Send + Sync + 'static) -> Native {
    noting(move |cx, arguments| {
        if is_tracking(cx) {
            // No other thread may complete the future between this look and the method's own.
            checking(cx).pause_if_committed()?;
            note_read(cx, find(cx, arguments));
        }
        Ok(())
    })
}

/// After the models, some of whose natives it guards.
pub fn register(natives: &mut Natives) {
    jdk::register(natives);
    libraries::register(natives);
}
