//! `java.lang.ref.Cleaner`. Its thread counts as alive at once, but is not scheduled until some
//! cleaner has work.

use execution::{Premise, checking};
use vm::{ANY_DESCRIPTOR, Context, Natives, Outcome, Ref, Trap, Vm};

use super::HANDLER;
use crate::jdk::callers::Caller;

/// The key of the threads that have yet to be scheduled.
const DORMANT: &str = "dormant cleaners";

/// Starts the thread of a cleaner. That of the JDK's own never runs.
pub fn start_dormant(cx: &mut Context, thread: Ref) -> Outcome<()> {
    cx.start_thread(thread, false)?;
    if Caller::nearest(cx).is_program() {
        let threads = [dormant(cx), vec![thread]].concat();
        set_dormant(cx, &threads);
    }
    Ok(())
}

/// Whether the reference stands for one of the JDK's own cleaning actions. Those give back memory
/// and descriptors, of which the program never runs out.
pub(super) fn is_housekeeping(vm: &Vm, reference: Ref) -> bool {
    let class = vm.class_of(reference);
    if class.name == "jdk/internal/ref/CleanerImpl$PhantomCleanableRef" {
        vm.class_of(vm.raw_get(reference, "action")).is_system
    } else {
        class.extends("jdk/internal/ref/PhantomCleanable")
    }
}

/// Says whether there was a dormant thread.
fn schedule_next(cx: &mut Context) -> Outcome<bool> {
    checking(cx).see_whole_state()?;
    let threads = dormant(cx);
    let Some((&first, rest)) = threads.split_first() else { return Ok(false) };
    cx.start_thread(first, true)?;
    set_dormant(cx, rest);
    Ok(true)
}

fn dormant(vm: &Vm) -> Vec<Ref> {
    match vm.table_get(DORMANT) {
        Ref::NULL => Vec::new(),
        threads => vm.raw_elements(threads),
    }
}

fn set_dormant(vm: &mut Vm, threads: &[Ref]) {
    let threads = if threads.is_empty() { Ref::NULL } else { vm.new_array_from(threads) };
    vm.table_put(DORMANT, threads);
}

/// The JDK's own loop wakes once a minute, which would keep the clock going for ever.
fn run(cx: &mut Context, cleaner: Ref) -> Outcome<()> {
    Err(HANDLER.tail_call(cx, "clean", &[cleaner, cx.raw_get(cleaner, "queue")]))
}

fn register_action(cx: &mut Context) -> Outcome<Ref> {
    if Caller::direct(cx, 0).is_program() {
        checking(cx).note(Premise::WeakReferences);
    }
    Err(Trap::original())
}

pub(super) fn register(natives: &mut Natives) {
    natives.class(HANDLER.0).add("scheduleNextCleaner", "()Z", schedule_next);
    natives.class("jdk/internal/ref/CleanerImpl").add("run", "()V", run);
    natives.class("java/lang/ref/Cleaner").add("register", ANY_DESCRIPTOR, register_action);
}
