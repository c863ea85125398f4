// expect: verified
// The conditions of a ReentrantLock.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Date;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

class Conditions extends Scenarios {
    static final ReentrantLock lock = new ReentrantLock(fair);
    static final Condition condition = lock.newCondition();
    static int turns;

    static Object locked(Callable<?> body) throws Exception {
        lock.lock();
        try {
            return body.call();
        } finally {
            lock.unlock();
        }
    }

    static Object signal() {
        condition.signal();
        return turns++;
    }

    // scenario: 100 states
    // scenario: 150 states, any timeout
    // scenario: 900 states, fair, any timeout
    static Object timed() throws Exception {
        Party waiter = call(() -> locked(() -> all(condition.await(1, SECONDS), turns)));
        locked(Conditions::signal);
        return waiter.result();
    }

    // scenario: 100 states
    // scenario: 700 states, fair
    static Object interrupted() throws Exception {
        Party waiter = call(() -> locked(() -> {
            condition.await();
            return flagged(turns);
        }));
        locked(Conditions::signal);
        waiter.interrupt();
        return waiter.result();
    }

    // scenario: 50 states
    static Object uninterruptible() throws Exception {
        Party waiter = call(() -> locked(() -> {
            while (turns == 0) {
                condition.awaitUninterruptibly();
            }
            return flagged(lock.getHoldCount());
        }));
        waiter.interrupt();
        locked(Conditions::signal);
        return waiter.result();
    }

    // scenario: 250 states
    static Object longestWaiterFirst() throws Exception {
        Callable<?> body = () -> locked(() -> condition.await(5, SECONDS));
        Party first = call(body);
        Thread.sleep(1000);
        Party second = call(body);
        Thread.sleep(1000);
        locked(Conditions::signal);
        return all(first.result(), second.result());
    }

    // scenario: 60 states
    static Object timeSpentOnRelocking() throws Exception {
        Party waiter = call(() -> locked(() -> condition.awaitNanos(SECONDS.toNanos(2)) > 0));
        Thread.sleep(1000);
        locked(() -> {
            condition.signal();
            Thread.sleep(3000);
            return null;
        });
        return waiter.result();
    }

    // scenario: 200 states
    static Object deadlinePassed() throws Exception {
        Party other = call(() -> locked(Conditions::signal));
        Object results = locked(() -> all(condition.awaitNanos(-5), condition.awaitUntil(new Date(0)), turns));
        return all(results, other.result(), attempt(Conditions::signal));
    }

    // scenario: 50 states
    static Object nanosRunOut() throws Exception {
        Party waiter = call(() -> locked(() -> condition.awaitNanos(1000) <= 0));
        return waiter.result();
    }
}
