// expect: assertion
// release: 8
// until: 17
// On JDK 17, a task that is accepted just as the pool shuts down may never run.

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

public class ForkJoinSubmitRacesShutdown {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        AtomicBoolean ran = new AtomicBoolean();
        Thread closer = new Thread(pool::shutdown);
        closer.start();
        try {
            pool.execute(() -> ran.set(true));
        } catch (RejectedExecutionException refused) {
            return;
        }
        closer.join();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert ran.get() : "accepted, but never run";
    }
}
