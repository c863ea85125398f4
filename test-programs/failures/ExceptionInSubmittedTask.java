// expect: exception
// release: 8
// message: NoSuchElementException
// On some schedules a check-then-act throws, in a task whose Future nobody reads.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class ExceptionInSubmittedTask {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(ExceptionInSubmittedTask::take);
        pool.submit(ExceptionInSubmittedTask::take);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
