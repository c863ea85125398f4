// expect: verified
// release: 8
// covered: plain processors

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

// An atomic increment is right with any number of threads.
public class PoolSizedByCoresAtomic {
    public static void main(String[] args) throws Exception {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        AtomicInteger count = new AtomicInteger();
        Runnable add = count::incrementAndGet;
        Future<?> first = pool.submit(add);
        Future<?> second = pool.submit(add);
        first.get();
        second.get();
        pool.shutdown();
        assert count.get() == 2 : "lost update";
    }
}
