//! The calls of the library that programs are made of, by topic.

pub struct Topic {
    pub statements: &'static [&'static str],
    /// Of type `int`.
    pub values: &'static [&'static str],
}

pub const TOPICS: &[Topic] = &[
    Topic {
        statements: &["signal(false)", "signal(true)"],
        values: &["awaitSignal()", "awaitSignal(2000)", "awaitSignal(0)", "lockInterruptibly()"],
    },
    Topic {
        statements: &[],
        values: &["bit(giveBack(lock.tryLock()))", "tryLock(2000)", "bit(lock.isLocked())"],
    },
    Topic {
        statements: &["latch.countDown()", "pair.countDown()"],
        values: &["await(latch)", "await(pair)", "await(latch, 0)", "await(pair, 2000)"],
    },
    Topic {
        statements: &["permits.release()", "permits.acquireUninterruptibly()"],
        values: &["bit(permits.tryAcquire())", "permits.availablePermits()"],
    },
    Topic {
        statements: &[],
        values: &["put(1)", "take()", "bit(queue.offer(0))", "bit(queue.poll() == null)"],
    },
    Topic {
        statements: &["task.run()", "promise.complete(1)"],
        values: &["get(task)", "get(task, 0)", "get(promise)", "bit(task.cancel(false))"],
    },
    Topic {
        statements: &[
            "LockSupport.park()",
            "LockSupport.parkNanos(2_000_000_000)",
            "LockSupport.unpark({thread})",
            "LockSupport.unpark(volatileThread)",
            "volatileThread = Thread.currentThread()",
        ],
        values: &[],
    },
    Topic {
        statements: &["{thread}.interrupt()", "Thread.currentThread().interrupt()"],
        values: &["bit(Thread.interrupted())", "bit({thread}.isInterrupted())", "sleep(2000)"],
    },
    Topic {
        statements: &[],
        values: &["sleep(10)", "sleep(2000)", "sleep(3000)", "await(monitor0, 2000)"],
    },
    Topic {
        statements: &["slot = new Box()", "slot = own", "plainSlot = own", "stream.add(own)"],
        values: &[
            "bump(slot)",
            "bump(plainSlot)",
            "bit(slot == {box})",
            "bit(plainSlot == {box})",
            "bit(stream.poll() == own)",
        ],
    },
    Topic { statements: &[], values: &["Early.value", "Hen.value", "Egg.value"] },
    // What tells like threads apart.
    Topic {
        statements: &["volatileThread = Thread.currentThread()"],
        values: &[
            "bit(volatileThread == {thread})",
            "bit(Thread.currentThread().getName().endsWith(\"0\"))",
            "(int) Thread.currentThread().getId() % 2",
            "bump(local.get())",
            "rank(Thread.currentThread())",
        ],
    },
    Topic {
        statements: &[],
        values: &[
            "bit({thread}.isAlive())",
            "join({thread}, 2000)",
            "{thread}.getState().ordinal()",
        ],
    },
    Topic { statements: &["System.exit(0)"], values: &["cells.clone()[1]"] },
];
