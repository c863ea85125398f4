// expect: assertion
// release: 8
// needs: spurious-wakeup

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

// So may a condition whose real code runs.
public class AwaitOnWriteLock {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantReadWriteLock().writeLock();
        Condition changed = lock.newCondition();
        lock.lock();
        new Thread(() -> {
            lock.lock();
            ready = true;
            changed.signal();
            lock.unlock();
        }).start();
        if (!ready) {
            changed.await();
        }
        assert ready;
        lock.unlock();
    }
}
