// expect: assertion
// release: 8
// Two overlapping calls of schedule both see no worker, and each adds one.

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class TwoWorkersOfCorelessScheduler {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = new ScheduledThreadPoolExecutor(0);
        AtomicInteger count = new AtomicInteger();
        Runnable add = () -> count.set(count.get() + 1);
        Thread client = new Thread(() -> pool.execute(add));
        client.start();
        pool.execute(add);
        client.join();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert count.get() == 2 : "two tasks overlapped";
    }
}
