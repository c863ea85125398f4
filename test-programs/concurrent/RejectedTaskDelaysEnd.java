// expect: assertion
// release: 21
// A thread that is about to be rejected is listed for a moment, and keeps the executor from ending.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

public class RejectedTaskDelaysEnd {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newThreadPerTaskExecutor(Thread::new);
        AtomicBoolean accepted = new AtomicBoolean();
        Thread client = new Thread(() -> {
            try {
                pool.execute(() -> { });
                accepted.set(true);
            } catch (RejectedExecutionException refused) {
                // It came too late.
            }
        });
        client.start();
        pool.shutdown();
        boolean ended = pool.isTerminated();
        client.join();
        assert ended || accepted.get();
    }
}
