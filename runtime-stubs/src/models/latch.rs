//! `CountDownLatch`. It has no queue: a thread cannot move until the count is zero.

use jvm::{Mode, Outcome, Ref, Trap, TypedNative, Vm};

use super::classes::SYNCHRONIZER;
use super::parking::{READING_BLOCKERS, UNPARKING, await_lasting};
use crate::table::atomicity::Rule::Custom;
use crate::table::invalidation::Invalidation::CallIf;
use crate::table::methods::of;
use crate::table::waits::parked_on;
use crate::table::{Model, UnderTest, receiver};

const LATCH: &str = "java/util/concurrent/CountDownLatch";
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
        |vm, arguments| is_latch(vm, receiver(arguments)) && vm.is_interrupted(),
        "a latch's waiter is interrupted",
    ),
    READING_BLOCKERS,
    UNPARKING,
])
.waits(&[parked_on("CountDownLatch$", "CountDownLatch", "waits for {} to reach zero")])
.under_test(UnderTest::DroppedFor(LATCH));

fn is_latch(vm: &Vm, sync: Ref) -> bool {
    vm.class_of(sync).name == "java/util/concurrent/CountDownLatch$Sync"
}

fn await_for_ever(vm: &mut Vm, sync: Ref) -> Outcome<bool> {
    await_zero(vm, sync, None)
}

fn await_in_time(vm: &mut Vm, sync: Ref, _amount: i64, nanos: i64) -> Outcome<bool> {
    await_zero(vm, sync, Some(nanos.max(0) as u64))
}

fn await_zero(vm: &mut Vm, sync: Ref, timeout: Option<u64>) -> Outcome<bool> {
    if !is_latch(vm, sync) || !MODEL.holds(vm) {
        return Err(Trap::original());
    }
    let is_open = vm.get::<i32>(sync, "state") == 0;
    await_lasting(vm, sync, is_open, timeout)
}

fn count_down(vm: &mut Vm, latch: Ref) -> Outcome<()> {
    let sync = vm.get(latch, "sync");
    let state = vm.class_of(sync).field_named("state").filter(|_| MODEL.holds(vm));
    vm.access_field(sync, state.ok_or_else(Trap::original)?, Mode::Write)?;
    vm.set(sync, "state", (vm.get::<i32>(sync, "state") - 1).max(0));
    Ok(())
}
