//! `java.lang.Thread`.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Role, Trap, Value, Vm};

use super::atomically;
use crate::models::program::UNOBSERVED_THREAD_ENDS;
use crate::table::methods::{Methods, all_of};
use crate::table::roles::{CLEANER, is_called_within};

pub const ROLES: &[(Role, Methods)] = &[(CLEANER, all_of("jdk/internal/ref/CleanerImpl"))];

/// These serve a garbage collector that never clears a reference, so they have nothing to do.
const IDLE_THREADS: [&str; 2] =
    ["java/lang/ref/Reference$ReferenceHandler", "java/lang/ref/Finalizer$FinalizerThread"];

/// `threadStatus` of a thread that has ended.
const TERMINATED: i32 = 2;

fn start(vm: &mut Vm, thread: Ref) -> Outcome<()> {
    let is_cleaner = is_called_within(vm, 4, CLEANER);
    vm.start_thread(thread, !is_cleaner && !IDLE_THREADS.contains(&vm.class_of(thread).name))
}

/// Inside an atomic region, a counted spin runs to its end, and an endless one is seen to loop.
fn spin(vm: &mut Vm) -> Outcome<()> {
    if !vm.is_in_step() {
        vm.give_way();
    }
    Ok(())
}

fn join(vm: &mut Vm, thread: Ref, millis: i64) -> Outcome<()> {
    if millis == 0 && UNOBSERVED_THREAD_ENDS.holds(vm) {
        return vm.join(thread);
    }
    Err(Trap::original())
}

fn is_alive(vm: &mut Vm, thread: Ref) -> Outcome<bool> {
    vm.see_life_of(thread)?;
    Ok(vm.is_thread_alive(thread))
}

fn is_terminated(vm: &mut Vm, thread: Ref) -> Outcome<bool> {
    vm.see_life_of(thread)?;
    Ok(vm.thread_status(thread) == TERMINATED)
}

/// For methods that read what `Thread.exit` clears.
fn after_observing_life(vm: &mut Vm, thread: Ref) -> Outcome<Ref> {
    vm.look_at_threads(Some(thread));
    Err(Trap::original())
}

fn state(vm: &mut Vm, thread: Ref) -> Outcome<Ref> {
    let convert =
        vm.jdk_method("jdk/internal/misc/VM", "toThreadState", "(I)Ljava/lang/Thread$State;")?;
    vm.see_life_of(thread)?;
    vm.assume_order();
    Err(Trap::tail_call(convert, &[vm.thread_status(thread).to_register()]))
}

fn all_threads(vm: &mut Vm) -> Outcome<Ref> {
    vm.visible_step()?;
    vm.look_at_threads(None);
    let class = vm.jdk_class("java/lang/Thread")?;
    Ok(vm.new_reference_array(class, &vm.live_threads()))
}

/// Where another thread is depends on every one of its instructions, which no search tells apart.
fn other_stack(_: &mut Vm) -> Outcome<Ref> {
    Err(Trap::unsupported("a look at another thread's stack"))
}

/// The bindings of the innermost `runWith`, which a thread needs after a stack overflow.
fn find_scoped_value_bindings(vm: &mut Vm) -> Outcome<Ref> {
    Ok(vm.get(vm.current_thread(), "scopedValueBindings"))
}

/// HotSpot keeps this counter outside the heap, where it would be no part of the state.
fn next_id(vm: &mut Vm) -> Outcome<i64> {
    let class = vm.jdk_class("java/lang/Thread$ThreadIdentifiers")?;
    let mirror = vm.mirror(class);
    vm.visible_step_on(mirror)?;
    let counter = match vm.table_get("thread ids") {
        Ref::NULL => {
            // The ids below are the main thread's, and those that HotSpot reserves.
            let first = vm.new_array_from(&[if vm.jdk_release() >= 25 { 4_i64 } else { 2 }]);
            vm.table_put("thread ids", first);
            first
        }
        counter => counter,
    };
    let id = vm.element::<i64>(counter, 0);
    vm.set_element(counter, 0, id + 1);
    Ok(id)
}

pub fn register(natives: &mut Natives) {
    let current = |vm: &mut Vm| Ok(vm.current_thread());
    let give_way = |vm: &mut Vm| {
        vm.give_way();
        Ok(())
    };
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
        .add("dumpThreads", ANY_DESCRIPTOR, other_stack)
        .add("getStackTrace0", ANY_DESCRIPTOR, other_stack)
        .add("holdsLock", "(Ljava/lang/Object;)Z", |vm: &mut Vm, object: Ref| {
            Ok(vm.holds_lock(object.non_null()?))
        })
        .add("yield", "()V", give_way)
        .add("onSpinWait", "()V", spin)
        .add("scopedValueCache", ANY_DESCRIPTOR, |vm: &mut Vm| Ok(vm.scoped_value_cache()))
        .add("setScopedValueCache", ANY_DESCRIPTOR, |vm: &mut Vm, cache: Ref| {
            vm.set_scoped_value_cache(cache);
            Ok(())
        })
        .add("findScopedValueBindings", ANY_DESCRIPTOR, find_scoped_value_bindings)
        .ignore("ensureMaterializedForStackWalk", ANY_DESCRIPTOR)
        .ignore("getNextThreadIdOffset", "()J")
        .ignore("setPriority0", "(I)V")
        .ignore("setNativeName", ANY_DESCRIPTOR)
        // A waiting thread looks at the Java flag itself.
        .ignore("interrupt0", "()V")
        .ignore("clearInterruptEvent", "()V");
    natives.class("java/lang/Thread$ThreadIdentifiers").add("next", "()J", next_id);
    // Without continuations, the JDK makes a virtual thread an ordinary one.
    natives.class("jdk/internal/vm/ContinuationSupport").ignore("isSupported0", "()Z");
}
