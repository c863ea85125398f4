// expect: deadlock
// release: 8
// A cycle of locks is reported at once, so the report also tells of waits that would still end.

import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class BystandersOfACycle {
    static final Object left = new Object(), right = new Object();
    static final ExecutorService pool = Executors.newFixedThreadPool(1);

    static void lockBoth(Object first, Object second) throws InterruptedException {
        synchronized (first) {
            Thread.sleep(5000);
            synchronized (second) {}
        }
    }

    static void start(Callable<?> task) throws InterruptedException {
        new Thread(new FutureTask<>(task)).start();
        Thread.sleep(1000);
    }

    public static void main(String[] args) throws InterruptedException {
        start(() -> pool.awaitTermination(1, TimeUnit.HOURS));
        start(() -> { Thread.sleep(3_600_000); return null; });
        start(() -> { LockSupport.park(); return null; });
        start(() -> { lockBoth(right, left); return null; });
        lockBoth(left, right);
    }
}
