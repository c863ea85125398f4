// expect: livelock
// release: 8
// options: --livelocks
// The poller can take an unfair lock back each time before the waiter that it has woken gets to it.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class BargingStarvesWaiter {
    static final Lock lock = new ReentrantLock();
    static boolean done;

    static boolean isDone() {
        lock.lock();
        try {
            return done;
        } finally {
            lock.unlock();
        }
    }

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            lock.lock();
            done = true;
            lock.unlock();
        }).start();
        while (!isDone()) {
            Thread.yield();
        }
    }
}
