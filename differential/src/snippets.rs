//! The calls of the library that programs are made of, by topic.

pub struct Topic {
    pub statements: &'static [&'static str],
    /// Of type `int`.
    pub values: &'static [&'static str],
}

pub const INTERRUPTS: Topic = Topic {
    statements: &["{thread}.interrupt()", "Thread.currentThread().interrupt()"],
    values: &["bit(Thread.interrupted())", "bit({thread}.isInterrupted())", "sleep(2000)"],
};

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
        values: &[
            "await(latch)",
            "await(pair)",
            "await(latch, 0)",
            "await(pair, 2000)",
            "(int) pair.getCount()",
        ],
    },
    Topic {
        statements: &["permits.release()", "permits.acquireUninterruptibly()"],
        values: &[
            "bit(permits.tryAcquire())",
            "permits.availablePermits()",
            "permits.drainPermits()",
            "attempt(() -> permits.tryAcquire(2, 2, TimeUnit.SECONDS))",
        ],
    },
    Topic {
        statements: &[],
        values: &["put(1)", "take()", "bit(queue.offer(0))", "bit(queue.poll() == null)"],
    },
    Topic {
        statements: &["task.run()", "promise.complete(1)"],
        values: &[
            "get(task)",
            "get(task, 0)",
            "get(promise)",
            "bit(task.cancel(false))",
            "bit(task.isDone())",
            "bit(task.cancel(true))",
        ],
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
    INTERRUPTS,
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
            "stream.size()",
            "bit(stream.isEmpty())",
        ],
    },
    Topic { statements: &[], values: &["Early.value", "Hen.value", "Egg.value"] },
    // What tells symmetric threads apart.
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
    // Modelled waits, as other threads see them.
    Topic {
        statements: &["latch.countDown()", "task.run()", "awaitRest({thread})"],
        values: &["await(latch)", "get(task)", "{thread}.getState().ordinal()"],
    },
    Topic {
        statements: &[
            "new Thread(() -> flag0 = 1).start()",
            "Thread.currentThread().getThreadGroup().interrupt()",
        ],
        values: &["Thread.activeCount()", "bit({thread}.isInterrupted())"],
    },
    Topic {
        statements: &["execute(() -> flag0 = 1)", "pool.shutdown()"],
        values: &[
            "execute(task)",
            "get(task, 2000)",
            "bit(pool.isTerminated())",
            "bit(pool.isShutdown())",
            "bit(pool.isTerminating())",
            "bit(pool.remove(task))",
            "flag0",
            "pool.getQueue().size()",
            "pool.shutdownNow().size()",
            "attempt(() -> pool.awaitTermination(2, TimeUnit.SECONDS))",
        ],
    },
    Topic {
        statements: &["holding(shared.writeLock(), () -> flag0++)"],
        values: &[
            "holding(shared.readLock(), () -> flag0)",
            "tryBriefly(shared.readLock())",
            "tryBriefly(shared.writeLock())",
            "shared.getReadLockCount()",
            "bit(shared.isWriteLocked())",
        ],
    },
    Topic {
        statements: &["holding(fairLock, () -> flag0++)"],
        values: &["tryBriefly(fairLock)", "bit(fairLock.isLocked())", "fairLock.getQueueLength()"],
    },
    Topic {
        statements: &["holding(stamped.asWriteLock(), () -> flag0++)"],
        values: &[
            "holding(stamped.asReadLock(), () -> flag0)",
            "bit(stamped.validate(stamped.tryOptimisticRead()))",
            "tryBriefly(stamped.asWriteLock())",
            "bit(stamped.isWriteLocked())",
            "stamped.getReadLockCount()",
        ],
    },
    Topic {
        statements: &["map.put(0, 1)", "map.put(1, 1)", "map.remove(0)", "map.clear()"],
        values: &[
            "map.getOrDefault(0, 0)",
            "map.merge(0, 1, Integer::sum)",
            "map.computeIfAbsent(1, key -> flag0)",
            "map.size()",
            "bit(map.containsValue(1))",
            "bit(map.isEmpty())",
        ],
    },
    Topic {
        statements: &["linked.offer(1)", "linked.clear()"],
        values: &[
            "attempt(() -> linked.take() == 1)",
            "attempt(() -> { linked.put(2); return true; })",
            "bit(linked.poll() == null)",
            "bit(linked.peek() == null)",
            "linked.size()",
            "bit(linked.contains(1))",
            "bit(linked.remove(1))",
        ],
    },
    Topic {
        statements: &[],
        values: &[
            "bit(handOver.offer(1))",
            "bit(handOver.poll() == null)",
            "attempt(() -> handOver.poll(2, TimeUnit.SECONDS) != null)",
            "attempt(() -> handOver.offer(1, 2, TimeUnit.SECONDS))",
        ],
    },
    Topic {
        statements: &["promise.complete(1)", "promise.thenRun(() -> flag0++)"],
        values: &[
            "promise.getNow(0)",
            "promise.getNumberOfDependents()",
            "flag0",
            "bit(promise.thenApply(value -> flag1).isDone())",
            "get(promise)",
        ],
    },
    Topic {
        statements: &["phaser.arriveAndAwaitAdvance()", "phaser.forceTermination()"],
        values: &[
            "phaser.arrive()",
            "phaser.getPhase()",
            "phaser.getArrivedParties()",
            "phaser.register()",
            "bit(phaser.isTerminated())",
        ],
    },
    Topic {
        statements: &["sorted.put(0, 1)", "sorted.put(1, 1)", "sorted.remove(0)"],
        values: &[
            "sorted.getOrDefault(0, 0)",
            "sorted.size()",
            "bit(sorted.isEmpty())",
            "bit(sorted.pollFirstEntry() == null)",
            "bit(sorted.ceilingKey(0) == null)",
        ],
    },
    Topic {
        statements: &["deque.addFirst(1)", "deque.addLast(2)"],
        values: &[
            "orZero(deque.pollFirst())",
            "orZero(deque.pollLast())",
            "orZero(deque.peekLast())",
            "deque.size()",
        ],
    },
    Topic {
        statements: &["transfers.add(1)"],
        values: &[
            "bit(transfers.tryTransfer(2))",
            "orZero(transfers.poll())",
            "attempt(() -> transfers.poll(2, TimeUnit.SECONDS) != null)",
            "attempt(() -> transfers.poll(0, TimeUnit.SECONDS) != null)",
            "bit(transfers.hasWaitingConsumer())",
            "transfers.size()",
        ],
    },
    Topic {
        statements: &["barrier.reset()"],
        values: &["meet()", "barrier.getNumberWaiting()", "bit(barrier.isBroken())"],
    },
    Topic {
        statements: &["adder.increment()", "adder.add(2)"],
        values: &["adder.intValue()", "(int) adder.sumThenReset()"],
    },
    Topic {
        statements: &[
            "atomically(() -> flag0++)",
            "atomically(() -> plain0++)",
            "adder.add(2)",
            "Verify.assume(flag1 == 0)",
        ],
        values: &[
            "bit(Verify.anyBoolean())",
            "atomically(() -> flag0 + 2 * flag1)",
            "atomically(() -> plain0 + adder.intValue())",
        ],
    },
];

