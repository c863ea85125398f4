// expect: verified
// release: 8
// With a core thread and an unbounded queue, a pool never adds a second worker.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class OneWorkerFromOneCore {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(1, 4, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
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
