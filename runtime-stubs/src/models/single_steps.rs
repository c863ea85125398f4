//! Linearizable operations, which run their real code as one step, up to where they block or call
//! code that is not the JDK's.

use jvm::{ANY_DESCRIPTOR, Natives, Outcome, Ref, Shortcut, Trap, Vm};

use super::steps::{self, add_all};

/// The JDK's locks that keep their queue: fair ones, read-write ones, and those that the program
/// inspects in a way that `reentrant_lock` does not model.
pub(super) const QUEUED_LOCKS: Shortcut = Shortcut::reduction("queued-locks");

const PHASER: Shortcut = Shortcut::reduction("phaser");

/// They see a thread between its steps into and out of a queue, or between two writes.
pub(super) const LOCK_OBSERVERS: [&str; 9] = [
    "getOwner",
    "getQueueLength",
    "getQueuedThreads",
    "getWaitQueueLength",
    "getWaitingThreads",
    "hasQueuedThread",
    "hasQueuedThreads",
    "hasWaiters",
    "toString",
];

struct Model {
    shortcut: Shortcut,
    classes: &'static [&'static str],
    steps: &'static [&'static str],
    /// Operations that can see a step half done. Calling one brings back the real code.
    observers: &'static [&'static str],
}

const MODELS: &[Model] = &[
    Model {
        shortcut: QUEUED_LOCKS,
        classes: &[
            "java/util/concurrent/locks/ReentrantReadWriteLock$ReadLock",
            "java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock",
        ],
        steps: &["lock", "lockInterruptibly", "tryLock", "unlock"],
        observers: &["toString"],
    },
    Model {
        shortcut: QUEUED_LOCKS,
        classes: &["java/util/concurrent/locks/ReentrantReadWriteLock"],
        steps: &[],
        observers: &LOCK_OBSERVERS,
    },
    Model {
        shortcut: Shortcut::reduction("semaphore"),
        classes: &["java/util/concurrent/Semaphore"],
        steps: &["acquire", "acquireUninterruptibly", "tryAcquire", "release", "drainPermits"],
        observers: &["getQueueLength", "getQueuedThreads", "hasQueuedThreads"],
    },
    Model {
        shortcut: Shortcut::reduction("linked-blocking-queue"),
        classes: &["java/util/concurrent/LinkedBlockingQueue"],
        steps: &["put", "offer", "take", "poll", "peek"],
        // The rest take the locks, and see whole operations only.
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("concurrent-linked-queue"),
        classes: &["java/util/concurrent/ConcurrentLinkedQueue"],
        steps: &["offer", "poll", "peek", "isEmpty"],
        // Each of its steps takes effect in one compare-and-set, which is all that a traversal sees.
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("concurrent-hash-map"),
        classes: &["java/util/concurrent/ConcurrentHashMap"],
        steps: &[
            "get",
            "putVal",
            "replaceNode",
            "compute",
            "computeIfAbsent",
            "computeIfPresent",
            "merge",
        ],
        // A traversal sees one write of each step. For the size, see `counters`.
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("skip-list"),
        classes: &["java/util/concurrent/ConcurrentSkipListMap"],
        // Polling is left out: it may remove an entry that is no longer the first or the last.
        steps: &[
            "doGet",
            "doPut",
            "doRemove",
            "findNode",
            "findPredecessor",
            "tryReduceLevel",
            "unlinkNode",
        ],
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("concurrent-linked-deque"),
        classes: &["java/util/concurrent/ConcurrentLinkedDeque"],
        // Peeking and polling are left out, for the same reason.
        steps: &["linkFirst", "linkLast", "unlink", "first", "last"],
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("synchronous-queue"),
        classes: &["java/util/concurrent/SynchronousQueue"],
        steps: &["put", "offer", "take", "poll"],
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("linked-transfer-queue"),
        classes: &["java/util/concurrent/LinkedTransferQueue"],
        steps: &["xfer"],
        observers: &[],
    },
    Model {
        // The first attempt is left out: a reader whose compare-and-set fails queues behind writers.
        shortcut: Shortcut::reduction("stamped-lock"),
        classes: &["java/util/concurrent/locks/StampedLock"],
        steps: &[
            "acquireRead",
            "acquireWrite",
            "releaseWrite",
            "signalNext",
            "tryConvertToWriteLock",
            "unlock",
            "unlockRead",
            "unlockWrite",
        ],
        observers: &[],
    },
    Model {
        shortcut: PHASER,
        classes: &["java/util/concurrent/Phaser"],
        steps: &["internalAwaitAdvance", "releaseWaiters"],
        observers: &[],
    },
    Model {
        shortcut: Shortcut::reduction("exchanger"),
        classes: &["java/util/concurrent/Exchanger"],
        steps: &["exchange"],
        observers: &[],
    },
];

pub(super) fn shortcuts() -> impl Iterator<Item = Shortcut> {
    MODELS.iter().map(|model| model.shortcut)
}

pub fn register(natives: &mut Natives) {
    for &Model { shortcut, classes, steps, observers } in MODELS {
        for class in classes {
            add_all(natives, class, steps, || steps::step(shortcut));
            add_all(natives, class, observers, || steps::revoking(&[shortcut]));
        }
    }
    let node = "java/util/concurrent/LinkedTransferQueue$DualNode";
    natives.class(node).add("cmpExItem", ANY_DESCRIPTOR, match_node);
    natives
        .class("java/util/concurrent/Phaser")
        .add("doArrive", ANY_DESCRIPTOR, arrive)
        .add("arriveAndAwaitAdvance", ANY_DESCRIPTOR, arrive)
        .add_raw("onAdvance", ANY_DESCRIPTOR, steps::after_switch());
}

/// From JDK 21 on, a transfer that loses a node to another goes on by the link that it read before.
/// So `poll` can find nothing in a queue that was never empty.
fn match_node(vm: &mut Vm) -> Outcome<Ref> {
    if vm.frames().next().is_some_and(|caller| caller.method.name == "xfer") {
        vm.end_step();
    }
    Err(Trap::original())
}

/// Others can see that all parties have arrived before the phase advances. The step ends between
/// the two at `onAdvance`, which a subclass may not call and a phaser with a parent never does.
fn arrive(vm: &mut Vm, phaser: Ref) -> Outcome<i32> {
    let is_plain = vm.class_of(phaser).is_system && vm.get::<Ref>(phaser, "parent").is_null();
    Err(if is_plain { steps::original(vm, PHASER) } else { Trap::original() })
}
