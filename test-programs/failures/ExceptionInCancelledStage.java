// expect: verified
// release: 8
// A stage that fails after its future has been cancelled fails into nothing.

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

public class ExceptionInCancelledStage {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        AtomicBoolean isClosed = new AtomicBoolean();
        CompletableFuture.runAsync(() -> {
            if (isClosed.get()) {
                throw new IllegalStateException("closed");
            }
        }, pool).cancel(false);
        isClosed.set(true);
        pool.shutdown();
    }
}
