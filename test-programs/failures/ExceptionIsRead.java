// expect: verified
// release: 8
// The program reads the failure, and copes with it.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class ExceptionIsRead {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Future<?> taken = pool.submit(ExceptionIsRead::take);
        jobs.poll();
        try {
            taken.get();
        } catch (ExecutionException empty) {
            System.out.println("no job");
        }
        pool.shutdown();
    }
}
