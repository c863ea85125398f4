// expect: verified
// release: 8
// A task that is accepted before the pool shuts down runs.

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

public class ForkJoinSubmitThenShutdown {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        AtomicBoolean ran = new AtomicBoolean();
        Thread closer = new Thread(pool::shutdown);
        try {
            pool.execute(() -> ran.set(true));
        } catch (RejectedExecutionException refused) {
            return;
        }
        closer.start();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert ran.get() : "accepted, but never run";
    }
}
