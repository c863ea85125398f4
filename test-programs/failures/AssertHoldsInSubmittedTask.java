// expect: verified
// release: 8
// One worker runs the tasks in turn.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class AssertHoldsInSubmittedTask {
    static final AtomicInteger inside = new AtomicInteger();

    static void enter() {
        assert inside.incrementAndGet() == 1 : "two inside";
        inside.decrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(AssertHoldsInSubmittedTask::enter);
        pool.submit(AssertHoldsInSubmittedTask::enter);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
