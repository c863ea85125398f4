//! `CountDownLatch`. It has no queue: a thread cannot move until the count is zero.

use vm::{Context, Order, Outcome, Ref, Trap, TypedNative, Value, Variable, Vm};

use super::classes::SYNCHRONIZER;
use super::parking::{
    DESCRIBING_THREADS, DUMPING_STACKS, READING_BLOCKERS, TAKING_A_STACK, await_lasting,
};
use super::permits::{PARKING, PARKING_UNSAFELY};
use crate::table::atomicity::Rule::Custom;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::waits::parked_on;
use crate::table::{Model, UnderTest, receiver};

const LATCH: &str = "java/util/concurrent/CountDownLatch";
pub(super) const SYNC: &str = "java/util/concurrent/CountDownLatch$Sync";
const WAITS: &str = "without a queue, for a latch";

pub static MODEL: Model = Model::new(
    "count-down-latch",
    "Nobody can tell that a thread which waits for a `CountDownLatch` has not parked.",
)
.rules(&[
    Custom(of(LATCH, "countDown()V"), || count_down.erase(), "as one write"),
    Custom(of(SYNCHRONIZER, "acquireSharedInterruptibly"), || await_for_ever.erase(), WAITS),
    Custom(of(SYNCHRONIZER, "tryAcquireSharedNanos"), || await_in_time.erase(), WAITS),
])
.invalidated_by(&[
    CallIf(
        of(SYNCHRONIZER, "acquireSharedInterruptibly tryAcquireSharedNanos"),
        |cx, arguments| is_latch(cx, receiver(arguments)) && cx.is_interrupted(),
        "a latch's waiter is interrupted",
    ),
    READING_BLOCKERS,
    DUMPING_STACKS,
    TAKING_A_STACK,
    DESCRIBING_THREADS,
    PARKING,
    PARKING_UNSAFELY,
])
.waits(&[parked_on("CountDownLatch$", "CountDownLatch", "waits for {} to reach zero")])
.with_own_waiters()
.under_test(UnderTest::DroppedFor(LATCH));

fn is_latch(vm: &Vm, sync: Ref) -> bool {
    vm.class_of(sync).name == SYNC
}

fn await_for_ever(cx: &mut Context, sync: Ref) -> Outcome<bool> {
    await_zero(cx, sync, None)
}

fn await_in_time(cx: &mut Context, sync: Ref, _amount: i64, nanos: i64) -> Outcome<bool> {
    await_zero(cx, sync, Some(nanos.max(0) as u64))
}

fn await_zero(cx: &mut Context, sync: Ref, timeout: Option<u64>) -> Outcome<bool> {
    if !is_latch(cx, sync) || !MODEL.holds(cx) {
        return Err(Trap::original());
    }
    let is_open = cx.raw_get::<i32>(sync, "state") == 0;
    await_lasting(cx, sync, is_open, timeout)
}

fn count_down(cx: &mut Context, latch: Ref) -> Outcome<()> {
    let sync = cx.raw_get(latch, "sync");
    let state = cx.class_of(sync).field_named("state").filter(|_| MODEL.holds(cx));
    let state = Variable::field(sync, state.ok_or_else(Trap::original)?);
    let lower = |count| Some((i32::from_register(count) - 1).max(0).to_register());
    cx.update(state, Order::Volatile, lower).map(drop)
}
