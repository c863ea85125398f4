// expect: verified
// release: 8
// A pool of at most one thread runs one task at a time, even while its worker retires.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

public class OneWorkerAtKeepAlive {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        AtomicInteger inside = new AtomicInteger();
        AtomicBoolean overlapped = new AtomicBoolean();
        for (int i = 0; i < 2; i++) {
            pool.execute(() -> {
                if (inside.incrementAndGet() > 1) {
                    overlapped.set(true);
                }
                inside.decrementAndGet();
            });
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert !overlapped.get() : "two tasks overlapped";
    }
}
