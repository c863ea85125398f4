// expect: assertion
// release: 8
// message: two inside
// The assertion fails in a task whose Future nobody reads.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class AssertInSubmittedTask {
    static final AtomicInteger inside = new AtomicInteger();

    static void enter() {
        assert inside.incrementAndGet() == 1 : "two inside";
        inside.decrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(AssertInSubmittedTask::enter);
        pool.submit(AssertInSubmittedTask::enter);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
