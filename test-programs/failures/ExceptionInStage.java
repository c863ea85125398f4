// expect: exception
// release: 8
// The same failure in a CompletableFuture.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class ExceptionInStage {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        CompletableFuture.runAsync(ExceptionInStage::take, pool).thenRun(() -> {});
        jobs.poll();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
