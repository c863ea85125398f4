//! Linearizable operations, which run their real code as one step, up to where they block or call
//! code that is not the JDK's.

use jvm::{ANY_DESCRIPTOR, Native, Natives, Shortcut, Trap, Vm};

/// The JDK's locks that keep their queue: fair ones, read-write ones, and those that the program
/// inspects in a way that `reentrant_lock` does not model.
pub(super) const QUEUED_LOCKS: Shortcut = Shortcut::reduction("queued-locks");

const FORK_JOIN: Shortcut = Shortcut::reduction("fork-join-pool");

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

const MODELS: [Model; 8] = [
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
        observers: &["sumCount", "clear", "putAll"],
    },
    Model {
        shortcut: Shortcut::reduction("exchanger"),
        classes: &["java/util/concurrent/Exchanger"],
        steps: &["exchange"],
        observers: &[],
    },
    Model {
        // All that the pool does between two tasks: queueing, stealing, helping and resting.
        shortcut: FORK_JOIN,
        classes: &["java/util/concurrent/ForkJoinPool", "java/util/concurrent/ForkJoinTask"],
        steps: &[
            "awaitDone",
            "compensatedBlock",
            "deregisterWorker",
            "externalPush",
            "externalSubmit",
            "fork",
            "helpAsyncBlocker",
            "helpComplete",
            "helpQuiescePool",
            "poolSubmit",
            "registerWorker",
            "runWorker",
            "tryTerminate",
        ],
        observers: &[
            "getActiveThreadCount",
            "getPoolSize",
            "getQueuedSubmissionCount",
            "getQueuedTaskCount",
            "getRunningThreadCount",
            "getStealCount",
            "hasQueuedSubmissions",
            "isQuiescent",
        ],
    },
];

/// Runs the method's real code, as one step if the shortcut is taken.
pub(super) fn original(vm: &mut Vm, shortcut: Shortcut) -> Trap {
    if vm.assumes(shortcut) { Trap::original().as_one_step() } else { Trap::original() }
}

/// A native that revokes shortcuts, unless a step calls it, and runs the method's real code.
pub(super) fn revoking(shortcuts: &[Shortcut]) -> Native {
    let shortcuts = shortcuts.to_vec();
    Box::new(move |vm, _| {
        if !vm.is_in_step() {
            shortcuts.iter().try_for_each(|&shortcut| vm.revoke(shortcut))?;
        }
        Err(Trap::original())
    })
}

pub fn register(natives: &mut Natives) {
    for Model { shortcut, classes, steps, observers } in MODELS {
        for class in classes {
            let mut class = natives.class(class);
            for name in steps {
                class.add_raw(
                    name,
                    ANY_DESCRIPTOR,
                    Box::new(move |vm, _| Err(original(vm, shortcut))),
                );
            }
            for name in observers {
                class.add_raw(name, ANY_DESCRIPTOR, revoking(&[shortcut]));
            }
        }
    }
    let task: Native = Box::new(|_, _| Err(Trap::original().apart_from_step()));
    natives.class("java/util/concurrent/ForkJoinTask").add_raw("doExec", ANY_DESCRIPTOR, task);
    // Every iterator and bulk operation of a ConcurrentHashMap makes one of these.
    natives.class("java/util/concurrent/ConcurrentHashMap$Traverser").add_raw(
        "<init>",
        ANY_DESCRIPTOR,
        revoking(&[Shortcut::reduction("concurrent-hash-map")]),
    );
}
