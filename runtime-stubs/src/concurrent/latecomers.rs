//! Waiters that queue some time after their attempt has failed.
//!
//! A step queues at once. A real thread can be overtaken first, and then waits behind the other
//! although its own attempt would succeed by now. That adds nothing if it would also have failed
//! where the other did, as it might have begun there. Otherwise the two parts are kept apart.

use jvm::{Native, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::receiver;
use super::steps::{self, add_all};

/// Nobody queues behind a waiter whose attempt could have succeeded in its place.
const PROMPT: Shortcut = Shortcut::reduction("prompt-queueing");

// With a fair one, every attempt fails while somebody waits.
const SEMAPHORE: &str = "java/util/concurrent/Semaphore$NonfairSync";
const READ_WRITE_LOCK: &str = "java/util/concurrent/locks/ReentrantReadWriteLock$NonfairSync";

/// To be called when an attempt for this many permits or holds has failed.
pub(super) fn begin_waiting(vm: &mut Vm, sync: Ref, amount: i32) -> Outcome<()> {
    let may_overtake = match vm.class_of(sync).name {
        SEMAPHORE => amount == 0 || amount > 1 && has_waiters(vm, sync, 1),
        // Unless a writer holds the lock, the first waiter decides who may have it.
        READ_WRITE_LOCK => {
            has_waiters(vm, sync, 2) && vm.get::<Ref>(sync, "exclusiveOwnerThread").is_null()
        }
        _ => false,
    };
    if may_overtake && vm.is_in_step() { vm.revoke(PROMPT) } else { Ok(()) }
}

/// Whether at least so many nodes follow the head of the queue.
fn has_waiters(vm: &Vm, sync: Ref, count: usize) -> bool {
    let is_node = |node: &Ref| !node.is_null();
    let last = Some(vm.get::<Ref>(sync, "tail")).filter(is_node);
    let mut nodes = std::iter::successors(last, |&node| Some(vm.get(node, "prev")).filter(is_node));
    nodes.nth(count).is_some()
}

fn attempt() -> Native {
    Box::new(|vm, arguments| {
        let is_apart = [SEMAPHORE, READ_WRITE_LOCK]
            .contains(&vm.class_of(receiver(arguments)).name)
            && vm.frames().next().is_some_and(is_queueing)
            && !vm.assumes(PROMPT);
        Err(if is_apart { steps::original_apart(false) } else { Trap::original() })
    })
}

/// The one `acquire` that takes a node.
fn is_queueing(caller: jvm::CodePlace) -> bool {
    caller.method.name == "acquire" && caller.method.descriptor.contains("Node;")
}

pub fn register(natives: &mut Natives) {
    for class in [SEMAPHORE, "java/util/concurrent/locks/ReentrantReadWriteLock$Sync"] {
        add_all(natives, class, &["tryAcquire", "tryAcquireShared"], attempt);
    }
}
