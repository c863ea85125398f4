// expect: verified
// release: 8
// options: --livelocks
// A fair lock goes to the waiter, so the poller sees the flag in the end.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class FairLockServesWaiter {
    static final Lock lock = new ReentrantLock(true);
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
