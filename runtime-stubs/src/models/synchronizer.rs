//! The program's own subclasses of `AbstractQueuedSynchronizer`. Their `tryAcquire` and
//! `tryRelease` are interleaved like any code of the program's; the queueing between is atomic.

use vm::Context;

use super::classes::{LONG_SYNCHRONIZER, SYNCHRONIZER};
use crate::table::atomicity::Rule::{AfterSwitch, AtomicIf};
use crate::table::invalidation::Invalidation::{Hazard, Observer};
use crate::table::methods::of;
use crate::table::{Model, UnderTest, receiver};

const OPERATIONS: &str = "acquire release releaseShared hasQueuedPredecessors";
const OBSERVERS: &str = "getExclusiveQueuedThreads getQueueLength getQueuedThreads getSharedQueuedThreads \
     hasQueuedThreads isQueued";
/// They see a queue that has been made for a thread which is not in it yet.
const SEE_EMPTY_QUEUE: &str = "hasContended toString";
const IS_OWN: &str = "the subclass is not the JDK's";

pub static MODEL: Model = Model::new(
    "own-synchronizers",
    "Nobody counts or lists the threads in a synchronizer's queue.",
)
.rules(&[
    AtomicIf(of(SYNCHRONIZER, OPERATIONS), is_own, IS_OWN),
    AtomicIf(of(LONG_SYNCHRONIZER, OPERATIONS), is_own, IS_OWN),
    // A waiter that has given up still holds back the threads behind it, in any synchronizer.
    AfterSwitch(of(SYNCHRONIZER, "cancelAcquire")),
    AfterSwitch(of(LONG_SYNCHRONIZER, "cancelAcquire")),
])
.invalidated_by(&[
    Observer(of(SYNCHRONIZER, OBSERVERS)),
    Observer(of(LONG_SYNCHRONIZER, OBSERVERS)),
    Hazard(of(SYNCHRONIZER, SEE_EMPTY_QUEUE), is_own, IS_OWN),
    Hazard(of(LONG_SYNCHRONIZER, SEE_EMPTY_QUEUE), is_own, IS_OWN),
])
.under_test(UnderTest::Dropped);

/// The JDK's own subclasses have their own models.
fn is_own(cx: &mut Context, arguments: &[u64]) -> bool {
    !cx.class_of(receiver(arguments)).is_system
}
