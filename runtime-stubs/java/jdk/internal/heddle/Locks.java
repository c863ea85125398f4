package jdk.internal.heddle;

import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The operations of a modelled ReentrantLock and its conditions that take several steps. Other
 * threads may run between any two natives.
 */
final class Locks {
    /** As a timeout. */
    private static final long NEVER = -1;

    /** From {@link #awaitSignal}, which otherwise returns the time that is left. */
    private static final long TIMED_OUT = -1;
    private static final long INTERRUPTED = -2;

    private Locks() {}

    static void lockInterruptibly(ReentrantLock lock) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (!lockUnlessContended(lock)) {
            awaitLock(lock, NEVER);
        }
    }

    static boolean tryLock(ReentrantLock lock, long time, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(time);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return lockIfFree(lock) || nanos > 0 && awaitLock(lock, nanos);
    }

    static void awaitUninterruptibly(Condition condition) {
        release(condition, false, NEVER);
    }

    static void await(Condition condition) throws InterruptedException {
        awaitInterruptibly(condition, NEVER);
    }

    static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
        if (nanos < 0) {
            awaitInterruptibly(condition, 0);
            return Long.MIN_VALUE;
        }
        if (returnsPromptly()) {
            return Math.max(awaitInterruptibly(condition, nanos), 0);
        }
        long start = System.nanoTime();
        awaitInterruptibly(condition, nanos);
        return nanos - (System.nanoTime() - start);
    }

    static boolean await(Condition condition, long time, TimeUnit unit) throws InterruptedException {
        return awaitInterruptibly(condition, Math.max(unit.toNanos(time), 0)) != TIMED_OUT;
    }

    static boolean awaitUntil(Condition condition, Date deadline) throws InterruptedException {
        long now = System.currentTimeMillis();
        return await(condition, Math.max(deadline.getTime(), now) - now, TimeUnit.MILLISECONDS);
    }

    // A wake-up for no reason on the real code, which never has one: it lets go of the lock briefly.

    static void awaitInVain(Condition condition) throws InterruptedException {
        condition.awaitNanos(0);
    }

    static void awaitUninterruptiblyInVain(Condition condition) {
        boolean wasInterrupted = Thread.interrupted();
        try {
            condition.awaitNanos(0);
        } catch (InterruptedException interruption) {
            wasInterrupted = true;
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static long awaitNanosInVain(Condition condition, long nanos) throws InterruptedException {
        condition.awaitNanos(0);
        return nanos < 0 ? Long.MIN_VALUE : nanos;
    }

    static boolean awaitInVain(Condition condition, long time, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(time);
        return condition.await(0, TimeUnit.NANOSECONDS) || nanos > 0;
    }

    static boolean awaitUntilInVain(Condition condition, Date deadline) throws InterruptedException {
        boolean isAhead = deadline.getTime() > System.currentTimeMillis();
        return condition.await(0, TimeUnit.NANOSECONDS) || isAhead;
    }

    private static long awaitInterruptibly(Condition condition, long nanos) throws InterruptedException {
        long left = takeInterrupt() ? INTERRUPTED : release(condition, true, nanos);
        if (left == INTERRUPTED) {
            throw new InterruptedException();
        }
        return left;
    }

    /** Gives up the lock until the wait is over. */
    private static long release(Condition condition, boolean interruptible, long nanos) {
        int holds = holds(condition);
        Object waiter = enqueue(condition, nanos);
        long left = awaitSignal(condition, waiter, interruptible, nanos);
        relock(condition, waiter, holds);
        return left;
    }

    private static native boolean takeInterrupt();

    private static native boolean lockUnlessContended(ReentrantLock lock);

    private static native boolean lockIfFree(ReentrantLock lock);

    private static native boolean awaitLock(ReentrantLock lock, long nanos) throws InterruptedException;

    private static native boolean returnsPromptly();

    private static native int holds(Condition condition);

    private static native Object enqueue(Condition condition, long nanos);

    private static native long awaitSignal(Condition condition, Object waiter, boolean interruptible, long nanos);

    private static native void relock(Condition condition, Object waiter, int holds);
}
