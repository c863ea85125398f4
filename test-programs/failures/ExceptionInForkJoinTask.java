// expect: exception
// release: 8
// The same failure in a ForkJoinTask.

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;

public class ExceptionInForkJoinTask {
    static final Queue<String> jobs = new ConcurrentLinkedQueue<>(Arrays.asList("one"));

    static void take() {
        if (!jobs.isEmpty()) {
            jobs.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        Future<?> taken = pool.submit(ExceptionInForkJoinTask::take);
        jobs.poll();
        while (!taken.isDone()) {
            Thread.yield();
        }
    }
}