/// Their real code has too many states for more than two threads.
pub const HEAVY_TOPICS: &[Topic] = &[
    Topic {
        statements: &[],
        values: &[
            "attempt(() -> exchanger.exchange(1, 2, TimeUnit.SECONDS) == 1)",
            "attempt(() -> exchanger.exchange(0, 0, TimeUnit.SECONDS) == 1)",
            "flag0++",
        ],
    },
    Topic {
        statements: &["gate.release(1)", "gate.acquire(1)"],
        values: &[
            "attempt(() -> gate.tryAcquireNanos(1, 2_000_000_000))",
            "bit(gate.hasQueuedPredecessors())",
            "bit(gate.hasContended())",
        ],
    },
    Topic {
        statements: &["fairPermits.release()", "fairPermits.release(2)"],
        values: &[
            "attempt(() -> fairPermits.tryAcquire(2, TimeUnit.SECONDS))",
            "attempt(() -> fairPermits.tryAcquire(0, TimeUnit.SECONDS))",
            "attempt(() -> fairPermits.tryAcquire(2, 2, TimeUnit.SECONDS))",
            "fairPermits.availablePermits()",
        ],
    },
    Topic {
        statements: &["holding(shared.writeLock(), () -> { written.signal(); return 0; })"],
        values: &[
            "holding(shared.writeLock(), () -> attempt(() -> written.await(2, TimeUnit.SECONDS)))",
            "holding(shared.writeLock(), () -> attempt(() -> written.await(0, TimeUnit.SECONDS)))",
            "holding(shared.writeLock(), () -> holding(shared.readLock(), () -> flag0++))",
            "holding(shared.readLock(), () -> tryBriefly(shared.writeLock(), 2000))",
            "tryBriefly(shared.readLock(), 0)",
            "tryBriefly(shared.writeLock(), 2000)",
        ],
    },
    Topic {
        statements: &["stamped.tryUnlockWrite()", "stamped.tryUnlockRead()"],
        values: &[
            "attempt(() -> stamped.tryWriteLock(2, TimeUnit.SECONDS) != 0)",
            "attempt(() -> stamped.tryReadLock(2, TimeUnit.SECONDS) != 0)",
            "bit(stamped.tryConvertToWriteLock(stamped.tryOptimisticRead()) != 0)",
            "bit(stamped.isReadLocked())",
        ],
    },
    Topic {
        statements: &["later.complete(1)", "promise.complete(1)", "promise.cancel(false)"],
        values: &[
            "bit(promise.thenCombine(later, Integer::sum).isDone())",
            "bit(promise.applyToEither(later, value -> flag0++).isDone())",
            "bit(promise.thenCompose(value -> later).isDone())",
            "get(CompletableFuture.allOf(promise, later).thenApply(none -> 0), 2000)",
            "bit(promise.isCancelled())",
        ],
    },
    Topic {
        statements: &["queue.clear()"],
        values: &[
            "put(1)",
            "take()",
            "attempt(() -> queue.poll(2, TimeUnit.SECONDS) != null)",
            "attempt(() -> queue.offer(1, 2, TimeUnit.SECONDS))",
            "queue.size()",
            "queue.drainTo(new ArrayList<>())",
        ],
    },
    Topic {
        statements: &["task.run()"],
        values: &[
            "get(task)",
            "get(task, 2000)",
            "bit(task.cancel(true))",
            "bit(task.isCancelled())",
            "bit(Thread.interrupted())",
        ],
    },
    Topic {
        statements: &["job.quietlyInvoke()", "job.complete(1)"],
        values: &[
            "get(job, 2000)",
            "bit(job.isDone())",
            "bit(job.cancel(false))",
            "orZero(job.getRawResult())",
        ],
    },
];
