//! `java.lang.Thread`.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Event, Natives, Operation, Outcome, Ref, Role, Trap, Value, Vm};

use super::{atomically, totals};
use crate::jdk::chance::processors::is_virtual;
use crate::jdk::collector::cleaners;
use crate::models::permits;
use crate::models::program::{UNOBSERVED_THREAD_ENDS, UNOBSERVED_THREAD_STATES};
use crate::models::swallowed;
use crate::table::methods::{Methods, of};
use crate::table::roles::{CLEANER, is_called_within};

pub const ROLES: &[(Role, Methods)] = &[(CLEANER, of("jdk/internal/ref/CleanerImpl", "start"))];

/// Whoever collects garbage sees to references and finalizers too, so these have nothing to do.
const IDLE_THREADS: [&str; 2] =
    ["java/lang/ref/Reference$ReferenceHandler", "java/lang/ref/Finalizer$FinalizerThread"];

/// `threadStatus` of a thread that has ended.
const TERMINATED: i32 = 2;

fn start(cx: &mut Context, thread: Ref) -> Outcome<()> {
    if is_called_within(cx, 4, CLEANER) {
        return cleaners::start_dormant(cx, thread);
    }
    if is_virtual(cx, thread) {
        checking(cx).note(Premise::VirtualThreads);
    }
    cx.start_thread(thread, !IDLE_THREADS.contains(&cx.class_of(thread).name))?;
    totals::count_start(cx, thread);
    // The starter still holds the thread's monitor, so a thread that ends at once is `BLOCKED`.
    if !UNOBSERVED_THREAD_STATES.holds(cx) {
        cx.end_region();
    }
    Ok(())
}

/// Inside an atomic region, a counted spin runs to its end, and an endless one is seen to loop.
fn spin(cx: &mut Context) -> Outcome<()> {
    if cx.is_in_region() { Ok(()) } else { cx.give_way() }
}

fn join(cx: &mut Context, thread: Ref, millis: i64) -> Outcome<()> {
    if millis == 0 && UNOBSERVED_THREAD_ENDS.holds(cx) {
        return checking(cx).join(thread);
    }
    Err(Trap::original())
}

fn is_alive(cx: &mut Context, thread: Ref) -> Outcome<bool> {
    checking(cx).see_life_of(thread)?;
    Ok(cx.is_thread_alive(thread))
}

fn is_terminated(cx: &mut Context, thread: Ref) -> Outcome<bool> {
    checking(cx).see_life_of(thread)?;
    Ok(cx.thread_status(thread) == TERMINATED)
}

/// For methods that read what `Thread.exit` clears.
fn after_observing_life(cx: &mut Context, thread: Ref) -> Outcome<Ref> {
    checking(cx).announce_thread_read(Some(thread));
    Err(Trap::original())
}

fn state(cx: &mut Context, thread: Ref) -> Outcome<Ref> {
    let convert =
        cx.jdk_method("jdk/internal/misc/VM", "toThreadState", "(I)Ljava/lang/Thread$State;")?;
    checking(cx).see_life_of(thread)?;
    cx.emit(Event::Synchronize);
    Err(Trap::tail_call(convert, &[cx.thread_status(thread).to_register()]))
}

pub(super) fn all_threads(cx: &mut Context) -> Outcome<Ref> {
    cx.synchronize(Operation::Visible)?;
    checking(cx).announce_thread_read(None);
    checking(cx).receive_ends();
    let class = cx.jdk_class("java/lang/Thread")?;
    let threads = platform_threads(cx);
    Ok(cx.new_reference_array(class, &threads))
}

/// The living threads that HotSpot would list.
pub(super) fn platform_threads(vm: &Vm) -> Vec<Ref> {
    vm.live_threads().into_iter().filter(|&it| !is_virtual(vm, it)).collect()
}

/// The bindings of the innermost `runWith`, which a thread needs after a stack overflow.
fn find_scoped_value_bindings(cx: &mut Context) -> Outcome<Ref> {
    Ok(cx.raw_get(cx.current_thread(), "scopedValueBindings"))
}

/// HotSpot keeps this counter outside the heap, where it would be no part of the state.
fn next_id(cx: &mut Context) -> Outcome<i64> {
    let class = cx.jdk_class("java/lang/Thread$ThreadIdentifiers")?;
    let mirror = cx.mirror(class);
    cx.synchronize(Operation::VisibleOn(mirror))?;
    let counter = match cx.table_get("thread ids") {
        Ref::NULL => {
            // The ids below are the main thread's, and those that HotSpot reserves.
            let id = if cx.jdk_release() >= 25 { 4_i64 } else { 2 };
            let first = cx.new_array_from(&[id]);
            cx.table_put("thread ids", first);
            first
        }
        counter => counter,
    };
    let id = cx.raw_element::<i64>(counter, 0);
    cx.raw_set_element(counter, 0, id + 1);
    Ok(id)
}

pub fn register(natives: &mut Natives) {
    let current = |cx: &mut Context| Ok(cx.current_thread());
    let give_way = |cx: &mut Context| cx.give_way();
    natives
        .class("java/lang/Thread")
        .ignore("registerNatives", "()V")
        .add("currentThread", "()Ljava/lang/Thread;", current)
        .add("currentCarrierThread", "()Ljava/lang/Thread;", current)
        .add("<init>", ANY_DESCRIPTOR, atomically)
        .add("start", ANY_DESCRIPTOR, atomically)
        .add("interrupt", "()V", atomically)
        .add("start0", "()V", start)
        .add("join", "(J)V", join)
        .add("isAlive", "()Z", is_alive)
        .add("isTerminated", "()Z", is_terminated)
        .add("getState", ANY_DESCRIPTOR, state)
        .add("threadState", ANY_DESCRIPTOR, state)
        .add("getThreadGroup", ANY_DESCRIPTOR, after_observing_life)
        .add("getUncaughtExceptionHandler", ANY_DESCRIPTOR, after_observing_life)
        .add("getThreads", ANY_DESCRIPTOR, all_threads)
        .add("holdsLock", "(Ljava/lang/Object;)Z", |cx: &mut Context, object: Ref| {
            Ok(cx.holds_lock(object.non_null()?))
        })
        .add("yield", "()V", give_way)
        .add("onSpinWait", "()V", spin)
        .add("scopedValueCache", ANY_DESCRIPTOR, |cx: &mut Context| Ok(cx.scoped_value_cache()))
        .add("setScopedValueCache", ANY_DESCRIPTOR, |cx: &mut Context, cache: Ref| {
            cx.set_scoped_value_cache(cache);
            Ok(())
        })
        .add("findScopedValueBindings", ANY_DESCRIPTOR, find_scoped_value_bindings)
        .ignore("ensureMaterializedForStackWalk", ANY_DESCRIPTOR)
        .ignore("getNextThreadIdOffset", "()J")
        .ignore("setPriority0", "(I)V")
        .ignore("setNativeName", ANY_DESCRIPTOR)
        .add("interrupt0", "()V", permits::unpark_interrupted)
        .add("clearInterruptEvent", "()V", |cx: &mut Context| {
            swallowed::note_interrupt(cx);
            Ok(())
        });
    natives.class("java/lang/Thread$ThreadIdentifiers").add("next", "()J", next_id);
    // Without continuations, the JDK makes a virtual thread an ordinary one.
    natives.class("jdk/internal/vm/ContinuationSupport").ignore("isSupported0", "()Z");
}
