// expect: exception
// release: 8
// The first executions all have the failure, and only a later one shows that it can be avoided.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class ExceptionInMostSchedules {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        AtomicInteger step = new AtomicInteger();
        pool.submit(() -> {
            if (step.get() != 2) {
                throw new IllegalStateException("missed the moment");
            }
        });
        for (int i = 0; i < 4; i++) {
            step.incrementAndGet();
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
