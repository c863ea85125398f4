// expect: deadlock
// options: --keep-going --jobs 1 --strategy dfs
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/**
 * The first deadlock lies behind a state in which the search let {@code main} sleep. Its move there
 * would end the pass, which must not hide the worker's move from the shrinker.
 */
public class CancelledSleeper {
    static final FutureTask<Integer> task = new FutureTask<>(() -> 1);
    static final CompletableFuture<Integer> never = new CompletableFuture<>();

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            task.run();
            never.join();
        });
        worker.start();
        if (!task.cancel(true)) {
            never.get();
        } else {
            try {
                task.get();
            } catch (CancellationException expected) {
                return;
            }
        }
    }
}
