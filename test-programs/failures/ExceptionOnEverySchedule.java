// expect: verified
// release: 8
// A task that always throws may be meant to, so this is only a warning.

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class ExceptionOnEverySchedule {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> Integer.parseInt("none"));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
