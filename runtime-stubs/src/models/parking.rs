//! What the models whose waits never park have in common.

use execution::{Awaited, checking};
use vm::{Blocker, Context, Event, FieldRef, Outcome, Ref, Vm, Wakeup};

use super::classes::{LOCK_SUPPORT, THREAD, THREAD_BEAN};
use super::program::UNOBSERVED_THREAD_STATES;
use super::{future_task, latch};
use crate::jdk::threads::has_company;
use crate::table::invalidation::Invalidation;
use crate::table::invalidation::Invalidation::{CallIf, Observer};
use crate::table::methods::{Methods, of};
use crate::table::roles::{EXECUTOR_CLOSE, is_working_for};

pub const READING_BLOCKERS: Invalidation = Observer(of(LOCK_SUPPORT, "getBlocker"));

// These show the frames of a real wait, or its blocker.
pub const DUMPING_STACKS: Invalidation = if_in_company(of(THREAD, "dumpThreads"));
pub const TAKING_A_STACK: Invalidation = if_in_company(of(THREAD, "getStackTrace0").since(21));
pub const DESCRIBING_THREADS: Invalidation =
    if_in_company(of(THREAD_BEAN, "getThreadInfo1 dumpThreads0"));

pub const fn if_in_company(methods: Methods) -> Invalidation {
    CallIf(methods, |cx, _| has_company(cx), "another thread is alive")
}

/// The field that [`await_lasting`] waits for, if it is used for such an object.
pub fn awaited_field(vm: &Vm, object: Ref) -> Option<FieldRef> {
    let mut classes = vm.class_of(object).lineage();
    let class = classes.find(|it| [latch::SYNC, future_task::TASK].contains(&it.name))?;
    class.field_named("state")
}

/// Waits for something that, once true, stays true. Returns false on a timeout.
///
/// The real code looks at the object and at the interrupt flag in turn, so each model that
/// waits here is invalidated by a waiter that has been interrupted.
pub fn await_lasting(
    cx: &mut Context,
    object: Ref,
    is_reached: bool,
    timeout: Option<u64>,
) -> Outcome<bool> {
    if is_reached || timeout == Some(0) {
        // `getState` can tell whether the thread has had to wait, and when it has stopped.
        let is_seen = !UNOBSERVED_THREAD_STATES.holds(cx);
        let is_ordered =
            !is_reached || is_seen || cx.time_left().is_some() || checking(cx).may_be_interrupted();
        let field = awaited_field(cx, object).expect("only latches and futures wait here");
        checking(cx).ordered_for(is_ordered, Awaited::Field(object, field))?;
        cx.emit(Event::Synchronize);
        // Had this thread come first, it might have timed out.
        if timeout.is_some() {
            checking(cx).announce_awaited(Awaited::Field(object, field));
        }
        if is_seen {
            checking(cx).announce_late_read();
        }
        checking(cx).receive_all_of(object);
        cx.stop_timer();
        return Ok(is_reached);
    }
    let blocker = Blocker::Synchronizer { object, is_interruptible: true, wakes_spuriously: false };
    let timeout = timeout.filter(|_| !is_working_for(cx, EXECUTOR_CLOSE));
    Ok(cx.await_wakeup(blocker, timeout)? != Wakeup::TimedOut)
}
