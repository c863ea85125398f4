//! Waits that libraries make of polls and short sleeps.
//!
//! If each sleep could overtake the other threads, a wait of a second or less could give up merely
//! because those were never scheduled. A poll that fails changes nothing, so it is enough that the
//! one which succeeds can come at any moment.

use execution::{Premise, checking, rules};
use vm::{ANY_DESCRIPTOR, Blocker, Context, Natives, Operation, Outcome, Ref, Trap, Vm};

/// Its key is in the table once a mock has been called, until a verification begins to sleep.
const CALLED: &str = "a mock has been called";

/// Wakes the verifications that sleep.
pub(super) fn note_call(cx: &mut Context, witness: Ref) {
    if rules(cx).is_searching(cx) && cx.table_get(CALLED).is_null() {
        let class = cx.class_of(witness);
        let marker = cx.mirror(class);
        cx.table_put(CALLED, marker);
    }
}

/// The sleep of Mockito's `verify` with `timeout`. It is a timed wait for the next call of a mock.
fn await_call(cx: &mut Context, verification: Ref, millis: i64) -> Outcome<()> {
    checking(cx).note(Premise::Polls);
    let has_begun = cx.time_left().is_some();
    if !has_begun && (!rules(cx).is_searching(cx) || millis <= 0) {
        return Err(Trap::original());
    }
    if cx.is_interrupted() || has_begun && !cx.table_get(CALLED).is_null() {
        cx.synchronize(Operation::Visible)?;
        cx.stop_timer();
        return if cx.is_interrupted() { Err(Trap::original()) } else { Ok(()) };
    }
    if !has_begun {
        cx.synchronize(Operation::Visible)?;
        cx.table_put(CALLED, Ref::NULL);
    }
    let blocker = Blocker::Synchronizer {
        object: verification,
        is_interruptible: true,
        wakes_spuriously: false,
    };
    cx.await_wakeup(blocker, Some((millis as u64).saturating_mul(1_000_000))).map(drop)
}

/// Under it is how far sleeps had overtaken when the running thread began to await, unless zero.
fn overtaken_key(vm: &Vm) -> String {
    format!("awaitility {}", vm.raw_get::<i64>(vm.current_thread(), "tid"))
}

fn begin_awaiting(cx: &mut Context) -> Outcome<()> {
    checking(cx).note(Premise::Polls);
    let overtaken = cx.state.clock.overtaken as i64;
    let noted = if overtaken == 0 { Ref::NULL } else { cx.new_array_from(&[overtaken]) };
    let key = overtaken_key(cx);
    cx.table_put(&key, noted);
    Err(Trap::original())
}

/// Awaitility's sleep. Once one has overtaken, those that follow in the same wait are timeouts.
fn sleep_between_polls(cx: &mut Context, duration: i64, unit: Ref) -> Outcome<()> {
    let noted = cx.table_get(&overtaken_key(cx));
    let before = if noted.is_null() { 0 } else { cx.raw_element::<i64>(noted, 0) as u64 };
    if duration <= 0 || cx.state.clock.overtaken == before {
        return Err(Trap::original());
    }
    let nanos = duration.saturating_mul(cx.raw_get(unit.non_null()?, "scale"));
    cx.await_wakeup(Blocker::Sleep, Some(nanos as u64)).map(drop)
}

pub fn register(natives: &mut Natives) {
    natives
        .class("org/mockito/internal/verification/VerificationOverTimeImpl")
        .add("sleep", "(J)V", await_call);
    natives.class("org/awaitility/core/ConditionAwaiter").add(
        "await",
        ANY_DESCRIPTOR,
        begin_awaiting,
    );
    natives.class("org/awaitility/core/Uninterruptibles").add(
        "sleepUninterruptibly",
        "(JLjava/util/concurrent/TimeUnit;)V",
        sleep_between_polls,
    );
}
