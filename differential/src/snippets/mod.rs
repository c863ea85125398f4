//! The calls of the library that programs are made of, by topic.

pub mod tasks;

pub struct Topic {
    pub statements: &'static [&'static str],
    /// Of type `int`.
    pub values: &'static [&'static str],
}

pub const INTERRUPTS: Topic = Topic {
    statements: &["{thread}.interrupt()", "Thread.currentThread().interrupt()"],
    values: &["bit(Thread.interrupted())", "bit({thread}.isInterrupted())", "sleep(LONG)"],
};

pub const TOPICS: &[Topic] = &[
    Topic {
        statements: &["signal(false)", "signal(true)"],
        values: &["awaitSignal()", "awaitSignal(LONG)", "awaitSignal(0)", "lockInterruptibly()"],
    },
    Topic {
        statements: &[],
        values: &["bit(giveBack(lock.tryLock()))", "tryLock(LONG)", "bit(lock.isLocked())"],
    },
    Topic {
        statements: &["latch.countDown()", "pair.countDown()"],
        values: &[
            "await(latch)",
            "await(pair)",
            "await(latch, 0)",
            "await(pair, LONG)",
            "(int) pair.getCount()",
        ],
    },
    Topic {
        statements: &["permits.release()", "permits.acquireUninterruptibly()"],
        values: &[
            "bit(permits.tryAcquire())",
            "permits.availablePermits()",
            "permits.drainPermits()",
            "attempt(() -> permits.tryAcquire(2, LONG, MILLISECONDS))",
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
            "LockSupport.parkNanos(LONG * 1_000_000)",
            "LockSupport.unpark({thread})",
            "LockSupport.unpark(volatileThread)",
            "volatileThread = Thread.currentThread()",
        ],
        values: &[],
    },
    INTERRUPTS,
    Topic {
        statements: &[],
        values: &["sleep(10)", "sleep(LONG)", "sleep(LONG * 3 / 2)", "await(monitor0, LONG)"],
    },
    // Deadlines that a stall can reach, and the clock as threads see it.
    Topic {
        statements: &["latch.countDown()", "signal(false)", "sleep(40)"],
        values: &[
            "sleep(30)",
            "await(latch, 60)",
            "awaitSignal(50)",
            "await(monitor0, 70)",
            "flag0",
        ],
    },
    Topic {
        statements: &["latch.countDown()", "{thread}.interrupt()"],
        values: &[
            "elapsed()",
            "elapsed()",
            "await(latch, 60)",
            "await(latch, LONG)",
            "sleep(LONG)",
        ],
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
            "join({thread}, LONG)",
            "{thread}.getState().ordinal()",
        ],
    },
    // Computations that are private, or only look so.
    Topic {
        statements: &["cells[1] = fold(cells[0])", "slot = chain(flag0)", "plain0 = fold(plain1)"],
        values: &[
            "fold(flag0)",
            "foldCells()",
            "spell(flag1)",
            "bump(slot)",
            "chain(flag1).result",
            "mix(own, slot)",
            "mix(own, own)",
            "divide(flag0)",
        ],
    },
    // Additions that commute, and what can tell their order.
    Topic {
        statements: &[
            "counter.incrementAndGet()",
            "counter.addAndGet(2)",
            "counter.decrementAndGet()",
            "adder.increment()",
        ],
        values: &["flag0", "flag1", "counter.get()", "(int) adder.sum()"],
    },
    Topic {
        statements: &[
            "synchronized (monitor0) { plain0++; }",
            "synchronized (monitor0) { plain0 -= 2; cells[0]++; }",
            "synchronized (monitor0) { plain1 += plain0; }",
            "synchronized (monitor0) { flag0++; }",
            "synchronized (monitor1) { plain0++; }",
            "synchronized (own) { own.mark++; }",
        ],
        values: &["flag0", "flag1", "tally()"],
    },
    // Fields that may be sliced.
    Topic {
        statements: &[
            "for (int i = 0; i < 3; i++) synchronized (monitor1) { statistic = 3 * statistic + 1; }",
            "synchronized (monitor1) { statistic += 5; total += statistic % 7; }",
            "for (int i = 0; i < 2; i++) stamp = 2 * stamp + digest + 1",
        ],
        values: &["flag0", "flag1", "flag2", "bit(flag1 == 2 && total() > 3)"],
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
            "get(task, LONG)",
            "bit(pool.isTerminated())",
            "bit(pool.isShutdown())",
            "bit(pool.isTerminating())",
            "bit(pool.remove(task))",
            "flag0",
            "pool.getQueue().size()",
            "pool.shutdownNow().size()",
            "attempt(() -> pool.awaitTermination(LONG, MILLISECONDS))",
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
            "attempt(() -> handOver.poll(LONG, MILLISECONDS) != null)",
            "attempt(() -> handOver.offer(1, LONG, MILLISECONDS))",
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
            "attempt(() -> transfers.poll(LONG, MILLISECONDS) != null)",
            "attempt(() -> transfers.poll(0, MILLISECONDS) != null)",
            "bit(transfers.hasWaitingConsumer())",
            "transfers.size()",
        ],
    },
    Topic {
        statements: &["barrier.reset()"],
        values: &["meet(LONG)", "barrier.getNumberWaiting()", "bit(barrier.isBroken())"],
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
            "attempt(() -> exchanger.exchange(1, LONG, MILLISECONDS) == 1)",
            "attempt(() -> exchanger.exchange(0, 0, MILLISECONDS) == 1)",
            "flag0++",
        ],
    },
    Topic {
        statements: &["gate.release(1)", "gate.acquire(1)"],
        values: &[
            "attempt(() -> gate.tryAcquireNanos(1, LONG * 1_000_000))",
            "bit(gate.hasQueuedPredecessors())",
            "bit(gate.hasContended())",
        ],
    },
    Topic {
        statements: &["fairPermits.release()", "fairPermits.release(2)"],
        values: &[
            "attempt(() -> fairPermits.tryAcquire(LONG, MILLISECONDS))",
            "attempt(() -> fairPermits.tryAcquire(0, MILLISECONDS))",
            "attempt(() -> fairPermits.tryAcquire(2, LONG, MILLISECONDS))",
            "fairPermits.availablePermits()",
        ],
    },
    Topic {
        statements: &["holding(shared.writeLock(), () -> { written.signal(); return 0; })"],
        values: &[
            "holding(shared.writeLock(), () -> attempt(() -> written.await(LONG, MILLISECONDS)))",
            "holding(shared.writeLock(), () -> attempt(() -> written.await(0, MILLISECONDS)))",
            "holding(shared.writeLock(), () -> holding(shared.readLock(), () -> flag0++))",
            "holding(shared.readLock(), () -> tryBriefly(shared.writeLock(), LONG))",
            "tryBriefly(shared.readLock(), 0)",
            "tryBriefly(shared.writeLock(), LONG)",
        ],
    },
    Topic {
        statements: &["stamped.tryUnlockWrite()", "stamped.tryUnlockRead()"],
        values: &[
            "attempt(() -> stamped.tryWriteLock(LONG, MILLISECONDS) != 0)",
            "attempt(() -> stamped.tryReadLock(LONG, MILLISECONDS) != 0)",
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
            "get(CompletableFuture.allOf(promise, later).thenApply(none -> 0), LONG)",
            "bit(promise.isCancelled())",
        ],
    },
    // Keys and values that change while a map looks at them.
    Topic {
        statements: &[
            "path.add(1)",
            "plainPath.add(1)",
            "keyed.put(path, 1)",
            "keyed.put(List.of(1), 2)",
        ],
        values: &[
            "keyed.getOrDefault(path, 0)",
            "keyed.getOrDefault(plainPath, 0)",
            "keyed.merge(path, 1, Integer::sum)",
            "orZero(keyed.remove(List.of()))",
            "keyed.size()",
        ],
    },
    Topic {
        statements: &["members.add(1)", "members.clear()", "rooms.put(0, members)"],
        values: &[
            "bit(rooms.remove(0, Set.of()))",
            "bit(rooms.replace(0, Set.of(), Set.of(2)))",
            "bit(members.add(1)) + 2 * bit(rooms.get(0) == members)",
            "bit(sortedRooms.remove(0, Set.of()))",
            "bit(members.add(1)) + 2 * sortedRooms.size()",
        ],
    },
    // The second entry makes the table grow, and changes its order.
    Topic {
        statements: &["small.put(1, 1)", "small.put(3, 1)", "small.putAll(Map.of(4, 1))"],
        values: &[
            "bit(small.containsKey(1)) + 2 * small.keySet().iterator().next()",
            "small.keySet().iterator().next()",
            "bit(Collections.addAll(members, 1))",
            "bit(members.contains(1)) + 2 * members.size()",
        ],
    },
    // The permits that waits and interrupts leave behind.
    Topic {
        statements: &["fairPermits.release()", "promise.complete(1)", "{thread}.interrupt()"],
        values: &[
            "attempt(() -> fairPermits.tryAcquire(LONG, MILLISECONDS)) + 4 * nap(LONG)",
            "get(promise, LONG) + 4 * nap(LONG)",
            "holding(lock, () -> flag0) + 4 * nap(LONG)",
            "bit(Thread.interrupted()) + 4 * nap(LONG)",
        ],
    },
    Topic {
        statements: &["queue.clear()"],
        values: &[
            "put(1)",
            "take()",
            "attempt(() -> queue.poll(LONG, MILLISECONDS) != null)",
            "attempt(() -> queue.offer(1, LONG, MILLISECONDS))",
            "queue.size()",
            "queue.drainTo(new ArrayList<>())",
        ],
    },
    Topic {
        statements: &["task.run()"],
        values: &[
            "get(task)",
            "get(task, LONG)",
            "bit(task.cancel(true))",
            "bit(task.isCancelled())",
            "bit(Thread.interrupted())",
        ],
    },
    Topic {
        statements: &["job.quietlyInvoke()", "job.complete(1)"],
        values: &[
            "get(job, LONG)",
            "bit(job.isDone())",
            "bit(job.cancel(false))",
            "orZero(job.getRawResult())",
        ],
    },
];
