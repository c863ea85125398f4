// expect: verified
// release: 8
// options: --ignore-uncaught *.NoSuchElementException
// The option covers tasks as it does threads.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class ExceptionInTaskIsIgnored {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(ExceptionInTaskIsIgnored::take);
        jobs.poll();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
