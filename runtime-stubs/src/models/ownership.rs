//! Who holds a lock of the JDK, whether a model or the real code has run it.

use classfile::MemberRef;
use execution::{Holders, Synchronizer};
use vm::{Ref, Role, Vm};

use super::classes::{CONDITION, LONG_SYNCHRONIZER, REENTRANT_LOCK, SYNCHRONIZER};
use crate::table::methods::{Methods, all_of, of};
use crate::table::roles::{INTERRUPTIBLE, WRITER};

const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
const READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$";
const ACQUIRING: &str = "acquireInterruptibly acquireSharedInterruptibly";

pub const ROLES: &[(Role, Methods)] = &[
    (INTERRUPTIBLE, of(SYNCHRONIZER, ACQUIRING)),
    (INTERRUPTIBLE, of(LONG_SYNCHRONIZER, ACQUIRING)),
    (WRITER, all_of("java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock")),
];

/// What the object is on which a thread waits.
pub fn synchronizer(vm: &Vm, waiter: usize, object: Ref) -> Synchronizer {
    let class = vm.class_of(object).name;
    if class == CONDITION {
        let lock = vm.raw_get(object, "this$0");
        return Synchronizer::Condition {
            lock,
            owner: vm.thread_number(exclusive_owner(vm, lock)),
        };
    }
    // A program may park with the lock itself as its blocker, and that has no owner.
    if !class.starts_with("java/util/concurrent/locks/Reentrant") || !class.ends_with("Sync") {
        return Synchronizer::Other;
    }
    let owner = exclusive_owner(vm, object);
    let holders: Holders = if owner.is_null()
        && class.starts_with(READ_WRITE_LOCK)
        && is_waiting_in(vm, waiter, 6, WRITER)
    {
        (0..vm.state.threads.len()).filter(|&it| reads(vm, it, object)).collect()
    } else {
        vm.thread_number(owner).into_iter().collect()
    };
    Synchronizer::Lock { is_taken: !owner.is_null() || !holders.is_empty(), holders }
}

pub fn parks_interruptibly(vm: &Vm, waiter: usize) -> bool {
    is_waiting_in(vm, waiter, 4, INTERRUPTIBLE)
}

/// The thread that has a synchronizer to itself, or null. `None` for any other object.
pub fn owner(vm: &Vm, object: Ref) -> Option<Ref> {
    vm.class_of(object).extends(OWNABLE).then(|| exclusive_owner(vm, object))
}

/// Whether a thread holds a synchronizer, alone or as a reader.
pub fn holds(vm: &Vm, thread: usize, object: Ref) -> bool {
    owner(vm, object).is_some_and(|owner| {
        owner == vm.state.threads[thread].status.object
            || vm.class_of(object).name.starts_with(READ_WRITE_LOCK) && reads(vm, thread, object)
    })
}

/// The synchronizer that a call is about to take, if it is a plain `lock`.
pub fn lock_taken_by(vm: &Vm, called: MemberRef, receiver: Ref) -> Option<Ref> {
    (called.name == "lock" && vm.class_of(receiver).name == REENTRANT_LOCK)
        .then(|| vm.raw_get(receiver, "sync"))
}

pub(super) fn exclusive_owner(vm: &Vm, sync: Ref) -> Ref {
    vm.raw_get(sync, "exclusiveOwnerThread")
}

fn is_waiting_in(vm: &Vm, waiter: usize, depth: usize, role: Role) -> bool {
    vm.stack_of(waiter).places().take(depth).any(|place| place.method.has_role(role))
}

/// Whether a thread holds a read lock. All readers but the first count in a thread local.
fn reads(vm: &Vm, thread: usize, sync: Ref) -> bool {
    let thread = vm.state.threads[thread].status.object;
    if thread.is_null() {
        return false;
    }
    let (locals, key) = (vm.raw_get::<Ref>(thread, "threadLocals"), vm.raw_get(sync, "readHolds"));
    let counts_holds = |entry: Ref| {
        !entry.is_null()
            && vm.raw_get::<Ref>(entry, "referent") == key
            && vm.raw_get::<i32>(vm.raw_get(entry, "value"), "count") > 0
    };
    vm.raw_get::<Ref>(sync, "firstReader") == thread
        || !locals.is_null()
            && vm.raw_elements(vm.raw_get(locals, "table")).into_iter().any(counts_holds)
}
