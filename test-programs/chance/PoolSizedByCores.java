// expect: assertion
// release: 8
// needs: processors

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

// A pool of one thread less than there are processors has several on most machines.
public class PoolSizedByCores {
    public static void main(String[] args) throws Exception {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        AtomicInteger count = new AtomicInteger();
        Runnable add = () -> count.set(count.get() + 1);
        Future<?> first = pool.submit(add);
        Future<?> second = pool.submit(add);
        first.get();
        second.get();
        pool.shutdown();
        assert count.get() == 2 : "lost update";
    }
}
