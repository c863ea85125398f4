//! The program's own subclasses of `AbstractQueuedSynchronizer`. Their `tryAcquire` and
//! `tryRelease` are interleaved like any code of the program's; the queueing between is in steps.

use jvm::{ANY_DESCRIPTOR, Native, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, add_all};
use super::{attempts, latch, receiver};

/// Nobody counts or lists the threads in a queue.
pub(super) const MODEL: Shortcut = Shortcut::reduction("own-synchronizers");

/// The JDK's own subclasses have their own models.
fn queueing() -> Native {
    Box::new(|vm, arguments| match vm.class_of(receiver(arguments)).is_system {
        true => Err(Trap::original()),
        false => Err(steps::original(vm, MODEL)),
    })
}

fn acquire() -> Native {
    let queueing = queueing();
    Box::new(move |vm, arguments| {
        // The overload that waits has a node, the amount and four more.
        if let [_, _, amount, _, ..] = *arguments {
            attempts::begin_waiting(vm, receiver(arguments), amount as i32)?;
        }
        queueing(vm, arguments)
    })
}

fn share_in_time(vm: &mut Vm, sync: Ref, _amount: i64, nanos: i64) -> Outcome<bool> {
    attempts::begin_timed(vm, sync, nanos)?;
    latch::await_zero(vm, sync, Some(nanos))
}

pub fn register(natives: &mut Natives) {
    for class in [
        "java/util/concurrent/locks/AbstractQueuedSynchronizer",
        "java/util/concurrent/locks/AbstractQueuedLongSynchronizer",
    ] {
        add_all(natives, class, &["acquire"], acquire);
        natives.class(class).add("tryAcquireSharedNanos", ANY_DESCRIPTOR, share_in_time);
        let operations = ["release", "releaseShared", "hasQueuedPredecessors"];
        add_all(natives, class, &operations, queueing);
        // A waiter that has given up still holds back the threads behind it, in any synchronizer.
        add_all(natives, class, &["cancelAcquire"], steps::after_switch);
        let observers = [
            "getExclusiveQueuedThreads",
            "getQueueLength",
            "getQueuedThreads",
            "getSharedQueuedThreads",
            "hasQueuedThreads",
            "isQueued",
        ];
        add_all(natives, class, &observers, || steps::revoking(&[MODEL]));
    }
}
