// expect: verified
// release: 8
// A later stage handles the failure, even if the program ends while its daemon is on the way there.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

public class ExceptionInStageIsHandled {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        CompletableFuture<Void> start = new CompletableFuture<>();
        start.thenRun(ExceptionInStageIsHandled::take).exceptionally(failure -> null);
        Thread daemon = new Thread(() -> start.complete(null));
        daemon.setDaemon(true);
        daemon.start();
        jobs.poll();
    }
}
