// expect: deadlock
// `shutdownNow` takes a task out of the queue, and leaves its future incomplete for ever.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class DroppedByShutdown {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> {});
        CompletableFuture<Integer> doubled = CompletableFuture.supplyAsync(() -> 1, pool).thenApply(it -> 2 * it);
        pool.shutdownNow();
        doubled.get();
    }
}
