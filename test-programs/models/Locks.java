// expect: verified
// ReentrantLock, without a queue if it is unfair and in steps if it is fair.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

class Locks extends Scenarios {
    static final ReentrantLock lock = new ReentrantLock(fair);
    static int log;

    static int enter(int digit) {
        lock.lock();
        log = log * 10 + digit;
        lock.unlock();
        return digit;
    }

    static boolean released(boolean isTaken) {
        if (isTaken) {
            lock.unlock();
        }
        return isTaken;
    }

    // scenario: 50 states
    // scenario: 300 states, fair
    static Object order() throws Exception {
        Party other = call(() -> enter(1) + enter(2));
        enter(3);
        return all(other.result(), log);
    }

    // scenario: 100 states
    // scenario: 250 states, fair
    static Object tested() throws Exception {
        Party other = call(() -> enter(1));
        return all(lock.isLocked(), released(lock.tryLock()), lock.getHoldCount(), other.result());
    }

    // scenario: 50 states
    // scenario: 150 states, fair
    static Object interrupted() throws Exception {
        lock.lock();
        Party other = call(() -> {
            lock.lockInterruptibly();
            return flagged(released(true));
        });
        other.interrupt();
        lock.unlock();
        return other.result();
    }

    // scenario: 100 states
    // scenario: 150 states, any timeout
    // scenario: 350 states, fair, any timeout
    static Object timed() throws Exception {
        lock.lock();
        Party other = call(() -> flagged(released(lock.tryLock(1, SECONDS))));
        other.interrupt();
        lock.unlock();
        return other.result();
    }

    // scenario: 50 states
    // scenario: 150 states, fair
    static Object barging() throws Exception {
        lock.lock();
        Party other = call(() -> enter(1));
        Thread.sleep(1000);
        lock.unlock();
        enter(2);
        return all(other.result(), log);
    }

    // scenario: 2450 states
    static Object queueSeen() throws Exception {
        lock.lock();
        Party other = call(() -> enter(1));
        int length = lock.getQueueLength();
        lock.unlock();
        return all(length, other.result());
    }

    // scenario: 500 states
    static Object permitUsedUp() throws Exception {
        lock.lock();
        Party other = call(() -> {
            LockSupport.unpark(Thread.currentThread());
            enter(1);
            long start = System.nanoTime();
            LockSupport.parkNanos(1000000);
            return System.nanoTime() > start;
        });
        lock.unlock();
        return other.result();
    }
}
