// expect: verified
// Latches, semaphores, barriers, phasers, exchangers and the program's own synchronizers.
// Up to JDK 21 an Exchanger draws random numbers as it spins, so its real code has no end of states.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;

class Synchronizers extends Scenarios {
    static final class Mutex extends AbstractQueuedSynchronizer {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean tryAcquire(int ignored) {
            return !(fair && hasQueuedPredecessors()) && compareAndSetState(0, 1);
        }

        @Override
        protected boolean tryRelease(int ignored) {
            setState(0);
            return true;
        }
    }

    // scenario: 100 states
    // scenario: 150 states, any timeout
    static Object latch() throws Exception {
        CountDownLatch latch = new CountDownLatch(2);
        Party other = run(latch::countDown);
        latch.countDown();
        return all(latch.getCount(), latch.await(0, SECONDS), latch.await(1, SECONDS), other.result());
    }

    // scenario: 2050 states
    static Object latchInterrupted() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        Party waiter = call(() -> flagged(latch.await(1, SECONDS)));
        waiter.interrupt();
        latch.countDown();
        return waiter.result();
    }

    // scenario: 100 states
    // scenario: 250 states, any timeout
    // scenario: 100 states, fair
    static Object semaphore() throws Exception {
        Semaphore permits = new Semaphore(0, fair);
        Party waiter = call(() -> permits.tryAcquire(5, SECONDS));
        Thread.sleep(1000);
        permits.release();
        return all(permits.tryAcquire(0, SECONDS), permits.availablePermits(), waiter.result());
    }

    // A waiter that has taken its permit still stands in the way, until it has left the queue.
    // scenario: 400 states, fair
    static Object semaphoreNotYetLeft() throws Exception {
        Semaphore permits = new Semaphore(0, fair);
        Party waiter = run(permits::acquireUninterruptibly);
        permits.release(2);
        return all(permits.availablePermits(), permits.tryAcquire(0, SECONDS), waiter.result());
    }

    // Main can fail to get the permit, and then queue behind a waiter that wants more than there is.
    // scenario: 600 states
    static Object semaphoreOvertaken() throws Exception {
        Semaphore permits = new Semaphore(0);
        Party greedy = call(() -> {
            permits.release();
            return permits.tryAcquire(2, 1, SECONDS);
        });
        return all(permits.tryAcquire(1, SECONDS), greedy.result());
    }

    // scenario: 150 states
    // scenario: 150 states, fair
    static Object semaphoreInterrupted() throws Exception {
        Semaphore permits = new Semaphore(0, fair);
        Party waiter = call(() -> {
            permits.acquire();
            return flagged("acquired");
        });
        waiter.interrupt();
        permits.release();
        return waiter.result();
    }

    // scenario: 150 states
    // scenario: 200 states, any timeout
    static Object barrier() throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(2);
        Party other = call(() -> flagged(barrier.await(1, SECONDS)));
        other.interrupt();
        return all(attempt(barrier::await), other.result(), barrier.isBroken());
    }

    // scenario: 150 states
    static Object phaserOverArrival() throws Exception {
        Phaser phaser = new Phaser(1);
        Party other = call(phaser::arrive);
        return all(phaser.getUnarrivedParties(), attempt(phaser::arriveAndAwaitAdvance), other.result());
    }

    // scenario: 200 states
    // scenario: 400 states, any timeout
    static Object phaserWait() throws Exception {
        Phaser phaser = new Phaser(1);
        Party waiter = call(() -> flagged(phaser.awaitAdvanceInterruptibly(0, 1, SECONDS)));
        waiter.interrupt();
        return all(phaser.arrive(), waiter.result());
    }

    // scenario: 100 states, sampled for 1 outcome
    // scenario: 250 states, any timeout, sampled for 2 outcomes
    static Object exchanger() throws Exception {
        Exchanger<String> exchanger = new Exchanger<>();
        Party other = call(() -> exchanger.exchange("a", 1, SECONDS));
        return all(attempt(() -> exchanger.exchange("b", 1, SECONDS)), other.result());
    }

    // scenario: 200 states, sampled for 2 outcomes
    static Object exchangerInterrupted() throws Exception {
        Exchanger<String> exchanger = new Exchanger<>();
        Party other = call(() -> flagged(exchanger.exchange("a")));
        other.interrupt();
        return all(attempt(() -> exchanger.exchange("b", 1, SECONDS)), other.result());
    }

    // Each takes its offer back at once, and they can still meet.
    // scenario: 100 states, sampled for 2 outcomes
    static Object exchangerImpatient() throws Exception {
        Exchanger<String> exchanger = new Exchanger<>();
        Party other = call(() -> exchanger.exchange("a", 0, SECONDS));
        return all(attempt(() -> exchanger.exchange("b", 0, SECONDS)), other.result());
    }

    // scenario: 600 states
    // scenario: 1800 states, fair, any timeout
    static Object own() throws Exception {
        Mutex mutex = new Mutex();
        mutex.acquire(1);
        Party waiter = call(() -> flagged(mutex.tryAcquireNanos(1, SECONDS.toNanos(1))));
        waiter.interrupt();
        mutex.release(1);
        return all(mutex.tryAcquireNanos(1, 0), waiter.result());
    }

    // scenario: 1200 states
    static Object semaphoreQueueSeen() throws Exception {
        Semaphore permits = new Semaphore(0);
        Party waiter = run(permits::acquire);
        boolean isQueued = permits.hasQueuedThreads();
        permits.release();
        return all(isQueued, waiter.result());
    }

    // scenario: 1100 states
    static Object ownQueueSeen() throws Exception {
        Mutex mutex = new Mutex();
        mutex.acquire(1);
        Party waiter = run(() -> mutex.acquire(1));
        int length = mutex.getQueueLength();
        mutex.release(1);
        return all(length, waiter.result());
    }

    // scenario: 200 states
    static Object permitLeftByRelease() throws Exception {
        Semaphore turn = new Semaphore(0);
        Party waiter = call(() -> {
            turn.acquire();
            LockSupport.parkNanos(SECONDS.toNanos(4));
            return "done";
        });
        turn.release();
        waiter.join(2000);
        return waiter.isAlive();
    }
}
