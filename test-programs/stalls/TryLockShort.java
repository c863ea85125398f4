// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

// tryLock(1 ms) can fail while the holder is merely busy, and the update is dropped.
public class TryLockShort {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        int[] count = {0};
        Runnable add = () -> {
            try {
                if (lock.tryLock(1, TimeUnit.MILLISECONDS)) {
                    try {
                        Thread.yield();
                        count[0]++;
                    } finally {
                        lock.unlock();
                    }
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        Thread a = new Thread(add), b = new Thread(add);
        a.start();
        b.start();
        a.join();
        b.join();
        assert count[0] == 2 : "an update was dropped";
    }
}
