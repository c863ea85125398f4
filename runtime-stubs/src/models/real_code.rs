//! Turns the models off, for a check that is about the library's own code.

use jvm::{ClassRef, Outcome, Shortcut, Vm};

use super::{
    completable, counters, fork_join, future_task, latch, reentrant_lock, single_steps,
    synchronizer, thread_pool,
};

/// With those of `single_steps`, all that run an operation without a switch.
const STEPS: [Shortcut; 13] = [
    completable::MODEL,
    counters::ADDER,
    counters::COUNTING,
    counters::CELLS,
    counters::HASH_MAP_SIZE,
    counters::SKIP_LIST_SIZE,
    fork_join::MODEL,
    future_task::COMPLETION,
    future_task::UNCANCELLED,
    synchronizer::MODEL,
    thread_pool::HELPERS,
    thread_pool::UNWATCHED,
    thread_pool::ORDERLY,
];

/// These are to the class under test what a monitor is, unless it is one of them.
const WAITS: [(&str, Shortcut); 3] = [
    ("java/util/concurrent/locks/ReentrantLock", reentrant_lock::MODEL),
    ("java/util/concurrent/CountDownLatch", latch::MODEL),
    ("java/util/concurrent/FutureTask", future_task::MODEL),
];

/// Revokes them all before it returns the trap, so that one restart is enough.
pub fn insist(vm: &mut Vm, tested: ClassRef) -> Outcome<()> {
    let own = WAITS.into_iter().filter(|wait| tested.extends(wait.0)).map(|wait| wait.1);
    let shortcuts = single_steps::shortcuts().chain(STEPS).chain(own);
    let outcomes: Vec<_> = shortcuts.map(|shortcut| vm.revoke(shortcut)).collect();
    outcomes.into_iter().collect()
}
