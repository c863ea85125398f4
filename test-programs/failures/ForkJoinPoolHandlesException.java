// expect: verified
// release: 8
// What `execute` runs fails into the pool's handler, and not into a Future.

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

public class ForkJoinPoolHandlesException {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (t, e) -> {}, false);
        AtomicBoolean isClosed = new AtomicBoolean();
        pool.execute(() -> {
            if (isClosed.get()) {
                throw new IllegalStateException("closed");
            }
        });
        isClosed.set(true);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
