// expect: assertion
// release: 8
// until: 17
// On JDK 17, a shutdown just as the only worker comes to rest cancels a task that was accepted before it.

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class ForkJoinShutdownCancelsTask {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        AtomicInteger runs = new AtomicInteger();
        pool.execute(runs::incrementAndGet);
        pool.execute(runs::incrementAndGet);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        assert runs.get() == 2 : "accepted, but never run";
    }
}
