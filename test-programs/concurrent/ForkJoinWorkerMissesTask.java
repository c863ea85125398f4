// expect: deadlock
// release: 8
// until: 21
// A task that comes just as a worker goes to rest wakes nobody, and the other worker waits for it.

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;

public class ForkJoinWorkerMissesTask {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        pool.submit(() -> {
            started.countDown();
            released.await();
            return null;
        });
        started.await();
        pool.submit(() -> 1).get();
        pool.execute(released::countDown);
        released.await();
    }
}
