// expect: assertion
// release: 8
// Two overlapping calls of execute both see no worker, and each adds one.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class TwoWorkersFromZeroCore {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(0, 4, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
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
